"""When a persona speaks of its own day, and what it is told about it."""

from datetime import datetime, tzinfo

from bot.core.clock import DAY, date_at
from bot.core.word_lists import word_pattern
from bot.rules.bond import Bond
from bot.rules.scoring import intimacy_of
from bot.rules.situation import Situation
from bot.rules.topics import Topic
from personas.schema import Life, PartOfDay

HAS_NO_BODY = "Tell them that you are an AI with no body, so you never do that."
SECONDS_BETWEEN_MENTIONS = 2 * DAY
MESSAGES_BEFORE = range(1, 4)
"""It volunteers a little way into a conversation, so that their news comes first."""
_STARTS_AT: dict[PartOfDay, int] = {"morning": 5, "afternoon": 12, "evening": 17, "night": 22}


def about_today(life: Life, now: float, zone: tzinfo | None) -> str:
    """The rhythm follows the person's clock, so it needs their time zone."""
    rhythm = life.rhythm.get(part_of_day(datetime.fromtimestamp(now, zone).hour)) if zone else ""
    today = up_to(life, now)
    parts = [today and f"Today you are {today}.", rhythm and f"At this hour you are {rhythm}."]
    return " ".join(filter(None, parts))


def about_life(life: Life, now: float, zone: tzinfo | None) -> str:
    fond = f"You are fond of {', '.join(life.interests)}." if life.interests else ""
    return " ".join(filter(None, [fond, about_today(life, now, zone)]))


def asked_about_life(situation: Situation) -> Topic | None:
    life = situation.persona.life
    today, interests = up_to(life, situation.now), ", ".join(life.interests)
    if word_pattern("life", "body").search(situation.text):
        return Topic("life", HAS_NO_BODY)
    if today and word_pattern("life", "day").search(situation.text):
        return Topic("life", f"Tell them that today you are {today}.")
    if interests and word_pattern("life", "interests").search(situation.text):
        return Topic("life", f"Tell them that you are fond of {interests}.")
    return None


def volunteered_life(bond: Bond, situation: Situation) -> Topic | None:
    """Only in a DM, and to someone whom it knows."""
    today = up_to(situation.persona.life, situation.now)
    is_chatting = situation.place.is_dm and len(situation.valences) in MESSAGES_BEFORE
    if not (today and is_chatting and intimacy_of(bond, situation.tables)):
        return None
    return Topic("life", f"Answer them first. Then mention in passing that you are {today}.", weight="light")


def up_to(life: Life, now: float) -> str:
    """The same for everyone that day. They go in the file's order, so a thread can run over several days."""
    return life.up_to[date_at(now).toordinal() % len(life.up_to)] if life.up_to else ""


def part_of_day(hour: int) -> PartOfDay:
    return next((part for part, start in reversed(_STARTS_AT.items()) if hour >= start), "night")
