"""Changes to a bond that come from outside the conversation. Lock the person first."""

from bot.bonds import load_bond, save_bond
from bot.care.erased_cries import answer_before_erasing
from bot.rules.bond import Bond
from bot.services import Services
from personas.schema import Persona
from storage import bonds, history, turns
from storage.database import Connection


async def fresh_start(services: Services, db: Connection, person_id: int, persona: Persona) -> Bond:
    """Clear score, latch, intimacy, history and facts, and cancel any turn in flight."""
    now = services.clock()
    bond = await load_bond(db, person_id, persona, services.tables, now)
    bond = bond.fresh_start(persona.temperament.baseline, now)
    await erase_talk(services, db, person_id, persona_id=persona.id)
    await bonds.clear_ledger(db, person_id, persona.id)
    await save_bond(db, person_id, persona, services.tables, bond)
    return bond


async def set_score(
    services: Services, db: Connection, person_id: int, persona: Persona, score: float, rule: str = "operator"
) -> Bond:
    """The cold war's latch follows the score."""
    now = services.clock()
    bond = await load_bond(db, person_id, persona, services.tables, now)
    bond = bond.moved(rule, score, now).because(rule, "")
    await save_bond(db, person_id, persona, services.tables, bond)
    return bond


async def erase_talk(
    services: Services,
    db: Connection,
    person_id: int,
    *,
    persona_id: str | None = None,
    place: str | None = None,
) -> None:
    await answer_before_erasing(services, db, person_id, persona_id=persona_id, place=place)
    await turns.erase(db, person_id, persona_id=persona_id, place=place)
    await history.erase(db, person_id, persona_id=persona_id, place=place)
    await services.memories.erase_facts(db, person_id, persona_id=persona_id, place=place)
    if place is not None:
        await bonds.forget_reasons(db, person_id, place)
