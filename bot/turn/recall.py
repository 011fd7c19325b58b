"""Searching for what bears on a message. Fiction and real talk are searched apart."""

from dataclasses import replace
from datetime import UTC

from bot.core.asides import split_asides
from bot.core.scene import Memory, Scene
from bot.memory.query import read_query
from bot.memory.standing import standing_facts
from bot.rules.decision import Decision
from bot.state.reaction_lines import is_reaction_line
from bot.state.steps import TurnContext
from bot.state.story_lines import only_fiction
from bot.turn.scenes import LoadedScene
from storage.memory import facts

SMALL_MODEL_MEMORIES = 3


async def with_memories(
    context: TurnContext, loaded: LoadedScene, scene: Scene, decision: Decision, *, skip_latest: bool
) -> Scene:
    """A story recalls its own scene. Only an aside, which is real talk, also recalls the person."""
    if not context.in_story:
        return replace(
            scene, memories=await _recall_talk(context, loaded, scene.text, skip_latest=skip_latest)
        )
    events = await _recall_story(context, loaded)
    if decision.story not in ("aside", "both"):
        return replace(scene, memories=events)
    async with context.services.database.read() as db:
        known = await facts.of(db, context.owner)
    real = await _recall_talk(context, loaded, split_asides(scene.text)[1] or scene.text, skip_latest=False)
    profile = [fact for fact in standing_facts(known) if all(fact.text != each.text for each in real)]
    return replace(scene, memories=(*real, *profile, *events))


async def _recall_story(context: TurnContext, loaded: LoadedScene) -> tuple[Memory, ...]:
    if not loaded.rows or not loaded.rows[0]["position"]:
        return ()
    found = await context.services.memories.recall_story(
        context.history_key, loaded.scene.text, before=loaded.rows[0]["id"], only_fiction=only_fiction
    )
    return tuple(
        Memory(
            each.text,
            each.line["at"],
            by_persona=each.line["by_persona"],
            speaker=each.line["speaker"],
            order=(each.line["id"], each.sentences.start),
        )
        for each in found
        if not any(each.text.strip("… ") in pin.text for pin in loaded.scene.pins)
    )


async def _recall_talk(
    context: TurnContext, loaded: LoadedScene, text: str, *, skip_latest: bool
) -> tuple[Memory, ...]:
    scene, is_small = loaded.scene, context.services.profile_for(context.persona).is_small
    found = await context.services.memories.recall(
        context.owner,
        text,
        in_view=[row["id"] for row in loaded.rows],
        skip_latest=skip_latest,
        now=scene.now,
        zone=scene.zone or UTC,
    )
    found = tuple(each for each in found if not (each.by_persona and is_reaction_line(each.text)))
    if not is_small:
        return found
    # It reads slowly, and copies its own earlier words when it is shown them.
    wants_own = read_query(text).by_persona
    useful = [each for each in found if wants_own or not each.by_persona]
    return tuple(useful[:SMALL_MODEL_MEMORIES])
