"""Loading a bond with its decay up to now, and saving it with its ledger rows."""

from dataclasses import fields

from bot.core.clock import day_of
from bot.core.place import Place
from bot.rules.appeals import LOSS_RULES, Case, falls_to_replay
from bot.rules.bond import Bond, Entry, Loss, Present
from bot.rules.decay import decayed, next_visible_change
from bot.rules.gifts import Purse
from bot.rules.schema import Tables
from bot.state.services import Services
from personas.schema import Persona
from storage import bonds
from storage.database import Connection
from storage.engines.statement import Row
from storage.people import Person

_CONVERTED = ("entries", "losses", "presents", "milestones")
_COLUMNS = [field.name for field in fields(Bond) if field.name not in _CONVERTED]
_PLACELESS_RULES = ("start", "decay", "thaw")


def bond_from_row(row: Row | None, persona: Persona, tables: Tables, now: float) -> Bond:
    if row is None:
        return Bond.starting(persona.temperament.baseline, now)
    bond = Bond(
        **{name: row[name] for name in _COLUMNS},
        losses=tuple(Loss(**loss) for loss in row["losses"] or ()),
        presents={gift: Present(**each) for gift, each in (row["presents"] or {}).items()},
        milestones=tuple(row["milestones"] or ()),
    )
    return decayed(bond, persona.temperament, tables, now)


async def load_bond(db: Connection, person_id: int, persona: Persona, tables: Tables, now: float) -> Bond:
    return bond_from_row(await bonds.get(db, person_id, persona.id), persona, tables, now)


async def save_bond(
    db: Connection, person_id: int, persona: Persona, tables: Tables, bond: Bond, place: Place | None = None
) -> None:
    """The person must be locked, and `bond` must come from a load in the same transaction."""
    whose = {"person_id": person_id, "persona_id": persona.id}
    sweep_at = next_visible_change(bond, persona.temperament, tables)
    columns = {name: getattr(bond, name) for name in _COLUMNS}
    columns["losses"] = [vars(loss) for loss in bond.losses] or None
    columns["presents"] = {gift: vars(each) for gift, each in bond.presents.items()} or None
    columns["milestones"] = list(bond.milestones) or None
    await bonds.save(db, **whose, **columns, sweep_at=sweep_at)
    for entry in bond.entries:
        where = place.key if place and entry.rule not in _PLACELESS_RULES else ""
        await bonds.record(db, **whose, **vars(entry), place=where)


async def set_score(
    services: Services, db: Connection, person_id: int, persona: Persona, score: float, rule: str = "operator"
) -> Bond:
    """The person must be locked. A cold war starts afresh or ends to match the score."""
    now = services.clock()
    bond = await load_bond(db, person_id, persona, services.tables, now)
    bond = bond.set_by(rule, score, now)
    await save_bond(db, person_id, persona, services.tables, bond)
    return bond


async def losses_by_persona(db: Connection, person_id: int) -> list[tuple[str, Loss]]:
    rows = await bonds.of_person(db, person_id)
    return [(row["persona_id"], Loss(**loss)) for row in rows for loss in row["losses"] or ()]


async def load_case(db: Connection, person: Person, persona: Persona, bond: Bond) -> Case:
    rows = await bonds.entries_from_fall(db, person.id, persona.id, LOSS_RULES, falls_to_replay(bond))
    ledger = [Entry(row["at"], row["rule"], row["change"], row["score"]) for row in rows]
    return Case(bond, ledger, rows[0]["place"] if rows else "", person.appeals or ())


def purse_of(person: Person, tables: Tables, now: float) -> Purse:
    if not person.coins_day:
        return Purse(tables.coins.welcome, day_of(person.created_at)).at(now, tables.coins)
    return Purse(person.coins, person.coins_day, person.gifts_today).at(now, tables.coins)


def put_purse(person: Person, purse: Purse) -> None:
    person.coins, person.coins_day, person.gifts_today = purse.coins, purse.day, purse.gifts_today
