"""What a persona needs to be a regular in a server."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    _add_overhearing()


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
