"""What the persona is told of time, language and the talk so far."""

from dataclasses import replace

import pytest

from bot.models.tokens import count_prompt
from personas.schema import Persona
from tests.support.fakes import appraisal
from tests.support.world import CHANNEL


async def prompt_for(visitor, text, reading=None):
    await visitor.says(text, reading)
    return visitor.world.model.prompts()[-1]


async def test_the_time_is_local_or_said_to_be_uncertain(sam):
    assert "Monday 5 January 2026, 12:00 UTC. Their time zone is unknown" in await prompt_for(sam, "time?")
    await sam.says("/style timezone Auckland")
    prompt = await prompt_for(sam, "what time is it?")
    assert "Tuesday 6 January 2026, 01:00." in prompt
    assert "unknown" not in prompt
    assert "Auckland" not in await prompt_for(sam.at(CHANNEL), "what time is it?")


async def test_a_gap_is_marked_and_stays_marked(world, sam):
    await sam.says("bye")
    world.clock.advance(hours=1)
    assert "later]" not in await prompt_for(sam, "one more thing")
    world.clock.advance(days=21)
    assert "[3 weeks later]\n\nI'm back" in await prompt_for(sam, "I'm back")
    assert (await prompt_for(sam, "how are you?")).count("[3 weeks later]") == 1


async def test_an_old_reason_drops_out_unless_the_quarrel_lasts(world, sam):
    kim = world.member("Kim")
    await kim.starts_at(-70)
    for each in (sam, kim):
        await each.insults()
        assert "they insulted you" in await prompt_for(each, "hello")
    world.clock.advance(days=3)
    assert "they insulted you" not in await prompt_for(sam, "I'm back")
    assert "they insulted you" in await prompt_for(kim, "I'm back")


async def test_a_cards_time_macros_are_filled_in_prompts_and_greetings(world, sam):
    clock = "{{weekday}}, {{date}} at {{time}}"
    card = Persona(id="vex", name="Vex", scenario=f"{clock}, after {{{{idle_duration}}}}.", greetings=clock)
    world.services.personas.save(card)
    await sam.says("/style timezone Berlin")
    assert (await sam.says("/persona vex")).text == "Monday, January 5, 2026 at 1:00 PM"
    world.clock.advance(days=2)
    assert "Wednesday, January 7, 2026 at 1:00 PM, after 2 days." in await prompt_for(sam, "hi")


async def test_twenty_exchanges_are_always_in_view_and_a_long_evening_is_no_first_meeting(world, sam):
    world.model.profile = replace(world.model.profile, context_tokens=16_000)
    prompts = [await prompt_for(sam, f"line {number}. {'So it went on. ' * 20}") for number in range(70)]
    assert all(f"line {number - 20}." in prompts[number] for number in range(20, 70))
    assert "still getting to know" in prompts[0]
    assert "talked a lot already" in prompts[-1]


async def test_a_setting_bounds_the_history(make_world):
    world = await make_world(history_tokens=400)
    for number in range(20):
        await world.member().says(f"line {number}. {'So it went on. ' * 5}")
    replies = [each for each in world.model.requests if not (each.schema or each.is_background)]
    assert 200 < max(count_prompt(each.messages[1:-1]) for each in replies) <= 400
    assert "They have chatted about" in replies[-1].messages[0].text


async def test_three_gripes_are_not_despair_but_three_sorrows_are(world, sam):
    for emotion, is_sinking in (("frustrated", False), ("sad", True)):
        for _ in range(3):
            prompt = await prompt_for(sam, "this boss fight again", appraisal(emotion, "sharing"))
        assert ("sinking" in prompt) == is_sinking


async def test_good_night_is_right_on_two_nights(world, sam):
    for _ in range(2):
        world.model.replies.append("Good night!")
        assert (await sam.says("off to bed")).text == "Good night!"
        world.clock.advance(days=1)
    assert len(world.model.prompts()) == 2


@pytest.mark.parametrize("follow_up", ["ok", "/gift coffee"])
async def test_each_person_keeps_their_language_in_each_conversation(world, sam, follow_up):
    assert "Write in Spanish." in await prompt_for(sam.at(CHANNEL), "hola, ¿qué me recomiendas cenar?")
    assert "Write in English." in await prompt_for(world.member("Kim", CHANNEL), "what should I cook, then?")
    assert "Write in English." in await prompt_for(sam, "what should I cook tonight?")
    for _ in range(2):
        assert "Write in Spanish." in await prompt_for(sam.at(CHANNEL), follow_up)


async def test_small_talk_does_not_bury_a_quarrel_but_sorrow_sets_it_aside(sam):
    await sam.insults()
    assert "they insulted you" in await prompt_for(sam, "nice weather", appraisal(trigger="sharing"))
    assert "they insulted you" not in await prompt_for(sam, "my dog died", appraisal("sad", "sharing"))


async def test_with_no_usable_reply_to_an_insult_the_stock_line_is_hurt(world, sam):
    world.model.replies.extend(["", ""])
    assert "huffy" in (await sam.insults()).text
