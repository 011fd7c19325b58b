"""A chat's scenes. Each has a history of its own, under the chat's key and the scene's suffix.

A chat is a channel, thread or topic, or a DM with one persona. Its first talk has no row and no suffix.
"""

import re
from dataclasses import dataclass

from sqlalchemy import bindparam, insert, select, update

from storage.database import Connection
from storage.owner import Owner
from storage.tables import scenes

_STORY = re.compile(r"#story-\d+\Z")
_CURRENT = (
    select(scenes.c.id, scenes.c.is_story)
    .where(scenes.c.conversation == bindparam("chat"), scenes.c.is_current)
    .order_by(scenes.c.id.desc())
    .limit(1)
)


@dataclass(frozen=True)
class StoredScene:
    id: int = 0
    is_story: bool = False

    @property
    def suffix(self) -> str:
        return f"#{'story' if self.is_story else 'scene'}-{self.id}" if self.id else ""


def is_story(history_key: str) -> bool:
    """The key says so, so that fiction can be told from real talk without a join."""
    return _STORY.search(history_key) is not None


async def current(db: Connection, chat: str) -> StoredScene:
    return StoredScene(**(await db.row(_CURRENT, chat=chat) or {}))


async def begin(
    db: Connection, owner: Owner, chat: str, at: float, *, is_story: bool, is_shared: bool
) -> StoredScene:
    """A group's scene is shared, and belongs to no person."""
    whose = vars(owner) | ({"person_id": None, "account_id": None} if is_shared else {})
    values = {"conversation": chat, "is_story": is_story, "is_current": False, "at": at}
    scene = StoredScene(await db.value(insert(scenes).returning(scenes.c.id), **whose, **values), is_story)
    await switch_to(db, chat, scene)
    return scene


async def switch_to(db: Connection, chat: str, scene: StoredScene) -> None:
    await db.lock(f"scenes {chat}")
    its = update(scenes).where(scenes.c.conversation == chat)
    await db.run(its.values(is_current=scenes.c.id == scene.id))
