"""Gathering what a prompt may know."""

from bot.harness.job import Job
from bot.harness.languages import spoken_language
from bot.messages import Inbound
from bot.scene import Line, Scene
from storage import history, people
from storage.engines.statement import Row
from storage.people import Person
from storage.turns import TurnGoneError


def name_of(person: Person, inbound: Inbound) -> str:
    """A name chosen with `/style` was given in private, so groups keep the platform's."""
    chosen: str = "" if inbound.address.in_group else person.preferences.get("name", "")
    return chosen or inbound.sender.name


async def gather(job: Job) -> tuple[Person, list[Row]]:
    """The person and the recent history, read once for the whole turn."""
    if job.person is None or job.history is None:
        async with job.services.database.read() as db:
            job.person = await people.get(db, job.owner.person_id)
            job.history = await history.recent(db, job.conversation)
    if job.person is None:
        raise TurnGoneError
    return job.person, job.history


async def scene_for(job: Job, text: str, answered_turn: int, pictures: tuple[bytes, ...] = ()) -> Scene:
    person, rows = await gather(job)
    rows = [row for row in rows if row["turn_id"] != answered_turn]
    names = _distinct_names(rows, person.id, name_of(person, job.inbound))
    return Scene(
        job.persona,
        speaker=names[person.id],
        text=text,
        now=job.services.clock(),
        language=spoken_language(person, job.inbound.sender, text),
        in_group=job.inbound.address.in_group,
        history=tuple(
            Line(row["speaker"], row["text"], row["persona_id"])
            if row["by_persona"]
            else Line(names[row["person_id"]], row["text"])
            for row in rows
        ),
        pictures=pictures,
        romance=job.services.settings.romance,
    )


def _distinct_names(rows: list[Row], person_id: int, name: str) -> dict[int, str]:
    """Each person under their latest name, numbered where two share one."""
    latest = {row["person_id"]: row["speaker"] for row in rows if not row["by_persona"]} | {person_id: name}
    names: dict[int, str] = {}
    for member, wanted in sorted(latest.items()):
        unique, number = wanted, 1
        while unique in names.values():
            unique = f"{wanted} {(number := number + 1)}"
        names[member] = unique
    return names
