"""The search index, facts, and the codes that link accounts."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

Id = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "message_index",
        sa.Column("id", Id, sa.ForeignKey("messages.id", ondelete="CASCADE"), autoincrement=False),
        sa.Column("terms", sa.Text(), nullable=False),
        sa.Column("vector", sa.LargeBinary()),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "facts",
        sa.Column("id", Id, primary_key=True),
        sa.Column("person_id", Id, sa.ForeignKey("people.id", ondelete="CASCADE"), nullable=False),
        sa.Column("account_id", Id, nullable=False),
        sa.Column("persona_id", sa.Text(), nullable=False),
        sa.Column("place", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("terms", sa.Text(), nullable=False),
        sa.Column("turn_id", Id),
        sa.Column("pinned", sa.Boolean(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("vector", sa.LargeBinary()),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_facts_at", "facts", ["at"])
    op.create_index("ix_facts_owner", "facts", ["person_id", "persona_id", "place"])
    waiting = sa.text("vector IS NULL")
    for table in ("message_index", "facts"):
        op.create_index(f"ix_{table}_waiting", table, ["id"], sqlite_where=waiting, postgresql_where=waiting)
    op.create_table(
        "link_codes",
        sa.Column("account_id", Id, sa.ForeignKey("accounts.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("digest", sa.Text(), nullable=False, unique=True),
        sa.Column("until", sa.Double(), nullable=False),
    )
