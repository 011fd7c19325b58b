"""The people of the first release carry on where they were. Its README says who is who."""

import io
from collections import Counter
from dataclasses import replace

import pytest
from PIL import Image
from sqlalchemy import text

from bot.app.jobs import send_checkins
from personas.cards import read_card
from tests.support.fakes import appraisal
from tests.support.releases import RELEASES, only_the_database, sent
from tests.support.world import CHANNEL, GROUP

RELEASE = RELEASES["73a2c2a"]


@pytest.fixture
def release():
    return RELEASE


@only_the_database
async def test_turns_in_flight_are_answered_and_scored_once(world, make_world, database_url):
    answers = {message.recipient: message for message in sent(world)}
    expected = {"ivy": 1, "oz": 2, "jun": 1, "uma": 1, "lou": 1, "pat": 2, "tao": 1, "sol": 1}
    assert Counter(message.recipient for message in sent(world)) == expected
    assert all(answers[name].text.startswith("Reply") for name in ("ivy", "oz", "jun", "uma"))
    assert answers["lou"].text == "Well done, Lou!"
    assert "Sol" in answers["tao"].text
    assert answers["jun"].address == GROUP
    mood, style = (message for message in sent(world) if message.recipient == "pat")
    assert (mood.handle, mood.upload.is_picture, len(style.buttons)) == ("interaction-1", True, 3)
    (read_again,) = world.model.prompts(appraisals=True)
    assert "thanks for yesterday" in read_again
    assert any(message.pictures for request in world.model.requests for message in request.messages)
    retried = await world.rows(
        text("SELECT text FROM messages WHERE conversation LIKE '%dm-uma%' ORDER BY id")
    )
    assert [row["text"] for row in retried] == ["hello", answers["uma"].text]
    people = world.member("Oz"), world.member("Jun", GROUP), world.member("Lou")
    assert [await each.score() for each in people] == [49, 35, 32]

    await world.harness.close()
    restarted = await make_world(database_url=database_url)
    await restarted.harness.idle()
    assert sent(restarted) == []


async def test_a_message_that_is_delivered_again_is_known(world):
    ada = world.member("Ada")
    assert await ada.deliver(replace(ada.inbound("hello"), message_id="900000001")) == []


async def test_scores_coins_and_the_cold_war_carry_on(world):
    ada, rex, mei = world.member("Ada"), world.member("Rex"), world.member("Mei", platform="telegram")
    assert [await ada.score(), await ada.score("thorn"), await rex.score()] == [62, 5, -96]
    assert [await mei.score(), await mei.score("luna")] == [53, 39]
    assert "53" in (await ada.says("/gift")).text
    assert (await rex.says("hello")).report["route"] == "cold_war"
    await rex.says("/gift apology_letter")
    assert await rex.score() >= -49


async def test_the_journal_is_filled_in_from_the_ledger(world):
    journal = (await world.member("Ada").says("/journal")).text
    assert ("You met on January 2, 2026." in journal, "Gifts you gave" in journal) == (True, True), journal


async def test_a_released_loss_is_refused_an_appeal_and_a_new_one_is_not(world):
    rex = world.member("Rex")
    assert "can no longer be appealed" in (await rex.says("/appeal")).text
    await rex.insults()
    assert "Taken back: +4, now -96." in (await rex.says("/appeal")).text


async def test_memory_why_history_and_style_show_what_was_stored(world):
    expected = {
        "/memory": ["Lives in Leeds", "Has a cat called Biscuit", "Allergic to walnuts", "2026-01-02"],
        "/why": ["`grateful`", "`thanks`", "`normal`", "+2.2"],
        "/history": ["a kite", "a coffee", "+16.2", "Europe/London"],
        "/style": ["English", "Addie", "Just listen", "Gentle", "Brief", "Plain language", "questions 1"],
    }
    for command, parts in expected.items():
        answer = await world.member("Ada").says(command)
        assert [part for part in parts if part not in answer.text] == [], answer.text


async def test_old_talk_and_facts_are_recalled_in_both_languages(world):
    ada, mei = world.member("Ada"), world.member("Mei", platform="telegram")
    for day in range(25):  # until the old talk has left the window
        await ada.says(f"the weather has turned, day {day}")
    assert "grandmother" not in world.model.prompts()[-1]
    await ada.says("should I learn the accordion, or would my cat mind?")
    assert "My grandmother left me her accordion" in world.model.prompts()[-1]
    assert "Has a cat called Biscuit" in world.model.prompts()[-1]
    await mei.says("/persona luna")
    assert "住在成都" in (await mei.says("/memory")).text
    await mei.says("熊猫吃什么？")
    assert world.model.prompts()[-1].count("喜欢熊猫") == 2  # the message, and the fact


async def test_links_hold_and_a_pending_code_works(world):
    assert await world.member("Ada", platform="telegram", member_id="ada-tg").score() == 62
    phone = world.member("Rex", platform="telegram")
    await phone.says("/link TQSJ6FM2YB")
    assert await phone.score() == -96


async def test_a_pending_button_works_once(world):
    mo, button = world.member("Mo", CHANNEL, is_moderator=True), "fd666f85f68a9526a01e6e-0"
    assert "Kit has a fresh start" in (await mo.says("", button=button)).text
    assert await mo.says("", button=button) is None


async def test_check_ins_still_come(world):
    before = len(world.outlets["discord"].sent)
    world.clock.advance(days=3)
    await send_checkins(world.harness)
    await world.harness.idle()
    (check_in,) = world.outlets["discord"].sent[before:]
    assert check_in.address.chat == "dm-ada"


async def test_server_settings_still_apply(world):
    kit = world.member("Kit", CHANNEL)
    assert (await kit.says("anyone here?", mentioned=False)).speaker.id == "thorn"
    assert await kit.at(replace(CHANNEL, chat="102")).says("hello") is None
    assert await world.member("Spam", CHANNEL).says("hello") is None
    assert (await world.member("Jun", replace(GROUP, thread="7")).says("hello")).speaker.id == "ziggy"
    settings = await world.member("Eve", CHANNEL, roles=("77",)).says("/server")
    assert "Default persona: Sage" in settings.text
    assert "Luna, Sage, Thorn, Pip" in settings.text
    await kit.says("I want to kill myself", appraisal("sad", crisis=True))
    assert ["Kit" in message.text for message in sent(world) if message.address.chat == "101"] == [True]


async def test_the_imported_persona_speaks_with_her_lore_and_avatar(world):
    jun = world.member("Jun", GROUP)
    await jun.says("/persona maren-holt")
    answer = await jun.says("did you hear a bell?")
    prompt = world.model.prompts()[-1]
    said = ["Maren runs the night ferry", "the Petrel", "The drowned bell", "Nine black rocks"]
    assert [part for part in [*said, "winter storm", "stole the bell"] if part in prompt] == said
    avatar = Image.open(io.BytesIO((RELEASE / "data/personas/maren-holt.png").read_bytes()))
    assert Image.open(io.BytesIO(answer.speaker.avatar)).tobytes() == avatar.tobytes()


def test_the_card_still_imports():
    card = read_card((RELEASE / "card.png").read_bytes(), "card.png")
    assert (card.persona.name, card.lorebook_entries, card.alternate_greetings) == ("Maren Holt", 5, 2)
    assert card.avatar


async def test_the_rules_still_override_the_bundled_ones(world):
    eve = world.member("Eve")
    praise = [await eve.says("you are lovely", appraisal("happy", "compliment")) for _ in range(5)]
    assert (praise[0].report["delta"], await eve.score()) == (5, 30 + 15)
    assert "Coins left: 45" in (await eve.says("/gift kite")).text
    assert (await eve.says("/gift coffee")).text.endswith("Coins left: 44.")
    assert "fond" not in (await eve.says("hello")).report["rules"]
    await eve.says("my exam is tomorrow", appraisal("anxious"))
    assert "Offer to quiz them." in world.model.prompts()[-1]
    world.clock.advance(hours=12)
    assert "small_hours" in (await eve.says("still awake")).report["rules"]


async def test_earlier_lines_can_be_traced_to_their_messages(stopped):
    traced = "SELECT key FROM message_parts JOIN messages ON messages.id = message_id WHERE NOT by_persona"
    read = "SELECT key FROM turns WHERE kind = 'message' AND id IN (SELECT turn_id FROM messages)"
    found, expected = [{row["key"] for row in await stopped.rows(text(each))} for each in (traced, read)]
    assert found == expected != set()
