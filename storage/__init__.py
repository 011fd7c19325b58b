"""Schema, migrations and queries, shared by SQLite and PostgreSQL."""

__all__: list[str] = []
