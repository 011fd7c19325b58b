"""Importing over what an earlier release stored."""

import json

import pytest

from personas.cards import read_card
from personas.imports.importing import preview_import
from personas.imports.plans import Wishes
from personas.library import PersonaLibrary
from personas.lorebook import activate
from personas.macros import Macros
from personas.schema import Lorebook
from tests.support.cards import card_json

ENTRIES = [
    {"keys": ["bell"], "content": "It rang at the reef.", "extensions": {"probability": 1, "delay": 50}},
    {"keys": ["reef"], "content": "Nine rocks."},
]
CARD = read_card(card_json(character_book={"entries": ENTRIES}), "mira.json")
# As the last release wrote that card.
STORED = """\
format: 1
name: Mira
tagline: A lighthouse keeper.
voice: A lighthouse keeper.
greetings: ["Ahoy, {{user}}."]
lorebook:
  entries:
    - {keys: [bell], content: It rang at the reef., card_data: {probability: 1, delay: 50}}
    - {keys: [reef], content: Nine rocks.}
"""


@pytest.fixture
def library(tmp_path):
    (tmp_path / "mira.yaml").write_text(STORED)
    return PersonaLibrary(tmp_path)


def world_info(*entries, **book):
    return read_card(json.dumps({"entries": entries, **book}).encode(), "world.json")


def left_out(library, card, into):
    return preview_import(library, card, Wishes(into=into)).left_out


def lore(persona, text):
    return [entry.content for entry in activate(persona.lorebook, [text], 1000)]


def test_stored_settings_stay_inert_and_recursion_stays_off(library):
    assert lore(library.get("mira"), "the bell") == ["It rang at the reef."]


def test_added_lore_recurses_without_changing_the_entries_that_were_there(library):
    added = world_info(
        {"key": "ship", "content": "Its mast hit the reef."}, {"key": "mast", "content": "It rang."}
    )
    mira = library.add(added, into="mira")
    assert lore(mira, "the ship") == ["Its mast hit the reef.", "It rang."]
    assert lore(mira, "the bell") == ["It rang at the reef."]
    assert left_out(library, added, "mira") == ()


def test_added_lore_that_forbids_recursion_gets_none(library):
    library.add(CARD, replace=True)
    mira = library.add(
        world_info({"key": "ship", "content": "A reef."}, recursive_scanning=False), into="mira"
    )
    assert lore(mira, "the ship") == ["A reef."]


@pytest.mark.parametrize("into", [None, "mira"])
def test_importing_it_again_makes_no_twin_and_says_how_to_update(library, tmp_path, into):
    mira = library.add(CARD, into=into)
    assert (mira, (tmp_path / "mira.yaml").read_text()) == (library.get("mira"), STORED)
    assert library.get("mira-2") is None
    assert "--replace" in left_out(library, CARD, into)[0]
    assert "--replace" in CARD.left_out_of(mira, into)[0]
    mira = library.add(CARD, into=into, replace=True)
    assert [entry.delay for entry in mira.lorebook.entries] == [50, 0]
    assert left_out(library, CARD, into) == CARD.left_out_of(mira, into) == ()


def test_a_card_with_other_lore_is_another_character(library):
    assert library.add(read_card(card_json(character_book=ENTRIES[:1]), "mira.json")).id == "mira-2"


def test_a_stored_book_recurses_through_its_text_as_written():
    entries = [
        {"keys": "bell", "content": "{{char}} rang it. {{// reef}}"},
        *(
            {"keys": key, "content": f"by {number}"}
            for number, key in enumerate(["Mira", "reef", "{{char}}"])
        ),
    ]
    book = {"recursive_scanning": True, "entries": entries}
    stored, imported = (
        [entry.content for entry in activate(each, ["the bell"], 1000, macros=Macros(char="Mira"))[1:]]
        for each in (Lorebook(**book), world_info(*entries).lorebook)
    )
    assert (stored, imported) == (["by 1", "by 2"], ["by 0", "by 2"])


@pytest.mark.parametrize(
    ("said", "stored", "imported"), [("", "灯", "灯"), ("bell", "灯b", "灯b"), ("bell, reef", "br", "灯b")]
)
def test_a_long_entry_leaves_room_for_others_and_displaces_none_that_were_stored(said, stored, imported):
    entries = [
        {"constant": True, "content": "灯" * 760},
        {"keys": "bell", "content": "b" * 400},
        {"keys": "reef", "content": "r" * 1600},
    ]
    for book, expected in ((Lorebook(entries=entries), stored), (world_info(*entries).lorebook, imported)):
        assert "".join(each.content[0] for each in activate(book, [said], 724, spare_tokens=300)) == expected


@pytest.mark.parametrize("replace", [False, True])
def test_importing_it_again_keeps_the_operators_model(library, tmp_path, replace):
    library.save(library.get("mira").model_copy(update={"model": "big-one"}))
    mira = library.add(CARD, replace=replace)
    assert (mira.id, mira.model) == ("mira", "big-one")
    assert PersonaLibrary(tmp_path).get("mira") == mira
