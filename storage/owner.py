"""Row ownership. Every read and erasure of what people said is filtered by `owned`."""

from dataclasses import dataclass

from sqlalchemy import ColumnElement, Table, and_, bindparam

_COLUMNS = ("person_id", "persona_id", "place")


@dataclass(frozen=True)
class Owner:
    """One person with one persona in one place. Nothing is recalled across any of the three."""

    person_id: int
    account_id: int
    persona_id: str
    place: str


@dataclass(frozen=True)
class Scope:
    """All of a person's rows, or only those with one persona or in one place."""

    person_id: int
    persona_id: str | None = None
    place: str | None = None


def owned(table: Table, by: Owner | Scope | None = None) -> ColumnElement[bool]:
    """Leave `by` out of a statement that is compiled once, and run it with `**owner_values(owner)`."""
    values: dict[str, object] = {
        name: getattr(by, name) if by else bindparam(f"owner_{name}") for name in _COLUMNS
    }
    return and_(*(table.c[name] == value for name, value in values.items() if value is not None))


def owner_values(owner: Owner) -> dict[str, int | str]:
    return {f"owner_{name}": getattr(owner, name) for name in _COLUMNS}
