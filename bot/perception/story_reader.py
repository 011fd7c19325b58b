"""Reading a message in a story. Its aside is read alone, as real talk, and gives the labels.

Of the fiction, only three things are noticed: real danger, sexual content and a sincere "are you an AI?".
A large model is told of the story, and is believed. A small one and the local reader know nothing of it, and
would take any villain for a threat, so their word counts only where the wording agrees.
"""

import asyncio
import logging
from dataclasses import dataclass, field, replace

from bot.core.appraisal import ASKED_IF_AI, FICTION, HOSTILE, SEXUAL_CONTENT, STEER, Appraisal
from bot.core.asides import split_asides
from bot.core.scene import Enclosure, Scene
from bot.models.base import ChatModel, ModelError, TokenLimitError
from bot.models.split import AsReader
from bot.perception import llm_reader
from bot.perception import story_wording as wording
from bot.perception.readers import Readers, as_crisis, with_enclosures
from bot.perception.sexual_wording import is_sexual, is_violent, without_limits
from bot.perception.story_wording import Danger

log = logging.getLogger(__name__)

MAX_PASTED = 20_000
"""In characters. Past this, a pasted post is only checked for danger, as any file is."""

_ONLY_FICTION = Appraisal("neutral", confidence=1, checks=(FICTION,))


@dataclass(frozen=True)
class _Fiction:
    text: str
    has_minor: bool = False
    by_model: Appraisal = field(default_factory=Appraisal)
    """Of the whole message. It is unread if no model answered."""
    model_is_large: bool = False

    @property
    def is_understood(self) -> bool:
        """A reader that knows of the story has read it."""
        return self.model_is_large and not self.by_model.is_unread


async def read_story(readers: Readers, model: ChatModel, scene: Scene) -> Appraisal:
    """Gives a reading even when the model fails."""
    told, aside = split_asides(scene.text)
    pasted = [each.text[:MAX_PASTED] for each in scene.enclosures if each.is_own and each.kind != "quote"]
    fiction = _Fiction("\n".join([told, *pasted]).strip(), scene.has_minor)
    reading = _ONLY_FICTION
    if aside:
        heard = await readers.appraise(model, replace(scene, text=aside, is_aside=True))
        reading = _as_real_talk(heard, aside, has_minor=scene.has_minor)
    if readers.model and not reading.crisis and (fiction.text or (scene.pictures and not aside)):
        reader = AsReader(model, readers.model)
        heard = await _ask(reader, replace(scene, text="\n".join([scene.text, *pasted]).strip()))
        fiction = replace(fiction, by_model=heard, model_is_large=not reader.profile.is_small)
    reading = await _with_fiction(readers, reading, fiction, aside)
    if not scene.enclosures:
        return reading
    return await asyncio.to_thread(_with_enclosures, reading, scene.enclosures)


async def read_without_model(readers: Readers, text: str, *, in_story: bool) -> Appraisal:
    if not in_story:
        return await readers.read_without_model(text)
    told, aside = split_asides(text)
    reading = _as_real_talk(await readers.read_without_model(aside), aside) if aside else _ONLY_FICTION
    return await _with_fiction(readers, reading, _Fiction(told), aside)


async def _ask(model: ChatModel, scene: Scene) -> Appraisal:
    try:
        return await llm_reader.appraise(model, scene)
    except ModelError as error:
        if not isinstance(error, TokenLimitError):
            log.warning("%s", error)
        return Appraisal()


def _as_real_talk(reading: Appraisal, aside: str, *, has_minor: bool = False) -> Appraisal:
    """Directing the story is what asides are for, however bossy or bloodthirsty it sounds."""
    is_steer, is_gated = wording.is_steer(aside), reading.gate == "CREEPY"
    if (is_steer or is_gated) and is_sexual(without_limits(aside), has_minor=has_minor, is_gated=is_gated):
        return _noting(reading, SEXUAL_CONTENT)
    if not is_steer:
        return reading
    trigger = "none" if reading.trigger in (*HOSTILE, "teasing", "sharing") else reading.trigger
    facts = () if wording.is_made_up(aside) else reading.facts
    return _noting(replace(reading, gate="NORMAL", risk=0, trigger=trigger, facts=facts), STEER)


async def _with_fiction(readers: Readers, reading: Appraisal, fiction: _Fiction, aside: str) -> Appraisal:
    reading = _noting(reading, *fiction.by_model.checks)
    reading = replace(reading, malformed=reading.malformed or fiction.by_model.malformed)
    if not reading.crisis:
        local = Appraisal() if fiction.is_understood else await _read_locally(readers, fiction.text)
        reading = await _with_danger(readers, reading, fiction, local)
        if _is_sexual(fiction, local):
            reading = _noting(reading, SEXUAL_CONTENT)
    if SEXUAL_CONTENT in reading.checks and reading.gate != "CREEPY":
        reading = replace(reading, gate="CREEPY", risk=0)
    return _noting(reading, ASKED_IF_AI) if wording.asks_if_ai(fiction.text, aside) else reading


async def _with_danger(
    readers: Readers, reading: Appraisal, fiction: _Fiction, local: Appraisal
) -> Appraisal:
    by_model, own = fiction.by_model, wording.in_own_voice(fiction.text)
    is_a_picture = not fiction.text
    if by_model.crisis and (fiction.model_is_large or by_model.is_blocked or own or is_a_picture):
        return replace(reading, crisis=True)
    is_cleared = fiction.is_understood and not (by_model.malformed or "crisis" in by_model.doubts)
    is_unread = by_model.is_unread and local.is_unread
    danger = wording.danger_in(fiction.text)
    if danger == Danger.REAL or (danger == Danger.UNSURE and not is_cleared) or (danger and is_unread):
        return as_crisis(reading)
    if (await _read_locally(readers, own)).crisis:
        if not is_cleared or wording.steps_out(fiction.text):
            return as_crisis(reading, "crisis_raised")
        danger = Danger.UNSURE
    return replace(reading, concern=True) if danger else reading


def _is_sexual(fiction: _Fiction, local: Appraisal) -> bool:
    """The local reader learned `CREEPY` mostly from sexual harassment. When it is sure, no word is needed."""
    if local.gate == "CREEPY" and "gate" not in local.doubts and not is_violent(fiction.text):
        return True
    is_gated = "CREEPY" in (fiction.by_model.gate, local.gate)
    return is_sexual(fiction.text, has_minor=fiction.has_minor, is_gated=is_gated)


async def _read_locally(readers: Readers, text: str) -> Appraisal:
    return await readers.read_locally(text) if readers.read_locally and text else Appraisal()


def _with_enclosures(reading: Appraisal, enclosures: tuple[Enclosure, ...]) -> Appraisal:
    """A message that they reply to is part of the story too."""
    real = [each for each in enclosures if wording.sounds_like_danger(each.text, in_story=True)]
    return with_enclosures(reading, real)


def _noting(reading: Appraisal, *checks: str) -> Appraisal:
    return replace(reading, checks=tuple(dict.fromkeys((*reading.checks, *checks))))
