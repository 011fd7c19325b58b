"""`moodring doctor`: check everything that `serve` will need, and say how to fix what is wrong."""

import time
from collections.abc import Awaitable, Callable
from pathlib import Path

from adapters.cli import model_doctor, speech_doctor
from adapters.platform import Finding
from bot.care.helplines import HELPLINES
from bot.core.clock import DAY, day_of
from bot.core.errors import SetupError
from bot.core.settings import Settings, settings_warnings
from bot.models.base import ModelError
from bot.rules.ensemble import targets_in
from bot.rules.rulebook import RULES_FILE, Rulebook
from personas.errors import PersonaError
from personas.library import PersonaLibrary
from storage import data_folder, turn_log, usage
from storage.database import SQLITE_FILE, open_database
from storage.errors import StorageError

MARKS = {"ok": "ok  ", "warning": "warn", "problem": "FAIL"}
RECENT_DAYS = 7
MAX_MALFORMED_SHARE = 0.1
MIN_FREE_BYTES = 16e6
"""What SQLite's log alone can grow to."""
LOW_FREE_BYTES = 200e6

Check = Callable[[Settings], Awaitable[list[Finding]]]


async def doctor(settings: Settings) -> bool:
    """True when nothing is broken."""
    is_healthy = True
    for check in (
        _settings,
        _files,
        _database,
        _permissions,
        model_doctor.check,
        _encoder,
        speech_doctor.check,
        check_discord,
        check_telegram,
        _dashboard,
    ):
        for finding in await findings_of(check, settings):
            show(finding)
            is_healthy &= finding.verdict != "problem"
    return is_healthy


def show(finding: Finding) -> None:
    print(f"{MARKS[finding.verdict]}  {finding.text}", flush=True)


async def findings_of(check: Check, settings: Settings) -> list[Finding]:
    try:
        return await check(settings)
    except (SetupError, StorageError, PersonaError, ModelError) as error:
        return [Finding("problem", str(error))]


async def _settings(settings: Settings) -> list[Finding]:
    findings = [Finding("warning", text) for text in settings_warnings()]
    if not (settings.discord_token or settings.telegram_token):
        findings.append(
            Finding(
                "warning", "No DISCORD_TOKEN or TELEGRAM_TOKEN is set, so only `chat` will work. Run `setup`."
            )
        )
    if settings.region not in ("", "UK", *HELPLINES):
        findings.append(
            Finding("warning", f"MOODRING_REGION has no helpline listed. Known: {', '.join(HELPLINES)}.")
        )
    platform = settings.crisis_contact.partition(":")[0]
    if platform and not getattr(settings, f"{platform}_token"):
        findings.append(Finding("problem", f"MOODRING_CRISIS_CONTACT is on {platform}, which has no token."))
    return findings


async def _files(settings: Settings) -> list[Finding]:
    personas = PersonaLibrary(settings.data_dir / "personas").all()
    tables, ids = Rulebook(settings.data_dir / RULES_FILE).tables, [persona.id for persona in personas]
    overlays = tables.overlays
    return [
        Finding(
            "ok",
            f"{len(personas)} personas and {len(overlays)} overlay rules; data folder {settings.data_dir}",
        ),
        *(
            Finding(
                "problem",
                f"The rule {rule} in {RULES_FILE} has `hand_to: {target}`, but no persona has that id. "
                "`moodring persona list` shows the ids.",
            )
            for rule, target in targets_in(tables).items()
            if target not in ids
        ),
    ]


async def _database(settings: Settings) -> list[Finding]:
    async with open_database(settings.data_dir, settings.database_url.get_secret_value()) as database:
        # Reading works on a full disk, so both the folder and the database are written to.
        room = _room(settings.data_dir)
        async with database.write() as db:
            await usage.add(db, day_of(time.time()), "doctor")
            read, malformed, set_aside = await turn_log.health(db, time.time() - RECENT_DAYS * DAY)
        where = "PostgreSQL" if database.is_postgres else settings.data_dir / SQLITE_FILE
    findings = [Finding("ok", f"Database: {where}"), *room]
    if read:
        text = f"Malformed appraisals in {RECENT_DAYS} days: {malformed} of {read} ({malformed / read:.0%})."
        is_often = malformed / read > MAX_MALFORMED_SHARE
        findings.append(Finding("warning", f"{text} Try another model.") if is_often else Finding("ok", text))
    if set_aside:
        findings.append(
            Finding("warning", f"{set_aside} turns kept failing and were set aside. The log says where.")
        )
    return findings


def _room(data_dir: Path) -> list[Finding]:
    free, database = data_folder.free_bytes(data_dir), data_dir / SQLITE_FILE
    text = f"The disk of {data_dir} has {free / 1e6:,.0f} MB free"
    if free < MIN_FREE_BYTES:
        raise StorageError(f"{text}: it is full, and messages cannot be stored. Free some space.")
    if database.exists() and free < 2 * database.stat().st_size:
        return [Finding("warning", f"{text}. `/forget` needs twice the database's size to rewrite it.")]
    return [Finding("warning", f"{text}. Free some space.")] if free < LOW_FREE_BYTES else []


async def _permissions(settings: Settings) -> list[Finding]:
    if not (paths := data_folder.exposed(settings.data_dir)):
        return []
    text = f"Other users of this machine can read {', '.join(path.name for path in paths)}"
    return [Finding("warning", f"{text} in {settings.data_dir}. Close that folder with `chmod 700`.")]


async def _encoder(settings: Settings) -> list[Finding]:
    if not settings.uses_encoder:
        return []
    from bot.app.startup import WITHOUT_ENCODER
    from bot.models.encoder import load_encoder

    findings = []
    for purpose, consequence in WITHOUT_ENCODER.items():
        try:
            (await load_encoder(purpose)).close()
        except SetupError as error:
            if settings.needs_encoder:
                raise
            findings.append(Finding("warning", f"{error} {consequence}"))
    return findings or [Finding("ok", "The local encoders load")]


async def check_discord(settings: Settings) -> list[Finding]:
    if not settings.discord_token:
        return []
    from adapters.discord.doctor import check

    return await check(settings)


async def check_telegram(settings: Settings) -> list[Finding]:
    if not settings.telegram_token:
        return []
    from adapters.telegram.doctor import check

    return await check(settings)


async def _dashboard(settings: Settings) -> list[Finding]:
    if not settings.admin_token:
        return []
    from adapters.web.access import check_token

    check_token(settings)
    return [Finding("ok", f"Dashboard: http://{settings.admin_host}:{settings.admin_port}")]
