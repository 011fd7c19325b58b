import base64
import io
import json

import pytest
from PIL import Image

from personas.cards import export_card, read_card
from personas.cards.decorators import FOR_GOOD
from personas.errors import PersonaError
from personas.schema import Entry, Example, Persona
from tests.support.cards import card_json

SHARED = {"position": 4, "depth": 2, "role": 2, "probability": 30, "useProbability": True, "group": "a, b"}
SHARED |= {"sticky": 3, "cooldown": 5, "delay": 7}
IN_A_CARD = SHARED | {"group_weight": 20, "group_override": True, "use_group_scoring": True}
IN_A_CARD |= {"delay_until_recursion": 1}
IN_WORLD_INFO = SHARED | {"groupWeight": 20, "groupOverride": True, "useGroupScoring": True}
IN_WORLD_INFO |= {"delayUntilRecursion": True}
MEANT = Entry(
    keys="k", content="x", position="at_depth", depth=2, role="assistant", probability=30, groups=["a", "b"],
    group_weight=20, group_override=True, group_scoring=True, sticky=3, cooldown=5, delay=7,
    delay_until_recursion=1,
)  # fmt: skip
ELIZA = {
    "name": "Ada Byte",
    "system": "Speak as {{agentName}}.",
    "bio": ["A retired robot.", "Repairs clocks."],
    "lore": ["Once sank a ferry."],
    "adjectives": ["calm", "wise"],
    "topics": ["clocks", "tides"],
    "style": {"all": ["Be brief."], "chat": ["No emoji."], "post": ["Use hashtags."]},
    "knowledge": ["Brass does not rust.", {"path": "notes.md"}],
    "messageExamples": [
        [
            {"user": "{{user1}}", "content": {"text": "Hi"}},
            {"user": "Ada", "content": {"text": "Tick, {{user1}}."}},
        ],
        [{"name": "Ada Byte", "content": {"text": "Tock."}}],
    ],
    "settings": {"secrets": {"OPENAI_API_KEY": "sk-hush"}},
    "plugins": ["@elizaos/plugin-sql"],
}


def read(content):
    return read_card(json.dumps(content).encode(), "file.json")


def card_with(*entries, **book):
    return read_card(card_json(character_book={"entries": entries, **book}), "mira.json")


def exported(persona):
    text = Image.open(io.BytesIO(export_card(persona, None))).text["ccv3"]
    return json.loads(base64.b64decode(text))["data"]


def test_a_card_and_a_world_info_file_say_the_same():
    card = card_with({"keys": ["k"], "content": "x", "position": "after_char", "extensions": IN_A_CARD})
    world = read({"entries": {"0": {"key": ["k"], "content": "x", **IN_WORLD_INFO}}})
    assert card.lorebook.entries == world.lorebook.entries == (MEANT,)
    assert card.left_out == world.left_out == ()


def test_an_export_has_the_settings_where_sillytavern_reads_them():
    persona = Persona(id="mira", name="Mira", lorebook={"entries": [MEANT], "token_budget": 400})
    data = exported(persona)
    assert data["character_book"]["entries"][0]["extensions"].items() >= IN_A_CARD.items()
    assert "lorebook" not in data["extensions"]["moodring"]
    assert read_card(export_card(persona, None), "a.png").persona == persona


def test_settings_that_an_earlier_import_only_stored_stay_inert_through_an_export():
    entry = {"keys": "k", "content": "x", "card_data": {"probability": 30, "sticky": 3}}
    persona = Persona(id="mira", name="Mira", lorebook={"entries": [entry]})
    assert exported(persona)["character_book"]["entries"][0]["extensions"]["sticky"] == 3
    assert read_card(export_card(persona, None), "a.png").persona == persona


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({"probability": 250, "sticky": -1, "cooldown": "4", "delay": None}, {"cooldown": 4}),
        ({"probability": -5, "depth": -1, "groupWeight": "x"}, {"probability": 0, "depth": 0}),
        ({"probability": 30, "useProbability": False}, {}),
        ({"probability": None, "role": None, "group": " , ", "delayUntilRecursion": False}, {}),
        (
            {"probability": [1], "position": {"a": 1}, "role": 9, "sticky": 2.7},
            {"position": "after_char", "sticky": 2},
        ),
        ({"position": "2", "group": ["a", "a", 7]}, {"position": "before_note", "groups": ("a", "7")}),
        ({"position": 6, "role": "user"}, {"position": "after_examples", "role": "user"}),
        ({"content": "@@depth 0\n@@role user"}, {"position": "at_depth", "depth": 0, "role": "user"}),
        ({"content": "@@depth 1\n@@position after_desc"}, {"position": "after_char", "depth": 1}),
        ({"content": "@@activate_only_after 3\n@@probability 5"}, {"delay": 6, "probability": 5}),
        ({"content": "@@keep_activate_after_match"}, {"sticky": FOR_GOOD}),
        ({"content": "@@dont_activate_after_match"}, {"cooldown": FOR_GOOD}),
    ],
)
def test_odd_values_and_decorators(given, expected):
    assert card_with(given).lorebook.entries[0].model_dump(exclude_defaults=True) == expected


def test_recursion_is_on_unless_the_book_says_otherwise():
    books = [card_with({}, recursive_scanning=value).lorebook for value in (None, True, False)]
    assert [book.recursive_scanning for book in books] == [True, True, False]


def test_a_token_budget_holds_unless_the_book_was_never_played_with_it():
    assert card_with({"content": "short"}, token_budget=500).lorebook.token_budget == 500
    for entry in ({"content": "塔" * 700}, {"extensions": {"useProbability": True}}):
        card = card_with(entry, token_budget=500)
        assert card.lorebook.token_budget is None
        assert "token_budget of 500" in card.left_out[0]
        assert exported(card.persona)["character_book"]["token_budget"] == 500
        assert read_card(export_card(card.persona, None), "a.png").persona == card.persona


def test_only_settings_that_do_nothing_are_listed():
    no_filter = {"characterFilter": {"isExclude": True, "names": [], "tags": []}, "triggers": []}
    card = card_with({"keys": ["/{{char}}s?/"], **no_filter}, {"ignoreBudget": True, "matchScenario": True})
    assert [note.split(" (")[0] for note in card.left_out] == [
        "lore setting: ignoring the budget",
        "lore setting: matching keys in the card's text",
    ]


def test_an_elizaos_file_is_read_without_its_secrets():
    card = read(ELIZA)
    persona = card.persona
    for phrase in (
        "retired robot",
        "Repairs clocks",
        "sank a ferry",
        "tides",
        "brief",
        "No emoji",
        "calm, wise",
    ):
        assert phrase in persona.voice
    assert (persona.name, persona.system_prompt) == ("Ada Byte", "Speak as {{char}}.")
    assert persona.examples == (Example(user="Hi", reply="Tick, {{user}}."), Example(reply="Tock."))
    assert persona.lorebook.entries == (Entry(constant=True, content="Brass does not rust."),)
    assert not any(word in persona.model_dump_json() for word in ("sk-hush", "hashtags"))
    assert card.left_out == ("elizaOS's plugins, settings, knowledge that is kept in other files",)


def test_the_smallest_elizaos_file_is_read():
    persona = read({"name": "Ada", "bio": "A robot.", "system": "Be Ada."}).persona
    assert (persona.voice, persona.system_prompt) == ("A robot.", "Be Ada.")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{"name": "Ada", "backstory": "A robot."}', "fields backstory"),
        (b'{"name": "my-package", "version": "1.0"}', "fields version"),
        (b'{"name": "Ada", "bio": [], "messageExamples": [[{}]]}', "no description"),
        (card_json(description=" ", first_mes="", character_book={"entries": [{}]}), "no description"),
        (b"format: 1\nname: Ada", "no description"),
    ],
)
def test_an_empty_character_is_refused(content, cause):
    with pytest.raises(PersonaError, match=f"ada: It would give an empty character.*{cause}"):
        read_card(content, "ada")
