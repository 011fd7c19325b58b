"""Whether a message in a group goes on with the sender's talk with a persona, or ends somebody's."""

from collections import OrderedDict
from dataclasses import dataclass

from bot.core.clock import MINUTE
from bot.core.messages import Inbound
from bot.perception.phrases import sounds_like_crisis
from bot.perception.room_talk import hush_in
from bot.rules.filler import filler_of
from bot.rules.turning_away import calls_member, turns_away
from bot.state.cast import Cast
from bot.state.chatter import awaiting_answer
from bot.state.queue import post_key, written_at
from bot.state.server_settings import ServerSettings
from bot.state.services import Services
from bot.state.summoning import is_story_with
from storage import follow_ups, history, overheard, scenes, turn_log, turns
from storage.cooldowns import MAX_CLOCK_DIFFERENCE
from storage.database import Connection
from storage.engines.statement import Row
from storage.follow_ups import Window

MAX_NAMES = 2000
NAME_SECONDS = 15 * MINUTE


@dataclass(frozen=True)
class Following:
    persona_id: str = ""
    """Who takes the message, unless it is addressed to another."""
    closes: tuple[int, ...] = ()
    """The accounts whose windows it closes."""
    is_hush: bool = False
    """It tells the persona who was listening to be quiet."""


class FollowUps:
    def __init__(self, services: Services) -> None:
        self._services = services
        # Who has just spoken, so that "alex you coming" is known to be for Alex. Only in memory.
        self._names: OrderedDict[tuple[str, str], tuple[str, float]] = OrderedDict()

    async def check(self, db: Connection, inbound: Inbound, server: ServerSettings) -> Following:
        """Where no window is open, this only reads primary keys."""
        await self._note_name(db, inbound)
        address, sender = inbound.address, inbound.sender
        if not address.in_group or inbound.command or inbound.button:
            return Following()
        at = written_at(inbound, self._services.clock())
        windows = await follow_ups.in_conversation(db, address.conversation, at, sender.id)
        # Someone who is spoken to will answer that member next.
        spoken_to = tuple(
            each.account_id
            for each in windows
            if each.member_id != sender.id
            and (each.member_id in inbound.mentions or calls_member(inbound.text, [each.name]))
        )
        own = next((each for each in windows if each.member_id == sender.id), None)
        persona_id = await self._listening(db, own, address.conversation, at) if own else ""
        if not persona_id and server.chattiness(address):
            persona_id = await awaiting_answer(self._services, db, inbound, at)
        if not persona_id:
            return Following(closes=spoken_to)
        if inbound.album and not inbound.text:  # every part repeats the reply, and only one has the caption
            return Following(persona_id, spoken_to)
        cast = Cast.at(self._services.personas, address, server)
        is_hush = (
            not (inbound.mentions or inbound.attachments)
            and hush_in(inbound.text, cast.names) == "only"
            and not await is_story_with(db, inbound)
        )
        if is_hush or await self._has_turned_away(db, inbound, cast):
            return Following(closes=(*spoken_to, own.account_id) if own else spoken_to, is_hush=is_hush)
        return Following(persona_id, spoken_to)

    async def is_filler_for_others(self, db: Connection, inbound: Inbound, server: ServerSettings) -> bool:
        """As "thanks Alex" is, or "lol" in reply to a friend. Even an open channel leaves that alone."""
        services, address = self._services, inbound.address
        if not (server.is_open(address) and services.tables.reactions.enabled) or inbound.mentioned:
            return False
        if filler_of(inbound, self._members(inbound, await history.recent(db, address.conversation))) is None:
            return False
        return await self._has_turned_away(db, inbound, Cast.at(services.personas, address, server))

    async def close(self, inbound: Inbound, following: Following) -> None:
        if following.closes:
            async with self._services.database.write(durable=False) as db:
                await follow_ups.close(db, inbound.address.conversation, following.closes)

    async def _listening(self, db: Connection, window: Window, conversation: str, at: float) -> str:
        """The persona who is answering their last message, or has just done so."""
        if persona_id := await turns.answering_persona(db, window.person_id, conversation):
            return persona_id
        longest = self._services.tables.follow_ups.seconds + (self._services.clock() - at)
        return window.persona_id if 0 < window.until - at <= longest + MAX_CLOCK_DIFFERENCE else ""

    async def _has_turned_away(self, db: Connection, inbound: Inbound, cast: Cast) -> bool:
        if inbound.mentioned or cast.called_in(inbound.text, inbound.mentioned_names):
            return False
        if inbound.mentions or (inbound.reply_to and not (inbound.quote and inbound.quote.is_own)):
            return not await turn_log.by_post(db, post_key(inbound.address.conversation, inbound.reply_to))
        if sounds_like_crisis(inbound.text):  # "does anyone even care" is no reason to stop listening
            return False
        rows = await history.recent(db, inbound.address.conversation)
        answered = {row["persona_id"] for row in rows[-2:] if row["by_persona"]}
        if not turns_away(inbound.text, self._members(inbound, rows), several_answered=len(answered) > 1):
            return False
        if not (scene := await scenes.current(db, inbound.address.conversation)).is_story:
            return True
        # "Guards, can you hear me?" is said to somebody in the story. Only a player's name turns away.
        rows = await history.recent(db, inbound.address.conversation + scene.suffix)
        return calls_member(inbound.text, self._members(inbound, rows))

    def _members(self, inbound: Inbound, rows: list[Row]) -> set[str]:
        """The names of the others who have spoken here lately. `rows` is the history."""
        here = inbound.address.conversation
        names = {name for (place, _), (name, _) in self._names.items() if place == here}
        return (names | {row["speaker"] for row in rows if not row["by_persona"]}) - {inbound.sender.name}

    async def _note_name(self, db: Connection, inbound: Inbound) -> None:
        """Whoever mentions the bot needs no note, since the history has their name."""
        names, now, address, sender = self._names, self._services.clock(), inbound.address, inbound.sender
        is_talk = address.in_group and not (inbound.command or inbound.button or inbound.mentioned)
        if inbound.command in ("forget", "overhear"):
            for key in [key for key in names if key[1] == sender.id]:
                del names[key]
        elif is_talk and not await overheard.has_opted_out(db, address.platform, sender.id):
            key = address.conversation, sender.id
            names[key] = sender.name, now
            names.move_to_end(key)
        while names and (len(names) > MAX_NAMES or now - next(iter(names.values()))[1] > NAME_SECONDS):
            names.popitem(last=False)
