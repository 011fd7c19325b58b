import json
import zipfile
from pathlib import Path

import pytest
from sqlalchemy import insert, select

from adapters.terminal import Terminal
from storage.tables import messages


@pytest.fixture
def export(make_world, tmp_path, monkeypatch, capsys):
    """Runs `/export` twice, for someone with `count` more messages."""

    async def run(count, text, *, as_json=False):
        world = await make_world(connected=False)
        terminal = Terminal(world.harness, "Sam", as_json=as_json)
        world.harness.attach(terminal)
        await terminal._exchange("hello")
        first = (await world.rows(select(messages)))[0]
        async with world.services.database.write() as db:
            for number in range(10, count + 10):
                await db.run(insert(messages), **first | {"id": number, "position": number, "text": text})
        capsys.readouterr()
        await terminal._exchange("/export")
        await terminal._exchange("/export")
        return capsys.readouterr()

    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    return run


def saved():
    return sorted(Path.cwd().iterdir())


async def test_a_short_export_is_printed(export):
    assert ("I keep bees" in (await export(1, "I keep bees")).out, saved()) == (True, [])


async def test_a_long_one_is_saved_privately_and_replaces_nothing(export):
    out, _ = await export(300, "I keep bees")
    assert [path.name for path in saved()] == ["moodring-export-2.json", "moodring-export.json"]
    for path in saved():
        assert (f"Saved as {path}" in out, path.stat().st_mode & 0o777) == (True, 0o600)
        assert len(json.loads(path.read_bytes())["messages"]) == 302


@pytest.mark.parametrize("as_json", [False, True])
async def test_ten_thousand_messages_come_as_a_zip_file(export, as_json):
    out, _ = await export(10_000, "I keep bees. " * 60, as_json=as_json)
    with zipfile.ZipFile(path := saved()[-1]) as archive:
        assert len(json.loads(archive.read("moodring-export.json"))["messages"]) == 10_002
    assert str(path) in out
    if as_json:
        assert [len(json.loads(line)["data"]["messages"]) for line in out.splitlines()] == [10_002] * 2


async def test_a_full_disk_is_explained_and_leaves_no_stub(export, monkeypatch):
    def full(_path, _content):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", full)
    out, err = await export(300, "I keep bees")
    assert ("No space left" in err, "Saved" in out, saved()) == (True, False, [])
