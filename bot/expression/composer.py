"""Have the model write the reply that the rules decided on, check it, and polish it."""

import logging
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Literal

from bot.core.appraisal import Appraisal
from bot.core.language_detection import is_in_another_script
from bot.core.scene import Scene
from bot.core.sentences import cut_to
from bot.expression.budget import Budget, reply_tokens, story_patience
from bot.expression.checks import REMEDIES, WEIGHTS, Fault, faults_in
from bot.expression.cleaning import Draft, clean_reply, max_reply_length, repeats, without_loops
from bot.expression.cued_prompt import CueLog
from bot.expression.cutting import end_at_sentence, is_inside_code
from bot.expression.hooks import is_only_a_goodbye, without_hooks
from bot.expression.knowledge import NOTABLE_GAP
from bot.expression.lead_ins import lead_in
from bot.expression.prompt import reply_prompt
from bot.expression.story_replies import is_aside
from bot.expression.streaming import DraftSink, ReplyStream
from bot.expression.voice import VoiceCheck
from bot.models.base import BlockedError, ChatModel, Completion, ModelError, OnText, Profile, Request
from bot.models.fitting import ask
from bot.models.untrusted import quoted
from bot.rules.decision import Decision

log = logging.getLogger(__name__)

TEMPERATURES = (0.8, 1.0)
SMALL_TEMPERATURES = (0.35, 0.8)
MAX_GREETING_LENGTH = 40
MIN_SALVAGED_LENGTH = 200
"""A slow model may run out of time in a story's long reply. From this length, what it wrote is kept."""
SAY_SOMETHING_NEW = "Use fresh words: do not repeat an earlier reply."
SAY_IT_PLAINLY = "Write only your own message. You are an AI, so never claim to be human."
PLAY_YOUR_PART = "Write only your own part, and nothing sexual. Out of character, never claim to be human."
FOR_TONE = "Keep what it says, and bring its tone closer to all that this direction asks."
MAY_STAY_OUT = "If anyone here seems to be grieving, low or quarrelling, write only SKIP."
STAYS_OUT = re.compile(r"SKIP|^\W*(?i:skip)\W*$")
MENDED_BY_MORE: set[Fault] = {"gift"}
"""The faults that a reply's first sentences may have, and the whole of it not."""


@dataclass(frozen=True)
class Polish:
    """A second pass over a reply."""

    faults: tuple[Fault, ...]
    """Of the first draft. Empty when the pass was for tone alone."""
    draft: str = ""
    """The first draft, if the rewrite was sent in its place."""


@dataclass(frozen=True)
class Written:
    words: Draft
    polish: Polish | None = None


@dataclass(frozen=True)
class Composer:
    polish: Literal["auto", "always", "off"] = "auto"
    voice: VoiceCheck | None = None
    is_explicit: Callable[[str, Scene], bool] | None = None
    cues: CueLog = field(default_factory=CueLog)

    async def compose(
        self,
        model: ChatModel,
        scene: Scene,
        decision: Decision,
        appraisal: Appraisal,
        *,
        avoid: str = "",
        sink: DraftSink | None = None,
    ) -> Written | None:
        """None means use a stock line. Raises `ModelError`. `avoid` is a reply not to repeat."""
        if model.profile.is_small and decision.route == "crisis":
            return None  # told "I want to end it all", a small model has said it back
        if decision.farewell:
            sink = None  # a sentence may turn out to be part of a hook only once the next is written
        if is_aside(scene, decision):
            sink = None  # it gets its brackets when it is whole
        writer = _Writer(self, model, scene, decision, appraisal, avoid, sink)
        if (draft := await writer.first_draft()) is None:
            return None
        if decision.farewell and not decision.narrates:
            return await self._let_go(writer, draft)
        return await self._polished(writer, draft)

    async def remark(self, model: ChatModel, scene: Scene, decision: Decision) -> str:
        """Empty unless the first try is faultless: nobody asked for it, so it gets no second call."""
        if not model.profile.is_small:  # a small one may write whatever word it is shown
            decision = replace(decision, instructions=(*decision.instructions, MAY_STAY_OUT))
        writer = _Writer(self, model, scene, decision, Appraisal(), "", None)
        draft = await writer.only_draft()
        if draft is None or draft.is_unfinished or STAYS_OUT.search(draft.text):
            return ""
        return "" if await writer.check(draft) else draft.text

    async def _let_go(self, writer: "_Writer", draft: Draft) -> Written | None:
        """No hook is sent, even with polish off. Dropping one is tried first, as it costs no call."""
        decision = writer.decision
        rest = without_hooks(draft.text, decision.farewell, is_long=decision.is_long)
        if rest == draft.text:
            return await self._polished(writer, draft)
        if rest and (decision.farewell == "plain" or not is_only_a_goodbye(rest)):
            written = await self._polished(writer, replace(draft, text=rest))
            faults = written.polish.faults if written.polish else ()
            return Written(written.words, Polish(("hook", *faults), draft.text))
        rewrite = None if self.polish == "off" else await writer.rewrite(draft, await writer.check(draft))
        return Written(rewrite, Polish(("hook",), draft.text)) if rewrite else None

    async def _polished(self, writer: "_Writer", draft: Draft) -> Written:
        # Helplines must not wait for a second call.
        if self.polish == "off" or writer.decision.route == "crisis":
            return Written(draft)
        faults = await writer.check(draft)
        if not faults and not writer.is_always_rewritten:
            return Written(draft)
        if (rewrite := await writer.rewrite(draft, faults)) and rewrite != draft:
            left = await writer.check(rewrite)
            if not left or _weight(left) < _weight(faults):
                return Written(rewrite, Polish(faults, draft.text))
        return Written(draft, Polish(faults))


@dataclass(frozen=True)
class _Writer:
    composer: Composer
    model: ChatModel
    scene: Scene
    decision: Decision
    appraisal: Appraisal
    avoid: str
    sink: DraftSink | None

    @property
    def is_always_rewritten(self) -> bool:
        return self.composer.polish == "always" and not self.decision.narrates

    async def first_draft(self) -> Draft | None:
        """An unusable or repeated reply gets one more try."""
        sink = None if self.is_always_rewritten else self.sink  # then only the rewrite shows
        first = await self._write(0, sink, *([SAY_SOMETHING_NEW] if self.avoid else []))
        if first and (
            self._is_fresh(first) or (self._may_repeat(first) and self.scene.silence >= NOTABLE_GAP)
        ):
            return first
        if_unusable = PLAY_YOUR_PART if self.decision.narrates else SAY_IT_PLAINLY
        second = await self._write(1, sink, SAY_SOMETHING_NEW if first else if_unusable)
        return next(
            (each for each in (second, first) if each and (self._is_fresh(each) or self._may_repeat(each))),
            None,
        )

    async def only_draft(self) -> Draft | None:
        draft = await self._write(0, None)
        return draft if draft and self._is_fresh(draft) else None

    async def rewrite(self, draft: Draft, faults: tuple[Fault, ...]) -> Draft | None:
        hints = [REMEDIES[fault] for fault in faults] or [FOR_TONE]
        profile = self.model.profile
        # Shown its draft, a small model copies the fault. A story's draft would crowd out the story.
        is_resampled = (profile.is_small or self.decision.narrates) and bool(faults)
        if not is_resampled:
            words = quoted(draft.text, Budget(profile.context_tokens).reply)
            hints.insert(0, f"Your draft, which they have not seen: {words} Write only the improved message.")
        try:
            rewrite = await self._write(int(is_resampled), self.sink, *hints)
        except ModelError as error:
            log.warning("A reply is sent unpolished. %s", error)
            return None
        if rewrite and self.decision.farewell and not self.decision.narrates:
            rest = without_hooks(rewrite.text, self.decision.farewell, is_long=self.decision.is_long)
            rewrite = replace(rewrite, text=rest) if rest else None
        return rewrite if rewrite and self._is_fresh(rewrite) else None

    async def check(self, draft: Draft) -> tuple[Fault, ...]:
        voice, is_small = self.composer.voice, self.model.profile.is_small
        faults = await faults_in(draft, self.scene, self.decision, voice, is_small=is_small)
        return tuple(fault for fault in faults if not (fault == "length" and draft.is_stopped))

    async def _write(self, attempt: int, sink: DraftSink | None, *hints: str) -> Draft | None:
        if self.sink and self.sink.is_abandoned:
            return None
        limit = max_reply_length(self.decision.strategy)
        stream = ReplyStream(self._clean, self._may_show, limit, sink, self.decision.narrates)
        on_text = None if self.decision.route == "crisis" else stream
        try:
            completion = await ask(self.model, self.scene, partial(self._request, attempt, hints, on_text))
        except ModelError as error:
            if not (self.decision.narrates and len(stream.sentences) >= MIN_SALVAGED_LENGTH):
                raise
            log.warning("A story's reply is sent as far as it got. %s", error)
            completion = Completion(stream.sentences, is_cut=True)
        if completion.block:  # a second try would be blocked too
            raise BlockedError
        draft = self._clean(completion)
        if draft and self._is_explicit(draft):
            return None
        if draft and draft.spoke_for_player and len(draft.text) <= limit:
            return draft
        return self._ended(draft, limit) if draft and completion.is_stopped else draft

    def _request(
        self,
        attempt: int,
        hints: tuple[str, ...],
        on_text: OnText | None,
        profile: Profile,
        scene: Scene,
    ) -> Request:
        messages = reply_prompt(profile, scene, self.decision, self.appraisal, self.composer.cues, hints)
        begun = lead_in(scene, self.decision) if profile.is_small else ""
        in_story = self.decision.narrates or is_aside(scene, self.decision)
        tokens = reply_tokens(
            profile, self.decision.strategy, in_story=in_story, language=scene.reply_language
        )
        return Request(
            messages,
            tokens,
            temperatures(profile)[attempt],
            sampler=self._sampler(profile, attempt),
            lead_in=begun,
            patience=story_patience(profile, tokens) if in_story else 1,
            on_text=on_text,
            purpose="remarks" if self.decision.is_remark else "replies",
        )

    def _sampler(self, profile: Profile, attempt: int) -> dict[str, float]:
        """A crisis gets none of the persona's values, and a second try is warm enough to differ."""
        values = (
            {}
            if self.decision.route == "crisis"
            else self.scene.persona.sampler.model_dump(exclude_none=True)
        )
        if attempt and values.get("temperature", 0) < temperatures(profile)[attempt]:
            values.pop("temperature", None)
        return values

    def _clean(self, completion: Completion) -> Draft | None:
        return clean_reply(completion, self.scene, self.decision, self.appraisal)

    def _ended(self, stopped: Draft, limit: int) -> Draft:
        """Chat can end at any sentence. What is long by request, or is code, keeps a marked cut."""
        text = without_loops(cut_to(stopped.text, limit))
        is_prose = self.decision.is_long or self.decision.narrates or self.scene.persona.length_scale > 1
        if (is_prose and self.decision.story != "aside") or is_inside_code(text):
            return Draft(text, is_unfinished=True, is_stopped=True)
        return Draft(end_at_sentence(text, limit), is_stopped=True)

    async def _may_show(self, opening: Draft) -> bool:
        if not self._is_fresh(opening) or self._is_explicit(opening):
            return False
        if self.composer.polish == "off":
            return True
        if is_in_another_script(opening.text, self.scene.reply_language):
            return False
        return set(await self.check(opening)) <= MENDED_BY_MORE

    def _is_explicit(self, draft: Draft) -> bool:
        """Words of care may have to name what someone has been through."""
        check, decision = self.composer.is_explicit, self.decision
        is_care = decision.route == "crisis" or (decision.needs_care and not decision.narrates)
        return check is not None and not is_care and check(draft.text, self.scene)

    def _is_fresh(self, draft: Draft) -> bool:
        scene = self.scene
        previous = [line.text for line in scene.history if line.persona_id == scene.persona.id][-1:]
        previous += [line.text for line in scene.answers]
        stale = (*previous, self.avoid, scene.text if self.model.profile.is_small else "")
        return not any(repeats(draft.text, text) for text in stale if text)

    def _may_repeat(self, draft: Draft) -> bool:
        """A short reply, such as "Good night!", can be right twice. One that was rejected is not."""
        return len(draft.text) <= MAX_GREETING_LENGTH and not (self.avoid and repeats(draft.text, self.avoid))


def temperatures(profile: Profile) -> tuple[float, float]:
    """For a first try and a second."""
    return SMALL_TEMPERATURES if profile.is_small else TEMPERATURES


def _weight(faults: tuple[Fault, ...]) -> int:
    return sum(WEIGHTS[fault] for fault in faults)
