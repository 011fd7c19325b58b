import pytest

from personas.cards import read_card
from personas.errors import BadNameError, PersonaError, RefusedError
from personas.library import PersonaLibrary
from personas.lifecycle import MAX_REMOVED_PER_SERVER, all_removed, bring_back, duplicate, rename
from personas.renaming import renamed
from personas.schema import Persona
from tests.support.cards import card_json, picture


@pytest.fixture
def library(tmp_path):
    return PersonaLibrary(tmp_path)


def card(**fields):
    return read_card(card_json(**fields), "c.json")


def test_any_name_gets_a_safe_id_of_its_own(library):
    names = ["🌙", "🔥", "小雪", "../../etc/passwd", "New", "Luna!", "a: b # c"]
    ids = ["character", "character-2", "小雪", "etc-passwd", "new-2", "luna-2", "a-b-c"]
    assert [library.create(name).id for name in names] == ids
    assert [PersonaLibrary(library.folder).get(each).name for each in ids] == names


@pytest.mark.parametrize(
    ("name", "cause"), [(" \u200b", "needs a name"), ("x" * 81, "80"), ("LUNA", "taken")]
)
def test_a_bad_name_is_refused(library, name, cause):
    for give in (library.create, lambda name: rename(library, "sage", name)):
        with pytest.raises(BadNameError, match=cause):
            give(name)


def test_a_new_persona_never_gets_the_id_of_one_that_is_gone(library):
    library.remove(library.create("Mira").id)
    library.path(library.create("Mira").id).unlink()
    library.remove("sage")
    assert [library.create(name).id for name in ("Mira", "Sage")] == ["mira-3", "sage-2"]


def test_only_its_owners_card_gets_a_removed_personas_id(library):
    library.remove(library.add(card(), server="a").id)
    assert library.add(card(), server="b").id == "mira-2"
    assert library.add(card(description="Corrected"), server="a").id == "mira"
    assert all_removed(library) == []


def test_a_duplicate_has_the_pictures_and_its_own_name(library):
    copy = duplicate(library, "luna")
    assert (copy.id, copy.name, duplicate(library, "luna").name) == ("luna-2", "Luna 2", "Luna 3")
    assert copy.voice.startswith("You are Luna 2,")
    assert library.avatar(copy.id) == library.avatar("luna")
    assert library.portraits(copy.id) == library.portraits("luna")


def test_a_duplicate_is_not_taken_for_the_import(library):
    assert duplicate(library, library.add(card()).id).provenance is None


def test_a_rename_keeps_the_id_and_the_comments(library):
    library.create("Mira")
    before = library.path("mira").read_text()
    assert rename(library, "mira", "Nova").id == "mira"
    assert library.path("mira").read_text() == before.replace("name: Mira", "name: Nova")


@pytest.mark.parametrize(
    ("old", "nickname", "new", "text", "wanted", "char"),
    [
        ("Sage", "", "Oak", "Sage's sage, Sagebrush", "Oak's sage, Sagebrush", "Oak"),
        ("Mira Vale", "Mira", "Nova", "Mira Vale, or Mira", "Nova, or Nova", "Nova"),
        ("Mira Vale", "Mira", "Mira Lake", "Mira Vale, or Mira", "Mira Lake, or Mira", "Mira"),
        ("Mira", "", "Mira Vale", "Mira Vale, or Mira", "Mira Vale, or Mira Vale", "Mira Vale"),
        ("小雪", "", "小月", "你是小雪。", "你是小月。", "小月"),
        ("user", "", r"\1", "user, {{user}}", r"\1, {{user}}", r"\1"),
    ],
)
def test_the_old_name_is_replaced_in_the_text(old, nickname, new, text, wanted, char):
    persona = renamed(Persona(id="a", name=old, nickname=nickname, voice=text, greetings=text), new)
    assert (persona.voice, persona.greetings, persona.char) == (wanted, (wanted,), char)


@pytest.mark.parametrize("persona_id", ["mira", "sage"])
def test_a_removal_outlasts_a_restart_and_is_undone_whole(library, persona_id):
    library.create("Mira")
    library.set_portraits(persona_id, {"happy": picture()})
    before = library.get(persona_id), library.files.read(persona_id)
    library.remove(persona_id)
    again = PersonaLibrary(library.folder)
    assert (again.get(persona_id), [each.id for each in all_removed(again)]) == (None, [persona_id])
    assert (bring_back(again, persona_id), again.files.read(persona_id)) == before
    assert all_removed(library) == []


def test_somebody_is_always_left_to_answer(library):
    library.edit("luna", lambda luna: luna.model_copy(update={"server": "a"}))
    library.remove("sage")
    library.remove("thorn")
    for persona_id, cause in [("luna", "default persona"), ("ziggy", "no other persona")]:
        with pytest.raises(RefusedError, match=cause):
            library.remove(persona_id)


def test_moderators_cannot_fill_the_disk_with_removed_characters(tmp_path):
    library = PersonaLibrary(tmp_path, clock=iter(range(1000)).__next__)
    for number in range(MAX_REMOVED_PER_SERVER + 1):
        library.remove(library.add(card(name=f"n{number}"), server="a").id)
    assert len(all_removed(library)) == MAX_REMOVED_PER_SERVER
    assert list(tmp_path.rglob("n0*")) == []


def test_a_damaged_archive_is_listed_and_explained(library):
    (library.folder / "mira.removed.zip").write_bytes(b"junk")
    assert [each.name for each in all_removed(library)] == ["mira"]
    with pytest.raises(PersonaError, match="from a backup"):
        bring_back(library, "mira")
