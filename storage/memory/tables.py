"""Ordinary tables, so that both databases hold the same thing and a deleted row leaves nothing behind."""

from sqlalchemy import Boolean, Column, Double, ForeignKey, Index, LargeBinary, Table, Text, text

from storage.tables import Id, metadata, person_column

_NO_VECTOR = text("vector IS NULL")

message_index = Table(
    "message_index",
    metadata,
    Column("id", Id, ForeignKey("messages.id", ondelete="CASCADE"), primary_key=True, autoincrement=False),
    Column("terms", Text, nullable=False),
    Column("vector", LargeBinary),
    Index("ix_message_index_waiting", "id", sqlite_where=_NO_VECTOR, postgresql_where=_NO_VECTOR),
)

facts = Table(
    "facts",
    metadata,
    Column("id", Id, primary_key=True),
    person_column(nullable=False),
    Column("account_id", Id, nullable=False),
    Column("persona_id", Text, nullable=False),
    Column("place", Text, nullable=False),
    Column("text", Text, nullable=False),
    Column("terms", Text, nullable=False),
    Column("turn_id", Id),  # the exchange that it came from, if any
    Column("pinned", Boolean, nullable=False),
    Column("at", Double, nullable=False, index=True),
    Column("vector", LargeBinary),
    Index("ix_facts_owner", "person_id", "persona_id", "place"),
    Index("ix_facts_waiting", "id", sqlite_where=_NO_VECTOR, postgresql_where=_NO_VECTOR),
    sqlite_autoincrement=True,
)

link_codes = Table(
    "link_codes",
    metadata,
    Column("account_id", Id, ForeignKey("accounts.id", ondelete="CASCADE"), primary_key=True),
    Column("digest", Text, nullable=False, unique=True),
    Column("until", Double, nullable=False),
)
