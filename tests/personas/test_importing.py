"""Importing a card again, updating an earlier import, and twins."""

import json

import pytest

from personas import lifecycle
from personas.cards import read_card
from personas.errors import BadNameError, ConflictError, PersonaError, UnclearUpdateError
from personas.files import render_persona
from personas.imports.importing import import_card, preview_import
from personas.imports.plans import Wishes
from personas.library import PersonaLibrary
from personas.schema import Entry, Temperament
from personas.twins import labels
from tests.support.cards import archive, card_json, card_png, picture

BELL, REEF = {"keys": ["bell"], "content": "Mira rang it."}, {"keys": ["reef"], "content": "Nine rocks."}
FIRST = {"scenario": "A storm.", "character_book": {"entries": [BELL, REEF]}}
NEWER = FIRST | {"description": "Mira is a cold ferry pilot who loves tea."}
HAND_WRITTEN = "name: Mira  # mine\nvoice: A baker.\n"


@pytest.fixture
def library(tmp_path):
    return PersonaLibrary(tmp_path)


def card(fields=FIRST, **more):
    return read_card(card_json(**fields | more), "card.json")


def imports(library, file, **wishes):
    plan = import_card(library, file, Wishes(**wishes)).plan
    return plan.outcome, plan.persona.id


def edit(library, persona_id="mira", **fields):
    library.save(library.get(persona_id).model_copy(update=fields))


def lore(library):
    return [entry.content for entry in library.get("mira").lorebook.entries]


def write(library, name, text):
    (library.folder / name).write_text(text)
    library.refresh()


def on_disk(library):
    return {path: path.read_bytes() for path in library.folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("replace", [False, True])
def test_the_same_card_is_already_here_after_edits_a_rename_and_a_restart(library, replace):
    assert imports(library, card()) == ("added", "mira")
    edit(library, voice="Mine.", moods={"happy": "Hums."})
    lifecycle.rename(library, "mira", "Nora")
    before, restarted = on_disk(library), PersonaLibrary(library.folder)
    saved_elsewhere = card(create_date="today", extensions={"fav": True})
    assert imports(restarted, saved_elsewhere, replace=replace) == ("unchanged", "mira")
    assert on_disk(library) == before


def test_the_same_card_as_a_png_gives_only_a_picture_that_was_never_there(library):
    as_png = read_card(card_png(chara=card_json(**FIRST)), "card.png")
    imports(library, card())
    assert (imports(library, as_png), library.avatar("mira")) == (("unchanged", "mira"), as_png.avatar)
    for own in (picture((5, 5)), None):
        library.set_avatar("mira", own)
        assert (imports(library, as_png, replace=True), library.avatar("mira")) == (
            ("unchanged", "mira"),
            own,
        )


@pytest.mark.parametrize("persona_id", ["mira", "luna", "thorn"])
@pytest.mark.parametrize("replace", [False, True])
def test_an_export_is_already_here(library, persona_id, replace):
    imports(library, card())
    edit(library, voice="Mine.", tastes={"tea": 1})
    lifecycle.rename(library, "mira", "Nora")
    exported = read_card(lifecycle.as_card(library, library.get(persona_id)), "export.png")
    assert exported.persona.provenance is None
    assert imports(library, exported, replace=replace) == ("unchanged", persona_id)


def test_an_update_keeps_what_the_card_does_not_carry_or_has_not_changed(library):
    imports(library, card())
    own = {"moods": {"happy": "Hums."}, "tastes": {"rose": 1}, "temperament": Temperament(gain=2)}
    own |= {"scenario": "A calm.", "model": "big", "lines": {"en": {"greeting": ("Oi.",)}}, "tagline": "Mine"}
    edit(library, **own)
    library.set_portraits("mira", {"happy": picture()})
    assert imports(library, card(NEWER), replace=True) == ("updated", "mira")
    mira = PersonaLibrary(library.folder).get("mira")
    assert ({name: getattr(mira, name) for name in own}, mira.voice) == (own, NEWER["description"])
    assert list(library.portraits("mira")) == ["happy"]
    assert imports(library, card(NEWER), replace=True) == ("unchanged", "mira")


def test_an_update_follows_the_cards_lore_and_keeps_the_operators(library):
    mast, gull = {"keys": ["mast"], "content": "Tall."}, {"keys": ["gull"], "content": "Loud."}
    imports(library, card(character_book={"entries": [BELL, REEF, mast, gull]}))
    book = library.get("mira").lorebook
    bell, reef, kept_mast, _ = book.entries
    entries = (bell, reef.model_copy(update={"content": "Ten rocks."}), kept_mast, Entry(content="Mine."))
    edit(library, lorebook=book.model_copy(update={"entries": entries}))
    newer = [BELL | {"content": "It cracked."}, REEF, gull, {"keys": ["fog"], "content": "Thick."}]
    imports(library, card(character_book={"entries": newer}), replace=True)
    assert lore(library) == ["It cracked.", "Ten rocks.", "Mine.", "Thick."]


def test_an_update_keeps_a_new_name_in_the_new_text(library):
    imports(library, card())
    lifecycle.rename(library, "mira", "Nora")
    assert imports(library, card(NEWER, character_book={"entries": [REEF]}), replace=True)[1] == "mira"
    nora = library.get("mira")
    assert (nora.name, nora.voice[:7], nora.tagline[:7]) == ("Nora", "Nora is", "Nora is")
    assert lore(library) == ["Nine rocks."]


def test_replace_passes_over_a_hand_written_a_bundled_and_a_servers_persona(library):
    write(library, "mira.yaml", HAND_WRITTEN)
    assert imports(library, card(), server="a", replace=True) == ("added", "mira-2")
    assert imports(library, card(), replace=True) == ("added", "mira-3")
    assert imports(library, card(NEWER), replace=True) == ("updated", "mira-3")
    assert imports(library, card(name="Luna"), replace=True) == ("added", "luna-2")
    assert library.path("mira").read_text() == HAND_WRITTEN
    assert library.get("mira-2").voice == "A lighthouse keeper."


def test_of_two_imports_of_a_name_the_likelier_is_updated_and_a_tie_is_refused(library):
    witch = {"description": "A witch.", "first_mes": "Who knocks?"}
    imports(library, card())
    imports(library, card(witch))
    assert imports(library, card(witch, description="An old witch."), replace=True) == ("updated", "mira-2")
    stranger = card({"description": "A spy.", "first_mes": "Hush."})
    with pytest.raises(UnclearUpdateError, match="mira, mira-2"):
        imports(library, stranger, replace=True)
    assert imports(library, stranger, update="mira-2") == ("updated", "mira-2")


def test_an_earlier_releases_import_is_known_by_its_text(library):
    write(library, "mira.yaml", HAND_WRITTEN)
    write(library, "mira-2.yaml", render_persona(card().persona))
    edit(library, "mira-2", voice="Mine.", tagline="Mine", moods={"happy": "Hums."})
    assert imports(library, card()) == ("unchanged", "mira-2")
    assert imports(library, card(), replace=True) == ("updated", "mira-2")
    assert library.get("mira-2").voice == card().persona.voice
    assert imports(library, card(NEWER), replace=True) == ("updated", "mira-2")
    assert (library.get("mira-2").moods, library.get("mira-2").tagline) == ({"happy": "Hums."}, "Mine")


@pytest.mark.parametrize("change", [{"voice": "Mine.", "tagline": "Mine"}, {"name": "Nora"}])
def test_replace_finds_an_earlier_releases_import_that_was_changed_by_hand(library, change):
    write(library, "mira.yaml", render_persona(card().persona.model_copy(update=change)))
    assert imports(library, card(NEWER), replace=True) == ("updated", "mira")


def test_replace_finds_an_earlier_releases_import_of_a_persona_file(library):
    text = "name: Mira\ntagline: Bakes\nvoice: A baker."
    write(library, "mira.yaml", render_persona(read_card(text.encode(), "m.yaml").persona))
    newer = read_card(f"{text} She sings.".encode(), "m.yaml")
    assert imports(library, newer, replace=True) == ("updated", "mira")


def test_a_hand_written_persona_stays_one_after_a_save(library):
    write(library, "mira.yaml", HAND_WRITTEN)
    edit(library, scenario=FIRST["scenario"])
    assert imports(library, card(), replace=True) == ("added", "mira-2")


def test_removing_an_unwanted_twin_and_using_replace_updates_as_the_note_says(library):
    imports(library, card())
    assert imports(library, card(NEWER)) == ("added", "mira-2")
    library.remove("mira-2")
    assert imports(library, card(NEWER), replace=True) == ("updated", "mira")


def test_a_newcomer_does_not_take_over_a_nickname(library):
    write(library, "keeper.yaml", "name: Miranda\nnickname: Mira\n")
    with pytest.raises(BadNameError, match="taken by Miranda"):
        library.create("Mira")
    report = import_card(library, card(), Wishes())
    assert (report.label, report.twins) == ("Mira (mira-2)", ["keeper"])
    assert PersonaLibrary(library.folder).find("Mira").id == "keeper"


def test_an_update_does_not_take_over_anothers_name(library):
    imports(library, card(name="Abe"))
    imports(library, card())
    with pytest.raises(PersonaError, match='taken by "mira"'):
        imports(library, card(NEWER), update="abe")
    assert imports(library, card(name="Nora"), update="abe") == ("updated", "abe")


def test_a_removed_persona_comes_back_with_its_card_and_a_copy_leaves_it_alone(library):
    imports(library, card())
    edit(library, voice="Mine.")
    library.remove("mira")
    assert imports(library, card(), copy=True) == ("added", "mira-2")
    library.path("mira-2").unlink()
    assert (imports(library, card()), library.get("mira").voice) == (("added", "mira"), "Mine.")


def test_a_duplicate_is_not_taken_for_the_import(library):
    imports(library, card())
    assert lifecycle.duplicate(library, "mira", "Abe").provenance is None


@pytest.mark.parametrize("first", ["mira.yaml", "the-keeper.yaml"])
def test_the_first_of_a_name_keeps_it_across_a_restart(library, first):
    write(library, first, HAND_WRITTEN)
    imports(library, card())
    imports(library, card(), copy=True)
    for each in (library, PersonaLibrary(library.folder)):
        assert each.find("Mira").voice == "A baker."
        assert list(labels(each.all()).values())[4:] == ["Mira", "Mira (mira-2)", "Mira (mira-3)"]
        assert each.find("Mira (mira-3)").id == "mira-3"


def test_a_preview_writes_nothing_and_goes_stale(library):
    assert preview_import(library, card(), Wishes()).plan.outcome == "added"
    assert on_disk(library) == {}
    imports(library, card())
    before, preview = on_disk(library), preview_import(library, card(NEWER), Wishes(replace=True))
    assert ([each.label for each in preview.plan.changes], on_disk(library)) == (
        ["Tagline", "Description"],
        before,
    )
    edit(library, voice="Mine.")
    with pytest.raises(ConflictError):
        import_card(library, card(NEWER), Wishes(replace=True), preview.revision)
    assert library.get("mira").voice == "Mine."


@pytest.mark.parametrize(
    "content",
    [json.dumps({"entries": [REEF]}).encode(), archive({"joy.png": picture()})],
    ids=["lore", "zip"],
)
def test_lore_and_sprites_have_an_outcome_too(library, content):
    file = read_card(content, "file")
    assert [imports(library, file, into="luna")[0] for _ in range(2)] == ["updated", "unchanged"]
