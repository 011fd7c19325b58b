import asyncio
import shutil

import pytest

from bot.app.shared_files import SharedFiles
from bot.rules.rulebook import Rulebook
from personas.history import reset
from personas.library import PersonaLibrary
from personas.lifecycle import bring_back, rename
from storage import files
from storage.errors import StorageError
from storage.transfer.backup import back_up
from storage.transfer.restore import restore
from tests.support.installations import FILES, files_in, put_files

MIRA = "personas/mira.yaml"


class Machine:
    def __init__(self, database, folder):
        self.database, self.folder = database, folder
        self.restart()

    def restart(self):
        self.sync = SharedFiles(self.database, self.folder).sync

    def put(self, name, content):
        put_files(self.folder, {name: content})

    @property
    def files(self):
        return files_in(self.folder)


async def sync(*machines):
    for machine in machines:
        await machine.sync()


@pytest.fixture
async def machines(database, tmp_path):
    a, b = Machine(database, tmp_path / "a"), Machine(database, tmp_path / "b")
    put_files(a.folder)
    await sync(a, b)
    return a, b


async def test_imports_edits_and_removals_reach_the_other_library(machines):
    a, b = machines
    assert b.files == FILES
    here, there = PersonaLibrary(a.folder / "personas"), PersonaLibrary(b.folder / "personas")
    here.create("Oak")
    there.remove("mira")
    b.put("rules.yaml", b"scoring: {daily_cap: 7}")
    await sync(a, b, a)
    assert here.refresh() == there.refresh() == []
    assert there.get("oak").name == "Oak"
    assert here.get("mira") is None
    assert Rulebook(a.folder / "rules.yaml").tables.scoring.daily_cap == 7
    assert a.files == b.files


async def test_the_last_persona_can_be_removed_with_its_portraits(machines):
    a, b = machines
    portraits = {"personas/小雪.happy.png": b"smile", "personas/小雪.angry.png": b"scowl"}
    put_files(a.folder, portraits)
    await sync(a, b)
    assert b.files == FILES | portraits
    for persona_id in ("mira", "小雪"):
        PersonaLibrary(a.folder / "personas").remove(persona_id)
        await sync(a, b)
    assert set(b.files) == {"rules.yaml", "personas/mira.removed.zip", "personas/小雪.removed.zip"}


async def test_removing_every_persona_at_once_is_no_accident_and_is_undone_elsewhere(machines):
    a, b = machines
    here, there = (PersonaLibrary(each.folder / "personas") for each in machines)
    for persona_id in ("mira", "小雪", "sage"):
        here.remove(persona_id)
    await sync(a, b, a)
    there.refresh()
    assert [each.id for each in there.all()] == ["luna", "thorn", "ziggy"]
    for persona_id in ("mira", "小雪", "sage"):
        bring_back(there, persona_id)
    await sync(b, a)
    assert a.files == b.files
    assert sorted(a.files.values()) == sorted(FILES.values())


async def test_resetting_the_only_edited_personas_is_no_accident(database, tmp_path):
    a, b = Machine(database, tmp_path / "a"), Machine(database, tmp_path / "b")
    library = PersonaLibrary(a.folder / "personas")
    for persona_id in ("luna", "sage"):
        rename(library, persona_id, f"My {persona_id}")
    b.put("rules.yaml", b"")
    await sync(a, b)
    for persona_id in ("luna", "sage"):
        reset(library, persona_id)
    await sync(a, b, a)
    assert list(a.files) == list(b.files) == ["rules.yaml"]


async def test_changes_made_while_stopped_are_not_undone(machines):
    a, b = machines
    a.put(MIRA, None)
    b.put("rules.yaml", b"# none")
    a.restart()
    b.restart()
    await sync(a, b, a)
    assert MIRA not in b.files
    assert a.files["rules.yaml"] == b"# none"


@pytest.mark.parametrize("loss", ["data folder", "personas folder", "every persona"])
async def test_an_emptied_folder_is_filled_again(machines, loss):
    a, b = machines
    if loss == "every persona":
        put_files(b.folder, dict.fromkeys(FILES.keys() - {"rules.yaml"}))
    else:
        shutil.rmtree(b.folder if loss == "data folder" else b.folder / "personas")
    await sync(b, a)
    assert a.files == b.files
    assert sorted(a.files.values()) == sorted(FILES.values())


@pytest.mark.parametrize(("name", "broken"), [(MIRA, b"name: [oops"), ("rules.yaml", b"scorring: 1")])
async def test_a_broken_edit_stays_home_until_it_is_fixed(machines, name, broken, caplog):
    a, b = machines
    a.put(name, broken)
    await sync(a, b, a)
    a.put("personas/oak.yaml", b"name: Oak")
    await sync(a, b)
    assert b.files == FILES | {"personas/oak.yaml": b"name: Oak"}
    assert a.files[name] == broken
    assert caplog.text.count(f"{name}, line ") == 1

    a.put(name, FILES[name] + b"# fixed")
    await sync(a, b)
    assert b.files[name].endswith(b"# fixed")


async def test_a_bad_row_is_not_taken(machines, database, tmp_path):
    async with database.write() as db:
        await files.replace_all(db, FILES | {MIRA: b"format: 99", "personas/../../out.yaml": b"name: Out"})
    await sync(*machines)
    assert machines[0].files == FILES
    assert not (tmp_path / "out.yaml").exists()


async def test_the_losing_edit_is_kept_and_reported(machines, caplog):
    a, b = machines
    a.put(MIRA, b"name: Mira A")
    b.put(MIRA, b"name: Mira B")
    await asyncio.gather(a.sync(), b.sync())
    await sync(a, b)
    (aside,) = a.folder.parent.glob("*/personas/mira.yaml.conflict-*")
    assert a.files == b.files
    assert {a.files[MIRA], aside.read_bytes()} == {b"name: Mira A", b"name: Mira B"}
    assert str(aside) in caplog.text


@pytest.mark.parametrize("order", [1, -1])
async def test_an_edit_beats_a_deletion(machines, order):
    a, b = machines
    a.put(MIRA, None)
    b.put(MIRA, b"name: Mira B")
    await sync(*machines[::order], a, b)
    assert a.files[MIRA] == b.files[MIRA] == b"name: Mira B"


async def test_two_processes_can_share_a_folder(machines, database, caplog):
    a, b = machines
    twin = Machine(database, b.folder)
    for name in (b"One", b"Two"):
        a.put(MIRA, b"name: " + name)
        await a.sync()
        await asyncio.gather(b.sync(), twin.sync())
    assert b.files[MIRA] == b"name: Two"
    assert not caplog.records


async def test_a_quiet_round_reads_no_file_and_writes_nothing(machines, database, monkeypatch):
    await sync(*machines)
    for owner, name in ((files.Folder, "read"), (files.Folder, "agreed"), (database, "write")):
        monkeypatch.setattr(owner, name, lambda *_: pytest.fail("not cheap"))
    await sync(*machines)


async def test_a_failed_write_is_tried_again(machines, monkeypatch):
    def disk_full(*_):
        raise StorageError("The disk is full.")

    a, b = machines
    a.put(MIRA, b"name: Mira A")
    await a.sync()
    with monkeypatch.context() as patch:
        patch.setattr(files.Folder, "write", disk_full)
        await b.sync()
    await b.sync()
    assert b.files == a.files


@pytest.mark.postgres
@pytest.mark.parametrize("database_url", ["postgres"], indirect=True)
async def test_a_backup_has_the_shared_files_and_a_restore_reaches_all(machines, database_url, tmp_path):
    a, b = machines
    a.put(MIRA, b"name: Mira A")
    await a.sync()
    b.put("personas/oak.yaml", b"name: Oak")
    await back_up(b.folder, database_url, tmp_path / "saved")
    a.put("personas/later.yaml", b"name: Later")
    a.put(MIRA, b"name: Mira Later")
    await a.sync()

    await restore(tmp_path / "third", database_url, tmp_path / "saved", now=0)

    await sync(a, b)
    assert a.files == b.files == FILES | {MIRA: b"name: Mira A", "personas/oak.yaml": b"name: Oak"}
