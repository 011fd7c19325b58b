"""A bond keeps a list of its latest losses, in place of the last one alone."""

from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.alter_column("bonds", "last_loss", new_column_name="losses")
    op.execute("UPDATE bonds SET losses = '[' || losses || ']' WHERE losses IS NOT NULL")
