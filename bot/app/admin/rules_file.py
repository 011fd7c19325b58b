"""Reading and saving the operator's `rules.yaml` as text, so that its comments stay and no edit is lost."""

import asyncio
from contextlib import suppress

from pydantic import BaseModel, Field

from bot.app.jobs import reload_files
from bot.app.shared_files import SharedFiles
from bot.rules.rulebook import RULES_FILE, Rulebook, tables_from
from bot.state.services import Services
from personas.errors import ConflictError
from personas.files import delete, read_if_there, write_atomically
from personas.text import decode
from personas.versions import FolderLock, Version, Versions, digest
from personas.yaml_files import Mistake, YamlError
from storage.errors import StorageError

CHANGED_MEANWHILE = (
    "rules.yaml has changed since you opened it. Your text was not saved, but is kept as an earlier version."
)


class RulesText(BaseModel):
    text: str | None = Field(description="Null when there is no file, and the defaults apply.")
    revision: str = Field(description="Send it with a save, to be told if the file has changed since.")
    mistakes: list[Mistake] = Field(description="If there are any, this text is not in use.")


class RulesFile:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._folder = services.settings.data_dir
        self._path = self._folder / RULES_FILE
        self._versions = Versions(self._folder, RULES_FILE, services.clock)

    async def read(self) -> RulesText:
        await self._catch_up()
        return await asyncio.to_thread(self._as_it_stands)

    async def save(self, text: str | None, revision: str | None) -> RulesText:
        """None goes back to the defaults. Raises `YamlError` or `ConflictError`, and then changes no rule."""
        if text is not None:
            await asyncio.to_thread(tables_from, text)
        content = None if text is None else text.encode()
        await self._catch_up()
        await asyncio.to_thread(self._replace, content, revision)
        saved = await self.read()
        if saved.revision != digest(content):  # another machine's save reached the database first
            raise ConflictError(CHANGED_MEANWHILE, saved.revision)
        return saved

    def earlier_versions(self) -> list[Version]:
        """Newest first. It blocks."""
        content = read_if_there(self._path)
        return self._versions.other_than({} if content is None else {RULES_FILE: content})

    def text_of(self, version_id: str) -> str | None:
        """It blocks."""
        version = self._versions.get(version_id)
        return _as_text(self._versions.files(version)[RULES_FILE]) if version else None

    async def _catch_up(self) -> None:
        """Trade edits with other machines and load them now, as the scheduled job would in a moment."""
        database = self._services.database
        if database.is_postgres:
            with suppress(StorageError):  # the job tries again, and logs the cause
                await SharedFiles(database, self._folder).sync()
        await reload_files(self._services)

    def _as_it_stands(self) -> RulesText:
        content, mistakes = read_if_there(self._path), []
        try:
            Rulebook(self._path)
        except YamlError as error:
            mistakes = list(error.mistakes)
        text = None if content is None else _as_text(content)
        return RulesText(text=text, revision=digest(content), mistakes=mistakes)

    def _replace(self, content: bytes | None, revision: str | None) -> None:
        with FolderLock(self._folder).held():
            if (found := read_if_there(self._path)) == content:
                return
            if found is not None:
                self._versions.keep({RULES_FILE: found}, "found")
            is_stale = revision not in (None, digest(found))
            if content is not None:
                self._versions.keep({RULES_FILE: content}, "refused" if is_stale else "edited")
            if is_stale:
                message = (
                    "rules.yaml has changed since you opened it." if content is None else CHANGED_MEANWHILE
                )
                raise ConflictError(message, digest(found))
            if content is None:
                delete(self._path)
            else:
                write_atomically(self._path, content)


def _as_text(content: bytes) -> str:
    return decode(content, errors="replace")
