"""What lets an edit or a deletion on the platform reach the history."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

Id = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.add_column("messages", sa.Column("edits", sa.BigInteger(), nullable=False, server_default="0"))
    edited = sa.text("edits > 0")
    op.create_index(
        "ix_messages_edited",
        "messages",
        ["person_id", "persona_id", "place", "id"],
        sqlite_where=edited,
        postgresql_where=edited,
    )
    op.create_table(
        "message_parts",
        sa.Column("key", sa.Text(), primary_key=True),
        sa.Column("message_id", Id, sa.ForeignKey("messages.id", ondelete="CASCADE"), nullable=False),
        sa.Column("position", sa.BigInteger(), nullable=False, server_default="0"),
        sa.Column("content", sa.Text()),
    )
    op.create_index("ix_message_parts_message_id", "message_parts", ["message_id"])
    # A member's earlier line can still be traced to its first message, while its turn is on record.
    op.execute(
        "INSERT INTO message_parts (key, message_id) "
        "SELECT turns.key, min(messages.id) FROM messages JOIN turns ON turns.id = messages.turn_id "
        "WHERE turns.kind = 'message' AND NOT messages.by_persona GROUP BY turns.key"
    )
