import pytest

from bot.models.base import Completion
from bot.rules.long_requests import asks_for_much
from tests.support.fakes import appraisal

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
        "how do I make friends?",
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
