"""Writing first, to those who asked: at most once a day, never at night, and never twice unanswered."""

from dataclasses import replace

from bot.bonds import load_bond
from bot.clock import DAY, HOUR, day_of
from bot.harness.casting import Cast
from bot.harness.harness import Harness
from bot.harness.queueing import enqueue
from bot.harness.records import Plan, Why, dump, load
from bot.messages import DM_PLACE, Inbound
from bot.rules.arc import CLEAR_VALENCE, TREND_MESSAGES
from bot.rules.bond import Bond, mood_of
from bot.rules.decide import decide_checkin, is_quarrel
from bot.rules.decision import Decision
from bot.rules.situation import Situation
from bot.server_settings import ServerSettings
from bot.services import Services
from storage import bonds, checkins, people, turns
from storage.database import Connection
from storage.history import Owner
from storage.turns import Turn

WAKING_HOURS = range(9, 21)
QUIET_FIRST = 8 * HOUR
HARD_DAY_SECONDS = 2 * DAY


async def send_checkins(harness: Harness) -> None:
    services = harness.services
    async with services.database.read() as db:
        candidates = await checkins.answered_before(db, services.clock() - DAY)
    for row in candidates:
        inbound = load(Inbound, row["inbound"])
        if harness.serves(inbound.address.platform):
            async with services.database.write() as db:
                turn = await _check_in(services, db, inbound, row["sent_at"], row["mood"])
            if turn:
                harness.lanes.wake(turn.lane)


async def _check_in(
    services: Services, db: Connection, inbound: Inbound, sent_at: float, told: str
) -> Turn | None:
    visitor = await people.find(db, inbound.address.platform, inbound.sender.id, DM_PLACE, lock=True)
    if visitor is None:
        return None
    person = visitor.person
    persona = Cast.at(services.personas, inbound.address, ServerSettings()).first_of(visitor.chosen_persona)
    situation, owner = (
        services.situation(person, persona, DM_PLACE),
        Owner(person.id, visitor.account_id, persona.id, DM_PLACE),
    )
    now, preferences = situation.now, situation.preferences
    if (
        not preferences.time_zone
        or preferences.hour_at(now) not in WAKING_HOURS
        or now - person.talked_at < QUIET_FIRST
    ):
        return None
    last_dm = await turns.last_reading(db, person.id, DM_PLACE)
    if sent_at and not (last_dm and last_dm["at"] > sent_at):
        return None  # talk in a group is no answer to a DM
    bond = await load_bond(db, person.id, persona, situation.tables, now)
    decision = await _after_hard_day(db, owner, bond, situation, sent_at) or await _on_new_mood(
        db, owner, bond, situation, told, sent_at
    )
    # The claim fails if they have switched off meanwhile, or another process got here first.
    if decision is None or not await checkins.claim(db, person.id, sent_at, now, bond.mood):
        return None
    inbound = replace(inbound, message_id=f"checkin {day_of(now)}")
    lane, plan = turns.lane_of(person.id, persona.id), dump(Plan(decision, None))
    return await enqueue(services, db, inbound, "checkin", owner, lane, state="decided", plan=plan)


async def _after_hard_day(
    db: Connection, owner: Owner, bond: Bond, situation: Situation, since: float
) -> Decision | None:
    rows = await turns.readings(db, owner.person_id, owner.persona_id, DM_PLACE, TREND_MESSAGES)
    since = max(since, situation.now - HARD_DAY_SECONDS)
    felt = next((row for row in rows if row["at"] > since and abs(row["valence"]) >= CLEAR_VALENCE), None)
    appraisal = load(Why, felt["why"]).appraisal if felt and felt["valence"] < 0 else None
    return decide_checkin(bond, "checkin", situation) if appraisal and not is_quarrel(appraisal) else None


async def _on_new_mood(
    db: Connection, owner: Owner, bond: Bond, situation: Situation, told: str, told_at: float
) -> Decision | None:
    """Only a change that time made: the person saw those that they made themselves."""
    entries = await bonds.entries(db, owner.person_id, owner.persona_id, 200)
    seen = next((entry for entry in reversed(entries) if entry["rule"] not in ("decay", "thaw")), None)
    if seen is None or bond.mood == (told if told_at > seen["at"] else mood_of(seen["score"])):
        return None
    decision = decide_checkin(bond, "mood_shift", situation)
    return decision if bond.score > seen["score"] else replace(decision, stock_line=f"mood_{bond.mood}")
