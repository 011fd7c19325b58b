"""Brings a DM's or a story's running summary up to date in the background, once a turn's reply is out."""

import asyncio
import logging
from dataclasses import replace

from bot.expression.budget import Budget
from bot.memory.summarising import next_batch, summarise
from bot.models.base import ModelError, TokenLimitError
from bot.perception.phrases import sounds_like_crisis
from bot.rules.preferences import Preferences
from bot.state.languages import name_of
from bot.state.steps import TurnContext
from bot.turn.scenes import lines_in_view
from bot.turn.story_summaries import add_story_batch
from storage.engines.statement import Row
from storage.errors import StorageError
from storage.memory import index, summaries
from storage.turns import TurnGoneError

log = logging.getLogger(__name__)

MAX_BACKLOG = 200
"""Lines. A summary that starts late, as after an erasure, goes back no further."""
AT_ONCE = 4
RETRY_SECONDS = 300


class Summariser:
    """Nothing is queued durably: after a lost update, the next turn sees that the summary is behind."""

    def __init__(self) -> None:
        self.tasks: dict[str, asyncio.Task[None]] = {}
        self._slots = asyncio.Semaphore(AT_ONCE)
        self._retry_at: dict[str, float] = {}

    def request(self, context: TurnContext) -> None:
        key, now = context.history_key, context.services.clock()
        self._retry_at = {each: moment for each, moment in self._retry_at.items() if moment > now}
        if key not in self.tasks and key not in self._retry_at:
            self.tasks[key] = asyncio.create_task(self._run(context))

    async def _run(self, context: TurnContext) -> None:
        try:
            async with self._slots:
                while await (add_story_batch if context.in_story else _add_batch)(context):
                    pass
        except (TurnGoneError, TokenLimitError):
            pass
        except Exception as error:
            is_expected = isinstance(error, ModelError | StorageError)
            log.warning(
                "A summary was not updated. %s", error if is_expected else "", exc_info=not is_expected
            )
            self._retry_at[context.history_key] = context.services.clock() + RETRY_SECONDS
        finally:
            del self.tasks[context.history_key]


async def _add_batch(context: TurnContext) -> bool:
    """True when more lines are waiting."""
    services, key = context.services, context.history_key
    async with services.database.read() as db:
        person, old = await context.load_person(db), await summaries.of(db, key)
        in_view = await lines_in_view(services, db, context.persona, key)
        if not in_view or in_view[0]["id"] <= old.until:
            return False
        waiting = await summaries.lines_to_add(db, key, old.until, in_view[0]["id"], MAX_BACKLOG)
    async with services.meter.open(context.place, context.persona) as model:
        lines = next_batch(waiting, model.profile.context_tokens)
        text = await summarise(
            model,
            old.text,
            await asyncio.to_thread(_without_crises, lines),
            member=name_of(person, context.inbound.sender, context.place),
            persona=context.persona.char,
            zone=Preferences.model_validate(person.preferences).zone,
            tokens=Budget(model.profile.context_tokens).summary,
        )
    rest = waiting[len(lines) :]
    until = (rest or in_view)[0]["id"]
    oldest = min(filter(None, [old.at, *(line["at"] for line in lines)]), default=0)
    new = replace(old, text=text, until=until, at=oldest)
    async with services.database.write() as db:
        await context.load_person(db, lock=True)
        # During the call, lines may have been erased, edited or unlinked, or the summary corrected.
        now_there = await summaries.lines_to_add(db, key, old.until, until, len(lines))
        is_ours = await index.lines(db, context.owner, [in_view[0]["id"]])
        if not is_ours or now_there != lines or await summaries.of(db, key) != old:
            return False
        await summaries.save(db, context.owner, key, new)
    return bool(rest)


def _without_crises(lines: list[Row]) -> list[Row]:
    """For those that no turn marks as one: it was edited in later, or its turn is no longer on record."""
    crises = {
        line["turn_id"] for line in lines if not line["by_persona"] and sounds_like_crisis(line["text"])
    }
    return [line for line in lines if line["turn_id"] not in crises]
