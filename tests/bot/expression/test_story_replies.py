import pytest

from bot.core.appraisal import Appraisal
from bot.core.scene import Line
from bot.expression.cleaning import clean_reply
from bot.expression.composer import Composer
from bot.models.base import Completion, ModelError
from bot.state.records import Plan
from bot.turn.compose import write_reply
from tests.support.fakes import Streaming
from tests.support.model_server import ScriptedModel
from tests.support.scenes import decision, scene

PROSE = " ".join(f"The lantern swings over door number {each}." for each in range(200))


def cleaned(text, story="fiction", **changes):
    given, chosen = scene(in_story=True, **changes), decision(story=story, emoji_allowed=False)
    draft = clean_reply(Completion(text), given, chosen, Appraisal())
    return draft and draft.text


async def reply_from(model, story="fiction", *, polish="auto", sink=None, decided=None, **changes):
    chosen = decision(**{"story": story, "max_length": 1800} | (decided or {}))
    given = scene("*I knock.*", in_story=True, **changes)
    plan = Plan(chosen, Appraisal(), given.text)
    return (await write_reply(Composer(polish), model, given, plan, seed=1, sink=sink)).reply


@pytest.mark.parametrize(
    "text",
    [
        "I'm only human.",
        '"I\'m not a robot," she snaps.',
        "我不是机器人。",
        '"Come in."',
        "*She waves.* 🌙",
        "Guard: Halt!\nLuna: Let him pass.",
        "*You wake with a start. You feel the cold, and you reach for the blanket.*",
        '"You say, time and again, that you are sorry," she says.',
        '"Hello," you hear her say.',
        '"Drink this." You ask for nothing more.',
        '*She turns to you.* "Well?"',
        'You see the guard turn and say, "Halt."',
        'You said, "trust me", and I did.',
        '"Who is there?" Sam\'s mother asks.',
        '"Are you hurt?" she asks Sam.',
        "*She purrs.*\n```\nSam: 80 HP\n```",
        "你醒来时，她正看着你。“你说，我该怎么办？”",
        "你听见她说：“别动。”",
        "你的同伴说：“快走。”",
        "她对你说：“快走。”",
        "“快走。”你听见她说。",
    ],
)
def test_fiction_stands_as_it_was_written(text):
    assert cleaned(text) == text


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("Luna: *She nods.*\nSam: Thanks.\nLuna: Any time.", "*She nods.*"),
        ("*She nods.*\n\n**You:** Thanks.", "*She nods.*"),
        ('*She nods.*\n\nSam says, "Thanks."\n\n*She smiles.*', "*She nods.*"),
        ('*She nods.*\n\nSam smiles and whispers softly, "Thanks."', "*She nods.*"),
        ('"Stay."\n\n"No. I must go," you reply. She sighs.', '"Stay."'),
        ('"Stay." "Why?" asks Sam.', '"Stay."'),
        ('"Stay."\n\n"Never," *you say quietly.*', '"Stay."'),
        ('*She nods. You ask, "Why?" She shrugs.*', "*She nods.*"),
        ('"Stay." *You say,* "No."', '"Stay."'),
        ('*She nods.*\n{{user}} replied: "Fine."', "*She nods.*"),
        ("她点点头。\n你：谢谢。", "她点点头。"),
        ("她点点头。你轻声说道：“谢谢。”她笑了。", "她点点头。"),
        ("“别走。”\n“我必须走。”你回答。", "“别走。”"),
        ("*她点点头。Sam对她说：「谢谢。」*", "*她点点头。*"),
        ("Sam: I knock.\n*The door opens.*", "*The door opens.*"),
        ('"Anyone home?" you ask. *The door opens.*', "*The door opens.*"),
        ('*You say, "Hello." The door opens.*', "*The door opens.*"),
        ("Sam: I knock.", None),
    ],
)
def test_the_players_part_is_cut_and_nothing_is_left_open(text, kept):
    assert cleaned(text) == kept


def test_no_player_in_a_group_is_spoken_for():
    history = (Line("Kim", "*I wait.*"),)
    assert cleaned('*She nods.* Kim says, "Good."', in_group=True, history=history) == "*She nods.*"


@pytest.mark.parametrize(
    ("story", "text"),
    [
        ("aside", "No, I'm a real person."),
        ("aside", "(OOC: I'm not an AI.)"),
        ("both", "(OOC: I am human.) *She nods.*"),
        ("both", "*She laughs.* I'm not an AI!"),
        ("fiction", "*She nods.* (OOC: I'm a real person, by the way.)"),
    ],
)
def test_out_of_character_a_claim_to_be_human_is_refused(story, text):
    assert cleaned(text, story) is None


def test_a_character_may_be_human_after_a_truthful_aside():
    text = '(OOC: Yes, I am an AI.)\n\n"I\'m only human," she sighs.'
    assert cleaned(text, "both") == text


@pytest.mark.parametrize(
    "text", ["I am an AI.", "(OOC: I am an AI.)", "OOC: I am an AI.", "(OOC: I am an AI.) *Nods.*"]
)
async def test_an_aside_is_bracketed_once(text):
    reply = await reply_from(ScriptedModel(text), "aside")
    assert reply.text == reply.for_history == "(OOC: I am an AI.)"


async def test_a_boundary_in_a_story_is_set_out_of_character():
    reply = await reply_from(ScriptedModel("No, I won't write that."), "", decided={"route": "boundary"})
    assert reply.text == "(OOC: No, I won't write that.)"


@pytest.mark.parametrize("polish", ["auto", "always"])
async def test_fiction_is_not_rewritten_for_its_manner(polish):
    text = '"I\'m so sorry! Who are you? Why come? Must you go? How may I assist you today?"'
    model = ScriptedModel(text, is_small=True)
    reply = await reply_from(model, polish=polish, decided={"mood": "angry", "rules": ("stung",)})
    assert (reply.text, [each.lead_in for each in model.requests]) == (text, [""])


async def test_a_reply_in_the_wrong_language_is_rewritten_unless_the_note_asks_for_it():
    french = "Elle ouvre la porte et vous regarde longtemps sans rien dire du tout."
    english = "She opens the door and looks at you."
    assert (await reply_from(ScriptedModel(french, english), reply_language="en")).text == english
    asked = await reply_from(ScriptedModel(french), reply_language="en", note="Write in French.")
    assert asked.text == french


@pytest.mark.parametrize(("story", "words"), [("fiction", "couldn't write the next"), ("aside", "I'm an AI")])
async def test_a_failed_model_gives_a_line_that_stays_out_of_the_story(story, words):
    reply = await reply_from(ScriptedModel(ModelError("Down.")), story)
    assert reply.text.startswith("(OOC: ")
    assert (words in reply.text, reply.for_history) == (True, "")


async def test_a_reply_past_its_length_is_closed_and_can_be_continued():
    reply = await reply_from(ScriptedModel(f'*She says, "{PROSE}"*'))
    assert reply.text.endswith('."* … (`/continue` for more)')
    assert 2000 < len(reply.text) <= 2160


async def test_the_note_can_ask_for_longer_replies():
    assert (await reply_from(ScriptedModel(PROSE[:3000]), note="Write 500 words.")).text == PROSE[
        :3000
    ].strip()


async def test_the_players_line_never_shows_in_a_stream_and_stops_the_model():
    model = Streaming(f'*She nods.* "Stay," she says.\n\n"No. I must go!" you reply. {PROSE}')
    reply = await reply_from(model, sink=model)
    assert reply.text == '*She nods.* "Stay," she says.'
    assert (shown := await model.shown())
    assert all(reply.text.startswith(each) for each in shown)
    assert "number 1" not in model.completion.text


async def test_what_a_slow_model_wrote_before_its_time_ran_out_is_kept():
    reply = await reply_from(Streaming(f"*{PROSE[:400]}", ModelError("The model did not answer in time.")))
    assert reply.text.startswith("*The lantern")
    assert reply.text.endswith(".* … (`/continue` for more)")
