import pytest

from bot.models.base import Completion
from bot.rules.long_requests import asks_for_much
from tests.support.fakes import appraisal
from tests.support.world import CHANNEL

RECIPE = "\n".join(
    f"{step}. Stir the pot gently for a good while, {'and then some more, ' * 4}ok." for step in range(1, 8)
)


@pytest.mark.parametrize(
    "text",
    [
        "give me a recipe for pancakes",
        "Luna, can you write me a short story about otters?",
        "tell me a bedtime story",
        "write a python function that reverses a list",
        "how do I make risotto?",
        "lasagna recipe",
        "what's a good recipe with eggs?",
        "I need a short speech for my sister's wedding",
        "帮我写一封道歉信",
        "explain it step by step",
        "给我讲个故事吧",
        "红烧肉怎么做",
        "dame una receta de tortilla",
    ],
)
def test_a_request_for_something_long(text):
    assert asks_for_much(text)


@pytest.mark.parametrize(
    "text",
    [
        "morning!",
        "long story, but I'm fine",
        "I write code for a living",
        "do you have any plans?",
        "how do I make my mum stop yelling",
        "I need a hug, my speech went badly",
        "I need to finish my report tonight",
        "I just read a great story",
        "taking it step by step",
        "我今天很难过，不知道该怎么做",
        "给我一点信心",
        "他给我发了一条微信",
        "我今天写了一天代码，好累",
    ],
)
def test_ordinary_talk_is_not_one(text):
    assert not asks_for_much(text)


async def test_a_recipe_comes_whole_by_a_named_rule(world, sam):
    world.model.replies.append(RECIPE)
    answer = await sam.says("give me a recipe for risotto")
    assert answer.text == RECIPE
    assert "long_request" in answer.report["rules"]


async def test_a_cut_is_marked_and_continue_carries_on_without_scoring(world, sam):
    world.model.replies.extend([RECIPE, RECIPE, "And serve."])
    answer = await sam.says("risotto, then", appraisal(trigger="sharing"))
    assert answer.text.endswith("ok. … (`/continue` for more)")
    assert len(answer.text) <= 360
    assert (await sam.says("/continue")).text == "And serve."
    prompt = world.model.prompts()[-1]
    assert ("ok. …" in prompt, "Carry on" in prompt, "/continue" in prompt) == (True, True, False)
    assert (await sam.score(), len(world.model.prompts(appraisals=True))) == (32, 1)
    assert "Reply" in (await sam.says("/retry")).text


async def test_a_reply_that_ran_out_of_tokens_is_marked_too(world, sam):
    world.model.replies.append(Completion("*Once upon a time. There was an ot", is_cut=True))
    assert (await sam.says("tell me a story")).text == "*Once upon a time.* … (`/continue` for more)"


async def test_continue_is_no_way_round_a_refusal_or_a_cold_war(world, sam):
    assert "no reply to carry on" in (await sam.says("/continue")).text
    await sam.says("take it off", appraisal(gate="CREEPY"))
    assert "no reply to carry on" in (await sam.says("/continue")).text
    await sam.says("hello")
    await sam.starts_at(-80)
    assert "no reply to carry on" in (await sam.says("/continue")).text


async def test_continue_keeps_the_care_and_in_a_group_names_its_reply(world):
    sam = world.member("Sam", CHANNEL)
    await sam.starts_at(-45)
    world.model.replies.append("I am so sorry.")
    await sam.says("my mum died today", appraisal("sad"))
    await world.member("Bob", CHANNEL).says("hello")
    await sam.says("/continue")
    ending = world.model.requests[-1].messages[-1].text
    assert all(words in ending for words in ("that can wait", "No emoji", 'wrote: "I am so sorry."'))
