"""How the bot is doing. It all comes from the database, so it covers every process."""

from collections import Counter
from itertools import pairwise
from typing import Any, Literal

from pydantic import BaseModel, Field

from bot.core.clock import DAY, HOUR, day_of
from bot.rules.bond import BANDS
from bot.state.services import Services
from personas.schema import Mood
from storage import totals
from storage.database import Connection
from storage.engines.statement import Row

Period = Literal["day", "week", "month"]

STEPS: dict[Period, tuple[int, int]] = {"day": (24, HOUR), "week": (7, DAY), "month": (30, DAY)}
SAMPLE = 5000
VERDICTS = {1: "up", -1: "down", -2: "retried"}
UNANSWERED = ("late", "undeliverable", "set_aside")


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
    messages: int
    steps: list[Step] = Field(description="Whole hours or UTC days. The last is still running.")
    crises: int
    open_turns: int
    tokens: int = Field(description="On the UTC days that the period touches.")
    tokens_today: int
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
        tokens = await totals.tokens_by_day(db, day_of(since))
        readings = await totals.latest_readings(db, since, SAMPLE)
        latency = await totals.latency(db, since, SAMPLE)
        ratings = await totals.feedback(db, since)
        losses = await totals.losses(db, since)
        crises, open_turns = await totals.crises(db, since), await totals.open_turns(db)
        moods = await _moods(db)
    return Overview(
        period=period,
        messages=sum(messages),
        steps=[Step(start=start, messages=number) for start, number in zip(edges, messages, strict=False)],
        crises=crises,
        open_turns=open_turns,
        tokens=sum(tokens.values()),
        tokens_today=tokens.get(day_of(now), 0),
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
