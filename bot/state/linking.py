"""Linking two people, and unlinking them. Neither softens a quarrel, adds a coin or refills a limit."""

from collections import Counter
from dataclasses import replace

from bot.core.clock import MINUTE, day_of
from bot.core.place import DM, Place
from bot.rules.bond import ANNOYED, Bond, Entry, Present, shown
from bot.rules.gifts import Purse
from bot.state.bonds import bond_from_row, purse_of, put_purse, save_bond
from bot.state.events import reconcile_events
from bot.state.own_characters import is_own, persona_for
from bot.state.services import DEFAULT_PERSONA, Services
from personas.schema import Persona
from storage import bonds, links, people, personal_data
from storage.database import Connection
from storage.engines.statement import Row
from storage.people import Person


async def link_people(services: Services, db: Connection, kept: Person, gone: Person) -> None:
    """Both must be locked."""
    now = services.clock()
    await bonds.close_losses(db, kept.id, gone.id)
    ours, theirs = await _bonds_of(services, db, kept.id), await _bonds_of(services, db, gone.id)
    for persona_id, other in theirs.items():
        persona, own = await _persona(services, db, gone.id, persona_id), ours.get(persona_id)
        if own is None or _prevails(other, own, persona.temperament.baseline):
            await bonds.clear_ledger(db, kept.id, persona_id)
            await links.move_ledger(db, gone.id, kept.id, persona_id)
            bond = _with_counters_of(other, own) if own else other
        else:
            bond = _with_counters_of(own, other)
        bond = replace(bond, entries=(*bond.entries, Entry(now, "link", 0, bond.score)))
        await save_bond(db, kept.id, persona, services.tables, bond)

    older, newer = sorted((kept, gone), key=lambda each: (each.created_at, each.id))
    put_purse(kept, _one_purse(services, older, newer))
    kept.unlinked_from = older.unlinked_from
    kept.appeals = sorted((Counter(kept.appeals) | Counter(gone.appeals)).elements()) or None
    kept.preferences = gone.preferences | kept.preferences
    kept.language = kept.language or gone.language
    kept.talked_at = max(kept.talked_at, gone.talked_at)
    if abs(now - gone.window_at) < MINUTE:
        kept.window_at = max(kept.window_at, gone.window_at)
        kept.window_messages += gone.window_messages
        kept.window_commands += gone.window_commands
    await people.save(db, kept)
    await links.absorb(db, kept, gone)
    await personal_data.share_opt_out(db, kept.id, now)
    await services.memories.reconcile_facts(db, kept.id)
    await reconcile_events(db, kept.id)


async def unlink_account(services: Services, db: Connection, person: Person, account: Row) -> None:
    """The account leaves with its own words, a copy of each mood and of today's limits, and no coins."""
    now, tables = services.clock(), services.tables
    await bonds.close_losses(db, person.id)  # or both copies of a mood could appeal the same loss
    visited = map(Place.from_key, await links.places_visited(db, person.id))
    servers = [place.key for place in visited if place.platform == account["platform"]]
    held = await _bonds_of(services, db, person.id)
    leaver = await links.split_off(db, account, servers, DM.key, now)
    leaver = replace(person, id=leaver.id, created_at=leaver.created_at, unlinked_from=person.id)
    put_purse(leaver, replace(purse_of(person, tables, now), coins=0))
    await people.save(db, leaver)
    for persona_id, bond in held.items():
        if is_own(persona_id):  # the character and its bond stay with the account that added it
            if not await persona_for(services, db, leaver.id, persona_id):
                continue
            await bonds.remove(db, person.id, persona_id)
        presents = bond.presents if is_own(persona_id) else {}
        # Paid gifts stay on record with the coins, or linking again would count them twice.
        free = {gift: count for gift, count in bond.gifts_given.items() if not _price(services, gift)}
        entries = (Entry(now, "unlink", bond.score, bond.score),)
        copy = replace(bond, gifts_given=free, presents=presents, entries=entries)
        await save_bond(
            db, leaver.id, await _persona(services, db, leaver.id, persona_id), tables, copy.because("", "")
        )


def _prevails(one: Bond, other: Bond, baseline: float) -> bool:
    """In a quarrel the lower score is kept. Otherwise it is the one further from the baseline."""
    if shown(min(one.score, other.score)) <= ANNOYED:
        return one.score < other.score
    return abs(one.score - baseline) > abs(other.score - baseline)


def _with_counters_of(bond: Bond, other: Bond) -> Bond:
    today = [each for each in (bond, other) if each.tally_day == max(bond.tally_day, other.tally_day)]
    further = max(bond, other, key=lambda each: len(each.milestones))
    return replace(
        bond,
        cold_wars=max(bond.cold_wars, other.cold_wars),
        offended_at=max(bond.offended_at, other.offended_at),
        friendly_days=max(bond.friendly_days, other.friendly_days),
        last_friendly_day=max(bond.last_friendly_day, other.last_friendly_day),
        vouched_points=max(bond.vouched_points, other.vouched_points),
        times_angered=max(bond.times_angered, other.times_angered),
        times_hurt=max(bond.times_hurt, other.times_hurt),
        tally_day=today[0].tally_day,
        earned_today=sum(each.earned_today for each in today),
        repeats_today=dict(sum((Counter(each.repeats_today) for each in today), Counter[str]())),
        gifts_given=dict(Counter(bond.gifts_given) + Counter(other.gifts_given)),
        presents=_presents_of_both(bond, other),
        met_at=min(bond.met_at, other.met_at),
        talked_at=max(bond.talked_at, other.talked_at),
        milestones=further.milestones,
        milestone_place=further.milestone_place,
        anniversaries=max(bond.anniversaries, other.anniversaries),
    )


def _presents_of_both(*both: Bond) -> dict[str, Present]:
    merged: dict[str, Present] = {}
    every = (item for bond in both for item in bond.presents.items())
    for gift, present in sorted(every, key=lambda item: item[1].at):
        merged[gift] = replace(present, count=present.count + (merged[gift].count if gift in merged else 0))
    return merged


def _one_purse(services: Services, older: Person, newer: Person) -> Purse:
    """As if there had always been one: a single welcome and allowance, less what both have spent."""
    tables, now = services.tables, services.clock()
    purse, other = (purse_of(each, tables, now) for each in (older, newer))
    # An unlinked account left its welcome behind. That counts as spent, except on going back to it.
    welcome = 0 if newer.unlinked_from == older.id else tables.coins.welcome
    spent = max(0, Purse(welcome, day_of(newer.created_at)).at(now, tables.coins).coins - other.coins)
    return Purse(max(0, purse.coins - spent), purse.day, purse.gifts_today + other.gifts_today)


def _price(services: Services, gift_id: str) -> int:
    gift = services.tables.gifts.get(gift_id)
    return gift.price if gift else 0


async def _bonds_of(services: Services, db: Connection, person_id: int) -> dict[str, Bond]:
    return {
        row["persona_id"]: bond_from_row(
            row, await _persona(services, db, person_id, row["persona_id"]), services.tables, services.clock()
        )
        for row in await bonds.of_person(db, person_id)
    }


async def _persona(services: Services, db: Connection, person_id: int, persona_id: str) -> Persona:
    """A persona whose file is missing may come back, so its bond is carried on the default temperament."""
    persona = await persona_for(services, db, person_id, persona_id)
    return persona or services.personas.find(DEFAULT_PERSONA).model_copy(update={"id": persona_id})
