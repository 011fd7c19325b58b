"""The whole of a `speech` turn: a voice note for a reply whose text has arrived.

Any failure only costs the note. It is sent at most once, and never for words that have since changed.
"""

import asyncio
import logging
from dataclasses import replace

from bot.core.clock import MINUTE, backoff
from bot.core.errors import MediaError, SetupError
from bot.core.messages import Outbound, Speaker, TryLaterError, UndeliverableError, VoiceNote, VoiceOutlet
from bot.expression.spoken import speakable, spoken_words
from bot.models.base import Completion, ModelError, TokenLimitError
from bot.models.speech.synthesisers import Synthesiser, Utterance
from bot.rules.speaking import voice_of
from bot.state import tidying
from bot.state.exchanges import posted_at
from bot.state.queue import post_key
from bot.state.records import dump, load
from bot.state.steps import TurnContext
from bot.state.usage import MeteredModel
from bot.state.voice_notes import VoiceNotePlan
from bot.turn.sender import Shared, Write
from storage import history, turn_log, turns
from storage.database import Connection
from storage.engines.statement import Row
from storage.turns import Ending, Turn

log = logging.getLogger(__name__)

MAX_DELAY = 5 * MINUTE
MAX_QUEUED_NOTES = 5
"""For one person in one chat. Past this the oldest are dropped, so that the voice catches up."""
PATIENCE = 3
"""Multiplies the timeout of a model call, since a local voice's first note waits for its download."""


class Speech:
    def __init__(self, context: TurnContext, model: MeteredModel, shared: Shared, write: Write) -> None:
        self._context, self._services, self._turn = context, context.services, context.turn
        self._model, self._shared, self._write = model, shared, write
        self._plan = load(VoiceNotePlan, context.turn.plan)

    async def run(self, queued: int) -> None:
        message_id = ""
        ending: Ending = "undeliverable"
        try:
            if queued > MAX_QUEUED_NOTES or not (message_id := await self._speak()):
                ending = "cancelled"
        except TokenLimitError:
            ending = "limited"
        except (MediaError, ModelError, SetupError, UndeliverableError) as error:
            log.warning("A voice note was not sent. %s", error)

        async def end(db: Connection) -> Turn:
            if message_id:
                await self._record(db, message_id)
            return await turns.end(db, self._turn, "sent" if message_id else ending)

        await self._write(end)

    async def _speak(self) -> str:
        """The note's id. Empty if there is to be none."""
        outlet = self._shared.outlets.get(self._context.inbound.address.platform)
        synthesiser, message = self._services.synthesiser, self._message()
        # After a crash, one that was being sent may have arrived. Two crashes may be its own doing.
        if self._turn.state != "accepted" or self._turn.attempts > 1 or self._is_crowded():
            return ""
        if not (synthesiser and isinstance(outlet, VoiceOutlet) and outlet.can_speak(message)):
            return ""
        async with self._services.database.read() as db:
            line = await self._line(db)
            exchange = await history.exchange(db, self._context.owner, line["turn_id"]) if line else []
        if not line or self._is_late():
            return ""
        said = next((each["text"] for each in exchange if not each["by_persona"]), "")
        if utterance := await asyncio.to_thread(self._utterance, synthesiser, line["text"], said):
            return await self._send(outlet, message, await self._synthesise(synthesiser, utterance))
        return ""

    def _utterance(self, synthesiser: Synthesiser, reply: str, said: str) -> Utterance | None:
        table, language = self._services.tables.speaking, ""
        voice = voice_of(self._context.persona, table)
        words = spoken_words(reply, table.max_characters, narrates=self._context.in_story)
        if words and (languages := synthesiser.languages(voice)) is not None:
            language, words = speakable(words, languages, said)
        return Utterance(words, voice, self._plan.speed, language) if words else None

    async def _synthesise(self, synthesiser: Synthesiser, utterance: Utterance) -> VoiceNote:
        tokens = len(utterance.words) * synthesiser.tokens_a_character
        notes: list[VoiceNote] = []

        async def call() -> Completion:
            try:
                notes.append(await synthesiser.speak(utterance))
            except MediaError:
                self._model.charge("speech", tokens)  # sound that cannot be used is still billed
                raise
            return Completion("", tokens)

        await self._model.spend(tokens, call, PATIENCE, "speech")
        return notes[0]

    async def _send(self, outlet: VoiceOutlet, message: Outbound, note: VoiceNote) -> str:
        pauses = backoff()
        while True:
            async with self._shared.send_queue.slot(self._turn, replace(message, handle=""), None) as slot:
                async with self._services.database.read() as db:
                    line = await self._line(db)
                    latest = await history.last_lines(db, line["conversation"], 1) if line else []
                if not line or self._is_late():
                    return ""
                # This raises if a `/forget` or a `/reset` has come meanwhile.
                self._turn = await self._write(lambda db: turns.advance(db, self._turn, state="composed"))
                needs_quote = message.address.in_group or latest != [line]
                try:
                    slot.sent = 1
                    return await outlet.send_voice(message if needs_quote else _unquoted(message), note)
                except TryLaterError as error:
                    pause = max(error.seconds, next(pauses))
            if self._is_late(after=pause):
                return ""
            await asyncio.sleep(pause)

    async def _record(self, db: Connection, message_id: str) -> None:
        """Replies and reactions to the note count as the text's, and it is deleted along with the text."""
        await self._context.load_person(db, lock=True)
        if line := await self._line(db):
            await history.annotate(db, line["id"], posted=dump(replace(posted_at(line), voice=message_id)))
            if await turn_log.get(db, line["turn_id"]):
                await turn_log.record_post(db, post_key(self._turn.conversation, message_id), line["turn_id"])
        else:  # it was taken back while the note was on its way
            address = self._context.inbound.address
            await tidying.withdraw_voice(self._services, db, self._context.owner, address, message_id)

    async def _line(self, db: Connection) -> Row | None:
        line = await history.get(db, self._plan.line_id)
        return line if line and line["edits"] == self._plan.edits else None

    def _message(self) -> Outbound:
        said, persona = self._context.inbound, self._context.persona
        return Outbound(
            said.address,
            "",
            key=self._turn.key,
            recipient=said.sender.id,
            speaker=Speaker(persona.id, persona.name),
            answers=self._plan.message_id,
            handle=said.handle,
        )

    def _is_crowded(self) -> bool:
        """Texts are waiting for the group's flood limit, which a note would use up too."""
        gate = self._shared.send_queue.group_gate(replace(self._context.inbound, handle=""))
        return gate is not None and gate.backlog_seconds > 0

    def _is_late(self, after: float = 0) -> bool:
        return self._services.clock() + after > self._turn.at + MAX_DELAY


def _unquoted(message: Outbound) -> Outbound:
    return replace(message, answers="")
