"""Whatever the file, the reader refuses it clearly or gives a persona that works."""

import json

from hypothesis import given, settings
from hypothesis import strategies as st

from personas.cards import export_card, read_card
from personas.cards.character import SPELLINGS
from personas.errors import PersonaError
from personas.files import render_persona
from personas.lorebook import activate
from personas.schema import Entry, Persona
from personas.stock_lines import stock_line
from personas.yaml_files import parse_yaml
from tests.support.cards import archive, card_json, card_png

PIECES = [
    "{{",
    "}}",
    "char",
    "random:",
    ",",
    "\n",
    "<START>",
    "{{user}}:",
    "@@",
    "activate",
    "/",
    "(",
    "\ud800",
]
TEXT = st.text(max_size=12) | st.lists(st.sampled_from(PIECES), max_size=8).map("".join)
VALUES = st.recursive(
    TEXT | st.none() | st.booleans() | st.integers() | st.floats(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=4,
)


def objects(keys):
    return st.dictionaries(st.sampled_from(list(keys)), VALUES, max_size=6)


CARDS = st.builds(
    lambda fields, entries, own: (
        {"character_book": {"entries": entries}, "extensions": {"moodring": own}} | fields
    ),
    objects([*SPELLINGS, "assets", "avatar", "tags", "data", "entries", "extensions"]),
    st.lists(objects([*Entry.model_fields, "extensions", "selectiveLogic", "probability"]), max_size=2),
    st.just({}) | objects(Persona.model_fields),
)
SEEDS = [
    card_png("zTXt", chara=card_json()),
    archive({"card.json": card_json()}),
    b"name: A\ncontext: [b, &c d]",
]


def check(data):
    try:
        card = read_card(data, "fuzz")
    except PersonaError:
        return
    activate(card.lorebook, ["a, char"], 100)
    if persona := card.persona:
        assert stock_line(persona, "greeting", "en")
        assert Persona(id=persona.id, **parse_yaml(render_persona(persona), "f").data) == persona
        assert read_card(export_card(persona, card.avatar), "fuzz").persona == persona


@settings(derandomize=True, deadline=None, max_examples=150)
@given(CARDS)
def test_any_json(card):
    check(json.dumps(card).encode())


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.sampled_from(SEEDS), st.integers(0, 400), st.integers(0, 4), st.binary(max_size=4))
def test_damaged_files(seed, position, removed, inserted):
    position %= len(seed)
    check(seed[:position] + inserted + seed[position + removed :])
