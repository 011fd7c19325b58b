"""Whether people are getting real replies, and if not, why."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, Field

from bot.app.admin.fault_kinds import KINDS, RECENT_SECONDS
from bot.app.heartbeat import FINAL_STATES, SILENT_SECONDS, State
from bot.core.clock import DAY, MINUTE, day_of
from bot.core.faults import FaultCode
from bot.core.settings import Settings
from bot.state.faults import MESSAGES
from bot.state.services import Services
from storage import health, totals
from storage.database import Connection
from storage.engines.statement import Row
from storage.usage import PURPOSES

BACKLOG_SECONDS = 2 * MINUTE

Status = Literal["ok", "degraded", "failing"]


class Problem(BaseModel):
    code: FaultCode
    title: str
    advice: str
    is_now: bool = Field(description="Otherwise it was earlier in the period.")
    is_outage: bool = Field(description="It is keeping everyone from real replies now.")
    costs_replies: bool = Field(description="It is keeping at least someone from a real reply now.")
    counts: dict[str, int] = Field(description="By a purpose of model calls, a platform, or `messages`.")
    last_at: float | None = Field(description="None for a present state that has not been counted.")


class Health(BaseModel):
    status: Status = Field(description="`failing` in an outage, and `degraded` during any other problem.")
    problems: list[Problem] = Field(description="Outages first, then what else is now, then the latest.")
    missed_replies: int = Field(description="Stock lines, and messages lost to a limit or a fault.")
    stock_lines: int = Field(description="Sent because the model gave no usable reply.")
    failed_readings: int = Field(description="The model failed, was blocked, or broke the format.")
    platforms: dict[str, State]


@dataclass(frozen=True)
class _Finding:
    code: FaultCode
    part: str
    is_now: bool
    times: int = 0
    last_at: float | None = None


async def read_health(services: Services, db: Connection, since: float) -> Health:
    settings, now = services.settings, services.clock()
    platforms = _platform_states(settings, await health.connections_since(db, now - DAY), now)
    # A newer release that shares the database may count faults that this one does not know.
    rows = [row for row in await health.faults_since(db, since) if row["code"] in KINDS]
    standing = [row for row in rows if _is_standing(row, settings, now) and not _is_overtaken(row, rows)]
    counted = [
        _Finding(row["code"], row["part"], row in standing, row["times"], row["last_at"]) for row in rows
    ]
    problems = _problems([*counted, *_cut_off(platforms), *await _present_state(db, settings, now)])
    failures = [each for each in counted if each.code != "fallback"]
    unwritten = [each for each in failures if each.part == "replies"]
    lost = [each for each in failures if KINDS[each.code].loses_reply]
    return Health(
        status=_status(problems),
        problems=problems,
        missed_replies=sum(each.times for each in (*unwritten, *lost)),
        stock_lines=sum(each.times for each in unwritten if each.code != "token_limit"),
        failed_readings=sum(each.times for each in failures if each.part == "reading"),
        platforms=platforms,
    )


def _is_standing(row: Row, settings: Settings, now: float) -> bool:
    code, at, lasts = row["code"], row["standing_at"], KINDS[row["code"]].lasts
    if at is None or not lasts:
        return False
    # Where the limit is known, the tokens spent tell instead, since it may have been raised.
    limits = {
        "token_limit": settings.daily_token_limit,
        "server_token_limit": settings.server_daily_token_limit,
    }
    if code in limits and (limits[code] or day_of(at) != day_of(now)):
        return False
    # Such a part may not be tried again for hours, and people get replies without it.
    return bool(now - at < (min(lasts, RECENT_SECONDS) if _is_side_work(row["part"]) else lasts))


def _is_overtaken(row: Row, rows: list[Row]) -> bool:
    """An outage has one cause at a time: a server that now refuses the key can be reached again."""
    return KINDS[row["code"]].is_outage and any(
        each["part"] == row["part"] and each["last_at"] > row["last_at"] for each in rows
    )


def _is_side_work(part: str) -> bool:
    return part in PURPOSES and part != "replies"


def _platform_states(settings: Settings, reports: list[Row], now: float) -> dict[str, State]:
    """A dashboard that has no bot tokens of its own expects the platforms that it has lately heard from."""
    tokens = {"discord": settings.discord_token, "telegram": settings.telegram_token}
    expected = {name for name, token in tokens.items() if token} or {row["platform"] for row in reports}
    states: dict[str, State] = dict.fromkeys(expected, "stopped")
    living = [row for row in reports if row["state"] != "stopped" and now - row["at"] < SILENT_SECONDS]
    for row in reports:
        if row["platform"] in expected:
            states[row["platform"]] = row["state"] if row["state"] in FINAL_STATES else "stopped"
    # With shards, one process that is cut off matters, whatever the others say. One that has given up
    # matters only while no other has taken its place.
    living.sort(key=lambda row: (row["state"] not in FINAL_STATES, row["state"] != "connected"))
    states |= {row["platform"]: row["state"] for row in living}
    return dict(sorted(states.items()))


def _cut_off(platforms: dict[str, State]) -> Iterator[_Finding]:
    for platform, state in platforms.items():
        if state != "connected":
            yield _Finding("not_running" if state == "stopped" else state, platform, is_now=True)


async def _present_state(db: Connection, settings: Settings, now: float) -> list[_Finding]:
    """A limit shows as soon as it is reached, before anyone has been turned away."""
    findings = []
    overall, busiest_server = await totals.tokens_against_limits(db, day_of(now))
    if 0 < settings.daily_token_limit <= overall:
        findings.append(_Finding("token_limit", "replies", is_now=True))
    if 0 < settings.server_daily_token_limit <= busiest_server:
        findings.append(_Finding("server_token_limit", MESSAGES, is_now=True))
    if waiting := await totals.messages_waiting(db, before=now - BACKLOG_SECONDS):
        findings.append(_Finding("backlog", MESSAGES, is_now=True, times=waiting))
    return findings


def _problems(findings: list[_Finding]) -> list[Problem]:
    """One for each title, so a model's fault is listed once, and a platform's once for each platform."""
    by_title: dict[str, list[_Finding]] = {}
    for each in sorted(findings, key=lambda each: (each.part != "replies", each.part)):
        by_title.setdefault(KINDS[each.code].title.format(platform=each.part.title()), []).append(each)
    problems = [_problem(title, alike) for title, alike in by_title.items()]
    return sorted(problems, key=lambda each: (not each.is_outage, not each.is_now, -(each.last_at or 0)))


def _problem(title: str, alike: list[_Finding]) -> Problem:
    code, standing = alike[0].code, [each.part for each in alike if each.is_now]
    kind = KINDS[code]
    is_outage = kind.is_outage and not all(map(_is_side_work, standing))
    is_felt = (
        kind.loses_reply
        or code in ("on_and_off", "backlog")
        or ("replies" in standing and code != "fallback")
    )
    return Problem(
        code=code,
        title=title,
        advice=kind.advice,
        is_now=bool(standing),
        is_outage=is_outage,
        costs_replies=is_outage or (bool(standing) and is_felt),
        counts={each.part: each.times for each in alike if each.times},
        last_at=max((each.last_at for each in alike if each.last_at), default=None),
    )


def _status(problems: list[Problem]) -> Status:
    if any(each.is_outage for each in problems):
        return "failing"
    return "degraded" if any(each.is_now for each in problems) else "ok"
