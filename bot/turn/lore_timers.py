"""Loads the timers of sticky, cooling and delayed lore.

Each reply keeps the timers as they stood after it. So they belong to its scene, and go when it is undone.
"""

from dataclasses import replace

from bot.core.scene import LoreTurn, Scene
from bot.expression.budget import Budget
from bot.expression.lore import active_lore
from bot.state.records import load
from bot.state.steps import TurnContext
from personas.lore_timers import Timers, is_timed
from storage import history


async def with_lore_timers(context: TurnContext, scene: Scene) -> Scene:
    book = scene.persona.lorebook
    if not is_timed(book):
        return scene
    async with context.services.database.read() as db:
        count, stored = await history.lore_timers(db, context.history_key, scene.persona.id, scene.turn)
    return replace(scene, lore_turn=LoreTurn(load(Timers, stored or {}).at(count, book)))


def replayed_timers(scene: Scene, budget: Budget) -> Timers | None:
    """As they stand after the scene's history, for a dry run that is given only the words of that."""
    book, lines, timers = scene.persona.lorebook, scene.history, Timers()
    if not is_timed(book):
        return None
    for index, line in enumerate(lines):
        if not line.persona_id:
            turn = LoreTurn(timers.at(index + 1, book))
            active_lore(replace(scene, history=lines[:index], text=line.text, lore_turn=turn), budget)
            timers = turn.timers_after
    return timers
