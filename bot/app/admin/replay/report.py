"""What would have gone differently under proposed rules."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from pydantic import BaseModel, Field

from bot.app.admin.identities import identities_of
from bot.app.admin.relationships import OWN_CHARACTER
from bot.app.admin.replay.differences import Difference, blind_spots, differences_between, is_faithful
from bot.app.admin.replay.records import BondRecords, load_records
from bot.app.admin.replay.rerun import Rerun
from bot.app.admin.replay.timeline import Timeline, Turn, timeline_of
from bot.core.pseudonyms import pseudonym
from bot.rules.bond import Bond, shown
from bot.rules.schema import Tables
from bot.state.own_characters import is_own
from bot.state.services import Services
from personas.schema import Mood

LISTED = 100


class Whose(BaseModel):
    user_id: int
    name: str = Field(description="A pseudonym, unless MOODRING_ADMIN_SHOWS_PEOPLE is on.")
    persona_id: str
    persona_name: str


class ChangedDecision(Whose):
    turn_id: int
    at: float
    labels: list[str] = Field(description="A message's emotion, trigger and gate, or a gift's id.")
    differences: list[Difference]


class Standing(BaseModel):
    score: int
    mood: Mood


class ChangedBond(Whose):
    before: Standing = Field(description="Where today's rules lead.")
    after: Standing


class Count(BaseModel):
    replayed: int = 0
    changed: int = 0


class Replay(BaseModel):
    since: float | None = Field(None, description="The time of the oldest turn.")
    messages: Count = Count()
    gifts: Count = Count()
    scores: Count = Field(Count(), description="Of bonds. `changed` is how many end at another score.")
    moods: Count = Count()
    reproduced: int = Field(0, description="Messages and gifts that today's rules decide as really happened.")
    kinds: dict[str, int] = Field({}, description="Changed decisions, by what differs in them.")
    blind_spots: list[str] = Field([], description="Keys that were edited, and that a replay cannot try.")
    decisions: list[ChangedDecision] = Field([], description=f"The latest {LISTED} that change.")
    bonds: list[ChangedBond] = Field([], description=f"The {LISTED} that change most, changed moods first.")


async def replay(services: Services, proposed: Tables, limit: int) -> Replay:
    """Of the latest `limit` messages and gifts."""
    in_use = services.tables
    async with services.database.read() as db:
        records = await load_records(services, db, limit)
    report = await asyncio.to_thread(_compare, records, in_use, proposed, services.clock())
    listed: list[Whose] = [*report.decisions, *report.bonds]
    async with services.database.read() as db:
        identities = await identities_of(services, db, list({each.user_id for each in listed}))
    for each in listed:
        each.name = identities[each.user_id].name
        if persona := services.personas.get(each.persona_id):
            each.persona_name = services.personas.label(persona)
    return report


def _compare(records: Sequence[BondRecords], in_use: Tables, proposed: Tables, now: float) -> Replay:
    """Both sides are replayed, so that what a replay cannot know never shows as a change."""
    since = min((each.turns[0]["at"] for each in records), default=None)
    report = Replay(since=since, blind_spots=blind_spots(in_use, proposed))
    for timelines in _by_person(records, in_use):
        before = Rerun(timelines, in_use, in_use, now)
        after = Rerun(timelines, proposed, in_use, now)
        for timeline in timelines:
            _add_decisions(report, timeline, before, after)
            _add_bond(report, timeline, before.bonds[timeline.persona.id], after.bonds[timeline.persona.id])
    kinds = Counter(each.label for decision in report.decisions for each in decision.differences)
    report.kinds = dict(kinds.most_common())
    report.decisions = sorted(report.decisions, key=lambda each: -each.turn_id)[:LISTED]
    report.bonds = sorted(report.bonds, key=_weight, reverse=True)[:LISTED]
    return report


def _by_person(records: Sequence[BondRecords], in_use: Tables) -> Iterator[list[Timeline]]:
    grouped = defaultdict(list)
    for each in records:
        grouped[each.row["person_id"]].append(each)
    return ([timeline_of(each, in_use) for each in theirs] for theirs in grouped.values())


def _add_decisions(report: Replay, timeline: Timeline, before: Rerun, after: Rerun) -> None:
    for turn in (each for each in timeline.events if isinstance(each, Turn)):
        count = report.gifts if turn.gift_id else report.messages
        count.replayed += 1
        report.reproduced += is_faithful(before.decisions[turn.id], turn.why.decision)
        if found := differences_between(before.decisions[turn.id], after.decisions[turn.id]):
            count.changed += 1
            what = {"turn_id": turn.id, "at": turn.at, "labels": _labels_of(turn), "differences": found}
            report.decisions.append(ChangedDecision(**vars(_whose(timeline)), **what))


def _add_bond(report: Replay, timeline: Timeline, before: Bond, after: Bond) -> None:
    was, would_be = (Standing(score=shown(bond.score), mood=bond.mood) for bond in (before, after))
    report.scores.replayed += 1
    report.moods.replayed += 1
    report.scores.changed += was.score != would_be.score
    report.moods.changed += was.mood != would_be.mood
    if was != would_be:
        report.bonds.append(ChangedBond(**vars(_whose(timeline)), before=was, after=would_be))


def _whose(timeline: Timeline) -> Whose:
    user_id, persona = timeline.person_id, timeline.persona
    persona_name = OWN_CHARACTER if is_own(persona.id) else persona.name
    return Whose(user_id=user_id, name=pseudonym(user_id), persona_id=persona.id, persona_name=persona_name)


def _labels_of(turn: Turn) -> list[str]:
    if (read := turn.why.appraisal) is None:
        return ["gift", turn.gift_id]
    trigger = "" if read.trigger == "none" else f"{read.trigger} {read.intensity}"
    return [each for each in (read.emotion, trigger, "" if read.gate == "NORMAL" else read.gate) if each]


def _weight(bond: ChangedBond) -> tuple[bool, float]:
    return bond.before.mood != bond.after.mood, abs(bond.after.score - bond.before.score)
