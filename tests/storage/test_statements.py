import gc
import weakref

import pytest
from sqlalchemy import delete, select, update
from sqlalchemy.dialects.sqlite import dialect

from storage.engines.statement import Statements
from storage.tables import turns


@pytest.mark.parametrize("verb", [select, update, delete])
def test_a_statement_that_is_built_for_one_call_is_not_kept(verb):
    statements, clause = Statements(dialect()), verb(turns).where(turns.c.id == 1)
    compiled = weakref.ref(statements.get(clause, ("state",)))
    del clause
    gc.collect()
    assert compiled() is None
