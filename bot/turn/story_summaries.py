"""One step in bringing a story's summary up to date, in a DM or a channel."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from bot.expression.budget import Budget
from bot.memory.story_summary import OPENING_LINES, next_story_batch, summarise_story
from bot.state.steps import TurnContext
from bot.state.story_lines import only_fiction
from bot.turn.scenes import story_in_view
from storage import history
from storage.database import Connection
from storage.engines.statement import Row
from storage.memory import pins, scene_notes, story_lines, summaries

MIN_BATCH = 6
"""Lines. A small window moves on every turn, which must not cost a call each time."""
NEVER_SUMMARISED = 6
"""The latest lines, so that undoing or editing them leaves the summary standing."""
MAX_BACKLOG = 400
"""Lines. A summary that starts late, as after an erasure, covers the story's opening and then these."""
PAGE = 80


async def add_story_batch(context: TurnContext) -> bool:
    """True when more lines may be waiting."""
    services, key = context.services, context.history_key
    async with services.database.read() as db:
        old = await summaries.of(db, key)
        if (stop := await _first_to_leave_out(context, db)) is None:
            return False
        waiting = await _waiting(db, key, old.until, stop)
    if len(waiting) < MIN_BATCH:
        return False
    async with services.meter.open(context.place, context.persona) as model:
        lines = next_story_batch(waiting, model.profile.context_tokens)
        fiction = await asyncio.to_thread(only_fiction, waiting)
        text = await summarise_story(
            model,
            old.text,
            [line for line in fiction if line["id"] <= lines[-1]["id"]],
            Budget(model.profile.context_tokens).story_summary,
        )
    oldest = min(filter(None, [old.at, *(line["at"] for line in lines)]), default=0)
    new = replace(old, text=text, until=lines[-1]["id"] + 1, at=oldest)
    async with services.database.write() as db:
        await context.load_person(db, lock=True)
        await summaries.lock(db, key)
        # During the call, lines may have been erased, edited or unlinked, or the summary corrected.
        now_there = await story_lines.between(db, key, lines[0]["id"], new.until, len(lines))
        if _versions(now_there) != _versions(lines) or await summaries.of(db, key) != old:
            return False
        if not context.place.is_dm:
            await summaries.save_shared(db, context.owner, key, new)
        elif await history.latest_of(db, context.owner, key, 1):
            await summaries.save(db, context.owner, key, new)
        else:
            return False
    return True


async def _first_to_leave_out(context: TurnContext, db: Connection) -> Row | None:
    latest = (await history.recent(db, context.history_key))[-NEVER_SUMMARISED:]
    notes = await scene_notes.of(db, context.history_key, context.owner.person_id)
    in_view = await story_in_view(context, db, await pins.of(db, context.history_key), notes.values())
    return min([*latest, *in_view], key=lambda line: line["id"], default=None)


async def _waiting(db: Connection, key: str, start: int, stop: Row) -> list[Row]:
    while lines := await story_lines.between(db, key, start, stop["id"], PAGE):
        skipped = range(OPENING_LINES, stop["position"] - MAX_BACKLOG)
        if lines[0]["position"] not in skipped:
            break
        start = [line for line in lines if line["position"] in skipped][-1]["id"] + 1
    return lines


def _versions(lines: Sequence[Row]) -> list[tuple[int, str]]:
    return [(line["id"], line["text"]) for line in lines]
