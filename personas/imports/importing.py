"""Importing a file into the library, and what the importer is told."""

from dataclasses import dataclass

from personas.cards import Card
from personas.errors import ConflictError
from personas.files import render_persona
from personas.folder import AVATAR, TEXT, portrait_part
from personas.imports.plans import Plan, Wishes, plan_import
from personas.library import PersonaLibrary
from personas.lifecycle import bring_back
from personas.portraits import FACES
from personas.twins import labels, twins_of
from personas.versions import version_id

_PARTS = {"avatar": AVATAR} | {face: portrait_part(face) for face in FACES}


@dataclass(frozen=True)
class Report:
    plan: Plan
    label: str
    twins: list[str]
    """The ids of the others with its name."""
    left_out: tuple[str, ...]
    revision: str
    earlier_version: str = ""
    """Restoring this one undoes an update."""

    def note(self, replace: str, update: str) -> str:
        """Why a newcomer has a numbered id. The arguments are the importer's ways to write those options."""
        persona, earlier = self.plan.persona, self.plan.updatable
        if self.plan.outcome != "added" or not (earlier or self.twins):
            return ""
        others = ", ".join(earlier or self.twins)
        taken = f'Of the same name, and left as it is: {others}. This one has the id "{persona.id}".'
        how = replace if len(earlier) == 1 else update
        return f'{taken} To update in place instead, remove "{persona.id}" and import the card with {how}.'


def preview_import(library: PersonaLibrary, card: Card, wishes: Wishes) -> Report:
    """It takes no lock, since that is a file too."""
    while True:
        library.files.reload()
        loaded = library.files.personas
        report = _report(library, card, plan_import(library, card, wishes))
        if library.files.personas is loaded:  # or else the revision may be newer than the plan
            return report


def import_card(library: PersonaLibrary, card: Card, wishes: Wishes, revision: str | None = None) -> Report:
    """`revision` is the preview's. Raises `ConflictError` if the persona has changed since."""
    with library.lock:
        plan = plan_import(library, card, wishes)
        persona = plan.persona
        if revision not in (None, current := library.revision(persona.id)):
            raise ConflictError(
                f"{persona.name} was changed after the preview, so nothing was imported.", current
            )
        found = library.files.read(persona.id)
        new = {_PARTS[key]: picture for key, picture in plan.pictures.items()}
        if plan.is_restored:
            bring_back(library, persona.id)
        elif persona != library.get(persona.id):
            new[TEXT] = render_persona(persona).encode()
        if new:
            library.write(persona.id, found | new, "imported")
        return _report(library, card, plan, version_id(found) if plan.outcome == "updated" else "")


def _report(library: PersonaLibrary, card: Card, plan: Plan, earlier_version: str = "") -> Report:
    persona, left_out = plan.persona, card.left_out
    others = library.available(persona.server) if persona.server else library.all()
    label = labels(others if library.get(persona.id) else [*others, persona])[persona.id]
    if persona.id in plan.updatable:
        left_out += (
            f'its newer settings or pictures: "{persona.id}" already has this from an earlier import. '
            f"To take them, {'use /character update' if persona.server else 'import it with --replace'}",
        )
    twins = [twin.id for twin in twins_of(persona, others)]
    return Report(plan, label, twins, left_out, library.revision(persona.id), earlier_version)
