import os
from pathlib import Path

import pytest

pytest_plugins = ["tests.support.databases", "tests.support.world"]


@pytest.fixture(scope="session")
def shared():
    """The folder of data sets and API specifications that are not ours to publish."""
    return Path(os.environ["MOODRING_TEST_DATA"])
