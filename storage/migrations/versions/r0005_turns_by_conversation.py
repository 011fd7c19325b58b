"""An index that finds a person's latest turn in one conversation."""

from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_index("ix_turns_conversation", "turns", ["person_id", "conversation", "id"])
