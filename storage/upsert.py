"""`INSERT … ON CONFLICT`, which both databases spell alike and SQLAlchemy offers once for each."""

from typing import Any

from sqlalchemy import ColumnElement, Table
from sqlalchemy.dialects.sqlite import Insert, insert
from sqlalchemy.dialects.sqlite.dml import OnConflictDoNothing, OnConflictDoUpdate
from sqlalchemy.ext.compiler import compiles


def insert_new(table: Table) -> Insert:
    """Insert, unless the row is already there."""
    return insert(table).on_conflict_do_nothing()


def upsert(table: Table, *columns: str, only_if: ColumnElement[bool] | None = None) -> Insert:
    """Insert, or else overwrite these columns; all of them when none is named."""
    statement = insert(table)
    names = columns or [column.name for column in table.columns if not column.primary_key]
    return statement.on_conflict_do_update(
        index_elements=list(table.primary_key),
        set_={name: statement.excluded[name] for name in names},
        where=only_if,
    )


def add_up(table: Table, *columns: str) -> Insert:
    """Insert, or else add to these columns."""
    statement = insert(table)
    sums = {name: table.c[name] + statement.excluded[name] for name in columns}
    return statement.on_conflict_do_update(index_elements=list(table.primary_key), set_=sums)


@compiles(OnConflictDoNothing, "postgresql")
@compiles(OnConflictDoUpdate, "postgresql")
def _on_postgres(clause: Any, compiler: Any, **options: Any) -> str:
    clause.constraint_target = None  # the one attribute that only PostgreSQL's own clause has
    return str(getattr(compiler, f"visit_{clause.__visit_name__}")(clause, **options))
