"""Erasing what is stored about a person, for `/reset`, `/forget` and the dashboard. Lock the person first."""

from collections.abc import Iterable

from bot.care import crisis
from bot.core.messages import Inbound
from bot.core.place import DM
from bot.state.bonds import load_bond, save_bond
from bot.state.queue import enqueue
from bot.state.records import Reply
from bot.state.relay import leave_out
from bot.state.services import Services
from bot.state.steps import load_context
from personas.schema import Persona
from storage import bonds, characters, personal_data, turn_log, turns
from storage.database import Connection
from storage.owner import Scope
from storage.people import Person
from storage.turns import Turn


async def fresh_start(services: Services, db: Connection, person: Person, persona: Persona) -> None:
    """Clear the score, cold war, intimacy, history and facts with one persona."""
    now = services.clock()
    bond = await load_bond(db, person.id, persona, services.tables, now)
    await erase_talk(services, db, person, Scope(person.id, persona.id))
    await leave_out(db, person.id, persona.id)
    await bonds.clear_ledger(db, person.id, persona.id)
    await save_bond(
        db, person.id, persona, services.tables, bond.fresh_start(persona.temperament.baseline, now)
    )


async def erase_talk(services: Services, db: Connection, person: Person, scope: Scope) -> None:
    cancelled = (turn for turn in await turns.in_flight(db, scope) if turn.kind != "command")
    await _answer_crises(services, db, person, cancelled)
    await personal_data.erase_talk(db, scope)
    services.memories.drop_cached(person.id)


async def remove_character(services: Services, db: Connection, person: Person, character_id: str) -> None:
    """One of their own, with all that passed between the two."""
    in_flight = await turns.in_flight(db, Scope(person.id, character_id))
    await _answer_crises(services, db, person, (turn for turn in in_flight if turn.kind != "command"))
    await leave_out(db, person.id, character_id)
    await characters.erase(db, person.id, character_id)
    services.memories.drop_cached(person.id)


async def forget(services: Services, db: Connection, person: Person) -> None:
    await _answer_crises(services, db, person, await turns.in_flight(db, Scope(person.id)))
    await personal_data.erase_person(db, person.id, DM.key, services.clock())
    services.memories.drop_cached(person.id)


async def _answer_crises(
    services: Services, db: Connection, person: Person, cancelled: Iterable[Turn]
) -> None:
    """Someone in danger is still answered, once in each conversation, by a turn that belongs to no person."""
    answered = set()
    for turn in cancelled:
        context = await load_context(services, turn, db)
        if turn.conversation in answered or not (
            crisis.is_in_turn(context) or crisis.is_in_unread_edit(context)
        ):
            continue
        answered.add(turn.conversation)
        # This row outlasts a reset, so the aftercare does.
        await turn_log.annotate(db, turn.id, route="crisis")
        said, lane = context.inbound, turns.crisis_lane_of(person.id)
        wordless = Inbound(said.address, f"helplines {said.message_id}", said.sender)
        is_private = any(reply.get("is_private") for reply in turn.replies or ())
        if new := await enqueue(services, db, wordless, "notice", context.owner, lane, person_id=None):
            reply = Reply("", said.address, is_private=is_private)
            await crisis.respond(context.at(new), db, person, context.text, reply)
