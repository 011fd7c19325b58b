"""Backups, restores, and the copy from SQLite to PostgreSQL."""
