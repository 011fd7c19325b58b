"""The personas that exist: the bundled ones, and the files in the operator's folder."""

import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from copy import copy
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING

from personas.errors import ConflictError, PersonaError, UnknownPersonaError
from personas.files import read_if_there, render_persona
from personas.folder import AVATAR, TEXT, PersonaFolder, portrait_part
from personas.names import fold
from personas.pictures import find_avatar, find_portrait
from personas.portraits import FACES, NEAREST, Face
from personas.schema import Persona
from personas.twins import holders, with_id
from personas.versions import Files, Reason, digest

if TYPE_CHECKING:
    from personas.cards import Card

BUNDLED = Path(__file__).with_name("bundled")
DEFAULT_PERSONA = "luna"


class PersonaLibrary:
    """Every write keeps what it replaces. See also `lifecycle`, `history` and `imports`."""

    def __init__(self, folder: Path, clock: Callable[[], float] = time.time) -> None:
        self.folder = folder
        self.files = PersonaFolder(folder, BUNDLED, clock)
        if problems := self.refresh():
            raise PersonaError("\n".join(problems))

    @property
    def lock(self) -> AbstractContextManager[None]:
        """Held by whoever reads a persona in order to write it. Taking it reloads what has changed."""
        return self.files.writing()

    def get(self, persona_id: str) -> Persona | None:
        return self.files.personas.get(persona_id)

    def require(self, persona_id: str) -> Persona:
        if persona := self.get(persona_id):
            return persona
        raise UnknownPersonaError(persona_id, list(self.files.personas)[:5])

    def all(self) -> list[Persona]:
        return list(self.files.personas.values())

    def available(self, place: str) -> list[Persona]:
        return [persona for persona in self.all() if persona.server in ("", place)]

    def with_unsaved(self, persona: Persona) -> "PersonaLibrary":
        """A copy to read from, in which this persona stands in for the saved one."""
        library = copy(self)
        library.files = copy(self.files)
        library.files.personas = self.files.personas | {persona.id: persona}
        return library

    def label(self, persona: Persona) -> str:
        """What the operator's lists call it: its name, with its id if it is a twin."""
        return self.files.labels.get(persona.id, persona.name)

    def is_bundled(self, persona_id: str) -> bool:
        return persona_id in self.files.bundled

    def has_own_files(self, persona_id: str) -> bool:
        """For a bundled persona, whether it differs from the original."""
        return any(path.exists() for path in self.files.paths(persona_id).values())

    def find(self, name: str, place: str | None = None) -> Persona:
        """By id, name or nickname, in any letter case. With a place, only among those available there."""
        return find_among(self.all() if place is None else self.available(place), name)

    def path(self, persona_id: str) -> Path:
        """Where the persona's file is, or would be, in the operator's folder."""
        return self.files.path(persona_id)

    def avatar(self, persona_id: str) -> bytes | None:
        """A PNG of at most 512 pixels a side."""
        return find_avatar(self.files, persona_id) if self.get(persona_id) else None

    def portrait(self, persona_id: str, face: Face) -> bytes | None:
        """The PNG for a mood, or else the nearest one on the same side, or else the avatar."""
        if self.get(persona_id) is None:
            return None
        return find_portrait(self.files, persona_id, NEAREST[face]) or self.avatar(persona_id)

    def portraits(self, persona_id: str) -> dict[Face, bytes]:
        """Only the faces that it has a picture of."""
        faces = FACES if self.get(persona_id) else ()
        return {face: found for face in faces if (found := find_portrait(self.files, persona_id, [face]))}

    def refresh(self) -> list[str]:
        """Reload changed files. A broken one keeps its last good version, and is reported once."""
        self.files.reload()
        return self.files.new_problems()

    def revision(self, persona_id: str) -> str:
        """A digest of the persona's text on disk. A `get` that follows is at least as new.

        Pictures are left out, since saving the text cannot undo a change to them.
        """
        revision = digest(read_if_there(self.path(persona_id)))
        self.files.reload()
        return revision

    def edit(
        self, persona_id: str, change: Callable[[Persona], Persona], *, revision: str | None = None
    ) -> tuple[Persona, str]:
        """Read, change and save in one step. Returns the persona with its new revision."""
        with self.lock:
            persona = change(current := self.require(persona_id))
            if persona != current or self.files.problem(persona_id):
                self.save(persona, revision=revision)
            return persona, self.revision(persona_id)

    def save(
        self,
        persona: Persona,
        avatar: bytes | None = None,
        *,
        portraits: Mapping[Face, bytes] | None = None,
        revision: str | None = None,
        reason: Reason = "edited",
    ) -> None:
        """`portraits` replace all of the operator's. Raises `ConflictError`, having kept the refused edit."""
        from personas.avatars import make_avatar

        new = {TEXT: render_persona(persona).encode()} | ({AVATAR: make_avatar(avatar)} if avatar else {})
        with self.lock:
            files = self.files.read(persona.id)
            if persona == self.get(persona.id) and TEXT in files and not self.files.problem(persona.id):
                del new[TEXT]  # which spares its comments
            if portraits is not None:
                files = {part: files[part] for part in (TEXT, AVATAR) if part in files}
                new |= {portrait_part(face): picture for face, picture in portraits.items()}
            self.write(persona.id, files | new, reason, revision)

    def write(self, persona_id: str, files: Files, reason: Reason, revision: str | None = None) -> None:
        """Replace all of the persona's files, unless that is a conflict."""
        with self.lock:
            if conflict := self._conflict(persona_id, revision):
                self.files.keep_found(persona_id)
                self.files.versions(persona_id).keep(files, "refused")
                raise conflict
            self.files.replace(persona_id, files, reason)

    def set_avatar(self, persona_id: str, picture: bytes | None) -> None:
        """From any picture. None clears it, and a bundled persona then shows its original."""
        from personas.avatars import make_avatar

        self._set_pictures(persona_id, {AVATAR: None if picture is None else make_avatar(picture)})

    def set_portraits(self, persona_id: str, pictures: Mapping[Face, bytes | None]) -> None:
        """As `set_avatar`, for each of these faces. The others stay."""
        from personas.avatars import make_portrait

        made = {face: None if each is None else make_portrait(each) for face, each in pictures.items()}
        self._set_pictures(persona_id, {portrait_part(face): made[face] for face in made})

    def create(self, name: str) -> Persona:
        """Start a persona from the commented template."""
        from personas.lifecycle import create

        return create(self, name)

    def remove(self, persona_id: str) -> None:
        """`lifecycle.bring_back` undoes it."""
        from personas.lifecycle import remove

        remove(self, persona_id)

    def add(
        self, card: "Card", *, server: str = "", into: str | None = None, replace: bool = False
    ) -> Persona:
        """`importing.import_card`, for a caller that needs only the persona."""
        from personas.imports.importing import import_card
        from personas.imports.plans import Wishes

        return import_card(self, card, Wishes(server, into, replace)).plan.persona

    def _set_pictures(self, persona_id: str, pictures: Mapping[str, bytes | None]) -> None:
        with self.lock:
            self.require(persona_id)
            found = self.files.read(persona_id)
            files = {part: each for part, each in {**found, **pictures}.items() if each is not None}
            if files != found:
                self.files.replace(persona_id, files, "pictures")

    def _conflict(self, persona_id: str, revision: str | None) -> ConflictError | None:
        current = self.revision(persona_id)
        kept = "Nothing was replaced, and your change is kept among its versions."
        if problem := self.files.problem(persona_id):
            # A page that was opened after the typo has the right revision, but never saw the broken text.
            on_purpose = f"{current}-broken"
            message = f"This persona's file was edited, and now has an error. {problem} {kept}"
            return None if revision == on_purpose else ConflictError(message, on_purpose)
        if revision in (None, current):
            return None
        return ConflictError(f"This persona was changed elsewhere after you opened it. {kept}", current)


def find_among(personas: Sequence[Persona], name: str) -> Persona:
    """Of two with one name, the earlier. The other is found by its id, or its label."""
    known = {fold(with_id(persona)): persona for persona in personas if persona.id in name}
    known |= holders(personas)
    known |= {fold(persona.id): persona for persona in personas}
    wanted = fold(name[:200])
    if wanted in known:
        return known[wanted]
    close = [key for key in known if wanted in key] + get_close_matches(wanted, known, n=9, cutoff=0.5)
    nearest = [known[key] for key in close] or personas
    raise UnknownPersonaError(name, list(dict.fromkeys(persona.name for persona in nearest))[:5])
