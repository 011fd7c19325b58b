"""Where an unlinked account's coins stayed."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("people", sa.Column("unlinked_from", sa.BigInteger().with_variant(sa.Integer(), "sqlite")))
