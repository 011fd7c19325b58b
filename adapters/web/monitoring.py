"""How the bot is doing: as JSON, for supervisors, and for Prometheus. None of it names a person."""

from collections.abc import Mapping
from typing import Any

from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Gauge, generate_latest

from adapters.web.parameters import ServicesDep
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
    meaning = "Feedback on the replies of the last 24 hours."
    feedback = Gauge("moodring_feedback", meaning, ["tone", "verdict"], registry=registry)
    for tone, verdicts in overview.feedback.items():
        for verdict, count in verdicts:
            feedback.labels(tone, verdict).set(count)
    return registry
