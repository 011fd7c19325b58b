"""The three readers of a message, combined: the chat model, the local reader and the crisis phrases."""

import asyncio
import logging
import re
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from bot.core.appraisal import COSTLESS_RISK, DISTRESS, HOSTILE, READING_BLOCKED, Appraisal
from bot.core.scene import Enclosure, Scene
from bot.models.base import ChatModel, ModelError, TokenLimitError
from bot.models.split import AsReader
from bot.models.tokens import shorten
from bot.perception.cache import ReadingCache
from bot.perception.llm_reader import OnLabels, appraise
from bot.perception.phrases import sounds_like_crisis
from bot.perception.second_opinion import SecondOpinion
from bot.perception.wording import is_slang_or_fiction
from personas.schema import Persona

log = logging.getLogger(__name__)

MIN_CONFIDENCE = 0.6
OWN_ENCLOSURE_TOKENS = 600
BURST_SECONDS = 0.01
"""An answer that ends this soon after its labels is taken whole."""
CRISIS_PHRASE = "crisis_phrase"
"""The check that fires when a listed phrase is a crisis although no reader said so."""
CRISIS_QUOTED = "crisis_quoted"
"""The check that fires when somebody else's words sound like a crisis."""
WITH_HELPLINES = frozenset({CRISIS_QUOTED, READING_BLOCKED})
"""The checks that add helplines to a reply outside a crisis."""

# Whole sentences where possible. One search through a long file would keep every other thread waiting.
_PIECES = re.compile(r".{1,2000}(?:[.!?。！？]|\Z)|.{1,2000}\s|.{1,2000}", re.DOTALL)

LocalRead = Callable[[str], Awaitable[Appraisal]]


@dataclass(frozen=True)
class Readers:
    listener: Persona
    """The persona for a text that is read outside any conversation."""
    model: ChatModel | None = None
    """The model that appraises. None when the local reader does."""
    read_locally: LocalRead | None = None
    second_opinion: SecondOpinion | None = None
    """Asked when the local reader appraises, and has doubts."""
    cache: ReadingCache = field(default_factory=ReadingCache)

    async def appraise_early(
        self, model: ChatModel, scene: Scene
    ) -> tuple[Appraisal, asyncio.Task[Appraisal] | None]:
        """Returns once the rules have all they need. The caller must see to the task that reads the rest."""
        early: list[Appraisal] = []
        is_ready = asyncio.Event()

        def on_labels(labels: Appraisal) -> None:
            early.append(_with_phrase_list(labels, scene.text))
            asyncio.get_running_loop().call_later(BURST_SECONDS, is_ready.set)

        whole = asyncio.create_task(self.appraise(model, scene, on_labels))
        whole.add_done_callback(lambda _: is_ready.set())
        try:
            await is_ready.wait()
        except asyncio.CancelledError:
            whole.cancel()
            await asyncio.wait([whole])
            raise
        if whole.done() and not (early and whole.result().is_unread):
            return whole.result(), None
        return early[0], whole

    async def appraise(self, model: ChatModel, scene: Scene, on_labels: OnLabels | None = None) -> Appraisal:
        """Gives a reading even when the model fails. `model` is the caller's metered model."""
        local = await self._local(scene.text)
        if local and scene.romance and local.gate == "CREEPY" and "gate" in local.doubts:
            local = replace(local, gate="NORMAL", risk=0)  # it cannot tell welcome flirting from the rest
        try:
            reading = await self._combined(model, scene, local, on_labels)
        except ModelError as error:
            if not isinstance(error, TokenLimitError):
                log.warning("%s", error)
            reading = replace(local, checks=(*local.checks, "local_fallback")) if local else Appraisal()
        return _with_phrase_list(reading, scene.text)

    async def with_own_enclosures(self, reading: Appraisal, model: ChatModel, scene: Scene) -> Appraisal:
        """A pasted message, or a forward of their own, is read too. Only distress is taken from it."""
        own = "\n".join(each.text for each in scene.enclosures if each.is_own and each.kind != "quote")
        if not own or reading.crisis:
            return reading
        text = shorten(own, OWN_ENCLOSURE_TOKENS)
        felt = await self.appraise(model, replace(scene, text=text, enclosures=(), pictures=()))
        if reading.concern and (felt.in_distress or felt.is_unread or felt.is_blocked):
            return as_crisis(reading)  # the wording of the enclosure was not weighed
        if not felt.in_distress:
            is_new = felt.is_blocked and not reading.is_blocked
            return replace(reading, checks=(*reading.checks, READING_BLOCKED)) if is_new else reading
        checks = (*reading.checks, *felt.checks, "distress_heard")
        return replace(
            reading,
            raw_emotion=felt.raw_emotion,
            confidence=felt.confidence,
            crisis=felt.crisis,
            checks=checks,
        )

    async def read(self, text: str) -> Appraisal:
        """For measuring a reader, so a model's failure is raised rather than covered up."""
        scene = Scene(self.listener, speaker="User", text=text, now=0)
        model = self.second_opinion.model if self.second_opinion else self.model
        return _with_phrase_list(await self._combined(model, scene, await self._local(text)), text)

    async def read_without_model(self, text: str) -> Appraisal:
        """For someone who is past a limit."""
        return _with_phrase_list(await self._local(text) or Appraisal(), text)

    async def _local(self, text: str) -> Appraisal | None:
        return await self.read_locally(text) if self.read_locally and text else None

    async def _combined(
        self,
        model: ChatModel | None,
        scene: Scene,
        local: Appraisal | None,
        on_labels: OnLabels | None = None,
    ) -> Appraisal:
        # A listed phrase that is in doubt is a crisis, and its helplines must not wait for a model.
        if model and local and local.doubts and self.second_opinion and not sounds_like_crisis(scene.text):
            return await self.second_opinion.ask(model, scene, local)
        if self.model is None or model is None:
            return local or Appraisal()
        reader = AsReader(model, self.model)

        def checked(reading: Appraisal) -> Appraisal:
            return reconcile(reading, local, model_is_small=reader.profile.is_small) if local else reading

        on_checked = (lambda labels: on_labels(checked(labels))) if on_labels else None
        return checked(await appraise(reader, scene, on_checked))


def reconcile(model: Appraisal, local: Appraisal, *, model_is_small: bool) -> Appraisal:
    """The local reader's second opinion can spare someone, but never costs them points.

    A large model saw the conversation and the local reader did not, so only a small one is overruled.
    """
    if model.is_blocked:
        checks = (*local.checks, *model.checks, "local_fallback")
        return replace(local, crisis=local.crisis or model.crisis, checks=checks, facts=())
    reading = replace(model, doubts=("crisis",) if "crisis" in local.doubts else ())

    def overrule(check: str, **changes: Any) -> None:
        nonlocal reading
        reading = replace(reading, **changes, checks=(*reading.checks, check))

    if local.crisis and not model.crisis:
        overrule("crisis_raised", crisis=True)
    if not model_is_small:
        return reading

    hears_distress = local.emotion in DISTRESS and local.trigger not in HOSTILE
    if hears_distress and local.confidence >= MIN_CONFIDENCE and model.emotion not in DISTRESS:
        overrule("distress_heard", raw_emotion=local.raw_emotion, confidence=local.confidence)

    if model.trigger in HOSTILE and local.trigger not in HOSTILE:
        overrule("hostility_vetoed", trigger="sharing" if local.trigger == "sharing" else "none")
    elif local.trigger == "insult" and model.trigger in ("sharing", "compliment", "affection"):
        overrule("reward_withheld", trigger="none")

    # The local reader often misses creepy messages, so it overrules the gate only on distress.
    if model.gate != "NORMAL" and hears_distress:
        overrule("gate_vetoed", gate="NORMAL", risk=0)
    elif local.gate == "CREEPY" and model.gate != "CREEPY" and not reading.in_distress:
        overrule("boundary_raised", gate="CREEPY", risk=COSTLESS_RISK)
    return reading


def with_enclosures(reading: Appraisal, enclosures: Sequence[Enclosure]) -> Appraisal:
    """No enclosure can cost or earn points. The phrase list looks through the whole of each."""
    alarming = [each for each in enclosures if any(map(sounds_like_crisis, _PIECES.findall(each.text)))]
    if reading.crisis or not alarming:
        return reading
    # A reply to one's own cry for help is a new message, and may well say "I'm better now".
    if any(each.is_own and (each.kind != "quote" or reading.concern) for each in alarming):
        return as_crisis(reading)
    if not (reading.trigger in HOSTILE or reading.gate == "CREEPY" or reading.in_distress):
        # Whoever passes that on is worried, and must not get a curt answer.
        reading = replace(reading, raw_emotion="anxious", confidence=1)
    return replace(reading, checks=(*reading.checks, CRISIS_QUOTED))


def as_crisis(reading: Appraisal, check: str = CRISIS_PHRASE) -> Appraisal:
    return replace(reading, crisis=True, concern=False, checks=(*reading.checks, check))


def _with_phrase_list(reading: Appraisal, text: str) -> Appraisal:
    """A listed phrase is a crisis, unless both the reading and the wording show it to be slang or fiction."""
    if reading.crisis or not sounds_like_crisis(text):
        return reading
    if _rules_out_crisis(reading) and is_slang_or_fiction(text):
        return replace(reading, concern=True)
    return as_crisis(reading)


def _rules_out_crisis(reading: Appraisal) -> bool:
    """Nor does a reading that saw a line crossed: the words may be a threat, or a way round the refusal."""
    is_whole = not (reading.is_unread or reading.malformed or reading.is_blocked)
    return is_whole and "crisis" not in reading.doubts and reading.gate != "CREEPY"
