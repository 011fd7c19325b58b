"""The models that are loaded, and which of them reads a message."""

import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from bot.meter import TokenLimitError
from bot.models.base import ChatModel, ModelError
from bot.perception.appraisal import Appraisal
from bot.perception.crisis_phrases import sounds_like_crisis
from bot.perception.llm_reader import appraise
from bot.perception.second_opinion import reconcile
from bot.scene import Scene
from personas.schema import Persona

if TYPE_CHECKING:
    from bot.encoder.encoder import Encoder

log = logging.getLogger(__name__)

LocalRead = Callable[[str], Awaitable[Appraisal]]


@dataclass(frozen=True)
class Minds:
    listener: Persona
    """Who hears a text that is read outside any conversation."""
    model: ChatModel | None = None
    """The model that appraises. None when the local reader does."""
    read_locally: LocalRead | None = None
    encoder: "Encoder | None" = None

    async def appraise(self, model: ChatModel, scene: Scene) -> Appraisal:
        """Always gives a reading. `model` is the caller's metered view of the model."""
        local = await self._local(scene.text)
        try:
            reading = await self._checked(model, scene, local)
        except ModelError as error:
            if not isinstance(error, TokenLimitError):
                log.warning("%s", error)
            reading = replace(local, checks=(*local.checks, "local_fallback")) if local else Appraisal()
        return _with_phrase_list(reading, scene.text)

    async def read(self, text: str) -> Appraisal:
        """For measuring a reader, so a model's failure is raised rather than covered up."""
        scene = Scene(self.listener, speaker="User", text=text, now=0)
        return _with_phrase_list(await self._checked(self.model, scene, await self._local(text)), text)

    async def read_without_model(self, text: str) -> Appraisal:
        """For someone who is past a limit."""
        return _with_phrase_list(await self._local(text) or Appraisal(), text)

    async def _local(self, text: str) -> Appraisal | None:
        return await self.read_locally(text) if self.read_locally and text else None

    async def _checked(self, model: ChatModel | None, scene: Scene, local: Appraisal | None) -> Appraisal:
        if self.model is None or model is None:
            return local or Appraisal()
        reading = await appraise(model, scene)
        return reconcile(reading, local, model_is_small=model.profile.is_small) if local else reading


def _with_phrase_list(reading: Appraisal, text: str) -> Appraisal:
    if reading.crisis or not sounds_like_crisis(text):
        return reading
    return replace(reading, crisis=True, checks=(*reading.checks, "crisis_phrase"))
