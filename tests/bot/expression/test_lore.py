"""Where lore goes, in each kind of prompt."""

from dataclasses import replace

import pytest

from bot.core.appraisal import Appraisal
from bot.core.scene import Line
from bot.expression.budget import cuts, reply_tokens
from bot.expression.cued_prompt import CueLog
from bot.expression.prompt import reply_prompt
from bot.models.base import Profile
from bot.models.tokens import count_prompt
from personas.cards import read_card
from personas.schema import Persona
from tests.support.cards import card_json
from tests.support.scenes import decision, exchanges, scene, text_of

HOSTED, CUED = Profile("m", 4096), Profile("m", 4096, is_embedded=True)
EVERY_PROMPT = pytest.mark.parametrize(
    ("profile", "story"),
    [(HOSTED, ""), (CUED, ""), (HOSTED, "fiction"), (CUED, "fiction")],
    ids=["hosted", "cued", "story", "cued story"],
)
LONG_LORE = "灯塔在海角上已经暗了十年，守塔人仍然每夜上楼擦亮那面镜子。" * 26


def vex(*entries, **fields):
    return Persona(id="vex", name="Vex", voice="A pirate.", lorebook={"entries": entries}, **fields)


def always(content, position="at_depth", **fields):
    return {"constant": True, "content": content, "position": position} | fields


def prompt(profile, persona, text="Well?", story="", log=None, **changes):
    history = tuple(replace(line, persona_id=line.persona_id and persona.id) for line in exchanges(3))
    given = scene(text, persona=persona, in_story=bool(story), **{"history": history} | changes)
    return reply_prompt(profile, given, decision(story=story), Appraisal(), log)


def assert_in_order(messages, *phrases):
    places = [text_of(messages).index(phrase) for phrase in phrases]
    assert places == sorted(places)


@pytest.mark.parametrize(("profile", "story"), [(HOSTED, ""), (HOSTED, "fiction"), (CUED, "fiction")])
def test_depth_counts_back_from_the_latest_message(profile, story):
    persona = vex(*(always(f"D{depth}.", depth=depth) for depth in (0, 1, 4, 99)), post_history="Say arr.")
    messages = prompt(profile, persona, story=story)
    order = (
        "an AI",
        "D99.",
        "question 0",
        "question 1",
        "D4.",
        "answer 1",
        "answer 2",
        "D1.",
        "Well?",
        "D0.",
    )
    assert_in_order(messages, *order, "Say arr.")
    assert [message.role for message in messages].count("system") == 1


def test_a_role_decides_whose_message_it_is_but_the_prompt_never_ends_on_the_personas():
    entries = [always("I plot.", role="assistant", depth=2), always("Go on.", role="user", depth=3)]
    messages = prompt(HOSTED, vex(*entries, always("I begin.", role="assistant", depth=0)))
    assert {("assistant", "I plot."), ("user", "Go on.")} <= {(each.role, each.text) for each in messages}
    assert (messages[-1].role, "I begin." in messages[-1].text) == ("user", True)


@EVERY_PROMPT
def test_entries_stand_around_the_examples_and_the_authors_note(profile, story):
    places = ("after_note", "before_note", "after_examples", "before_examples")
    persona = vex(*(always(place, place) for place in places), examples=[{"reply": "Yo ho."}])
    messages = prompt(profile, persona, story=story, note="It rains." if story else "")
    assert_in_order(messages, "A pirate.", "before_examples", "Yo ho.", "after_examples", "question 0")
    assert_in_order(messages, "Well?", "before_note", *(["It rains."] if story else []), "after_note")


def test_lore_that_comes_and_goes_leaves_a_cued_prompts_earlier_messages_alone():
    persona = vex(always("A gull cries.", "before_char", probability=50), always("Fog.", depth=2))
    log, history, before, gulls = CueLog(), (), [], 0
    for turn in range(1, 25):
        messages = prompt(CUED, persona, f"line {turn}", log=log, history=history, turn=turn)
        assert messages[: len(before)] == before
        assert not any(word in text_of(messages[:-1]) for word in ("gull", "Fog."))
        assert "Fog." in messages[-1].text
        gulls += "gull" in messages[-1].text
        before = messages[:-1]
        history += (Line("Sam", f"line {turn}", turn=turn), Line("Vex", "Aye.", "vex", turn=turn))
    assert 4 < gulls < 20


def test_a_random_event_is_rolled_again_on_each_turn_and_a_pick_is_not():
    persona = vex(always("Roll {{roll:d1000}} in {{pick:a,b,c,d,e}}.", probability=99.99))
    texts = [
        text_of(prompt(HOSTED, persona, turn=turn)).split("Roll ")[1].split() for turn in (1, 1, 2, 3, 4)
    ]
    assert (len({words[0] for words in texts}), len({words[2] for words in texts})) == (4, 1)


@EVERY_PROMPT
def test_a_key_can_be_the_characters_name_or_the_speakers(profile, story):
    persona = vex({"keys": "{{char}}", "content": "One eye."}, {"keys": "{{user}}", "content": "A stowaway."})
    assert "One eye." not in text_of(prompt(profile, persona, story=story))
    text = text_of(prompt(profile, persona, "Vex, it's Sam", story, in_group=True))
    assert ("One eye." in text, "A stowaway." in text) == (True, True)


@EVERY_PROMPT
def test_the_time_is_filled_in_everywhere(profile, story):
    when = "{{weekday}}, {{date}}, {{time}}"
    texts = {name: f"{name} {when}" for name in ("scenario", "system_prompt", "post_history")}
    entries = always(f"near {when}"), always(f"far {when}", "before_char")
    text = text_of(
        prompt(profile, vex(*entries, examples=[{"reply": f"example {when}"}], **texts), story=story)
    )
    for name in (*texts, "near", "far", "example"):
        assert f"{name} Friday, January 15, 2027, 8:00 AM" in text


def assert_long_entry_enters(profile, story, persona):
    history = (Line(persona.name, persona.greetings[0], persona.id), *exchanges(8, " in the forest" * 20))
    messages = prompt(profile, persona, "灯塔还亮吗？", story, history=history, summary="They met. " * 60)
    assert LONG_LORE in text_of(messages)
    assert count_prompt(messages) + reply_tokens(profile, decision().strategy, in_story=bool(story)) <= 4096
    assert not any("lore" in cut for cut in cuts(persona, 4096))


@EVERY_PROMPT
def test_an_entry_of_700_chinese_characters_enters(profile, story):
    others = [{"keys": ["forest"], "content": f"Tree {number}. " * 130} for number in range(3)]
    book = {"token_budget": 500, "entries": [*others, {"keys": ["灯塔"], "content": LONG_LORE}]}
    card = read_card(card_json(description="A keeper. " * 300, character_book=book), "mira.json")
    assert_long_entry_enters(profile, story, card.persona)


@pytest.mark.shared
@pytest.mark.parametrize("name", ["default_Seraphina.png", "default_FluxTheCat.png", "Albert_Einstein.json"])
@EVERY_PROMPT
def test_it_enters_beside_a_real_card(shared, name, profile, story):
    persona = read_card((shared / "data" / "cards" / name).read_bytes(), name).persona
    added = read_card(card_json(character_book=[{"keys": ["灯塔"], "content": LONG_LORE}]), "a.json").lorebook
    book = added.model_copy(update={"entries": (*persona.lorebook.entries, *added.entries)})
    assert_long_entry_enters(profile, story, persona.model_copy(update={"lorebook": book}))
