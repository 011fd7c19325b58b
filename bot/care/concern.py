"""The lower level of care, for a crisis phrase that is slang or fiction: one private line, and no alert."""

from bot.care.helplines import helplines_for
from bot.core.appraisal import Appraisal
from bot.core.clock import DAY, HOUR
from bot.core.messages import Address, Inbound
from bot.core.place import DM
from bot.perception.readers import as_crisis
from bot.state.queue import enqueue, key_of
from bot.state.records import Reply
from bot.state.services import Services
from storage import cooldowns, turn_log, turns
from storage.database import Connection
from storage.owner import Owner
from storage.people import Person
from storage.turns import Turn

WARY_SECONDS = 6 * HOUR
"""For this long after a crisis, no crisis phrase is taken for slang."""
AFTER_CRISIS = "soon_after_crisis"
_POINTER = "pointer "


async def in_context(
    db: Connection, reading: Appraisal, inbound: Inbound, person_id: int, now: float
) -> Appraisal:
    """The reading, or a crisis if what surrounds the words casts doubt on it."""
    if not reading.concern:
        return reading
    if inbound.command not in ("", "chat") or (inbound.forward and inbound.forward.is_own):
        return as_crisis(reading)
    for place in {inbound.address.place.key, DM.key}:
        if await turn_log.had_crisis(db, person_id, place, now - WARY_SECONDS):
            return as_crisis(reading, AFTER_CRISIS)
    return reading


async def point_to_help(
    services: Services, db: Connection, person: Person, owner: Owner, inbound: Inbound, said: str, lane: str
) -> Turn | None:
    """Once a day, in a turn of its own behind the reply in `lane`. `said` only chooses the language."""
    address, sender, now = inbound.address, inbound.sender, services.clock()
    if sender.is_anonymous:  # their id is a group's or a channel's
        return None
    if not await cooldowns.claim(db, _cooldown_key(person.id), now, now + DAY):
        return None
    # Only the answer to a slash command can be hidden in a group. Any other goes to their DM, where it
    # need not follow the reply, and where its retries must not hold up their next message.
    if address.in_group and not inbound.handle:
        address, lane = Address(address.platform, ""), turns.lane_of(person.id, "+")
    text = helplines_for(services.settings, person, sender, said).in_one_line()
    wordless = Inbound(address, _POINTER + key_of(inbound), sender, handle=inbound.handle)
    reply = Reply(text, is_private=address.in_group)
    return await enqueue(services, db, wordless, "notice", owner, lane, [reply])


async def note_unsent(db: Connection, turn: Turn, inbound: Inbound) -> None:
    """A line that never arrived does not count as the day's."""
    if turn.kind == "notice" and turn.person_id and inbound.message_id.startswith(_POINTER):
        await cooldowns.release(db, _cooldown_key(turn.person_id))


def _cooldown_key(person_id: int) -> str:
    return f"{_POINTER}{person_id}"
