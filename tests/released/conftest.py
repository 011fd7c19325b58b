"""A test module says which folder to open with a fixture named `release`."""

import asyncio
import shutil

import pytest
from typer.testing import CliRunner

from adapters.cli.main import app
from tests.support.cards import picture
from tests.support.releases import SOURCES, STOPPED_AT


@pytest.fixture(params=SOURCES)
def source(request):
    return request.param


@pytest.fixture
async def stopped(release, source, database_url, data_dir, make_world, tmp_path, monkeypatch):
    """Today's bot on a copy of the release's data, before any platform has connected."""

    async def moodring(*arguments):
        environment = {"MOODRING_DATA_DIR": str(data_dir), "MOODRING_DATABASE_URL": database_url}
        result = await asyncio.to_thread(
            CliRunner().invoke, app, arguments, env=environment, catch_exceptions=False
        )
        assert result.exit_code == 0, result.output

    monkeypatch.chdir(tmp_path)
    if source == "backup":
        await moodring("restore", shutil.copy(release / SOURCES[source], "copy.backup"))
    else:
        shutil.copytree(release / "data", data_dir, dirs_exist_ok=True)
        if database_url:
            await moodring("copy-to-postgres")
    world = await make_world(connected=False, database_url=database_url, member_characters=2)
    world.clock.now = STOPPED_AT
    world.outlets["telegram"].files["photo-1"] = picture()
    return world


@pytest.fixture
async def world(stopped):
    for outlet in stopped.outlets.values():
        stopped.harness.attach(outlet)
    await stopped.harness.idle()
    return stopped
