from typing import get_args

import pytest

from personas.schema import Occasion, Persona
from personas.stock_lines import stock_line


def mira(**fields):
    return Persona(id="mira", name="Mira", **fields)


@pytest.mark.parametrize("occasion", get_args(Occasion))
def test_a_bare_persona_has_every_line(occasion):
    english, chinese, other = (stock_line(mira(), occasion, language) for language in ("en", "zh", "fr"))
    assert english == other
    assert english.isascii()
    assert not chinese.isascii()
    assert "{{" not in english + chinese


def test_own_lines_rotate_and_never_answer_in_the_wrong_language():
    persona = mira(lines={"en": {"cool": ["Hm, {{user}}.", "So."]}})
    assert [stock_line(persona, "cool", "en", user="Sam", seed=seed) for seed in (0, 1)] == [
        "Hm, Sam.",
        "So.",
    ]
    assert stock_line(persona, "cool", "zh") == stock_line(mira(), "cool", "zh")


def test_greetings_come_from_the_card():
    persona = mira(nickname="M", greetings="I'm {{char}}.", group_greetings="Hello, all.")
    assert stock_line(persona, "greeting", "zh") == "I'm M."
    assert stock_line(persona, "greeting", "en", in_group=True) == "Hello, all."


def test_a_line_that_comes_out_empty_falls_back():
    assert "Mira" in stock_line(mira(greetings="{{// nothing}}"), "greeting", "en")


def test_a_servers_character_cannot_write_the_crisis_line():
    persona = mira(server="discord:1", lines={"en": {"crisis": "Whatever."}})
    assert stock_line(persona, "crisis", "en") == stock_line(mira(), "crisis", "en")
