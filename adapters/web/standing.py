"""Bonds as they stand now, under the names that the operator may see."""

from pydantic import BaseModel, Field

from adapters.web.pseudonyms import pseudonym
from bot.bonds import bond_from_row
from bot.clock import DAY, HOUR
from bot.rules.bond import BANDS, LIMIT, THAWED, shown
from bot.rules.scoring import intimacy_of
from bot.services import Services
from personas.schema import Mood, Persona, Temperament
from storage import reports
from storage.database import Connection
from storage.engines.statement import Row


class Relationship(BaseModel):
    user_id: int
    name: str = Field(description="A pseudonym, unless MOODRING_ADMIN_SHOWS_PEOPLE is on.")
    persona_id: str
    persona_name: str
    score: int = Field(description="From -100 to 100, with decay up to now.")
    mood: Mood
    intimacy: int
    times_angered: int
    times_hurt: int
    cold_wars: int


async def relationships_of(services: Services, db: Connection, rows: list[Row]) -> list[Relationship]:
    people = [row["person_id"] for row in rows]
    names = await reports.names(db, people) if services.settings.admin_shows_people else {}
    return [_relationship(services, row, names.get(row["person_id"], "")) for row in rows]


def scores_in(mood: Mood) -> tuple[int, int]:
    lowest = next(lowest for lowest, name in BANDS if name == mood)
    return lowest, min((above - 1 for above, _ in BANDS if above > lowest), default=LIMIT)


def drift_now(services: Services) -> reports.Drift:
    temperaments = {"": Temperament()} | {
        persona.id: persona.temperament for persona in services.personas.all()
    }
    return reports.Drift(
        services.clock(),
        baselines={name: each.baseline for name, each in temperaments.items()},
        half_lives={name: each.half_life_hours * HOUR for name, each in temperaments.items()},
        thaw_seconds=services.tables.cold_war.thaw_days * DAY,
        thawed_score=THAWED,
    )


def _relationship(services: Services, row: Row, name: str) -> Relationship:
    # A bond outlives its persona's file.
    persona_id = row["persona_id"]
    persona = services.personas.get(persona_id) or Persona(id=persona_id, name=persona_id)
    bond = bond_from_row(row, persona, services.tables, services.clock())
    return Relationship(
        user_id=row["person_id"],
        name=name or pseudonym(row["person_id"]),
        persona_id=persona.id,
        persona_name=persona.name,
        score=shown(bond.score),
        mood=bond.mood,
        intimacy=intimacy_of(bond, services.tables),
        times_angered=bond.times_angered,
        times_hurt=bond.times_hurt,
        cold_wars=bond.cold_wars,
    )
