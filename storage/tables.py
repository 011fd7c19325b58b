"""The schema as it is today. Times are seconds since the epoch; days are counted from it in UTC."""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
    false,
    text,
)

# SQLite only numbers rows by itself in a column that is declared INTEGER.
Id = BigInteger().with_variant(Integer, "sqlite")


class Json(Text):
    """Text that `Statement` encodes and decodes, so that both databases hold the same thing."""


metadata = MetaData()


def person_column(**options: Any) -> Column[int]:
    """Deleting a person deletes their rows."""
    return Column("person_id", Id, ForeignKey("people.id", ondelete="CASCADE"), **options)


def _counter(name: str) -> Column[int]:
    return Column(name, BigInteger, nullable=False, server_default="0")


def _moment(name: str) -> Column[float]:
    return Column(name, Double, nullable=False, server_default="0")


def _label(name: str) -> Column[str]:
    return Column(name, Text, nullable=False, server_default="")


def _partial_index(name: str, *columns: str, where: str) -> Index:
    """Migrations make it partial on both databases. Naming PostgreSQL here would import its whole dialect."""
    return Index(name, *columns, sqlite_where=text(where))


people = Table(
    "people",
    metadata,
    Column("id", Id, primary_key=True),
    Column("created_at", Double, nullable=False),
    _label("language"),
    Column("preferences", Json, nullable=False, server_default="{}"),
    _counter("coins"),
    _counter("coins_day"),
    _counter("gifts_today"),
    _moment("window_at"),
    _counter("window_messages"),
    _counter("window_commands"),
    _moment("noticed_at"),
    Column("knows_of_alerts", Boolean, nullable=False, server_default=false()),
    _moment("talked_at"),
    Column("unlinked_from", Id),
    Column("appeals", Json),
    sqlite_autoincrement=True,
)

accounts = Table(
    "accounts",
    metadata,
    Column("id", Id, primary_key=True),
    person_column(nullable=False, index=True),
    Column("platform", Text, nullable=False),
    Column("member_id", Text, nullable=False),
    Column("name", Text, nullable=False),
    _label("username"),
    UniqueConstraint("platform", "member_id", name="uq_accounts_member"),
    sqlite_autoincrement=True,
)

# The id that an account's person had before `/link`. They may have quoted it to the operator.
former_numbers = Table(
    "former_numbers",
    metadata,
    Column("number", Id, primary_key=True, autoincrement=False),
    Column("account_id", Id, primary_key=True, autoincrement=False),
    person_column(nullable=False, index=True),
)

# A person in one place: their DMs, or one server.
visits = Table(
    "visits",
    metadata,
    person_column(primary_key=True),
    Column("place", Text, primary_key=True),
    _label("chosen_persona"),
    Column("has_talked", Boolean, nullable=False, server_default=false()),
    # Set while they are on the server's `/top` board.
    Column("board_name", Text),
    Column("board_joined_at", Double),
    Column("board_seen_at", Double),
    _partial_index("ix_visits_board", "place", where="board_name IS NOT NULL"),
)

bonds = Table(
    "bonds",
    metadata,
    person_column(primary_key=True),
    Column("persona_id", Text, primary_key=True),
    Column("score", Double, nullable=False),
    Column("scored_at", Double, nullable=False),
    Column("sweep_at", Double, index=True),
    Column("in_cold_war", Boolean, nullable=False, server_default=false()),
    _counter("cold_wars"),
    _moment("offended_at"),
    _counter("friendly_days"),
    _counter("last_friendly_day"),
    _counter("times_angered"),
    _counter("times_hurt"),
    _label("reason"),
    _label("reason_place"),
    _moment("reason_at"),
    _counter("tally_day"),
    Column("earned_today", Double, nullable=False, server_default="0"),
    Column("repeats_today", Json, nullable=False, server_default="{}"),
    Column("gifts_given", Json, nullable=False, server_default="{}"),
    Column("losses", Json),
    Column("vouched_points", Double, nullable=False, server_default="0"),
    Column("vouched_hours", Double, nullable=False, server_default="0"),
    _moment("vouched_at"),
    _moment("met_at"),
    Column("milestones", Json),
    _label("milestone_place"),
    _counter("anniversaries"),
    Column("presents", Json),
    _moment("talked_at"),
)

ledger = Table(
    "ledger",
    metadata,
    Column("id", Id, primary_key=True),
    person_column(nullable=False),
    Column("persona_id", Text, nullable=False),
    Column("at", Double, nullable=False),
    Column("rule", Text, nullable=False),
    Column("change", Double, nullable=False),
    Column("score", Double, nullable=False),
    _label("place"),
    Index("ix_ledger_bond", "person_id", "persona_id", "id"),
)

turns = Table(
    "turns",
    metadata,
    Column("id", Id, primary_key=True),
    Column("key", Text, nullable=False, unique=True),
    Column("kind", Text, nullable=False),
    Column("state", Text, nullable=False),
    Column("at", Double, nullable=False),
    Column("platform", Text, nullable=False),
    person_column(),
    Column("account_id", Id),
    Column("persona_id", Text, nullable=False),
    Column("place", Text, nullable=False),
    Column("conversation", Text, nullable=False),
    _label("scene"),  # the suffix of the scene that was current when it arrived
    # These hold the work in progress, words included, and are emptied when the turn ends.
    Column("lane", Text),
    Column("worker", BigInteger),
    _counter("attempts"),
    Column("inbound", Json),
    Column("plan", Json),
    Column("replies", Json),
    Column("progress", Json),
    # These are kept after the turn ends.
    Column("offer", Json),
    Column("why", Json),
    Column("emotion", Text),
    Column("gate", Text),
    Column("route", Text),
    Column("tone", Text),
    Column("valence", Double),
    Column("arousal", Double),
    Column("plutchik", Text),
    Column("malformed", Boolean),
    Column("feedback", Integer),
    Column("seconds", Double),
    Column("loss", Text),  # the rule under which the message cost points
    Column("appealed", Boolean),
    Column("upload", Text),  # the kind of file that answered a command
    Index("ix_turns_person", "person_id", "persona_id", "id"),
    Index("ix_turns_conversation", "person_id", "conversation", "id"),
    Index("ix_turns_at", "at", "kind"),
    _partial_index("ix_turns_open", "lane", "id", where="lane IS NOT NULL"),
    _partial_index("ix_turns_offers", "at", where="offer IS NOT NULL"),
    _partial_index("ix_turns_crisis", "at", where="route = 'crisis'"),
    _partial_index("ix_turns_feedback", "at", "tone", "feedback", where="feedback IS NOT NULL"),
    _partial_index("ix_turns_gifts", "at", "route", where="kind = 'gift'"),
    _partial_index("ix_turns_appeals", "at", "route", where="kind = 'appeal'"),
    _partial_index("ix_turns_losses", "at", "loss", "appealed", where="loss IS NOT NULL"),
    sqlite_autoincrement=True,
)

# What the bot has sent, so that a reply or a reaction finds its turn.
posts = Table(
    "posts",
    metadata,
    Column("key", Text, primary_key=True),
    Column("turn_id", Id, ForeignKey("turns.id", ondelete="CASCADE"), nullable=False, index=True),
)

# A persona's line belongs to the person whom it answered.
messages = Table(
    "messages",
    metadata,
    Column("id", Id, primary_key=True),
    person_column(nullable=False),
    Column("account_id", Id, nullable=False),
    Column("persona_id", Text, nullable=False),
    Column("place", Text, nullable=False),
    Column("conversation", Text, nullable=False),
    Column("position", BigInteger, nullable=False),
    Column("turn_id", Id, nullable=False),
    Column("by_persona", Boolean, nullable=False),
    Column("speaker", Text, nullable=False),
    Column("text", Text, nullable=False),
    Column("at", Double, nullable=False, index=True),
    _counter("edits"),
    Column("polish", Json),  # of a persona's line that had a second pass: why, and its draft
    Column("pinned", Boolean),  # it stays in a story's prompt after it has left the window
    Column("pin_span", Json),  # the start and end of the pinned characters, and `edits` at the time
    Column("tries", Json),  # of a persona's line that was retried: every version of it
    Column("posted", Json),  # of an exchange's last line: where the reply stands in the chat
    Column("lore_timers", Json),  # of a line by a persona with timed lore: the timers after it
    Index("ix_messages_conversation", "conversation", "id"),
    Index("ix_messages_owner", "person_id", "persona_id", "place", "id"),
    _partial_index("ix_messages_edited", "person_id", "persona_id", "place", "id", where="edits > 0"),
    _partial_index("ix_messages_pinned", "conversation", "id", where="pinned IS NOT NULL"),
    sqlite_autoincrement=True,
)

# `conversation` is the chat's key. A group's scene belongs to no person.
scenes = Table(
    "scenes",
    metadata,
    Column("id", Id, primary_key=True),
    person_column(index=True),
    Column("account_id", Id),
    Column("persona_id", Text, nullable=False),
    Column("place", Text, nullable=False),
    Column("conversation", Text, nullable=False, index=True),
    Column("is_story", Boolean, nullable=False),
    Column("is_current", Boolean, nullable=False),
    Column("is_last_entered", Boolean, nullable=False),  # of its kind, so `/story on` or `off` returns to it
    Column("at", Double, nullable=False),
    sqlite_autoincrement=True,
)

# `conversation` is the scene's history key.
scene_notes = Table(
    "scene_notes",
    metadata,
    Column("id", Id, primary_key=True),
    person_column(nullable=False, index=True),
    Column("account_id", Id, nullable=False),
    Column("persona_id", Text, nullable=False),
    Column("place", Text, nullable=False),
    Column("conversation", Text, nullable=False, index=True),
    Column("kind", Text, nullable=False),
    Column("text", Text, nullable=False),
    Column("at", Double, nullable=False),
)

# The platform's messages that a line was made from, so that an edit or a deletion finds it.
message_parts = Table(
    "message_parts",
    metadata,
    Column("key", Text, primary_key=True),
    Column("message_id", Id, ForeignKey("messages.id", ondelete="CASCADE"), nullable=False, index=True),
    _counter("position"),
    Column("content", Json),  # NULL when it would only repeat the line's text
)

# Talk in a listening channel that was not meant for the bot. Its author need not have an account.
overheard = Table(
    "overheard",
    metadata,
    Column("key", Text, primary_key=True),
    Column("platform", Text, nullable=False),
    Column("member_id", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("place", Text, nullable=False),
    Column("conversation", Text, nullable=False),
    Column("position", BigInteger, nullable=False),
    Column("text", Text, nullable=False),
    Column("at", Double, nullable=False, index=True),
    Column("mentions", Json, nullable=False),
    Column("reply_to", Text, nullable=False),
    _label("persona_id"),  # of a remark, which is filed under the member whose line drew it
    Index("ix_overheard_conversation", "conversation", "position"),
    Index("ix_overheard_member", "member_id"),
)

# A hash of each account that has used `/overhear off`. It names no person, so it outlasts `/forget`.
overhearing_opt_outs = Table("overhearing_opt_outs", metadata, Column("digest", Text, primary_key=True))

chatter = Table(
    "chatter",
    metadata,
    Column("place", Text, primary_key=True),
    Column("channel", Text, primary_key=True),
    Column("address", Json, nullable=False),
    Column("state", Json, nullable=False),
    Column("due_at", Double, index=True),
    Column("at", Double, nullable=False),
)

# Until when a persona takes someone's next message in a group without being named.
follow_ups = Table(
    "follow_ups",
    metadata,
    Column("conversation", Text, primary_key=True),
    Column("account_id", Id, primary_key=True, autoincrement=False),
    person_column(nullable=False, index=True),
    Column("persona_id", Text, nullable=False),
    Column("place", Text, nullable=False),
    Column("until", Double, nullable=False),
)

checkins = Table(
    "checkins",
    metadata,
    person_column(primary_key=True),
    Column("inbound", Json, nullable=False),
    _label("mood"),
    _moment("sent_at"),
)

# A row with no `due_at` is not set yet: it waits for the answer to its `question`.
reminders = Table(
    "reminders",
    metadata,
    Column("id", Id, primary_key=True),
    person_column(nullable=False, index=True),
    Column("account_id", Id, nullable=False),
    Column("persona_id", Text, nullable=False),
    Column("place", Text, nullable=False),
    Column("conversation", Text, nullable=False),
    Column("text", Text, nullable=False),
    Column("language", Text, nullable=False),
    Column("due_at", Double, index=True),
    Column("repeats", Json),
    Column("question", Json),
    Column("turn_id", Id),  # that last sent it, if it repeats
    _counter("failures"),  # how many times in a row it could not be delivered
    Column("at", Double, nullable=False),
    sqlite_autoincrement=True,
)

servers = Table(
    "servers",
    metadata,
    Column("place", Text, primary_key=True),
    Column("settings", Json, nullable=False),
)

usage = Table(
    "usage",
    metadata,
    Column("day", BigInteger, primary_key=True, autoincrement=False),
    Column("place", Text, primary_key=True),
    _counter("tokens"),
    _counter("calls"),
    _counter("held"),
    # Shares of `tokens`, by purpose.
    *map(_counter, ("reading", "replies", "pictures", "summaries", "remarks", "transcription", "speech")),
)

# How often each fault has happened. `part` is a purpose of model calls, a platform, or `messages`.
faults = Table(
    "faults",
    metadata,
    Column("hour", Double, primary_key=True),  # its start
    Column("code", Text, primary_key=True),
    Column("part", Text, primary_key=True),
    Column("times", BigInteger, nullable=False),
    Column("last_at", Double, nullable=False),
    Column("is_over", Boolean, nullable=False),  # the part has worked since
)

# What each serving process last said of its connection to a platform.
connections = Table(
    "connections",
    metadata,
    Column("worker", BigInteger, primary_key=True, autoincrement=False),
    Column("platform", Text, primary_key=True),
    Column("state", Text, nullable=False),
    Column("at", Double, nullable=False),
)

audit = Table(
    "audit",
    metadata,
    Column("id", Id, primary_key=True),
    Column("at", Double, nullable=False),
    Column("place", Text, nullable=False),
    Column("actor", Text, nullable=False),
    Column("action", Text, nullable=False),
    Column("person_id", Id, ForeignKey("people.id", ondelete="SET NULL"), index=True),
)

cooldowns = Table(
    "cooldowns",
    metadata,
    Column("key", Text, primary_key=True),
    Column("until", Double, nullable=False),
)

# Personas and rules from the data folder, for backups and for other machines. No content means deleted.
files = Table(
    "files",
    metadata,
    Column("name", Text, primary_key=True),
    Column("digest", Text, nullable=False),
    Column("content", LargeBinary),
)


# Search uses ordinary tables, so that both databases hold the same data and a delete leaves nothing behind.
message_index = Table(
    "message_index",
    metadata,
    Column("id", Id, ForeignKey("messages.id", ondelete="CASCADE"), primary_key=True, autoincrement=False),
    Column("terms", Text, nullable=False),
    Column("vector", LargeBinary),
    _partial_index("ix_message_index_waiting", "id", where="vector IS NULL"),
)

facts = Table(
    "facts",
    metadata,
    Column("id", Id, primary_key=True),
    person_column(nullable=False),
    Column("account_id", Id, nullable=False),
    Column("persona_id", Text, nullable=False),
    Column("place", Text, nullable=False),
    Column("text", Text, nullable=False),
    Column("terms", Text, nullable=False),
    Column("turn_id", Id),  # the exchange that it came from, if any
    Column("pinned", Boolean, nullable=False),
    Column("at", Double, nullable=False, index=True),
    Column("vector", LargeBinary),
    Index("ix_facts_owner", "person_id", "persona_id", "place"),
    _partial_index("ix_facts_waiting", "id", where="vector IS NULL"),
    sqlite_autoincrement=True,
)

# The day and the time are as on the person's own clock, so they stay right when a time zone is set later.
events = Table(
    "events",
    metadata,
    Column("id", Id, primary_key=True),
    person_column(nullable=False),
    Column("account_id", Id, nullable=False),
    Column("persona_id", Text, nullable=False),
    Column("place", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("day", Text, nullable=False),  # ISO 8601; a birthday's year is always 2000
    Column("time", Text),
    Column("days", BigInteger, nullable=False, server_default="1"),  # 7 for some time in the week up to `day`
    _label("chat"),  # where it was said aloud, if it was
    Column("said", Text, nullable=False),  # their words for the date
    _label("raised"),  # the last stage at which the persona brought it up
    Column("turn_id", Id),  # the exchange that it came from, if any
    Column("at", Double, nullable=False),
    Index("ix_events_owner", "person_id", "persona_id", "place"),
    sqlite_autoincrement=True,
)

# One for each scene of a DM, and each story in a group. It covers the messages with ids from `since` to just
# before `until`. A group's belongs to no person, and its `account_id` is whoever corrected it, or else 0.
summaries = Table(
    "summaries",
    metadata,
    Column("conversation", Text, primary_key=True),
    person_column(index=True),
    Column("account_id", Id, nullable=False),
    Column("persona_id", Text, nullable=False),
    Column("place", Text, nullable=False),
    Column("text", Text, nullable=False),
    Column("since", Id, nullable=False),
    Column("until", Id, nullable=False),
    Column("at", Double, nullable=False, index=True),  # of the oldest words in it, for retention
)

# What a person says of themselves with `/me`, to every persona in one place.
descriptions = Table(
    "descriptions",
    metadata,
    Column("id", Id, primary_key=True),
    person_column(nullable=False, index=True),
    Column("account_id", Id, nullable=False),
    Column("place", Text, nullable=False),
    Column("text", Text, nullable=False),
    Column("at", Double, nullable=False, index=True),
)

# A member's own character. The large columns come last, so that SQLite reads the others without them.
characters = Table(
    "characters",
    metadata,
    Column("id", Text, primary_key=True),  # its `persona_id` in the other tables
    person_column(nullable=False, index=True),
    Column("account_id", Id, nullable=False),
    Column("name", Text, nullable=False),
    Column("size", BigInteger, nullable=False),
    Column("at", Double, nullable=False),
    Column("card", Json, nullable=False),
    Column("lore", Json),
    Column("world_info", Json),  # lore that was added later, and outlasts an update of the card
    Column("avatar", LargeBinary),
)

link_codes = Table(
    "link_codes",
    metadata,
    Column("account_id", Id, ForeignKey("accounts.id", ondelete="CASCADE"), primary_key=True),
    Column("digest", Text, nullable=False, unique=True),
    Column("until", Double, nullable=False),
)
