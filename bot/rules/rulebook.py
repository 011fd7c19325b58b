"""The bundled tables, with the operator's `rules.yaml` laid over them."""

import logging
import threading
from functools import cache
from pathlib import Path
from typing import Any

from bot.rules.schema import Tables
from personas.files import stamp
from personas.yaml_files import Document, YamlError, parse_yaml, read_yaml

log = logging.getLogger(__name__)

RULES_FILE = "rules.yaml"
TEMPLATE = Path(__file__).with_name("template.yaml")
"""A text to start from, all of it comments."""
MAX_RULES_CHARACTERS = 200_000
"""Of text that is typed or sent. The bundled tables together have about a tenth as many."""


class Rulebook:
    def __init__(self, path: Path, *, may_be_broken: bool = False) -> None:
        self._path = path
        self._refreshing = threading.Lock()  # or a slow load of an old text could finish after a new one's
        self._seen = stamp(path)
        self.is_makeshift = False
        """The file has been broken from the start, so the bundled tables stand in for the operator's."""
        try:
            self.tables = self._load()
        except YamlError as error:
            if not may_be_broken:
                raise
            log.error("%s Mend it on the dashboard's Rules page.", error)
            self.tables, self.is_makeshift = bundled_tables(), True

    def refresh(self) -> list[str]:
        """Pick up an edit. A broken one keeps the last good tables, and is reported once."""
        with self._refreshing:
            if (current := stamp(self._path)) == self._seen:
                return []
            self._seen = current
            try:
                self.tables, self.is_makeshift = self._load(), False
            except YamlError as error:
                return [f"{error} The last good rules stay in use."]
        return []

    def _load(self) -> Tables:
        return bundled_tables() if self._seen is None else _tables_in(read_yaml(self._path))


def tables_from(text: str) -> Tables:
    """The tables that a `rules.yaml` with this text would give. Call it off the event loop.

    Raises `YamlError`, whose `mistakes` each have a line.
    """
    if len(text) > MAX_RULES_CHARACTERS:
        raise YamlError(f"{RULES_FILE} is longer than {MAX_RULES_CHARACTERS:,} characters. Shorten it.")
    return _tables_in(parse_yaml(text.encode(errors="surrogatepass"), RULES_FILE))


def _tables_in(document: Document) -> Tables:
    return document.validate(
        Tables, _merged(_without_replaced_gifts(_bundled(), document.data), document.data)
    )


def bundled_tables() -> Tables:
    return Tables.model_validate(_bundled())


def bundled_files() -> list[Path]:
    return sorted(Path(__file__).with_name("tables").glob("*.yaml"))


@cache
def _bundled() -> dict[str, Any]:
    return {name: table for path in bundled_files() for name, table in read_yaml(path).data.items()}


def _without_replaced_gifts(tables: dict[str, Any], override: Any) -> dict[str, Any]:
    """An operator's own gift may share its id with a seasonal one, and must not take that one's season."""
    own = override.get("gifts") if isinstance(override, dict) else None
    whole = [
        key
        for key, gift in (own.items() if isinstance(own, dict) else ())
        if isinstance(gift, dict) and {"kind", "value", "price"} <= gift.keys()
    ]
    kept = {key: gift for key, gift in tables["gifts"].items() if not (key in whole and "season" in gift)}
    return tables | {"gifts": kept}


def _merged(base: Any, override: Any) -> Any:
    if isinstance(base, dict) and isinstance(override, dict):
        return base | {key: _merged(base.get(key), value) for key, value in override.items()}
    return base if override is None else override
