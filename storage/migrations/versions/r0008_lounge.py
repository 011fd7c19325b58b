"""What a persona needs to be a regular in a server."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    _add_follow_ups()
    _add_vouches_and_boards()
    _add_overhearing()
    _add_joining_in()


def _add_vouches_and_boards() -> None:
    op.add_column("turns", sa.Column("upload", sa.Text()))
    for name in ("vouched_points", "vouched_hours", "vouched_at"):
        op.add_column("bonds", sa.Column(name, sa.Double(), nullable=False, server_default="0"))
    op.add_column("visits", sa.Column("board_name", sa.Text()))
    for name in ("board_joined_at", "board_seen_at"):
        op.add_column("visits", sa.Column(name, sa.Double()))
    where = sa.text("board_name IS NOT NULL")
    op.create_index("ix_visits_board", "visits", ["place"], sqlite_where=where, postgresql_where=where)


def _add_follow_ups() -> None:
    number = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
    op.create_table(
        "follow_ups",
        sa.Column("conversation", sa.Text(), primary_key=True),
        sa.Column("account_id", number, primary_key=True, autoincrement=False),
        sa.Column("person_id", number, sa.ForeignKey("people.id", ondelete="CASCADE"), nullable=False),
        sa.Column("persona_id", sa.Text(), nullable=False),
        sa.Column("place", sa.Text(), nullable=False),
        sa.Column("until", sa.Double(), nullable=False),
    )
    op.create_index("ix_follow_ups_person_id", "follow_ups", ["person_id"])


def _add_overhearing() -> None:
    labels = ("platform", "member_id", "name", "place", "conversation", "text", "mentions", "reply_to")
    op.create_table(
        "overheard",
        sa.Column("key", sa.Text(), primary_key=True),
        *(sa.Column(name, sa.Text(), nullable=False) for name in labels),
        sa.Column("position", sa.BigInteger(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
    )
    op.create_index("ix_overheard_at", "overheard", ["at"])
    op.create_index("ix_overheard_conversation", "overheard", ["conversation", "position"])
    op.create_index("ix_overheard_member", "overheard", ["member_id"])
    op.create_table("overhearing_opt_outs", sa.Column("digest", sa.Text(), primary_key=True))


def _add_joining_in() -> None:
    op.add_column("overheard", sa.Column("persona_id", sa.Text(), nullable=False, server_default=""))
    op.create_table(
        "chatter",
        sa.Column("place", sa.Text(), primary_key=True),
        sa.Column("channel", sa.Text(), primary_key=True),
        sa.Column("address", sa.Text(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("due_at", sa.Double()),
        sa.Column("at", sa.Double(), nullable=False),
    )
    op.create_index("ix_chatter_due_at", "chatter", ["due_at"])
