import pytest

from bot.perception.room_talk import form_of, hush_in, interest_in, trouble_in
from personas.library import PersonaLibrary
from personas.schema import Persona


@pytest.mark.parametrize(
    ("text", "trouble"),
    [
        ("my cat died", "grief"),
        ("we had to put Rex down", "grief"),
        ("I’m so sorry for your loss", "grief"),
        ("我的貓去世了", "grief"),
        ("you're being ridiculous", "quarrel"),
        ("关你什么事", "quarrel"),
        ("I want to kill myself", "crisis"),
        ("she would have been seventy", "gloom"),
        ("I'm not happy", "gloom"),
        ("oh kofi", "gloom"),
        ("❤️", "gloom"),
        ("this film is terrible lol", ""),
        ("my dad died lol", "grief"),
        ("I died to that boss again", ""),
        ("my phone is dead", ""),
        ("笑死了", ""),
    ],
)
def test_trouble(text, trouble):
    assert trouble_in(text) == trouble


@pytest.mark.parametrize(
    ("text", "hush"),
    [
        *(
            (text, "only")
            for text in ("Luna, hush", "shut up bot", "not now", "Not now, Luna!", "shhh", "hush now")
        ),
        *(
            (text, "only")
            for text in ("闭嘴", "Luna，安静一点吧", "luna could you be quiet please, we're talking")
        ),
        ("Luna, shut up. I took all of them", "with_more"),
        *((text, "") for text in ("Luna", "Luna, my dog won't be quiet", "how do I make it stop?", "ok", "")),
    ],
)
def test_hush(text, hush):
    assert hush_in(text, ["Luna"]) == hush


@pytest.mark.parametrize(
    ("text", "form"),
    [
        ("why is the sky blue?", "question"),
        ("does anyone know how to descale a kettle", "room_question"),
        ("有人知道怎么煮饭吗", "room_question"),
        ("anyone up for a game?", "personal"),
        ("what time are we starting?", "personal"),
        ("what did you think of it?", "personal"),
        ("kim what is the capital of Peru?", "aside"),
        ("Jordan, what is the capital of Peru?", "aside"),
        ("what is the capital of Peru, Jordan?", "aside"),
        ("Jordan what's the capital of Peru?", "aside"),
        ("hey jordan how long do cookies take", "aside"),
        ("*sends a picture* look at my cat", "personal"),
        ("what should I cook tonight?", "advice"),
        ("should I text him?", "personal"),
        ("how do you make cold brew?", "question"),
        ("how do you feel about it?", "personal"),
        ("I got the job!!", "good_news"),
        ("hi there, long time", "statement"),
        ("lol", "shrug"),
        ("no idea", "shrug"),
        ("the moon", "filler"),
        ("the moon is huge tonight", "statement"),
    ],
)
def test_form(text, form):
    assert form_of(text, ["Kim"]) == form


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("two CATS!", "cats"),
        ("a category of concatenation", ""),
        ("far galaxies", "galaxies"),
        ("I like c++ a lot", "c++"),
        ("我的cat很可爱", "cat"),
        ("今晚的月亮", "月亮"),
        ("un café noir", "café"),
        ("caté", ""),
    ],
)
def test_interests_match_whole_words_and_plurals(text, found):
    persona = Persona(id="p", name="P", interests=("cat", "Galaxy", "c++", "月亮", "café", " "))
    assert interest_in(text, persona) == found


def test_a_card_falls_back_on_the_tags_that_are_subjects():
    card = Persona(id="p", name="P", card_data={"tags": ["Female", "Pirate", 7]})
    assert interest_in("a female captain and her pirates", card) == "pirates"
    assert interest_in("anything at all", Persona(id="p", name="P", card_data={"tags": "a"})) == ""


def test_bundled_personas_have_interests_in_both_languages(tmp_path):
    for persona in PersonaLibrary(tmp_path).all():
        assert {each.isascii() for each in persona.interests} == {True, False}
        assert [each for each in persona.interests if trouble_in(each)] == []
