"""Running summaries, people's own descriptions, a reply's draft, and the age of a mood's reason."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

Id = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    _create(
        "summaries",
        sa.Column("conversation", sa.Text(), primary_key=True),
        sa.Column("persona_id", sa.Text(), nullable=False),
        sa.Column("since", Id, nullable=False),
        sa.Column("until", Id, nullable=False),
    )
    _create("descriptions", sa.Column("id", Id, primary_key=True))
    op.add_column("messages", sa.Column("polish", sa.Text()))
    op.add_column("bonds", sa.Column("reason_at", sa.Double(), nullable=False, server_default="0"))
    op.execute(
        "UPDATE bonds SET reason_at = COALESCE((SELECT MAX(ledger.at) FROM ledger"
        " WHERE ledger.person_id = bonds.person_id AND ledger.persona_id = bonds.persona_id"
        " AND ledger.rule = bonds.reason), 0) WHERE reason <> ''"
    )


def _create(table: str, *columns: sa.schema.SchemaItem) -> None:
    op.create_table(
        table,
        *columns,
        sa.Column("person_id", Id, sa.ForeignKey("people.id", ondelete="CASCADE"), nullable=False),
        sa.Column("account_id", Id, nullable=False),
        sa.Column("place", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
    )
    for column in ("person_id", "at"):
        op.create_index(f"ix_{table}_{column}", table, [column])
