"""A clock, a model and a platform that do as they are told."""

import asyncio
import inspect
import itertools
import json
from collections import deque
from dataclasses import replace
from datetime import UTC, datetime

from bot.core.messages import UndeliverableError
from bot.models.base import Completion, Profile

WORDS = ["amber", "brook", "cedar", "dune", "ember", "fern", "grove", "heath", "isle", "jade", "kelp"]


class FakeClock:
    def __init__(self):
        self.now = datetime(2026, 1, 5, 12, tzinfo=UTC).timestamp()

    def __call__(self):
        return self.now

    def advance(self, seconds=0, *, hours=0, days=0):
        self.now += seconds + hours * 3600 + days * 86400


def appraisal(
    emotion="neutral", trigger="none", gate="NORMAL", *, confidence=0.9, intensity=2, risk=0, **more
):
    """A model's appraisal, as JSON."""
    return json.dumps(
        {
            "intuition_thought": "A private first thought.",
            "gate": {"category": gate, "reason": "as scripted", "risk_score": risk},
            "emotion": {"primary": emotion, "confidence": confidence, "indicators": []},
            "trigger": trigger,
            "intensity": intensity,
            **more,
        }
    )


class Streamed:
    """An answer in pieces. A step may also be an error to raise, or something to call and wait for."""

    def __init__(self, *steps):
        self.steps = steps

    async def play(self, on_text):
        text = ""
        for step in self.steps:
            if isinstance(step, BaseException):
                raise step
            if isinstance(step, str):
                text += step
                if on_text and on_text(text):
                    return Completion(text, tokens=20, is_stopped=True)
            elif inspect.isawaitable(result := step()):
                await result
        return Completion(text, tokens=20)


class Streaming:
    """A model that writes word by word, and the sink that sees it."""

    profile, is_abandoned = Profile("streaming", 4096), False

    def __init__(self, text, *then):
        self.steps, self.offers = [*(f"{word} " for word in text.split(" ")), *then], []

    async def complete(self, request):
        self.completion = await Streamed(*self.steps).play(request.on_text)
        return self.completion

    def offer(self, draft):
        self.offers.append(draft)

    async def shown(self):
        return [text for offer in self.offers if (text := await offer())]


class FakeModel:
    """Queue answers or errors in `appraisals`, `replies` and `summaries`. Clear `gate` to hold calls up."""

    def __init__(self):
        self.profile = Profile("fake", 4096, can_see=True)
        self.appraisals = deque()
        self.replies = deque()
        self.summaries = deque()
        self.error = None
        self.requests = []
        self.gate = asyncio.Event()
        self.gate.set()
        self.called = asyncio.Event()
        self._numbers = itertools.count(1)

    async def complete(self, request):
        self.requests.append(request)
        self.called.set()
        await self.gate.wait()
        if request.purpose == "summaries":
            answer = self.summaries.popleft() if self.summaries else "They have chatted about this and that."
        elif request.schema:
            answer = self.appraisals.popleft() if self.appraisals else appraisal()
        else:
            answer = self.replies.popleft() if self.replies else self._fresh_reply()
        if isinstance(answer := self.error or answer, BaseException):
            raise answer
        if isinstance(answer, Streamed):
            return await answer.play(request.on_text)
        return answer if isinstance(answer, Completion) else Completion(answer, tokens=20)

    def prompts(self, *, appraisals=False):
        """The whole text of each reply prompt, or of each appraisal prompt."""
        purposes = ("reading",) if appraisals else ("replies", "remarks")
        wanted = (each for each in self.requests if each.purpose in purposes)
        return ["\n".join(message.text for message in request.messages) for request in wanted]

    def _fresh_reply(self):
        number = next(self._numbers)
        return f"Reply {' '.join(WORDS[number * step % len(WORDS)] for step in (1, 3, 5, 7))} {number}."


class FakeOutlet:
    """Queue errors to raise in `faults`, and put what `fetch` should find in `files`.

    `chat` holds the messages that now show, by id. With `edits_in_place` off, a replacement gets a new id.
    """

    def __init__(self, platform, *, can_whisper):
        self.platform = platform
        self.can_whisper = can_whisper
        self.sent = []
        self.faults = deque()
        self.files = {}
        self.typing = 0
        self.chat = {}
        self.edits_in_place = True
        self.tidying_faults = deque()
        self.notes = []
        """Each voice note, after its message."""

    async def send(self, message, skip=0):
        if self.faults and (fault := self.faults.popleft()):
            raise fault
        self.sent.append(message)
        old = [each for each in message.replaces if each in self.chat]
        message_id = old.pop(0) if old and self.edits_in_place else message.key
        self.chat = {key: each for key, each in self.chat.items() if key not in old} | {message_id: message}
        yield message_id

    def can_speak(self, message):
        return True

    async def send_voice(self, message, note):
        if self.faults and (fault := self.faults.popleft()):
            raise fault
        self.notes.append((message, note))
        self.chat[message.key] = note
        return message.key

    async def withdraw(self, address, message_ids):
        if self.tidying_faults:
            raise self.tidying_faults.popleft()
        self.chat = {key: each for key, each in self.chat.items() if key not in message_ids}

    async def remove_buttons(self, address, message_id):
        if self.tidying_faults:
            raise self.tidying_faults.popleft()
        if message_id in self.chat:
            self.chat[message_id] = replace(self.chat[message_id], buttons=())

    async def keep_typing(self, address):
        self.typing += 1
        try:
            await asyncio.Event().wait()
        finally:
            self.typing -= 1

    async def fetch(self, attachment, max_bytes):
        if len(content := self.files[attachment.ref]) > max_bytes:
            raise UndeliverableError("The file is too large.")
        return content


class FakeReactionOutlet(FakeOutlet):
    """`faults` are raised by reactions too."""

    def __init__(self, platform):
        super().__init__(platform, can_whisper=True)
        self.reactions = []
        self.may_react = True
        self.times_typed = 0

    async def react(self, address, message_id, reaction):
        if self.faults and (fault := self.faults.popleft()):
            raise fault
        if self.may_react:
            self.reactions.append(reaction.emoji[0])
        return self.may_react

    def keep_typing(self, address):
        self.times_typed += 1
        return super().keep_typing(address)


class FakeDraftOutlet(FakeOutlet):
    def __init__(self, platform, *, are_messages):
        super().__init__(platform, can_whisper=True)
        self.drafts_are_messages = are_messages
        self.drafts = []
        self.draft_faults = deque()
        self.withdrawn = []
        self.has_withdrawn = asyncio.Event()
        self._unseen = asyncio.Semaphore(0)

    async def next_draft(self):
        await self._unseen.acquire()

    def can_draft(self, message):
        return True

    async def show_draft(self, message):
        if self.draft_faults:
            raise self.draft_faults.popleft()
        self.drafts.append(message.text)
        self._unseen.release()
        return message.draft or f"draft {len(self.drafts)}"

    async def withdraw_draft(self, message):
        self.withdrawn.append(message.draft)
        self.has_withdrawn.set()
