"""What an appeal would undo, when a person's appeals were granted, and which turns cost points."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("bonds", sa.Column("losses", sa.Text()))
    op.add_column("people", sa.Column("appeals", sa.Text()))
    op.add_column("turns", sa.Column("loss", sa.Text()))
    op.add_column("turns", sa.Column("appealed", sa.Boolean()))
    where = sa.text("loss IS NOT NULL")
    op.create_index(
        "ix_turns_losses", "turns", ["at", "loss", "appealed"], sqlite_where=where, postgresql_where=where
    )
