"""What players write for one scene: the author's note, who they are in it, and its title."""

from typing import Literal

from sqlalchemy import bindparam, delete, insert, select

from storage.database import Connection
from storage.owner import Owner
from storage.tables import scene_notes

Kind = Literal["note", "me", "title", "minor"]
"""Each player has their own `me`. The others are one for the scene, and belong to whoever wrote them last.
`minor` marks that a line gave someone's age as under 18, since the line will leave the prompt."""

_OF = select(scene_notes).where(scene_notes.c.conversation == bindparam("of")).order_by(scene_notes.c.id)


async def of(db: Connection, history_key: str, person_id: int) -> dict[Kind, str]:
    notes, _ = await with_other_roles(db, history_key, person_id)
    return notes


async def with_other_roles(
    db: Connection, history_key: str, person_id: int
) -> tuple[dict[Kind, str], dict[int, str]]:
    """The notes as this player has them, and every other player's `me`, by person."""
    notes, roles = {}, {}
    for row in await db.rows(_OF, of=history_key):
        if row["kind"] == "me" and row["person_id"] != person_id:
            roles[row["person_id"]] = row["text"]
        else:
            notes[row["kind"]] = row["text"]
    return notes, roles


async def save(db: Connection, owner: Owner, history_key: str, kind: Kind, text: str, at: float) -> None:
    """With no text, it is erased."""
    old = delete(scene_notes).where(scene_notes.c.conversation == history_key, scene_notes.c.kind == kind)
    await db.run(old.where(scene_notes.c.person_id == owner.person_id) if kind == "me" else old)
    if text:
        await db.run(
            insert(scene_notes), **vars(owner), conversation=history_key, kind=kind, text=text, at=at
        )


async def carry_over(db: Connection, old_key: str, new_key: str) -> None:
    """The author's note and every player's `me`. Each keeps its author and its age."""
    for row in await db.rows(_OF, of=old_key):
        if row["kind"] in ("note", "me"):
            copy = {name: value for name, value in row.items() if name != "id"}
            await db.run(insert(scene_notes), **copy | {"conversation": new_key})
