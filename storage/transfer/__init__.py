"""Whole databases on the move: backups, restores, and the copy from SQLite to PostgreSQL."""
