"""The folders of `tests/released`, oldest first. Each holds what one release stored and offered."""

from datetime import UTC, datetime
from pathlib import Path

import pytest

RELEASES = {name: Path(__file__).parents[1] / "released" / name for name in ("73a2c2a", "29e0205")}
STOPPED_AT = datetime(2026, 1, 5, 12, tzinfo=UTC).timestamp()
SOURCES = {"database": "data/moodring.db", "backup": "moodring.backup"}

only_the_database = pytest.mark.parametrize("source", ["database"])
only_the_backup = pytest.mark.parametrize("source", ["backup"])


def sent(world):
    return [message for outlet in world.outlets.values() for message in outlet.sent]
