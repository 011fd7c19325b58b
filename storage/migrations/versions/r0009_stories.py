"""Scenes, what players write for them, and what a story keeps with each line."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"

NUMBER = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    _add_scenes()
    _add_scene_notes()
    _add_characters()
    op.add_column("turns", sa.Column("scene", sa.Text(), nullable=False, server_default=""))
    op.add_column("messages", sa.Column("pinned", sa.Boolean()))
    op.add_column("messages", sa.Column("tries", sa.Text()))
    op.add_column("messages", sa.Column("posted", sa.Text()))
    op.add_column("messages", sa.Column("lore_timers", sa.Text()))
    _add_story_memory()


def _add_story_memory() -> None:
    op.add_column("messages", sa.Column("pin_span", sa.Text()))
    pinned = sa.text("pinned IS NOT NULL")
    op.create_index(
        "ix_messages_pinned", "messages", ["conversation", "id"], sqlite_where=pinned, postgresql_where=pinned
    )
    with op.batch_alter_table("summaries") as summaries:
        summaries.alter_column("person_id", existing_type=NUMBER, nullable=True)


def _add_scenes() -> None:
    op.create_table(
        "scenes",
        sa.Column("id", NUMBER, primary_key=True),
        sa.Column("person_id", NUMBER, sa.ForeignKey("people.id", ondelete="CASCADE")),
        sa.Column("account_id", NUMBER),
        *(sa.Column(name, sa.Text(), nullable=False) for name in ("persona_id", "place", "conversation")),
        sa.Column("is_story", sa.Boolean(), nullable=False),
        sa.Column("is_current", sa.Boolean(), nullable=False),
        sa.Column("is_last_entered", sa.Boolean(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_scenes_person_id", "scenes", ["person_id"])
    op.create_index("ix_scenes_conversation", "scenes", ["conversation"])


def _add_characters() -> None:
    op.create_table(
        "characters",
        sa.Column("id", sa.Text(), primary_key=True),
        sa.Column("person_id", NUMBER, sa.ForeignKey("people.id", ondelete="CASCADE"), nullable=False),
        sa.Column("account_id", NUMBER, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("size", sa.BigInteger(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("card", sa.Text(), nullable=False),
        sa.Column("lore", sa.Text()),
        sa.Column("world_info", sa.Text()),
        sa.Column("avatar", sa.LargeBinary()),
    )
    op.create_index("ix_characters_person_id", "characters", ["person_id"])


def _add_scene_notes() -> None:
    labels = ("persona_id", "place", "conversation", "kind", "text")
    op.create_table(
        "scene_notes",
        sa.Column("id", NUMBER, primary_key=True),
        sa.Column("person_id", NUMBER, sa.ForeignKey("people.id", ondelete="CASCADE"), nullable=False),
        sa.Column("account_id", NUMBER, nullable=False),
        *(sa.Column(name, sa.Text(), nullable=False) for name in labels),
        sa.Column("at", sa.Double(), nullable=False),
    )
    op.create_index("ix_scene_notes_person_id", "scene_notes", ["person_id"])
    op.create_index("ix_scene_notes_conversation", "scene_notes", ["conversation"])
