import io
from typing import get_args

import pytest
from PIL import Image

from personas.cards import read_card
from personas.errors import PersonaError, UnknownPersonaError
from personas.history import reset
from personas.library import PersonaLibrary
from personas.schema import Feeling, Occasion, Tone
from tests.support.cards import card_json, card_png, picture

BUNDLED = ["luna", "sage", "thorn", "ziggy"]
WORLD = b'{"entries": {"0": {"key": ["sea"], "content": "It is cold."}}, "scan_depth": 9}'


@pytest.fixture
def library(tmp_path):
    return PersonaLibrary(tmp_path)


def card(**fields):
    return read_card(card_json(**fields), "card.json")


@pytest.mark.parametrize("persona_id", BUNDLED)
def test_bundled_personas_are_complete(library, persona_id):
    persona = library.get(persona_id)
    assert set(persona.moods) == set(get_args(Feeling))
    assert set(persona.tones) == set(get_args(Tone))
    assert set(persona.lines["en"]) == set(get_args(Occasion))
    assert persona.length_scale == 1
    assert Image.open(io.BytesIO(library.avatar(persona_id))).size == (512, 512)


def test_luna_has_the_default_temperament(library):
    values = library.get("luna").temperament.model_dump(exclude={"teasing"})
    assert values == {"baseline": 30, "gain": 1, "loss": 1, "forgiveness": 1, "half_life_hours": 72}


def test_find_ignores_case_and_suggests_the_nearest(library):
    library.add(card(name="Captain Mira"))
    assert library.find(" captain  MIRA").id == "captain-mira"
    with pytest.raises(UnknownPersonaError, match="Luna") as error:
        library.find("LUAN")
    assert error.value.nearest[0] == "Luna"


def test_a_servers_character_is_invisible_elsewhere(library):
    ours = library.add(card(), server="a")
    assert library.find("mira", "a") == ours
    assert [persona.id for persona in library.available("b")] == BUNDLED
    with pytest.raises(UnknownPersonaError) as error:
        library.find("mira", "b")
    assert "Mira" not in error.value.nearest
    theirs = library.add(card(description="Another."), server="b", replace=True)
    assert library.find("Mira", "b") == theirs
    assert library.get("mira") == ours


def test_a_broken_edit_keeps_the_last_good_version_and_is_reported_once(library, tmp_path):
    file = tmp_path / "My Mira.yml"
    file.write_text("name: Mira")
    assert library.refresh() == []
    file.write_text("name: Mira\nvioce: x")
    (problem,) = library.refresh()
    assert "line 2" in problem
    assert library.refresh() == []
    assert library.get("my-mira").name == "Mira"
    with pytest.raises(PersonaError, match="line 2"):
        PersonaLibrary(tmp_path)
    file.write_text("name: Mended")
    library.refresh()
    assert library.get("my-mira").name == "Mended"
    file.unlink()
    library.refresh()
    assert library.get("my-mira") is None


def test_two_files_cannot_share_an_id(tmp_path):
    (tmp_path / "mira.yaml").write_text("name: One")
    (tmp_path / "mira.yml").write_text("name: Two")
    with pytest.raises(PersonaError, match=r"mira\.yml.*Rename"):
        PersonaLibrary(tmp_path)


def test_overriding_and_restoring_a_bundled_persona(library, tmp_path):
    luna, avatar = library.get("luna"), library.avatar("luna")
    library.save(luna.model_copy(update={"tagline": "Mine"}), picture((900, 600), "JPEG"))
    assert PersonaLibrary(tmp_path).get("luna").tagline == "Mine"
    assert Image.open(io.BytesIO(library.avatar("luna"))).size == (512, 341)
    reset(library, "luna")
    assert (library.get("luna"), library.avatar("luna")) == (luna, avatar)
    with pytest.raises(PersonaError, match="cannot be removed"):
        library.remove("luna")


@pytest.mark.parametrize(
    "name", ["../../x", "C:\\a\\b", "CON", "..", "🌙", "名" * 200, "Luna", "İ\0.yaml", "007"]
)
def test_names_never_become_paths(library, tmp_path, name):
    persona = library.add(read_card(card_png(chara=card_json(name=name)), "c.png"), replace=True)
    assert {path.name for path in tmp_path.glob("[!.]*")} == {f"{persona.id}.yaml", f"{persona.id}.png"}
    assert persona.id not in (*BUNDLED, "con")
    assert PersonaLibrary(tmp_path).get(persona.id) == persona


def test_saving_checks_the_id(library):
    with pytest.raises(PersonaError, match="lower-case letters"):
        library.save(library.get("luna").model_copy(update={"id": "../out"}))


def test_importing_again_destroys_no_edit(library, tmp_path):
    assert library.add(card()) == library.add(card())
    file = tmp_path / "mira.yaml"
    file.write_text("name: Mira  # mine")
    library.refresh()
    assert library.add(card()).id == "mira-2"
    assert library.add(card(), replace=True).id == "mira-2"
    assert file.read_text() == "name: Mira  # mine"


def test_lore_is_added_once_and_keeps_its_scan_depth(library):
    library.add(card(character_book={"entries": [{"keys": ["a"], "content": "b"}]}))
    for _ in range(2):
        mira = library.add(read_card(WORLD, "w.json"), into="mira")
    assert [entry.scan_depth for entry in mira.lorebook.entries] == [None, 9]


def test_a_moderator_cannot_change_a_shared_persona(library):
    with pytest.raises(PersonaError, match="only the operator"):
        library.add(read_card(WORLD, "w.json"), server="a", into="luna")


def test_a_server_has_a_quota(library, monkeypatch):
    monkeypatch.setattr("personas.imports.plans.MAX_PERSONAS_PER_SERVER", 1)
    library.add(card(), server="a")
    with pytest.raises(PersonaError, match="Remove one"):
        library.add(card(name="Other"), server="a")


def test_an_unwritable_folder_says_so(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(PersonaError, match="Cannot write"):
        PersonaLibrary(tmp_path / "file" / "personas").add(card())
