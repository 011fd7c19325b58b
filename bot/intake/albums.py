"""An album arrives as up to ten messages. It counts as one, and gets one reply."""

from bot.commands.call import Call
from bot.core.clock import DAY, MINUTE
from bot.core.messages import Inbound
from bot.state.queue import message_key
from storage import cooldowns, turns
from storage.owner import Scope
from storage.turns import Turn

MAX_HELD_ALBUMS = 200
HOLD_SECONDS = MINUTE


class HeldParts:
    """Parts that are not addressed to the bot, in case a later part's caption is. They are never stored."""

    def __init__(self) -> None:
        self._albums: dict[str, tuple[float, dict[str, Inbound]]] = {}

    def hold(self, part: Inbound, now: float) -> None:
        recent = [each for each in self._albums.items() if abs(now - each[1][0]) < HOLD_SECONDS]
        self._albums = dict(recent[-MAX_HELD_ALBUMS:])
        self._albums.setdefault(_key_of(part), (now, {}))[1][part.message_id] = part

    def before(self, part: Inbound) -> list[Inbound]:
        return list(self._albums.get(_key_of(part), (0, {}))[1].values()) if part.album else []

    def release(self, part: Inbound) -> None:
        if part.album:
            self._albums.pop(_key_of(part), None)


async def is_first_part(call: Call) -> bool:
    return await cooldowns.claim(call.db, f"album {_key_of(call.inbound)}", call.now, call.now + DAY)


async def waiting_part(call: Call) -> Turn | None:
    """A part of the same album that has not been read yet."""
    theirs = await turns.in_flight(call.db, Scope(call.person.id, place=call.place.key))
    unread = (turn for turn in theirs if (turn.kind, turn.state) == ("message", "accepted"))
    return next((turn for turn in unread if turn.inbound.get("album") == call.inbound.album), None)


def _key_of(part: Inbound) -> str:
    return message_key(part.address.conversation, f"album {part.sender.id} {part.album}")
