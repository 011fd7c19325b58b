"""A card that asks for 300 words, played through the whole bot."""

import asyncio
from dataclasses import replace
from functools import partial

import pytest

from bot.models.base import ModelError
from personas.cards import read_card
from tests.support.cards import card_json
from tests.support.fakes import Streamed, appraisal

THREE_HUNDRED_WORDS = " ".join(f"Lantern number {each} swings overhead, creaking." for each in range(50))


@pytest.fixture
async def player(make_world):
    world = await make_world()
    card = card_json(name="Vex", first_mes="Ahoy.", post_history_instructions="Write 300 words.")
    world.services.personas.add(read_card(card, "vex.json"))
    sam = world.member()
    await sam.says("/persona vex")
    return sam


@pytest.mark.parametrize("mode", ["on", "off"])
@pytest.mark.parametrize("emotion", ["neutral", "grateful"])
async def test_a_card_that_asks_for_300_words_gets_them(player, mode, emotion):
    model = player.world.model
    await player.says(f"/story {mode}")
    model.replies.append(THREE_HUNDRED_WORDS)
    assert THREE_HUNDRED_WORDS in (await player.says("Tell me of the ship.", appraisal(emotion))).text
    assert model.requests[-1].max_tokens >= 600


async def test_a_human_character_may_say_so_but_not_out_of_character(player):
    model = player.world.model
    await player.says("/story on")
    model.replies.append('"I\'m only human," Vex growls.')
    assert '"I\'m only human," Vex growls.' in (await player.says("*I accuse him of cheating.*")).text
    model.replies.extend(["I'm a real person, matey.", "An AI never tires."])
    assert (await player.says("(OOC: do you need a break?)")).text == "(OOC: An AI never tires.)"


async def test_the_embedded_model_gets_longer_for_a_story_than_for_chat(make_world):
    world = await make_world(turn_seconds=0.5)
    world.model.profile = replace(world.model.profile, is_embedded=True)
    sam, slowly = world.member(), Streamed(partial(asyncio.sleep, 0.6), "*The hatch opens.*")
    world.model.replies.extend([slowly, slowly])
    assert "hatch" not in (await sam.says("Tell me of the ship.")).text
    await sam.says("/story on")
    assert "hatch" in (await sam.says("*I knock.*")).text


async def test_a_failure_leaves_no_mark_on_the_story_and_can_be_retried(player):
    model = player.world.model
    await player.says("/story on")
    model.replies.extend([ModelError("Down."), "*The hatch opens.*"])
    assert "(OOC: I couldn't write the next part." in (await player.says("*I knock on the hatch.*")).text
    assert "*The hatch opens.*" in (await player.says("/retry")).text
    await player.says("*I climb down.*")
    assert "*The hatch opens.*" in model.prompts()[-1]
    assert "couldn't write" not in model.prompts()[-1]


@pytest.mark.parametrize(
    ("me", "line", "is_cut"),
    [
        ("Wren, a thief with a bad knee", 'Wren: "Hello."', True),
        ("I'm Wren Ashby. I steal.", 'Wren says, "Hello."', True),
        ("Name: Wren", '"Hello," Wren replies.', True),
        ("Captain Brine is a pirate", 'Brine: "Hello."', True),
        ("林晚，一个小偷", "林晚说：“你好。”", True),
        ("Captain Brine is a pirate", 'Captain: "Halt."', False),
        ("Guard captain of the north gate", 'Guard: "Halt."', False),
        ("Mara's brother", 'Mara: "Halt."', False),
        ("Wren, a thief with a bad knee", "Wren is soaked.", False),
    ],
)
async def test_the_name_that_a_player_takes_with_me_is_theirs_too(world, sam, me, line, is_cut):
    await sam.says("/story on")
    await sam.says(f"/me {me}")
    world.model.replies.append(f"*The door opens.*\n{line}")
    assert (await sam.says("*knocks*")).text == "*The door opens.*" + ("" if is_cut else f"\n{line}")
