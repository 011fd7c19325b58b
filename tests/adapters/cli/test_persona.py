import json

import pytest
from typer.testing import CliRunner

from adapters.cli.persona import app
from personas.errors import PersonaError
from tests.support.cards import archive, card_json, picture


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MOODRING_DATA_DIR", str(tmp_path / "data"))
    return lambda *arguments: CliRunner().invoke(app, arguments, catch_exceptions=False).stdout


def test_import_counts_what_the_file_holds(run, tmp_path):
    card = card_json(alternate_greetings=["a", ""], character_book={"entries": [{"enabled": False}]})
    (tmp_path / "m.json").write_bytes(card)
    assert json.loads(run("import", "m.json", "--json")) == {
        "id": "mira",
        "name": "Mira",
        "outcome": "added",
        "note": "",
        "changes": [],
        "lorebook_entries": 1,
        "alternate_greetings": 2,
        "portraits": 0,
        "left_out": [],
        "cut": [],
    }


def test_import_says_what_the_context_cannot_hold(run, tmp_path, monkeypatch):
    (tmp_path / "m.json").write_bytes(card_json(description="word " * 2000))
    monkeypatch.setenv("MOODRING_CONTEXT_TOKENS", "16000")
    assert "cut" not in run("import", "m.json").split("Edit:")[0]
    monkeypatch.setenv("MOODRING_CONTEXT_TOKENS", "4096")
    assert "in a context of 4,096 tokens: 60% of the description" in run("import", "m.json")


def test_import_says_what_was_left_out_and_list_shows_names_as_text(run, tmp_path):
    (tmp_path / "m.json").write_bytes(card_json(name="[/b]Mira", extensions={"regex_scripts": [{}]}))
    assert "Not carried over: SillyTavern regex scripts" in run("import", "m.json")
    assert "[/b]Mira" in run("list")


def test_import_says_what_it_did(run, tmp_path):
    (tmp_path / "m.json").write_bytes(card_json())
    (tmp_path / "n.json").write_bytes(card_json(description="A ferry pilot."))
    run("import", "m.json")
    assert "Already here" in run("import", "m.json")
    assert "import the card with --replace" in run("import", "n.json")
    assert "+ A ferry pilot." in run("import", "n.json", "--update", "mira")
    assert '"mira-3"' in run("import", "n.json", "--copy")


@pytest.mark.parametrize(("answer", "said"), [("u", "Updated"), ("k", '"mira-2"'), ("", "Nothing was")])
def test_at_a_terminal_a_newer_card_asks_first(run, tmp_path, monkeypatch, answer, said):
    monkeypatch.setattr("adapters.cli.persona_import.is_at_a_terminal", lambda: True)
    for description in ("A keeper.", "A ferry pilot."):
        (tmp_path / "m.json").write_bytes(card_json(description=description))
        shown = CliRunner().invoke(app, ["import", "m.json"], input=f"{answer}\n").stdout
    changes, _, result = shown.partition("[c]ancel")
    assert "- A keeper." in changes
    assert said in result


def test_world_info_needs_a_persona(run, tmp_path):
    (tmp_path / "w.json").write_text('{"entries": {"0": {"key": ["a"], "content": "b"}}}')
    with pytest.raises(PersonaError, match="--into"):
        run("import", "w.json")
    assert "Entries now: 1" in run("import", "w.json", "--into", "LUNA")
    assert json.loads(run("list", "--json"))[0]["source"] == "bundled, edited"


def test_sprites_go_into_a_persona_and_out_in_its_export(run, tmp_path):
    (tmp_path / "s.zip").write_bytes(archive({"joy.png": picture(), "anger.png": picture()}))
    run("new", "Mira")
    with pytest.raises(PersonaError, match="--into"):
        run("import", "s.zip")
    assert "Portraits: 2 (happy, angry)." in run("import", "s.zip", "--into", "mira")
    run("export", "mira")
    assert json.loads(run("import", "mira.png", "--json"))["portraits"] == 2


def test_new_then_export_then_import_changes_nothing(run, tmp_path):
    run("new", "Dr: No")
    assert (tmp_path / "data/personas/dr-no.yaml").read_text(encoding="utf-8").startswith("# ")
    run("export", "dr-no")
    assert json.loads(run("import", "dr-no.png", "--json"))["id"] == "dr-no"


def test_nothing_is_overwritten_unasked(run):
    run("export", "luna")
    with pytest.raises(PersonaError, match="--force"):
        run("export", "luna")
    with pytest.raises(PersonaError, match="taken"):
        run("new", "Luna")


def test_a_missing_file_is_named(run):
    with pytest.raises(PersonaError, match=r"Cannot read absent\.png"):
        run("import", "absent.png")


def test_remove_says_how_to_undo_it(run):
    run("new", "Mira")
    assert "Undo: moodring persona restore mira" in run("remove", "Mira")
    assert "Removed: mira." in run("list")
    run("new", "Mira")
    for name in ("mira", "Mira"):
        with pytest.raises(PersonaError, match="already removed"):
            run("remove", name)
    run("restore", "mira")
    assert {"mira", "mira-2"} < {each["id"] for each in json.loads(run("list", "--json"))}
