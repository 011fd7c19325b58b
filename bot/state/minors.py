"""Whether a story has someone under 18 in it."""

from bot.perception.sexual_wording import has_a_minor, names_a_minor
from personas.schema import Persona
from storage import history, scenes
from storage.database import Connection
from storage.memory import descriptions, scene_notes
from storage.owner import Owner

MINOR_NOTE = "Someone in this scene is a minor."


async def note_stated_age(db: Connection, owner: Owner, history_key: str, line: str, now: float) -> None:
    if scenes.is_story(history_key) and names_a_minor(line):
        await scene_notes.save(db, owner, history_key, "minor", MINOR_NOTE, now)


async def scene_has_minor(
    db: Connection, owner: Owner, persona: Persona, history_key: str, *new: str
) -> bool:
    """It reads what `load_scene` does for a reply: the card, the note, each `/me` and the players' lines."""
    if not scenes.is_story(history_key):
        return has_a_minor(persona, *new)
    notes, roles = await scene_notes.with_other_roles(db, history_key, owner.person_id)
    everyday_me = "" if "me" in notes else await descriptions.of(db, owner)
    said = (line["text"] for line in await history.recent(db, history_key) if not line["by_persona"])
    return has_a_minor(persona, *new, *notes.values(), everyday_me, *roles.values(), *said)
