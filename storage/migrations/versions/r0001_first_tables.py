"""People, bonds, turns, history, and what moderators and operators keep."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

Id = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "cooldowns",
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("until", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("key"),
    )
    op.create_table(
        "files",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("content", sa.LargeBinary()),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_table(
        "people",
        sa.Column("id", Id, nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.Column("language", sa.Text(), server_default="", nullable=False),
        sa.Column("preferences", sa.Text(), server_default="{}", nullable=False),
        sa.Column("coins", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("coins_day", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("gifts_today", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("window_at", sa.Double(), server_default="0", nullable=False),
        sa.Column("window_messages", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("window_commands", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("noticed_at", sa.Double(), server_default="0", nullable=False),
        sa.Column("knows_of_alerts", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("talked_at", sa.Double(), server_default="0", nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "servers",
        sa.Column("place", sa.Text(), nullable=False),
        sa.Column("settings", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("place"),
    )
    op.create_table(
        "usage",
        sa.Column("day", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("place", sa.Text(), nullable=False),
        sa.Column("tokens", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("calls", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("held", sa.BigInteger(), server_default="0", nullable=False),
        sa.PrimaryKeyConstraint("day", "place"),
    )
    op.create_table(
        "accounts",
        sa.Column("id", Id, nullable=False),
        sa.Column("person_id", Id, nullable=False),
        sa.Column("platform", sa.Text(), nullable=False),
        sa.Column("member_id", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["person_id"], ["people.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("platform", "member_id", name="uq_accounts_member"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_accounts_person_id", "accounts", ["person_id"])
    op.create_table(
        "audit",
        sa.Column("id", Id, nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("place", sa.Text(), nullable=False),
        sa.Column("actor", sa.Text(), nullable=False),
        sa.Column("action", sa.Text(), nullable=False),
        sa.Column("person_id", Id),
        sa.ForeignKeyConstraint(["person_id"], ["people.id"], ondelete="SET NULL"),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_audit_person_id", "audit", ["person_id"])
    op.create_table(
        "bonds",
        sa.Column("person_id", Id, nullable=False),
        sa.Column("persona_id", sa.Text(), nullable=False),
        sa.Column("score", sa.Double(), nullable=False),
        sa.Column("scored_at", sa.Double(), nullable=False),
        sa.Column("sweep_at", sa.Double()),
        sa.Column("in_cold_war", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("cold_wars", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("offended_at", sa.Double(), server_default="0", nullable=False),
        sa.Column("friendly_days", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("last_friendly_day", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("times_angered", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("times_hurt", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("reason", sa.Text(), server_default="", nullable=False),
        sa.Column("reason_place", sa.Text(), server_default="", nullable=False),
        sa.Column("tally_day", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("earned_today", sa.Double(), server_default="0", nullable=False),
        sa.Column("repeats_today", sa.Text(), server_default="{}", nullable=False),
        sa.Column("gifts_given", sa.Text(), server_default="{}", nullable=False),
        sa.ForeignKeyConstraint(["person_id"], ["people.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("person_id", "persona_id"),
    )
    op.create_index("ix_bonds_sweep_at", "bonds", ["sweep_at"])
    op.create_table(
        "checkins",
        sa.Column("person_id", Id, nullable=False),
        sa.Column("inbound", sa.Text(), nullable=False),
        sa.Column("mood", sa.Text(), server_default="", nullable=False),
        sa.Column("sent_at", sa.Double(), server_default="0", nullable=False),
        sa.ForeignKeyConstraint(["person_id"], ["people.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("person_id"),
    )
    op.create_table(
        "ledger",
        sa.Column("id", Id, nullable=False),
        sa.Column("person_id", Id, nullable=False),
        sa.Column("persona_id", sa.Text(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("rule", sa.Text(), nullable=False),
        sa.Column("change", sa.Double(), nullable=False),
        sa.Column("score", sa.Double(), nullable=False),
        sa.Column("place", sa.Text(), server_default="", nullable=False),
        sa.ForeignKeyConstraint(["person_id"], ["people.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_ledger_bond", "ledger", ["person_id", "persona_id", "id"])
    op.create_table(
        "messages",
        sa.Column("id", Id, nullable=False),
        sa.Column("person_id", Id, nullable=False),
        sa.Column("account_id", Id, nullable=False),
        sa.Column("persona_id", sa.Text(), nullable=False),
        sa.Column("place", sa.Text(), nullable=False),
        sa.Column("conversation", sa.Text(), nullable=False),
        sa.Column("position", sa.BigInteger(), nullable=False),
        sa.Column("turn_id", Id, nullable=False),
        sa.Column("by_persona", sa.Boolean(), nullable=False),
        sa.Column("speaker", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(["person_id"], ["people.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_messages_at", "messages", ["at"])
    op.create_index("ix_messages_conversation", "messages", ["conversation", "id"])
    op.create_index("ix_messages_owner", "messages", ["person_id", "persona_id", "place", "id"])
    op.create_table(
        "turns",
        sa.Column("id", Id, nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("platform", sa.Text(), nullable=False),
        sa.Column("person_id", Id),
        sa.Column("account_id", Id),
        sa.Column("persona_id", sa.Text(), nullable=False),
        sa.Column("place", sa.Text(), nullable=False),
        sa.Column("conversation", sa.Text(), nullable=False),
        sa.Column("lane", sa.Text()),
        sa.Column("worker", sa.BigInteger()),
        sa.Column("attempts", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("inbound", sa.Text()),
        sa.Column("plan", sa.Text()),
        sa.Column("replies", sa.Text()),
        sa.Column("progress", sa.Text()),
        sa.Column("offer", sa.Text()),
        sa.Column("why", sa.Text()),
        sa.Column("emotion", sa.Text()),
        sa.Column("gate", sa.Text()),
        sa.Column("route", sa.Text()),
        sa.Column("tone", sa.Text()),
        sa.Column("valence", sa.Double()),
        sa.Column("arousal", sa.Double()),
        sa.Column("plutchik", sa.Text()),
        sa.Column("malformed", sa.Boolean()),
        sa.Column("feedback", sa.Integer()),
        sa.Column("seconds", sa.Double()),
        sa.ForeignKeyConstraint(["person_id"], ["people.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("key"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_turns_at", "turns", ["at", "kind"])
    op.create_index(
        "ix_turns_crisis",
        "turns",
        ["at"],
        sqlite_where=sa.text("route = 'crisis'"),
        postgresql_where=sa.text("route = 'crisis'"),
    )
    op.create_index(
        "ix_turns_feedback",
        "turns",
        ["at", "tone", "feedback"],
        sqlite_where=sa.text("feedback IS NOT NULL"),
        postgresql_where=sa.text("feedback IS NOT NULL"),
    )
    op.create_index(
        "ix_turns_offers",
        "turns",
        ["at"],
        sqlite_where=sa.text("offer IS NOT NULL"),
        postgresql_where=sa.text("offer IS NOT NULL"),
    )
    op.create_index(
        "ix_turns_open",
        "turns",
        ["lane", "id"],
        sqlite_where=sa.text("lane IS NOT NULL"),
        postgresql_where=sa.text("lane IS NOT NULL"),
    )
    op.create_index("ix_turns_person", "turns", ["person_id", "persona_id", "id"])
    op.create_table(
        "visits",
        sa.Column("person_id", Id, nullable=False),
        sa.Column("place", sa.Text(), nullable=False),
        sa.Column("chosen_persona", sa.Text(), server_default="", nullable=False),
        sa.Column("has_talked", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.ForeignKeyConstraint(["person_id"], ["people.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("person_id", "place"),
    )
    op.create_table(
        "posts",
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("turn_id", Id, nullable=False),
        sa.ForeignKeyConstraint(["turn_id"], ["turns.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("key"),
    )
    op.create_index("ix_posts_turn_id", "posts", ["turn_id"])
