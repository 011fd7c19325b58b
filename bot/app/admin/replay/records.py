"""All that a replay reads from the database."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from bot.core.clock import DAY, day_of
from bot.rules.arc import AFTERCARE_SECONDS, TREND_SECONDS
from bot.rules.bond import COLD_WAR
from bot.state.own_characters import persona_for
from bot.state.services import Services
from personas.schema import Persona
from storage import replay
from storage.database import Connection
from storage.engines.statement import Row


@dataclass
class BondRecords:
    """Each list is oldest first."""

    row: Row
    persona: Persona
    turns: list[Row]
    earlier: list[Row] = field(default_factory=list)
    """Turns from just before the replay begins, which the first trends rest on."""
    ledger: list[Row] = field(default_factory=list)
    crises: Sequence[Row] = ()
    """The person's, with any persona."""


async def load_records(services: Services, db: Connection, limit: int) -> list[BondRecords]:
    """The bonds behind the latest `limit` messages and gifts, except those whose persona has gone."""
    if not (latest := await replay.latest_turns(db, limit)):
        return []
    since, turns = min(row["at"] for row in latest), _by_bond(latest)
    earlier = _by_bond(await replay.latest_turns(db, limit, latest[0]["id"], since - TREND_SECONDS))
    crises = defaultdict(list)
    for row in await replay.crises_since(db, since - AFTERCARE_SECONDS):
        crises[row["person_id"]].append(row)

    found, everyone = [], sorted({person_id for person_id, _ in turns})
    for start in range(0, len(everyone), replay.PAGE):
        people = everyone[start : start + replay.PAGE]
        # From midnight for that day's earnings, and from further back for a cold war's beginning.
        ledger = _by_bond(await replay.entries_of(db, people, day_of(since) * DAY, COLD_WAR))
        for row in await replay.bonds_of(db, people):
            key = row["person_id"], row["persona_id"]
            if key in turns and (persona := await persona_for(services, db, *key)):
                found.append(BondRecords(row, persona, turns[key], earlier[key], ledger[key], crises[key[0]]))
    return found


def _by_bond(rows: list[Row]) -> dict[tuple[int, str], list[Row]]:
    grouped = defaultdict(list)
    for row in rows:
        grouped[row["person_id"], row["persona_id"]].append(row)
    return grouped
