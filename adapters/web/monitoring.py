"""How the bot is doing: as JSON, for supervisors, and for Prometheus. None of it names a person."""

from collections.abc import Mapping
from typing import Any

from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Gauge, generate_latest

from adapters.web.parameters import ServicesDep
from bot.app.admin.fault_kinds import KINDS
from bot.app.admin.health import Health
from bot.app.admin.overview import Overview, Period, check_database, read_overview
from storage.errors import StorageError

health_router = APIRouter(tags=["monitoring"])
metrics_router = APIRouter(tags=["monitoring"])
router = APIRouter(tags=["overview"])


@router.get("/overview", name="read_overview")
async def overview(services: ServicesDep, period: Period = "day") -> Overview:
    return await read_overview(services, period)


@health_router.api_route("/healthz", methods=["HEAD"], include_in_schema=False)
@health_router.get("/healthz")
async def health(services: ServicesDep) -> dict[str, str]:
    """200 while the database answers, else 503."""
    try:
        await check_database(services)
    except StorageError:
        raise HTTPException(503, "The database is not available.") from None
    return {"status": "ok"}


@metrics_router.get("/metrics", response_class=PlainTextResponse)
async def metrics(services: ServicesDep) -> Response:
    """All are gauges, since retention and /forget make the stored totals fall."""
    registry = _gauges(await read_overview(services, "day"))
    return Response(generate_latest(registry), media_type=CONTENT_TYPE_LATEST)


def _gauges(overview: Overview) -> CollectorRegistry:
    registry, readings = CollectorRegistry(), overview.readings

    def gauge(name: str, meaning: str, value: float) -> None:
        Gauge(f"moodring_{name}", meaning, registry=registry).set(value)

    def gauges(name: str, meaning: str, label: str, values: Mapping[Any, float | None]) -> None:
        family = Gauge(f"moodring_{name}", meaning, [label], registry=registry)
        for key, value in values.items():
            if value is not None:
                family.labels(key).set(value)

    gauge("messages", "Messages in the last 24 hours.", overview.messages)
    gauge("crises", "Messages on the crisis route in the last 24 hours.", overview.crises)
    gauge("open_turns", "Turns accepted and not yet ended.", overview.open_turns)
    gauge("tokens_today", "Tokens spent since midnight UTC.", overview.tokens_today)
    gauge("daily_token_limit", "The limit on tokens, or 0.", overview.daily_token_limit)
    gauges("bonds", "Bonds in each band.", "mood", overview.moods)
    gauge("sampled_messages", "The latest appraised messages of the last 24 hours.", readings.count)
    gauge("sampled_malformed", "Sampled messages with a malformed appraisal.", readings.malformed)
    gauge("sampled_unanswered", "Sampled messages whose reply was not delivered.", readings.unanswered)
    gauges("sampled_emotions", "Sampled messages by emotion.", "emotion", readings.emotions)
    gauges("sampled_gates", "Sampled messages by gate category.", "gate", readings.gates)
    latency = {"50": readings.median_seconds, "95": readings.p95_seconds}
    gauges("reply_seconds", "From a sampled message to its delivered reply.", "percentile", latency)
    losses = {trigger: counts.losses for trigger, counts in overview.appeals.items()}
    gauges("losses", "Messages of the last 24 hours that cost points.", "trigger", losses)
    appeals = {trigger: counts.appeals for trigger, counts in overview.appeals.items()}
    gauges("appeals", "Those of the losses that have been taken back.", "trigger", appeals)
    gauge("active_people", "People who talked to a persona in the last 24 hours.", overview.active_people)
    gauge("gifts", "Gifts given in the last 24 hours.", overview.gifts)
    gauge("appeals_made", "Uses of /appeal in the last 24 hours.", overview.appeals_made)
    gauge("appeals_granted", "Those of them that were granted.", overview.appeals_granted)
    spent = overview.tokens_today_by_purpose
    gauges("tokens_today_by_purpose", "Tokens spent since midnight UTC.", "purpose", spent)
    _add_health(registry, overview.health)
    meaning = "Feedback on the replies of the last 24 hours."
    feedback = Gauge("moodring_feedback", meaning, ["tone", "verdict"], registry=registry)
    for tone, verdicts in overview.feedback.items():
        for verdict, count in verdicts:
            feedback.labels(tone, verdict).set(count)
    return registry


def _add_health(registry: CollectorRegistry, health: Health) -> None:
    def family(name: str, meaning: str, *labels: str) -> Gauge:
        return Gauge(f"moodring_{name}", meaning, labels, registry=registry)

    family("outage", "1 while a fault keeps everyone from real replies.").set(health.status == "failing")
    family("missed_replies", "Messages of the last 24 hours with no real reply.").set(health.missed_replies)
    family("stock_lines", "Those of them that got a stock line.").set(health.stock_lines)
    family("failed_readings", "Readings that failed in the last 24 hours.").set(health.failed_readings)
    connected = family("platform_connected", "1 while the bot is connected.", "platform")
    for platform, state in health.platforms.items():
        connected.labels(platform).set(state == "connected")
    happening = family("fault_now", "1 while this fault is happening.", "code")
    for code in KINDS:  # every code, so that an alert sees the fall to 0
        happening.labels(code).set(any(each.is_now and each.code == code for each in health.problems))
    counted = family("faults", "Faults in the last 24 hours.", "code", "part")
    for problem in health.problems:
        for part, times in problem.counts.items():
            counted.labels(problem.code, part).set(times)
