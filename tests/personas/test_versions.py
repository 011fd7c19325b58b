import subprocess
import sys

import pytest

from personas import versions
from personas.cards import read_card
from personas.errors import ConflictError, RefusedError
from personas.history import earlier_versions, look_at, reset, restore_version
from personas.library import PersonaLibrary
from personas.lifecycle import bring_back, rename
from personas.versions import Versions
from tests.support.cards import card_json, picture

BY_HAND = "name: Mira  # mine\n"
BOOK = {"entries": [{"keys": ["a"], "content": "b"}]}
TYPO = "name: Mira\nvioce: An hour's work\n"


@pytest.fixture
def library(tmp_path):
    (tmp_path / "mira.yaml").write_text(BY_HAND)
    return PersonaLibrary(tmp_path)


def saying(tagline):
    return lambda persona: persona.model_copy(update={"tagline": tagline})


def texts(library, persona_id="mira"):
    return [look_at(library, persona_id, each.id).text for each in earlier_versions(library, persona_id)]


@pytest.mark.parametrize(
    "write",
    [
        lambda library: library.edit("mira", saying("New")),
        lambda library: library.add(read_card(card_json(character_book=BOOK), "c.json"), into="mira"),
        lambda library: library.set_avatar("mira", None),
        lambda library: library.set_portraits("mira", {"happy": picture()}),
        lambda library: rename(library, "mira", "Nova"),
    ],
    ids=["save", "import", "avatar", "portrait", "rename"],
)
def test_every_write_can_be_undone_and_so_can_the_undoing(library, write):
    library.set_avatar("mira", picture())
    before = library.files.read("mira")
    write(library)
    after = library.files.read("mira")
    assert after != before
    for wanted in (before, after):
        restore_version(library, "mira", earlier_versions(library, "mira")[0].id)
        assert library.files.read("mira") == wanted


def test_a_reset_can_be_undone_and_the_original_is_a_version(library):
    original, avatar = library.get("sage"), library.avatar("sage")
    library.save(saying("Mine")(original), picture())
    assert [each.reason for each in earlier_versions(library, "sage")] == ["original"]
    assert (reset(library, "sage"), library.avatar("sage")) == (original, avatar)
    (edited,) = earlier_versions(library, "sage")
    assert [each.label for each in look_at(library, "sage", edited.id).changes] == ["Tagline", "Avatar"]
    assert restore_version(library, "sage", edited.id).tagline == "Mine"
    with pytest.raises(RefusedError, match="no original"):
        reset(library, "mira")


def test_a_save_that_a_text_editor_writes_over_is_kept(library):
    library.edit("mira", saying("From the dashboard"))
    library.path("mira").write_text("name: Mira from an old buffer")
    assert "From the dashboard" in texts(library)[0]


def test_a_stale_save_is_refused_and_can_be_restored(library):
    stale = library.revision("mira")
    PersonaLibrary(library.folder).edit("mira", saying("Newer"))
    with pytest.raises(ConflictError, match="changed elsewhere") as conflict:
        library.edit("mira", saying("Older"), revision=stale)
    assert (library.get("mira").tagline, conflict.value.revision) == ("Newer", library.revision("mira"))
    refused = earlier_versions(library, "mira")[0]
    assert (refused.reason, restore_version(library, "mira", refused.id).tagline) == ("refused", "Older")


def test_a_broken_file_is_replaced_only_on_purpose(library):
    library.path("mira").write_text(TYPO)
    for revision in (None, library.revision("mira")):
        with pytest.raises(ConflictError, match="line 2") as conflict:
            library.edit("mira", saying("New"), revision=revision)
    with pytest.raises(ConflictError, match="line 2"):
        rename(library, "mira", "Nova")
    assert library.path("mira").read_text() == TYPO
    assert len(library.refresh()) == 1

    library.edit("mira", saying("New"), revision=conflict.value.revision)
    broken = earlier_versions(library, "mira")[texts(library).index(TYPO)]
    with pytest.raises(RefusedError, match="line 2"):
        restore_version(library, "mira", broken.id)
    assert PersonaLibrary(library.folder).get("mira").tagline == "New"


def test_removing_a_broken_file_keeps_it_and_brings_back_the_last_good_one(library):
    library.path("mira").write_text(TYPO)
    library.remove("mira")
    assert bring_back(library, "mira").name == "Mira"
    assert TYPO in texts(library)


def test_processes_that_edit_at_once_lose_nothing(library):
    script = (
        "import sys, pathlib; from personas.library import PersonaLibrary\n"
        "library = PersonaLibrary(pathlib.Path(sys.argv[1])); print(flush=True); input()\n"
        "for _ in range(15): library.edit('mira', lambda p: p.model_copy(update={'voice': p.voice + 'x'}))"
    )
    command, pipes = [sys.executable, "-c", script, library.folder], dict.fromkeys(["stdin", "stdout"], -1)
    with subprocess.Popen(command, **pipes) as one, subprocess.Popen(command, **pipes) as two:
        one.stdout.readline(), two.stdout.readline()
        for process in (one, two):
            process.stdin.write(b"\n")
            process.stdin.flush()
    assert PersonaLibrary(library.folder).get("mira").voice == "x" * 30


def test_disk_use_is_bounded_and_a_shared_file_is_stored_once(tmp_path, monkeypatch):
    monkeypatch.setattr(versions, "MAX_VERSIONS", 5)
    monkeypatch.setattr(versions, "MAX_BYTES", 1000)
    history = Versions(tmp_path, "mira")
    for number in range(7):
        history.keep({"text": bytes([number]), "picture": bytes(900)}, "edited")
    assert [history.files(each)["text"][0] for each in history.all()] == [6, 5, 4, 3, 2]
    for number in range(4):
        history.keep({"text": bytes([number]) * 2000}, "edited")
    assert len(history.all()) == versions.MIN_VERSIONS
    assert len(list((tmp_path / ".versions/mira").iterdir())) == versions.MIN_VERSIONS + 1


def test_an_old_bak_file_is_left_alone(library):
    (old := library.folder / "mira.yaml.bak").write_text("name: Old")
    library.edit("mira", saying("New"))
    library.remove("mira")
    assert old.read_text() == "name: Old"
