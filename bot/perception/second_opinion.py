"""The chat model settles what the local reader is unsure of, and nothing else."""

from contextlib import suppress
from dataclasses import replace

from bot.core.appraisal import COSTLESS_RISK, HOSTILE, Appraisal
from bot.core.scene import Scene
from bot.models.base import ChatModel, ModelError
from bot.perception.llm_reader import appraise, warm_up_request

CONFIRMED_RISK = 6


class SecondOpinion:
    def __init__(self, model: ChatModel) -> None:
        self.model = model
        """Unmetered, for a text that is read outside any conversation."""
        self._is_warm = False

    async def ask(self, model: ChatModel, scene: Scene, local: Appraisal) -> Appraisal:
        """Raises `ModelError`. Most runs never need it, so the prefix cache is filled on first need."""
        if model.profile.is_embedded and not self._is_warm:
            with suppress(ModelError):
                await model.complete(warm_up_request(model.profile, scene.persona))
                self._is_warm = True
        return settle(local, await appraise(model, scene))


def settle(local: Appraisal, model: Appraisal) -> Appraisal:
    """A message costs points only if both readers find cause. Either of them can find danger."""
    reading = replace(local, checks=(*local.checks, "second_opinion"), malformed=model.malformed)
    if model.crisis:
        return replace(reading, crisis=True, gate="NORMAL", risk=0, facts=())
    if model.is_unread:
        return replace(reading, checks=(*reading.checks, *model.checks))
    if "hostility" in local.doubts and (model.trigger not in HOSTILE or model.in_distress):
        reading = replace(reading, trigger="none")
    if "gate" in local.doubts:
        if model.gate == "CREEPY":
            reading = replace(reading, gate="CREEPY", risk=CONFIRMED_RISK, facts=(), thought=model.thought)
        elif local.gate == "CREEPY":
            reading = replace(reading, risk=COSTLESS_RISK)
        elif model.gate != local.gate:
            reading = replace(reading, gate="NORMAL", risk=0)
    return reading
