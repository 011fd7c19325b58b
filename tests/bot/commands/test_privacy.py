import io
import json
import random
import zipfile

from sqlalchemy import select

from bot.app.jobs import prune
from storage.tables import cooldowns, message_index, metadata, turns
from tests.support.fakes import appraisal
from tests.support.world import CHANNEL, GROUP


async def test_an_export_holds_all_of_theirs_and_nothing_of_anyone_else(world, sam):
    await sam.says("我养了一只猫", appraisal(trigger="sharing", facts=["有一只猫"]))
    await world.member("Kim", CHANNEL).says("I keep bees", appraisal(facts=["keeps bees"]))
    await sam.at(CHANNEL).says("hello all")
    await sam.says("/gift coffee")
    answer = await sam.at(CHANNEL).says("/export")
    assert (answer.is_private, answer.upload.name) == (True, "moodring-export.json")
    data = json.loads(answer.upload.content)
    assert {"我养了一只猫", "hello all"} <= {message["text"] for message in data["messages"]}
    assert (data["facts"][0]["text"], data["facts"][0]["at"]) == ("有一只猫", "2026-01-05T12:00:00+00:00")
    assert (data["people"][0]["coins"], data["ledger"][-1]["rule"]) == (27, "gift:coffee")
    for absent in (b"bees", b"Kim", b"A private first thought"):
        assert absent not in answer.upload.content


async def test_an_export_is_never_posted_in_a_telegram_group(world):
    sam = world.member("Sam", platform="telegram")
    invitation = await sam.at(GROUP).says("/export")
    assert invitation.upload is None
    answer = await sam.presses(invitation, "private")
    assert (answer.address, bool(answer.upload)) == (sam.address, True)


async def test_a_large_export_is_zipped(sam, monkeypatch):
    monkeypatch.setattr("bot.commands.privacy.MAX_UNZIPPED_BYTES", 100)
    await sam.says("hello there")
    with zipfile.ZipFile(io.BytesIO((await sam.says("/export")).upload.content)) as archive:
        assert json.loads(archive.read("moodring-export.json"))["messages"][0]["text"] == "hello there"


async def test_forget_asks_first_and_only_its_owner_can_answer(world, sam):
    await sam.starts_at(60)
    question = await sam.at(CHANNEL).says("/forget")
    assert await world.member("Kim", CHANNEL).presses(question, "Yes") is None
    assert "Nothing has changed" in (await sam.at(CHANNEL).presses(question, "Cancel")).text
    assert await sam.score() == 60


async def test_forget_leaves_no_row_and_still_says_goodbye(world, sam):
    await sam.says("I keep bees", appraisal(trigger="sharing", facts=["keeps bees"]))
    await sam.at(CHANNEL).says("hello all")
    for command in ("/gift coffee", "/link", "/style timezone Berlin", "/checkins on", "/persona thorn"):
        await sam.says(command)
    assert "erased everything" in (await sam.presses(await sam.says("/forget"), "Yes")).text
    await world.services.memories.catch_up()
    assert await filled_tables(world) == ["cooldowns", "usage"]
    assert {row["key"].split()[0] for row in await world.rows(select(cooldowns))} == {"seen"}
    world.clock.advance(days=2)
    await prune(world.services)
    assert await filled_tables(world) == ["usage"]


async def filled_tables(world):
    return [table.name for table in metadata.sorted_tables if await world.rows(select(table))]


async def test_redelivered_messages_leave_a_person_erased(make_world, database_url):
    world = await make_world(database_url=database_url, user_messages_per_minute=1)
    sam = world.member("Sam")
    said = [sam.inbound(text) for text in ("I keep bees", "a lot", "too much", "/forget confirm")]
    said.insert(0, sam.at(CHANNEL).inbound("/nosuch"))
    for each in said:
        await sam.deliver(each)
    world.clock.advance(hours=20)
    await prune(world.services)
    assert [await sam.deliver(each) for each in said] == [[]] * 5
    assert await filled_tables(world) == ["cooldowns", "usage"]
    assert await sam.says("hello again")


async def test_forget_reaches_a_moderators_open_question(world, sam):
    kim = world.member("Kim", CHANNEL)
    moderator = world.member("Mod", CHANNEL, is_moderator=True)
    for each in (sam.at(CHANNEL), kim):
        await each.says("hello all")
    about_sam, about_kim = [await moderator.says("/reset", target=each.member) for each in (sam, kim)]
    await sam.says("/forget confirm")
    assert "Sam" not in str(await world.rows(select(turns)))
    assert await moderator.presses(about_sam, "Yes") is None
    assert "Done" in (await moderator.presses(about_kim, "Yes")).text


async def test_forget_stops_a_turn_in_flight(world, sam):
    world.model.gate.clear()
    await world.harness.accept(sam.inbound("I keep bees"))
    await world.model.called.wait()
    await world.harness.accept(sam.inbound("/forget confirm"))
    world.model.gate.set()
    await world.harness.idle()
    assert ["erased" in each.text for each in sam.outlet.sent] == [True]
    assert await world.rows(select(message_index)) == []


async def test_forget_leaves_nothing_in_the_files(make_world, data_dir):
    """With enough talk, mixed with another's, that pages have been split, shuffled and freed."""
    world, seeded = await make_world(), random.Random(1)
    sam, kim = world.member("Zygmunt", member_id="770077007700"), world.member("Kim")
    for number in range(60):
        said = f"I like quokka{number} " + "quokka " * seeded.choice((1, 20, 900))
        await sam.at(seeded.choice((sam.address, CHANNEL))).says(
            said, appraisal(facts=[f"likes quokka{number}"])
        )
        await kim.says("wombat " * seeded.randint(1, 40))

    def stored():
        return b"".join(path.read_bytes() for path in data_dir.glob("moodring.db*")).lower()

    traces = (b"quokka", b"zygmunt", b"770077007700")
    assert all(trace in stored() for trace in traces)
    await sam.says("/forget confirm")
    await world.services.memories.catch_up()
    assert [trace for trace in traces if trace in stored()] == []
    assert b"wombat" in stored()
