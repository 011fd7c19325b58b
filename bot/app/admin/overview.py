"""How the bot is doing. It all comes from the database, so it covers every process."""

from collections import Counter
from itertools import pairwise
from typing import Any, Literal

from pydantic import BaseModel, Field

from bot.app.admin.health import Health, read_health
from bot.core.clock import DAY, HOUR, day_of
from bot.rules.bond import BANDS
from bot.state.services import Services
from personas.schema import Mood
from storage import totals
from storage.database import Connection
from storage.engines.statement import Row
from storage.usage import PURPOSES

Period = Literal["day", "week", "month"]

STEPS: dict[Period, tuple[int, int]] = {"day": (24, HOUR), "week": (7, DAY), "month": (30, DAY)}
SAMPLE = 5000
VERDICTS = {1: "up", -1: "down", -2: "retried"}
UNANSWERED = ("late", "undeliverable", "set_aside")
TOOLS = {"dashboard": "playground", "eval": "evaluation", "doctor": "doctor"}
"""The operator's own use, by what its tokens are charged to."""


class Step(BaseModel):
    start: float
    messages: int


class Readings(BaseModel):
    """Of the period's latest 5,000 appraised messages."""

    count: int
    malformed: int
    unanswered: int = Field(description="Too late, undeliverable, or set aside after failing.")
    median_seconds: float | None
    p95_seconds: float | None
    emotions: dict[str, int]
    gates: dict[str, int]


class Feedback(BaseModel):
    up: int = 0
    down: int = 0
    retried: int = 0


class Appeals(BaseModel):
    losses: int = Field(description="The period's messages that cost points under this trigger.")
    appeals: int = Field(description="How many of those have been taken back.")


class Overview(BaseModel):
    period: Period
    health: Health
    messages: int
    active_people: int = Field(description="Who wrote to a persona, or used a command that one answers.")
    gifts: int
    appeals_made: int
    appeals_granted: int
    steps: list[Step] = Field(description="Whole hours or UTC days. The last is still running.")
    crises: int
    open_turns: int
    tokens: int = Field(description="On the UTC days that the period touches.")
    tokens_by_purpose: dict[str, int] = Field(description="They add up to `tokens`.")
    tokens_today: int
    tokens_today_by_purpose: dict[str, int]
    daily_token_limit: int = Field(description="0 when there is none.")
    readings: Readings
    feedback: dict[str, Feedback] = Field(description="By the strategy's tone.")
    appeals: dict[str, Appeals] = Field(description="By trigger, or `boundary` where the gate set the cost.")
    moods: dict[Mood, int] = Field(description="Every bond, as of the last decay sweep.")


async def read_overview(services: Services, period: Period) -> Overview:
    now, (count, seconds) = services.clock(), STEPS[period]
    since = (now // seconds - count + 1) * seconds
    edges = [since + step * seconds for step in range(count + 1)]
    async with services.database.read() as db:
        messages = await totals.messages_between(db, edges)
        tokens = await totals.tokens(db, day_of(since), list(TOOLS))
        readings = await totals.latest_readings(db, since, SAMPLE)
        latency = await totals.latency(db, since, SAMPLE)
        ratings = await totals.feedback(db, since)
        losses = await totals.losses(db, since)
        crises, open_turns = await totals.crises(db, since), await totals.open_turns(db)
        moods, active_people = await _moods(db), await totals.active_people(db, since)
        _, gifts = await totals.asked_and_done(db, "gift", since)
        appeals_made, appeals_granted = await totals.asked_and_done(db, "appeal", since)
        health = await read_health(services, db, since)
    today = [row for row in tokens if row["day"] == day_of(now)]
    return Overview(
        period=period,
        health=health,
        messages=sum(messages),
        active_people=active_people,
        gifts=gifts,
        appeals_made=appeals_made,
        appeals_granted=appeals_granted,
        steps=[Step(start=start, messages=number) for start, number in zip(edges, messages, strict=False)],
        crises=crises,
        open_turns=open_turns,
        tokens=sum(row["tokens"] for row in tokens),
        tokens_by_purpose=_by_purpose(tokens),
        tokens_today=sum(row["tokens"] for row in today),
        tokens_today_by_purpose=_by_purpose(today),
        daily_token_limit=services.settings.daily_token_limit,
        readings=_summed_up(readings, latency),
        feedback=_by_tone(ratings),
        appeals={row["loss"]: Appeals(losses=row["losses"], appeals=row["appeals"]) for row in losses},
        moods=moods,
    )


async def check_database(services: Services) -> None:
    """Raises `StorageError` if it does not answer."""
    async with services.database.read() as db:
        await totals.ping(db)


async def _moods(db: Connection) -> dict[Mood, int]:
    edges = pairwise([0, *await totals.count_bonds_from(db, [lowest for lowest, _ in BANDS])])
    return {mood: total - above for (_, mood), (above, total) in zip(BANDS, edges, strict=True)}


def _by_purpose(rows: list[Row]) -> dict[str, int]:
    """The largest first. `other` is from releases that did not count purposes."""
    spent: Counter[str] = Counter()
    for row in rows:
        shares: dict[str, int] = {purpose: row[purpose] for purpose in PURPOSES}
        shares["other"] = row["tokens"] - sum(shares.values())
        spent.update({TOOLS[row["tool"]]: row["tokens"]} if row["tool"] else shares)
    return dict((+spent).most_common())


def _summed_up(rows: list[Row], latency: Row) -> Readings:
    def tally(column: str) -> Counter[Any]:
        counts: Counter[Any] = Counter()
        for row in rows:
            counts[row[column]] += row["messages"]
        return counts

    endings = tally("state")
    return Readings(
        count=endings.total(),
        malformed=tally("malformed")[True],
        unanswered=sum(endings[ending] for ending in UNANSWERED),
        emotions=dict(tally("emotion").most_common()),
        gates=dict(tally("gate").most_common()),
        **latency,
    )


def _by_tone(rows: list[Row]) -> dict[str, Feedback]:
    tones: dict[str, Feedback] = {}
    for row in sorted(rows, key=lambda row: -row["replies"]):
        if row["feedback"] in VERDICTS:
            setattr(tones.setdefault(row["tone"], Feedback()), VERDICTS[row["feedback"]], row["replies"])
    return tones
