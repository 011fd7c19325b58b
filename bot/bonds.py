"""Bonds between the database and the rules: read as they are now, and saved with their ledger rows."""

from dataclasses import fields

from bot.clock import day_of
from bot.rules.bond import Bond
from bot.rules.decay import decayed, next_visible_change
from bot.rules.gifts import Purse
from bot.rules.schema import Tables
from personas.schema import Persona
from storage import bonds
from storage.database import Connection
from storage.engines.statement import Row
from storage.people import Person

_COLUMNS = [field.name for field in fields(Bond) if field.name != "entries"]
_PLACELESS_RULES = ("start", "decay", "thaw")


def bond_from_row(row: Row | None, persona: Persona, tables: Tables, now: float) -> Bond:
    if row is None:
        return Bond.starting(persona.temperament.baseline, now)
    return decayed(Bond(**{name: row[name] for name in _COLUMNS}), persona.temperament, tables, now)


async def load_bond(db: Connection, person_id: int, persona: Persona, tables: Tables, now: float) -> Bond:
    return bond_from_row(await bonds.get(db, person_id, persona.id), persona, tables, now)


async def save_bond(
    db: Connection, person_id: int, persona: Persona, tables: Tables, bond: Bond, place: str = ""
) -> None:
    """The person must be locked, and `bond` must come from a load in the same transaction."""
    whose = {"person_id": person_id, "persona_id": persona.id}
    sweep_at = next_visible_change(bond, persona.temperament, tables)
    await bonds.save(db, **whose, **{name: getattr(bond, name) for name in _COLUMNS}, sweep_at=sweep_at)
    for entry in bond.entries:
        await bonds.record(db, **whose, **vars(entry), place="" if entry.rule in _PLACELESS_RULES else place)


def purse_of(person: Person, tables: Tables, now: float) -> Purse:
    if not person.coins_day:
        return Purse(tables.coins.welcome, day_of(person.created_at)).at(now, tables.coins)
    return Purse(person.coins, person.coins_day, person.gifts_today).at(now, tables.coins)


def put_purse(person: Person, purse: Purse) -> None:
    person.coins, person.coins_day, person.gifts_today = purse.coins, purse.day, purse.gifts_today
