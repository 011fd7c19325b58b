"""Joining in uninvited: noting each message of a chatty channel, and queueing a remark when one is due.

A message only sets the channel's timer, which is in the database. So a remark comes due in a room that has
gone silent, and after a restart, and of several processes only the one that clears the timer makes it.
"""

from collections.abc import AsyncIterator, Callable, Collection
from dataclasses import replace
from typing import Any

from bot.commands.feedback import DISLIKED, VOTES
from bot.core.clock import HOUR, MINUTE
from bot.core.messages import Address, Inbound, Member, Reaction
from bot.perception.room_talk import hush_in, names_the_bot, trouble_in
from bot.rules.arc import AFTERCARE_SECONDS
from bot.rules.joining import decide_remark, next_opening
from bot.rules.situation import Situation
from bot.state.cast import Cast, who_answers
from bot.state.chatter import Chatter, Remark, bond_with, end_of, load_chatter, load_talk, save_chatter
from bot.state.queue import enqueue, post_key, written_at
from bot.state.records import Reply, dump, load
from bot.state.server_settings import ServerSettings, lock_server
from bot.state.services import Services
from bot.state.summoning import is_story_with
from storage import chatter, overheard, scenes, turn_log
from storage.database import Connection
from storage.owner import Owner
from storage.turns import Kind, Turn

NOBODY = Member("", "")
HUSHED = Reply("🤐", reaction=Reaction(("🤐", "🙊")))  # Telegram has only the second


async def heed_hush(
    services: Services,
    inbound: Inbound,
    server: ServerSettings,
    wake: Callable[[str], None],
    *,
    is_addressed: bool,
) -> bool:
    """True if the message only asks for quiet. It then gets a reaction, and no answer or score."""
    address, rules = inbound.address, services.tables.joining
    if inbound.command or inbound.sender.id in server.ignored or not server.chattiness(address):
        return False
    cast, at = Cast.at(services.personas, address, server), written_at(inbound, services.clock())
    if not (hush := hush_in(inbound.text, cast.names)):
        return False
    async with services.database.read() as db:
        if await is_story_with(db, inbound):  # "Silence!" is a line, and nobody joins in anyway
            return False
        state = await load_chatter(db, address)
        # "Not now" may be the answer to "are you safe?", and must then be read.
        distress = await chatter.distress_since(db, address.conversation, at - AFTERCARE_SECONDS)
    is_for_bot = is_addressed or names_the_bot(inbound.text, cast.names)
    if not is_for_bot and (inbound.mentions or inbound.reply_to or not _follows_remark(services, state, at)):
        return False
    until = end_of("hush", at, rules)
    await _change(services, address, lambda state: _paused(state, until))
    if hush != "only" or distress or inbound.attachments or inbound.forward:
        return False
    if until - state.quiet_until > MINUTE:  # no rate limit applies here, so a chorus gets one reaction
        async with services.database.write(durable=False) as db:
            wordless, persona = Inbound(address, inbound.message_id, NOBODY), await who_answers(db, cast)
            turn = await _enqueue(services, db, wordless, "notice", persona.id, replies=[HUSHED])
        if turn:
            wake(turn.lane)
    return True


async def note_message(
    services: Services,
    inbound: Inbound,
    server: ServerSettings,
    *,
    is_addressed: bool = False,
    is_overheard: bool = False,
) -> None:
    """Of a member who is not overheard, all that is kept is how long the channel is to be left alone."""
    address, rules = inbound.address, services.tables.joining
    if inbound.button or inbound.command not in ("", "chat") or not server.chattiness(address):
        return
    at, text = written_at(inbound, services.clock()), inbound.text or " ".join(inbound.options.values())
    trouble = trouble_in(f"{text}\n{inbound.forward.text}" if inbound.forward else text)
    async with services.database.read() as db:
        answers_remark = is_addressed and await _remarked_in(db, inbound) is not None

    def noted(state: Chatter) -> Chatter:
        if answers_remark or (is_addressed and _follows_remark(services, state, at)):
            state = replace(state, ignored=0)
        if trouble or not is_overheard:
            return _paused(state, end_of(trouble or "unheard", at, rules))
        return replace(state, due_at=at, room=inbound.room)

    await _change(services, address, noted)


async def note_reaction(services: Services, inbound: Inbound) -> None:
    """Any reaction to a remark takes it up, except a thumb down."""
    if inbound.address.in_group and VOTES.get(inbound.reaction[:1]) != DISLIKED:
        async with services.database.read() as db:
            address = await _remarked_in(db, inbound)
        if address:
            await _change(services, address, lambda state: replace(state, ignored=0))


async def queue_remarks(services: Services, platforms: Collection[str]) -> AsyncIterator[Turn]:
    """Queue those that are due on these platforms, and yield each once it is stored."""
    async with services.database.read() as db:
        addresses = [load(Address, each) for each in await chatter.due(db, services.clock())]
    for address in addresses:
        if address.platform in platforms:
            async with services.database.write(durable=False) as db:
                turn = await _consider(services, db, address)
            if turn:
                yield turn


async def _consider(services: Services, db: Connection, address: Address) -> Turn | None:
    server, rules = await lock_server(db, address), services.tables.joining
    state, now, opening = await load_chatter(db, address), services.clock(), None
    persona = await who_answers(db, Cast.at(services.personas, address, server))
    level = server.chattiness(address)
    if level and not (await scenes.current(db, address.conversation)).is_story:
        talk = await load_talk(services, db, address, persona, state)
        opening = next_opening(talk, rules.levels[level], rules, now)
    if opening is None or opening.due > now:
        await save_chatter(db, address, replace(state, due_at=opening.due if opening else None), now)
        return None
    tried = (*(each for each in state.tried if 0 <= now - each < HOUR), now)
    await save_chatter(db, address, replace(state, due_at=None, tried=tried), now)
    lines = await overheard.recent(db, address.conversation, now)
    if (line := next((each for each in lines if each.key == opening.key), None)) is None:
        return None
    situation = Situation(services.tables, persona, now, address.place)
    bond = await bond_with(services, db, address, persona, line.member_id)
    decision = decide_remark(bond, opening.reason, situation)
    wordless = Inbound(address, f"remark {opening.key}", NOBODY, room=state.room)
    plan = dump(Remark(decision, opening))
    return await _enqueue(services, db, wordless, "remark", persona.id, state="decided", plan=plan)


async def _enqueue(
    services: Services, db: Connection, wordless: Inbound, kind: Kind, persona_id: str, **more: Any
) -> Turn | None:
    """It is for the whole room, so it belongs to no person, and counts against nobody's rate limit."""
    address = wordless.address
    owner, lane = Owner(0, 0, persona_id, address.place.key), f"remark {address.conversation}"
    return await enqueue(services, db, wordless, kind, owner, lane, person_id=None, **more)


async def _change(services: Services, address: Address, change: Callable[[Chatter], Chatter]) -> None:
    async with services.database.write(durable=False) as db:
        await lock_server(db, address)
        await save_chatter(db, address, change(await load_chatter(db, address)), services.clock())


async def _remarked_in(db: Connection, inbound: Inbound) -> Address | None:
    """Where the remark that this answers was made. A reaction does not always name its thread."""
    address = inbound.address
    post = (
        await turn_log.by_post(db, post_key(address.conversation, inbound.reply_to))
        if inbound.reply_to
        else None
    )
    if post is None or post["kind"] != "remark":
        return None
    return replace(address, thread=post["conversation"].rpartition(":")[2])


def _follows_remark(services: Services, state: Chatter, at: float) -> bool:
    return state.last is not None and abs(at - state.last.at) <= services.tables.joining.reaction_seconds


def _paused(state: Chatter, until: float) -> Chatter:
    return replace(state, quiet_until=max(state.quiet_until, until))
