"""What differs between SQLite and PostgreSQL: connections, locks and errors."""
