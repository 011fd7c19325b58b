"""Call the model, and retry with a shorter prompt, no pictures or no earlier talk if it refuses."""

import asyncio
from collections.abc import Callable
from dataclasses import replace

from bot.core.scene import Scene
from bot.models.base import (
    ChatModel,
    Completion,
    ContextOverflowError,
    PicturesRefusedError,
    Profile,
    Request,
)

SHORTER_TRIES = 2


async def ask(model: ChatModel, scene: Scene, build: Callable[[Profile, Scene], Request]) -> Completion:
    profile = model.profile
    tries_left = SHORTER_TRIES
    while True:
        if scene.persona.lorebook.entries:
            # Searching a large lorebook takes long enough to hold up other people's turns.
            request = await asyncio.to_thread(build, profile, scene)
        else:
            request = build(profile, scene)
        try:
            completion = await model.complete(request)
            if not completion.block or scene == (alone := _without_earlier_talk(scene)):
                return completion
            # Or one line that a filter objects to would block every turn until it left the history.
            scene = alone
        except PicturesRefusedError:
            if not profile.can_see:
                raise
            profile = replace(profile, can_see=False)
        except ContextOverflowError:
            if not tries_left:
                raise
            tries_left -= 1
            # The call may have changed the model's size: a smaller fallback can have taken over.
            tokens = min(profile.context_tokens // 2, model.profile.context_tokens)
            profile = replace(profile, context_tokens=tokens)
            kept = len(scene.history) // 2 if tries_left else 0
            scene = replace(scene, history=scene.history[len(scene.history) - kept :])


def _without_earlier_talk(scene: Scene) -> Scene:
    return replace(scene, history=(), summary="", memories=(), standing_facts=(), server_note="")
