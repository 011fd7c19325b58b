from dataclasses import replace

from sqlalchemy import text

from bot.commands.pins import MAX_PINS
from storage.memory import pins
from tests.support import story_memory
from tests.support.story_memory import narrated, prompt_for, wander
from tests.support.world import CHANNEL

world, sam = story_memory.world, story_memory.sam

REPLY = "The rain has stopped. The ferryman is called Osric. A heron watches from the bank."


async def kept_in_mind(player):
    await wander(player, 3)
    return (await prompt_for(player, "I yawn.")).partition("Key moments")[2]


async def test_the_last_reply_stays_in_the_prompt_until_it_is_unpinned(sam):
    await narrated(sam, "I wave.", REPLY)
    assert "Pinned: The rain" in (await sam.says("/pin")).text
    assert REPLY in await kept_in_mind(sam)
    assert "1. **Luna:** The rain" in (await sam.says("/pin list")).text
    assert "Which pin?" in (await sam.says("/unpin 2")).text
    assert "Unpinned" in (await sam.says("/unpin 1")).text
    assert not await kept_in_mind(sam)


async def test_words_pin_their_sentence_however_long_ago(sam):
    await sam.says("我把钥匙藏在井里。然后走了。")
    await narrated(sam, "Then I walk down to the river, and wave at the boat.", REPLY)
    await wander(sam)
    assert (await sam.says("/pin FERRYMAN osric")).text == "Pinned: The ferryman is called Osric."
    assert (await sam.says("/pin 钥匙")).text.endswith("我把钥匙藏在井里。")
    kept = await kept_in_mind(sam)
    assert (kept.index("井里") < kept.index("Osric"), "heron" in kept) == (True, False)


async def test_a_pin_follows_an_edit_and_goes_with_its_line(world, sam):
    await sam.deliver(line := sam.inbound("I bury the gold. I whistle."))
    await sam.says("/pin gold", reply_to=line.message_id)
    await world.harness.edit(replace(line, text="After dark, I bury the silver."))
    kept = await kept_in_mind(sam)
    assert ("After dark, I bury the silver." in kept, "gold" in kept) == (True, False)
    await world.harness.delete(sam.address, [line.message_id])
    assert "Nothing is pinned" in (await sam.says("/pin list")).text


async def test_whatever_is_accepted_fits_the_prompt_whole(sam):
    first, second = (f"{name} is here. " + "The hall is long and cold. " * 40 for name in ("Osric", "Marta"))
    await narrated(sam, "I enter.", first)
    await sam.says("/pin")
    await narrated(sam, "I turn.", second.replace("hall is long and cold", "yard was wide, and wet"))
    assert "of the room for pins" in (await sam.says("/pin")).text
    assert (await sam.says("/pin Marta")).text == "Pinned: Marta is here."
    kept = await kept_in_mind(sam)
    assert (first.strip() in kept, "Marta is here." in kept) == (True, True)


async def test_the_number_of_pins_is_limited(sam):
    for number in range(MAX_PINS + 1):
        await sam.says(f"I open door {number}.")
        answer = await sam.says(f"/pin door {number}")
    assert f"can have {MAX_PINS} pins" in answer.text
    await sam.says("/unpin all")
    assert "Pinned" in (await sam.says("/pin")).text


async def test_what_cannot_be_pinned_is_refused_with_the_reason(world, sam):
    assert "for stories" in (await world.member("Ana").says("/pin")).text
    assert "no reply to pin" in (await sam.says("/pin")).text
    await sam.says("I sit. (OOC: my dentist rang)")
    assert "not part of the story" in (await sam.says("/pin dentist")).text
    await sam.says("(OOC: back in five)")
    assert "not part of the story" in (await sam.says("/pin")).text
    for words in ("dragon", "the", "%"):
        assert "No line" in (await sam.says(f"/pin {words}")).text
    assert "not a line of this scene" in (await sam.says("/pin", reply_to="nothing")).text


async def test_in_a_channel_players_pin_and_onlookers_only_look(world):
    ana = world.member("Ana", CHANNEL, is_moderator=True)
    ben, cat = world.member("Ben", CHANNEL), world.member("Cat", CHANNEL)
    await ana.says("/story on")
    await narrated(ben, "I wave.", REPLY)
    await ben.says("/pin")
    assert "players and moderators" in (await cat.says("/unpin 1")).text
    assert "Osric" in (await cat.says("/pin list")).text
    assert "Osric" in await kept_in_mind(ana)


async def test_pins_are_read_from_their_own_index(make_world):
    world = await make_world()
    query = str(pins._OF.params(of="key").compile(compile_kwargs={"literal_binds": True}))
    async with world.services.database.read() as db:
        assert "ix_messages_pinned" in str(await db.rows(text(f"EXPLAIN QUERY PLAN {query}")))
