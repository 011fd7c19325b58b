"""Writing first, to those who asked: at most once a day, never at night, and never twice unanswered."""

from collections.abc import AsyncIterator, Collection
from dataclasses import replace

from bot.core.clock import DAY, HOUR, day_of
from bot.core.messages import Inbound
from bot.core.place import DM
from bot.expression.event_topics import stock_line_for, topic_for
from bot.rules.arc import CLEAR_VALENCE, TREND_MESSAGES
from bot.rules.bond import ANNOYED, Bond, mood_of, shown
from bot.rules.decide import decide_checkin, is_quarrel
from bot.rules.decision import Decision
from bot.rules.events import Event
from bot.rules.situation import Situation
from bot.state.bonds import load_bond
from bot.state.cast import load_cast, who_answers
from bot.state.events import due_events, events_of
from bot.state.queue import enqueue
from bot.state.records import Plan, Why, dump, load
from bot.state.services import Services
from bot.state.summoning import is_story_with
from storage import bonds, checkins, people, turn_log, turns
from storage.database import Connection
from storage.owner import Owner
from storage.turns import Turn

WAKING_HOURS = range(9, 21)
MIN_SILENCE = 8 * HOUR
HARD_DAY_SECONDS = 2 * DAY
EVENT_NOTICE = 18 * HOUR
"""Long enough to take in some waking hours, however early the event starts."""


async def queue_checkins(services: Services, platforms: Collection[str]) -> AsyncIterator[Turn]:
    """Queue those that are due on these platforms, and yield each once it is stored."""
    async with services.database.read() as db:
        candidates = await checkins.answered_before(db, services.clock() - DAY)
    for row in candidates:
        inbound = load(Inbound, row["inbound"])
        if inbound.address.platform in platforms:
            async with services.database.write() as db:
                turn = await _check_in(services, db, inbound, row["sent_at"], row["mood"])
            if turn:
                yield turn


async def _check_in(
    services: Services, db: Connection, inbound: Inbound, sent_at: float, announced_mood: str
) -> Turn | None:
    visitor = await people.find(db, inbound.address.platform, inbound.sender.id, DM.key, lock=True)
    if visitor is None:
        return None
    person = visitor.person
    cast = await load_cast(services.personas, db, inbound.address)
    persona = await who_answers(db, await cast.for_visitor(services, db, visitor), visitor)
    situation = services.situation(person, persona, DM)
    owner = Owner(person.id, visitor.account_id, persona.id, DM.key)
    now, preferences = situation.now, situation.preferences
    if (
        not preferences.time_zone
        or preferences.hour_at(now) not in WAKING_HOURS
        or now - person.talked_at < MIN_SILENCE
    ):
        return None
    last_dm = await turn_log.last_reading(db, person.id, DM.key)
    if sent_at and not (last_dm and last_dm["at"] > sent_at):
        return None  # the last check-in is unanswered: talk in a group does not count
    situation = replace(situation, in_story=await is_story_with(db, inbound, persona.id))
    bond = await load_bond(db, person.id, persona, situation.tables, now)
    plan = await _what_to_say(db, owner, bond, situation, sent_at, announced_mood)
    # The claim fails if they have switched off meanwhile, or another process got here first.
    if plan is None or not await checkins.claim(db, person.id, sent_at, now, bond.mood):
        return None
    inbound = replace(inbound, message_id=f"checkin {day_of(now)}")
    lane = turns.lane_of(person.id, persona.id)
    return await enqueue(services, db, inbound, "checkin", owner, lane, state="decided", plan=dump(plan))


async def _what_to_say(
    db: Connection, owner: Owner, bond: Bond, situation: Situation, sent_at: float, announced_mood: str
) -> Plan | None:
    """A check-in uses up the day, so the lesser ones wait while an event is near."""
    now, zone = situation.now, situation.preferences.time_zone
    due, near = await _events_in_view(db, owner, bond, situation)
    # What they were low about is most likely the interview or the funeral.
    is_serious = any(each.kind in ("challenge", "hard") for each in near)
    if not is_serious and (decision := await _after_hard_day(db, owner, bond, situation, sent_at)):
        return Plan(decision, None)
    if due:
        decision = decide_checkin(bond, "hard_event" if due.kind == "hard" else "event", situation)
        decision = replace(decision, stock_line=stock_line_for(due, now, zone))
        return Plan(decision, None, topic=topic_for(due, now, zone))
    decision = None if near else await _on_new_mood(db, owner, bond, situation, announced_mood, sent_at)
    return Plan(decision, None) if decision else None


async def _events_in_view(
    db: Connection, owner: Owner, bond: Bond, situation: Situation
) -> tuple[Event | None, list[Event]]:
    """One to write about now, and all that will be due within a day."""
    now, zone = situation.now, situation.preferences.time_zone
    if situation.in_story or shown(bond.score) <= ANNOYED or not (known := await events_of(db, owner)):
        return None, []
    if await turn_log.had_crisis(db, owner.person_id, DM.key, now - HARD_DAY_SECONDS):
        return None, []
    due = [each for each in await due_events(db, owner, now, zone) if _is_time_to_write(each, now, zone)]
    ahead = [
        each
        for each in known
        for moment in (now, now + DAY)
        if each.is_due(moment, zone) and each.stage(moment, zone) in ("before", "birthday")
    ]
    return next(iter(due), None), due + ahead


def _is_time_to_write(event: Event, now: float, zone: str) -> bool:
    """Never in the middle of it."""
    stage = event.stage(now, zone)
    return now >= event.starts(zone) - EVENT_NOTICE if stage == "before" else stage != "during"


async def _after_hard_day(
    db: Connection, owner: Owner, bond: Bond, situation: Situation, since: float
) -> Decision | None:
    rows = await turn_log.readings(db, owner, TREND_MESSAGES)
    since = max(since, situation.now - HARD_DAY_SECONDS)
    felt = next((row for row in rows if row["at"] > since and abs(row["valence"]) >= CLEAR_VALENCE), None)
    appraisal = load(Why, felt["why"]).appraisal if felt and felt["valence"] < 0 else None
    return decide_checkin(bond, "checkin", situation) if appraisal and not is_quarrel(appraisal) else None


async def _on_new_mood(
    db: Connection, owner: Owner, bond: Bond, situation: Situation, announced_mood: str, announced_at: float
) -> Decision | None:
    """Only after decay or a thaw. The person has already seen any change that they caused."""
    entries = await bonds.entries(db, owner.person_id, owner.persona_id, 200)
    seen = next((entry for entry in reversed(entries) if entry["rule"] not in ("decay", "thaw")), None)
    if seen is None or bond.mood == (announced_mood if announced_at > seen["at"] else mood_of(seen["score"])):
        return None
    decision = decide_checkin(bond, "mood_shift", situation)
    # A score also rises toward a friend's resting point, with no quarrel to get over.
    has_cooled_off = seen["score"] < min(bond.score, situation.persona.temperament.baseline)
    return decision if has_cooled_off else replace(decision, stock_line=f"mood_{decision.feeling}")
