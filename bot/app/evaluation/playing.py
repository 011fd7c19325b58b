"""Playing a script: through the whole bot on a temporary database, or through a bare prompt."""

import itertools
import tempfile
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from bot.app.evaluation.script import Conversation, ScriptedTurn
from bot.app.harness import Harness
from bot.commands.staging import gift_line
from bot.core.clock import HOUR, day_of
from bot.core.errors import SetupError
from bot.core.messages import Address, Attachment, Inbound, Member, Outbound, UndeliverableError
from bot.core.place import DM
from bot.expression.composer import temperatures
from bot.models.base import ChatMessage, ChatModel, ModelError, Request
from bot.models.reasoning import without_reasoning
from bot.models.tokens import count_prompt
from bot.rules.decision import Strategy
from bot.rules.reminders import ASKED
from bot.state.bonds import set_score
from bot.state.queue import chat_key, message_key
from bot.state.services import Services
from bot.state.usage import Meter
from bot.turn.dry_run_calls import RecordingModel
from bot.turn.dry_run_member import SPEAKER
from personas.library import PersonaLibrary
from personas.macros import expand
from personas.schema import Persona
from storage import history, people
from storage.database import open_database
from storage.owner import Owner

START = datetime(2026, 3, 11, 15, 20, tzinfo=UTC).timestamp()
AMPLE_COINS = 10**6
BARE_REPLY_TOKENS = 200
BARE_HISTORY_JUMP = 40

_THINGS = (
    "the bus",
    "the kettle",
    "my laptop",
    "the printer",
    "the lift",
    "the washing machine",
    "the radio",
)
_TROUBLES = ("was slow", "made an odd noise", "worked first time", "was fine", "took ages", "stopped halfway")
_WHEN = ("this morning", "at lunch", "just now", "again today", "last night")
_ANSWERS = (
    "Some days {} has a mind of its own.",
    "Noted. I am keeping an eye on {} from here.",
    "Well, that is {} for you. What came next?",
    "Never a dull moment with {} around.",
)


@dataclass(frozen=True)
class PlayedTurn:
    scripted: ScriptedTurn
    draft: str
    """The model's last answer, before any cleaning."""
    reply: str | None
    """None when the model wrote nothing usable."""
    tokens: int = 0
    route: str = ""
    mood: str = ""
    strategy: Strategy | None = None
    """These three are the rules' decision, which a bare prompt does not have."""
    rules: tuple[str, ...] = ()
    drafts: tuple[str, ...] = ()
    """Each of the model's answers, before any cleaning."""
    sent: str = ""
    """All that the person reads, even if it is a stock line."""


async def play(services: Services, persona: Persona, conversation: Conversation) -> AsyncIterator[PlayedTurn]:
    """Raises `SetupError` if the model fails, since stock lines would say nothing about it."""
    async with (
        services.meter.open("eval", persona) as metered,
        _rehearsal(services, metered, persona) as rehearsal,
    ):
        await rehearsal.begin(conversation)
        for scripted in conversation.turns:
            yield await rehearsal.play(scripted)


async def play_bare(
    services: Services, persona: Persona, conversation: Conversation
) -> AsyncIterator[PlayedTurn]:
    """With only the persona's description, and as much of the history as the context holds."""
    system = ChatMessage("system", expand(persona.voice or persona.tagline, char=persona.char, user=SPEAKER))
    talk: list[ChatMessage] = []
    async with services.meter.open("eval", persona) as model:
        for scripted in conversation.turns:
            for said, answer in _small_talk(scripted.after_small_talk):
                talk += [ChatMessage("user", said), ChatMessage("assistant", answer)]
            talk.append(
                ChatMessage("user", scripted.text or gift_line(persona, scripted.gift, services.tables))
            )
            while (
                len(talk) > 2
                and count_prompt([system, *talk]) + BARE_REPLY_TOKENS > model.profile.context_tokens
            ):
                del talk[: BARE_HISTORY_JUMP if len(talk) > 2 * BARE_HISTORY_JUMP else 2]
            try:
                completion = await model.complete(
                    Request([system, *talk], BARE_REPLY_TOKENS, temperatures(model.profile)[0])
                )
            except ModelError as error:
                raise SetupError(str(error)) from None
            talk.append(ChatMessage("assistant", reply := without_reasoning(completion.text).strip()))
            yield PlayedTurn(scripted, completion.text, reply or None, completion.tokens, sent=reply)


@asynccontextmanager
async def _rehearsal(services: Services, model: ChatModel, persona: Persona) -> AsyncIterator["_Rehearsal"]:
    """Nothing reaches the real database but the token usage, which `model` counts."""
    with tempfile.TemporaryDirectory() as folder:
        async with open_database(Path(folder)) as database:
            # A copy of the persona, since a server's own may not be used in a DM.
            personas = PersonaLibrary(Path(folder, "personas"))
            personas.save(persona.model_copy(update={"server": ""}))
            rehearsal = _Rehearsal(replace(services, database=database, personas=personas), model, persona)
            try:
                yield rehearsal
            finally:
                await rehearsal.harness.close(0)


class _Rehearsal:
    """One DM, with a clock that only the script moves. It is its own outlet."""

    platform = "eval"
    can_whisper = False

    def __init__(self, services: Services, model: ChatModel, persona: Persona) -> None:
        self._now, self._persona, self._model = START, persona, RecordingModel(model)
        self._address, self._member = Address(self.platform, "dm"), Member("1", SPEAKER)
        self._message_ids = map(str, itertools.count(1))
        self._answers: list[Outbound] = []
        unrestricted = {"allowed_users": frozenset(), "user_messages_per_minute": 0, "crisis_contact": ""}
        settings, database = services.settings.model_copy(update=unrestricted), services.database
        self._services = replace(
            services,
            settings=settings,
            clock=lambda: self._now,
            memories=services.memories.on(database),
            meter=Meter(settings, database, lambda: self._now, self._model),
        )
        self.harness = Harness(self._services)
        self.harness.attach(self)

    async def begin(self, conversation: Conversation) -> None:
        await self.harness.choose_persona(self._address, self._member, self._persona.id)
        async with self._services.database.write() as db:
            visitor = await people.meet(db, self.platform, self._member.id, SPEAKER, DM.key, self._now)
            person = visitor.person
            person.coins, person.coins_day = AMPLE_COINS, day_of(self._now)
            person.preferences = {"time_zone": conversation.time_zone}
            await people.save(db, person)
            if conversation.score is not None:
                await set_score(self._services, db, person.id, self._persona, conversation.score)
        self._owner = Owner(person.id, visitor.account_id, self._persona.id, DM.key)

    async def play(self, scripted: ScriptedTurn) -> PlayedTurn:
        await self._add_small_talk(scripted.after_small_talk)
        self._now += scripted.after_hours * HOUR
        while await self._services.memories.catch_up():
            pass
        self._model.calls.clear()
        inbound = Inbound(self._address, next(self._message_ids), self._member, scripted.text)
        await self.harness.accept(
            replace(inbound, command="gift", text=scripted.gift) if scripted.gift else inbound
        )
        await self.harness.idle()
        drafts = [call for call in self._model.calls if call.step == "compose"]
        if drafts and drafts[-1].error:
            raise SetupError(drafts[-1].error)
        await self.harness.lanes.settle()
        answer = self._answers.pop()
        report = answer.report
        # Code may ask about a reminder in the model's place.
        has_failed = answer.is_stock_line and ASKED not in report["rules"]
        return PlayedTurn(
            scripted,
            drafts[-1].answer if drafts else "",
            None if has_failed else await self._words_of(answer),
            sum(call.tokens for call in self._model.calls),
            report["route"],
            report["mood"],
            Strategy(**report["strategy"]),
            tuple(report["rules"]),
            tuple(call.answer for call in drafts),
            answer.text,
        )

    async def send(self, message: Outbound, skip: int = 0) -> AsyncIterator[str]:
        self._answers.append(message)
        yield message.key

    async def keep_typing(self, address: Address) -> None:
        pass

    async def fetch(self, attachment: Attachment, max_bytes: int) -> bytes:
        raise UndeliverableError("A script has no attachments.")

    async def _words_of(self, answer: Outbound) -> str:
        """From the history, which lacks what code added, such as a receipt that names the gift."""
        async with self._services.database.read() as db:
            (line,) = await history.made_from(db, [message_key(self._address.conversation, answer.key)])
        return str(line["text"])

    async def _add_small_talk(self, count: int) -> None:
        key = chat_key(self._address.conversation, DM, self._persona.id)
        async with self._services.database.write() as db:
            for said, answer in _small_talk(count):
                for by_persona, speaker, text in ((False, SPEAKER, said), (True, self._persona.name, answer)):
                    line: dict[str, Any] = {
                        "by_persona": by_persona,
                        "speaker": speaker,
                        "text": text,
                        "at": self._now,
                    }
                    line_id = await history.add(db, self._owner, key, turn_id=0, **line)
                    await self._services.memories.index(db, line_id, text)


def _small_talk(count: int) -> Iterator[tuple[str, str]]:
    parts = zip(*map(itertools.cycle, (_THINGS, _TROUBLES, _WHEN, _ANSWERS)), strict=False)
    for thing, trouble, when, answer in itertools.islice(parts, count):
        yield f"{thing} {trouble} {when}", answer.format(thing.replace("my ", "your "))
