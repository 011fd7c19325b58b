import pytest

from personas.cards import read_card
from personas.library import PersonaLibrary
from personas.roleplay import is_for_roleplay
from personas.schema import Persona

NARRATED = "*She looks up from the forge.* You're late."


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"greetings": NARRATED}, True),
        ({"greetings": "*她放下手中的剑，转身看着你*你来了。"}, True),
        ({"greetings": "（推开客栈的门，抖落一身雪）客官，住店吗？"}, True),
        ({"greetings": "雨下了一整夜。她站在屋檐下，手里攥着那封没有寄出的信。「你终于来了。」"}, True),
        (
            {"greetings": 'The captain never looks up from the charts that cover her desk. "Shut it."'},
            True,
        ),
        ({"greetings": "You wake in a cell with no memory of the night before."}, True),
        ({"system_prompt": "This is a never-ending roleplay."}, True),
        ({"post_history": "Never speak or act for {{user}}."}, True),
        ({"card_data": {"tags": ["角色扮演"]}}, True),
        ({"voice": "A lab assistant with a secret.", "greetings": NARRATED}, True),
        ({"roleplay": True}, True),
        ({"greetings": NARRATED, "roleplay": False}, False),
        ({"greetings": NARRATED, "voice": "A helpful AI assistant."}, False),
        ({"greetings": "*waves* Hi! I'm *so* glad you came. *smiles*"}, False),
        (
            {"greetings": "**Welcome to the help desk** for you\n* ask about your bills\n* or a refund"},
            False,
        ),
        ({"greetings": "你好！我可以帮你翻译（中文、英文和日文都可以）。"}, False),
        ({"system_prompt": "Answer plainly. Do not roleplay."}, False),
        ({"card_data": {"tags": 7}}, False),
    ],
)
def test_what_counts_as_written_for_roleplay(fields, expected):
    assert is_for_roleplay(Persona(id="vex", name="Vex", **fields)) is expected


def test_no_bundled_persona_is(tmp_path):
    assert [is_for_roleplay(each) for each in PersonaLibrary(tmp_path).all()] == [False] * 4


@pytest.mark.shared
def test_real_cards(shared):
    paths = [path for path in (shared / "data/cards").iterdir() if path.stem != "expected"]
    personas = [persona for path in paths if (persona := read_card(path.read_bytes(), path.name).persona)]
    assert {each.name for each in personas if is_for_roleplay(each)} == {
        "Albert Einstein",
        "Chiharu Yamada",
        "Flux the Cat",
        "Seraphina",
    }
