"""What the dashboard needs to find people and to run characters."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"

NUMBER = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    _add_ways_to_find_people()
    _add_last_talked()
    _add_health()
    _add_overview_figures()


def _add_ways_to_find_people() -> None:
    op.add_column("accounts", sa.Column("username", sa.Text(), nullable=False, server_default=""))
    op.create_table(
        "former_numbers",
        sa.Column("number", NUMBER, primary_key=True, autoincrement=False),
        sa.Column("account_id", NUMBER, primary_key=True, autoincrement=False),
        sa.Column("person_id", NUMBER, sa.ForeignKey("people.id", ondelete="CASCADE"), nullable=False),
    )
    op.create_index("ix_former_numbers_person_id", "former_numbers", ["person_id"])


def _add_last_talked() -> None:
    """Where retention has erased someone's messages, the last change that they caused stands in."""
    op.add_column("bonds", sa.Column("talked_at", sa.Double(), nullable=False, server_default="0"))
    theirs = "person_id = bonds.person_id AND persona_id = bonds.persona_id"
    not_their_doing = "'decay', 'thaw', 'operator', 'moderator', 'reset', 'link', 'unlink', 'vouched_for'"
    op.execute(
        f"UPDATE bonds SET talked_at = coalesce((SELECT max(at) FROM messages WHERE {theirs}"
        f" AND NOT by_persona), (SELECT max(at) FROM ledger WHERE {theirs}"
        f" AND rule NOT IN ('start', {not_their_doing})), 0)"
    )


def _add_health() -> None:
    op.create_table(
        "faults",
        sa.Column("hour", sa.Double(), primary_key=True),
        sa.Column("code", sa.Text(), primary_key=True),
        sa.Column("part", sa.Text(), primary_key=True),
        sa.Column("times", sa.BigInteger(), nullable=False),
        sa.Column("last_at", sa.Double(), nullable=False),
        sa.Column("is_over", sa.Boolean(), nullable=False),
    )
    op.create_table(
        "connections",
        sa.Column("worker", sa.BigInteger(), primary_key=True, autoincrement=False),
        sa.Column("platform", sa.Text(), primary_key=True),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
    )


def _add_overview_figures() -> None:
    for purpose in ("reading", "replies", "pictures", "summaries", "remarks", "transcription", "speech"):
        op.add_column("usage", sa.Column(purpose, sa.BigInteger(), nullable=False, server_default="0"))
    for kind in ("gift", "appeal"):
        where = sa.text(f"kind = '{kind}'")
        op.create_index(
            f"ix_turns_{kind}s", "turns", ["at", "route"], sqlite_where=where, postgresql_where=where
        )
