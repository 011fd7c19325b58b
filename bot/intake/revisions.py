"""Edits and deletions on the platform, carried into the history, the search index and turns in flight.

Nothing is read or scored again, and no command runs.
"""

from collections.abc import Collection
from dataclasses import replace

from bot.care import crisis
from bot.core.messages import Address, Inbound
from bot.perception.media import name_of_file
from bot.perception.story_wording import sounds_like_danger
from bot.perception.wording import is_slang_or_fiction
from bot.state.events import recheck_events
from bot.state.exchanges import posted_at
from bot.state.parts import Part, dump_parts, enclosures_of, line_of, load_parts, words_of
from bot.state.queue import enqueue
from bot.state.records import Plan, Reply, dump, load
from bot.state.relay import turns_before
from bot.state.services import Services
from bot.state.steps import load_context
from bot.state.tidying import withdraw_voice
from storage import history, people, turn_log, turns
from storage.database import Connection
from storage.engines.statement import Row
from storage.owner import Owner, Scope
from storage.people import Person
from storage.scenes import is_story
from storage.turns import Turn


async def find_stored(db: Connection, keys: Collection[str]) -> dict[str, int]:
    """The person behind each of these messages that the bot holds. Most were never meant for it."""
    # In this order, since a message moves from its turn to the history.
    queued = {turn.key: turn.person_id for turn in await turns.open_among(db, keys) if turn.kind == "message"}
    written = {line["key"]: line["person_id"] for line in await history.made_from(db, keys)}
    return {key: person_id for key, person_id in (queued | written).items() if person_id}


async def revise(
    services: Services, db: Connection, address: Address, key: str, person_id: int, edited: Inbound | None
) -> Turn | None:
    """Without `edited`, the message was deleted. Returns any turn to start, as one that gives helplines."""
    if (person := await people.lock(db, person_id)) is None:
        return None
    if edited and edited.command not in ("", "chat"):
        edited = replace(edited, text="")  # what follows a command may be private
    for line in await history.made_from(db, [key]):
        if line["by_persona"]:
            return None if edited else await _remove_reply(services, db, address, line)
        return await _revise_line(services, db, person, line, edited)
    for turn in await turns.open_among(db, [key]):
        return await _revise_unread(services, db, person, turn, edited)
    return None


async def _revise_unread(
    services: Services, db: Connection, person: Person, turn: Turn, edited: Inbound | None
) -> Turn | None:
    said = load(Inbound, turn.inbound)
    if edited:
        if turn.state == "accepted":
            said = replace(said, text=edited.text, attachments=edited.attachments)
            await turn_log.annotate(db, turn.id, inbound=dump(said))
        return turn if sounds_like_danger(said.text, in_story=is_story(turn.scene)) else None
    if turn.route == "crisis":
        return None
    await turns.cancel(db, turn)
    if not sounds_like_danger(said.text, in_story=is_story(turn.scene)):
        return None
    owner = Owner(person.id, turn.account_id, turn.persona_id, turn.place)
    return await _send_helplines(services, db, person, owner, said)


async def _revise_line(
    services: Services, db: Connection, person: Person, line: Row, edited: Inbound | None
) -> Turn | None:
    owner, key = Owner(person.id, line["account_id"], line["persona_id"], line["place"]), line["key"]
    before = await load_parts(db, line)
    parts = {each: part for each, part in before.items() if each != key}
    if edited:
        parts = before | {key: _edited_part(before[key], edited)}
    if parts == before:
        return None
    if text := line_of(parts.values()):
        await history.rewrite(db, line, text, dump_parts(parts))
        await services.memories.reindex(db, line["id"], text)
    else:
        await history.remove(db, line)
    await services.memories.recheck_facts(db, owner, line["turn_id"], words_of(parts.values()))
    await recheck_events(db, owner, line["turn_id"], words_of(parts.values()))
    services.memories.drop_cached(person.id)
    await _revise_answer(db, line, parts.values(), is_deletion=not edited)
    if edited and await _adds_danger(db, line, before[key].typed, edited.text):
        return await _send_helplines(services, db, person, owner, edited)
    return None


async def _remove_reply(services: Services, db: Connection, address: Address, line: Row) -> Turn | None:
    if await _is_being_replaced(db, line):
        return None
    await history.remove(db, line)
    services.memories.drop_cached(line["person_id"])
    owner = Owner(line["person_id"], line["account_id"], line["persona_id"], line["place"])
    return await withdraw_voice(services, db, owner, address, posted_at(line).voice)


async def _is_being_replaced(db: Connection, line: Row) -> bool:
    """Then it is the bot that has deleted a part, and the news can come before the delivery is stored."""
    replies = (each for turn in await turns.being_sent(db, line["place"]) for each in turn.replies or ())
    return any(each.get("redraw", {}).get("line_id") == line["id"] for each in replies)


async def _adds_danger(db: Connection, line: Row, before: str, after: str) -> bool:
    """The edit puts a crisis phrase in, or makes serious one that had passed as slang."""
    in_story = is_story(line["conversation"])
    if not sounds_like_danger(after, in_story=in_story):
        return False
    if not sounds_like_danger(before, in_story=in_story):
        return True
    if not is_slang_or_fiction(before) or is_slang_or_fiction(after):
        return False
    turn = await turn_log.get(db, line["turn_id"])
    return turn is None or turn["route"] != "crisis"


def _edited_part(part: Part, edited: Inbound) -> Part:
    """An edit can also take a file away."""
    attached = {name_of_file(file) for file in edited.attachments}
    kept = tuple(each for each in part.enclosures if each.kind != "file" or each.source in attached)
    return replace(part, typed=edited.text.strip(), enclosures=kept)


async def _revise_answer(db: Connection, line: Row, parts: Collection[Part], *, is_deletion: bool) -> None:
    """A reply in the making is dropped when nothing is left to answer, unless it is to a crisis."""
    for turn in await turns.in_flight(db, Scope(line["person_id"], place=line["place"])):
        if not turn.plan or line["turn_id"] not in (turn.plan.get("retries") or turn.id, *turns_before(turn)):
            continue
        if not parts and turn.route != "crisis":
            await turns.cancel(db, turn)
            continue
        plan = replace(load(Plan, turn.plan), text=words_of(parts))
        if is_deletion:
            plan = replace(plan, pictures=(), enclosures=enclosures_of(parts))
        await turn_log.annotate(db, turn.id, plan=dump(plan))


async def _send_helplines(
    services: Services, db: Connection, person: Person, owner: Owner, said: Inbound
) -> Turn | None:
    """For a cry for help that was deleted unread, or edited in. Once for each message."""
    if not await crisis.claim_answer(db, said, services.clock(), says_more=True):
        return None
    wordless = Inbound(said.address, f"helplines {said.message_id}", said.sender)
    turn = await enqueue(services, db, wordless, "notice", owner, turns.crisis_lane_of(person.id))
    if turn is None:
        return None
    context = await load_context(services, turn, db)
    return await crisis.respond(context, db, person, said.text, Reply("", said.address))
