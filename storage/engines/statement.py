"""SQLAlchemy Core writes the SQL, and the driver runs it.

Core's own executor costs several times what the driver does, and a turn runs some forty statements. So a
statement kept in a module constant is compiled once, and then only has its values filled in.
"""

from collections.abc import Callable, Iterable, Mapping
from copy import copy
from functools import partial
from typing import Any, Literal, cast
from weakref import WeakKeyDictionary

from pydantic_core import from_json, to_json
from sqlalchemy import (
    BinaryExpression,
    BindParameter,
    Boolean,
    BooleanClauseList,
    ClauseElement,
    CompoundSelect,
    Dialect,
    Insert,
    Select,
    Update,
)
from sqlalchemy.sql import operators
from sqlalchemy.sql.compiler import SQLCompiler

from storage.tables import Json

Row = dict[str, Any]
Work = Literal["query", "short", "any"]
"""A query changes nothing. A short statement writes one row at most. Any other may take long."""

_parse_json = partial(from_json, cache_strings="keys")  # cached values would outlive `/forget`


class Statement:
    def __init__(self, clause: ClauseElement, dialect: Dialect, names: tuple[str, ...]) -> None:
        # The result refers to what it compiled. A copy lets the original, the cache's key, be collected.
        compiled = copy(clause).compile(dialect=dialect, column_keys=list(names))
        self._compiled = cast(SQLCompiler, compiled)
        self.work = work_of(clause)
        binds = self._compiled.bind_names
        self._constants = {name: bind.effective_value for bind, name in binds.items() if not bind.required}
        self._json = [name for bind, name in binds.items() if isinstance(bind.type, Json)]
        self._decoders: list[tuple[str, Callable[[Any], Any]]] = [
            (name, _parse_json if isinstance(column.type, Json) else bool)
            for name, column in getattr(clause, "exported_columns", {}).items()
            if isinstance(column.type, Json | Boolean)
        ]

    def bind(self, values: Mapping[str, Any]) -> tuple[str, list[Any]]:
        compiled = self._compiled
        given = {**self._constants, **values}
        for name in self._json:
            if given[name] is not None:
                given[name] = to_json(given[name]).decode()
        if compiled.post_compile_params:
            expanded = compiled.construct_expanded_state(given, escape_names=False)
            sql, parameters = expanded.statement, list(expanded.positional_parameters)
        else:
            sql, parameters = compiled.string, [given[name] for name in compiled.positiontup or ()]
        # PostgreSQL refuses NUL in text.
        return sql, [each.replace("\0", "") if isinstance(each, str) else each for each in parameters]

    def decode(self, records: Iterable[Any]) -> list[Row]:
        rows: list[Row] = []
        names: list[str] = []
        for record in records:
            names = names or list(record.keys())
            row = dict(zip(names, record, strict=True))  # `dict(record)` would search for each name
            for name, decoder in self._decoders:
                if row[name] is not None:
                    row[name] = decoder(row[name])
            rows.append(row)
        return rows


def work_of(clause: ClauseElement) -> Work:
    if isinstance(clause, Select | CompoundSelect):
        return "query"
    if isinstance(clause, Insert) and clause.select is None:
        return "short"
    return "short" if isinstance(clause, Update) and _names_one_row(clause) else "any"


def _names_one_row(update: Update) -> bool:
    """Whether its conditions give a value for the whole primary key."""
    where = update.whereclause
    is_conjunction = isinstance(where, BooleanClauseList) and where.operator is operators.and_
    given = {
        each.left
        for each in (where.get_children() if where is not None and is_conjunction else [where])
        if isinstance(each, BinaryExpression)
        and each.operator is operators.eq
        and isinstance(each.right, BindParameter)
    }
    return given.issuperset(update.table.primary_key)


class Statements:
    """Compiled statements for one dialect, each kept for as long as its clause lives."""

    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect
        self._cache: WeakKeyDictionary[ClauseElement, dict[tuple[str, ...], Statement]] = WeakKeyDictionary()

    def get(self, clause: ClauseElement, names: tuple[str, ...]) -> Statement:
        variants = self._cache.get(clause) or self._cache.setdefault(clause, {})
        if names not in variants:
            variants[names] = Statement(clause, self.dialect, names)
        return variants[names]
