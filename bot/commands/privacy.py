"""`/export` and `/forget`: a person's data is theirs."""

import asyncio
import base64
import io
import json
import zipfile
from datetime import UTC, datetime
from typing import Any

from bot.care import erasure
from bot.commands.call import Answer, Call
from bot.commands.declaration import Command, Option
from bot.core.clock import MINUTE
from bot.core.i18n import mark
from bot.core.messages import Upload
from bot.state.queue import account_digest, key_of, written_at
from bot.state.records import Choice
from bot.state.steps import TurnContext
from storage import cooldowns, personal_data, turns
from storage.engines.statement import Row

EXPORT_NAME = "moodring-export"
MAX_UNZIPPED_BYTES = 8 * 2**20
"""Under the smallest upload limit of any platform."""


async def export(call: Call) -> Answer:
    return Answer(call.text("Here is everything that I have stored about you."), upload="export")


async def make_export(context: TurnContext) -> Upload | None:
    """Exports the account's owner as of sending. None if they have been forgotten since."""
    tables = await personal_data.collect(
        context.services.database, context.turn.platform, context.inbound.sender.id
    )
    return await asyncio.to_thread(_as_file, tables) if tables else None


def _as_file(tables: dict[str, list[Row]]) -> Upload:
    readable = {name: [_readable_row(row) for row in rows] for name, rows in tables.items()}
    content = json.dumps({"format": 1, **readable}, ensure_ascii=False, indent=1).encode()
    if len(content) <= MAX_UNZIPPED_BYTES:
        return Upload(f"{EXPORT_NAME}.json", content)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(f"{EXPORT_NAME}.json", content)
    return Upload(f"{EXPORT_NAME}.zip", packed.getvalue())


def _readable_row(row: Row) -> Row:
    return {column: _readable(column, value) for column, value in row.items()}


def _readable(column: str, value: Any) -> Any:
    if column == "at" or column.endswith("_at"):
        return datetime.fromtimestamp(value, UTC).isoformat(timespec="seconds") if value else None
    if column == "appeals":
        return [_readable("at", at) for at in value or ()]
    if column == "losses":
        return [_readable_row(loss) for loss in value or ()]
    return base64.b64encode(value).decode() if isinstance(value, bytes) else value


async def forget(call: Call) -> Answer:
    if call.option("confirm") == "cancel":
        return Answer(call.text("Nothing has changed."))
    if not call.option("confirm"):
        question = call.text(
            "Erase everything about you? Messages, memories, moods and coins will go, with every persona, in "
            "every place and on linked accounts. It can't be undone; `/export` gives you a copy first.\n"
            "`/forget confirm` skips this question."
        )
        yes = Choice(call.text("Yes, erase it all"), "forget", {"confirm": "confirm"})
        return Answer(question, (yes, Choice(call.text("Cancel"), "forget", {"confirm": "cancel"})))
    # Erasing clears the rate limit too, so `/forget` needs a limit of its own.
    asked_at = written_at(call.inbound, call.now)
    if call.services.settings.user_messages_per_minute and not await cooldowns.claim(
        call.db, f"forget {account_digest(call.inbound)}", asked_at, asked_at + MINUTE
    ):
        raise call.refusal("I did that less than a minute ago. Wait a moment, then ask again.")
    await erasure.forget(call.services, call.db, call.person)
    await turns.keep_key(call.db, key_of(call.inbound), call.now)  # its own turn goes once it is answered
    return Answer(
        call.text("Done. I have erased everything about you. If you write again, we start as strangers.")
    )


COMMANDS = (
    Command("export", mark("Get a copy of all your data"), export, audience="private"),
    Command(
        "forget",
        mark("Erase all your data, everywhere"),
        forget,
        (Option("confirm", mark("Skip the question"), choices=("confirm", "cancel")),),
        audience="quiet",
    ),
)
