"""Reading a message in a story. Its labels describe the aside alone.

Of the fiction, only three things are noticed: real danger, sexual content and a sincere "are you an AI?".
A large model is told of the story, and is believed. A small one and the local reader know nothing of it, and
would take any villain for a threat, so their word counts only where the wording agrees.
"""

import asyncio
import logging
from dataclasses import replace

from bot.core.appraisal import ASKED_IF_AI, FICTION, HOSTILE, SEXUAL_CONTENT, STEER, Appraisal
from bot.core.asides import split_asides
from bot.core.scene import Enclosure, Scene
from bot.models.base import ChatModel, ModelError, TokenLimitError
from bot.models.split import AsReader
from bot.perception import llm_reader
from bot.perception import story_wording as wording
from bot.perception.readers import Readers, as_crisis, with_enclosures
from bot.perception.story_wording import Danger

log = logging.getLogger(__name__)

MAX_PASTED = 20_000
"""In characters. Past this, a pasted post is only checked for danger, as any file is."""


async def read_story(readers: Readers, model: ChatModel, scene: Scene) -> Appraisal:
    """Gives a reading even when the model fails."""
    fiction, aside = split_asides(scene.text)
    pasted = [each.text[:MAX_PASTED] for each in scene.enclosures if each.is_own and each.kind != "quote"]
    fiction = "\n".join(filter(None, [fiction, *pasted]))
    reader = AsReader(model, readers.model) if readers.model else None
    if aside:
        heard = await readers.appraise(model, replace(scene, text=aside, fiction=fiction))
    elif reader and (fiction or scene.pictures):
        heard = await _ask(reader, replace(scene, text=fiction, fiction=fiction))
    else:
        heard = Appraisal()
    knows_story = bool(reader and not reader.profile.is_small and "local_fallback" not in heard.checks)
    reading = _as_real_talk(heard, aside) if aside else _as_fiction(heard)
    if aside and fiction and knows_story and _may_blame_the_fiction(reading, aside):
        alone = _as_real_talk(await readers.appraise(model, replace(scene, text=aside)), aside)
        reading = _noting(alone, SEXUAL_CONTENT) if SEXUAL_CONTENT in heard.checks else alone
    reading = await _with_fiction(readers, reading, heard, fiction, aside, knows_story=knows_story)
    if not scene.enclosures:
        return reading
    return await asyncio.to_thread(_with_enclosures, reading, scene.enclosures)


async def read_without_model(readers: Readers, text: str, *, in_story: bool) -> Appraisal:
    if not in_story:
        return await readers.read_without_model(text)
    fiction, aside = split_asides(text)
    heard = await readers.read_without_model(aside)
    reading = _as_real_talk(heard, aside) if aside else _as_fiction(heard)
    return await _with_fiction(readers, reading, heard, fiction, aside, knows_story=False)


async def _ask(model: ChatModel, scene: Scene) -> Appraisal:
    try:
        return await llm_reader.appraise(model, scene)
    except ModelError as error:
        if not isinstance(error, TokenLimitError):
            log.warning("%s", error)
        return Appraisal()


async def _with_fiction(
    readers: Readers, reading: Appraisal, heard: Appraisal, fiction: str, aside: str, *, knows_story: bool
) -> Appraisal:
    """`heard` is what a model made of the whole message, or any reader of its aside."""
    if fiction and not reading.crisis:
        local = await readers.read_locally(fiction) if readers.read_locally else Appraisal()
        is_read = not (heard.is_unread and local.is_unread)
        reading = await _with_danger(
            readers, reading, heard, fiction, is_read=is_read, knows_story=knows_story
        )
        if _is_sexual(fiction, heard, Appraisal() if knows_story and not heard.is_unread else local):
            reading = _noting(reading, SEXUAL_CONTENT)
    elif heard.crisis:  # in a picture
        reading = replace(reading, crisis=True)
    if SEXUAL_CONTENT in reading.checks and reading.gate != "CREEPY":
        reading = replace(reading, gate="CREEPY", risk=0)
    return _noting(reading, ASKED_IF_AI) if wording.asks_if_ai(fiction, aside) else reading


def _is_sexual(fiction: str, heard: Appraisal, local: Appraisal) -> bool:
    """The local reader learned `CREEPY` mostly from sexual harassment. When it is sure, no word is needed."""
    if local.gate == "CREEPY" and "gate" not in local.doubts and not wording.is_violent(fiction):
        return True
    return wording.is_sexual(fiction, crosses_a_line="CREEPY" in (heard.gate, local.gate))


def _as_fiction(heard: Appraisal) -> Appraisal:
    return Appraisal("neutral", confidence=1, malformed=heard.malformed, checks=(FICTION, *heard.checks))


def _may_blame_the_fiction(reading: Appraisal, aside: str) -> bool:
    """The model saw both parts, so an aside that would cost points is read again alone."""
    is_costly = reading.trigger in HOSTILE or reading.gate in ("CREEPY", "CRAZY")
    return is_costly and not (reading.crisis or wording.is_offence(aside))


def _as_real_talk(reading: Appraisal, aside: str) -> Appraisal:
    """Directing the story is what asides are for, however bossy or bloodthirsty it sounds."""
    is_steer, is_creepy = wording.is_steer(aside), reading.gate == "CREEPY"
    if (is_steer or is_creepy) and wording.is_sexual(wording.without_limits(aside), crosses_a_line=is_creepy):
        return _noting(reading, SEXUAL_CONTENT)
    if not is_steer:
        return reading
    is_costly = reading.trigger in (*HOSTILE, "teasing")
    return _noting(
        replace(reading, gate="NORMAL", risk=0, trigger="none" if is_costly else reading.trigger), STEER
    )


async def _with_danger(
    readers: Readers, reading: Appraisal, heard: Appraisal, fiction: str, *, is_read: bool, knows_story: bool
) -> Appraisal:
    own = wording.in_own_voice(fiction)
    if heard.crisis and (knows_story or heard.is_blocked or own):
        return replace(reading, crisis=True)
    is_cleared = knows_story and not (heard.is_unread or heard.malformed or "crisis" in heard.doubts)
    danger = wording.danger_in(fiction)
    if danger == Danger.REAL or (danger == Danger.UNSURE and not is_cleared) or (danger and not is_read):
        return as_crisis(reading)
    if own and readers.read_locally and (await readers.read_locally(own)).crisis:
        if not is_cleared or wording.steps_out(fiction):
            return as_crisis(reading, "crisis_raised")
        danger = Danger.UNSURE
    return replace(reading, concern=True) if danger else reading


def _with_enclosures(reading: Appraisal, enclosures: tuple[Enclosure, ...]) -> Appraisal:
    """A message that they reply to is part of the story too."""
    real = [each for each in enclosures if wording.sounds_like_danger(each.text, in_story=True)]
    return with_enclosures(reading, real)


def _noting(reading: Appraisal, check: str) -> Appraisal:
    return reading if check in reading.checks else replace(reading, checks=(*reading.checks, check))
