import pytest

from tests.support.fakes import appraisal
from tests.support.world import CHANNEL, GROUP


async def test_items_are_listed_added_and_deleted(world, sam):
    assert "noted nothing" in (await sam.says("/memory")).text
    await sam.says("I'm a nurse", appraisal(facts=["is a nurse"]))
    await sam.says("/memory add I live in *York*")
    await sam.says("/memory add I moved to Leeds")
    listed = (await sam.says("/memory")).text
    assert "1. is a nurse (2026-01-05)\n2. moved to Leeds" in listed
    assert "York" not in listed
    await sam.says("where do I live?")
    assert "moved to Leeds" in world.model.prompts()[-1]
    assert "Leeds" in (await sam.says("/memory delete 2")).text
    assert "nurse" in (await sam.says("/memory delete Nurse")).text
    assert "noted nothing" in (await sam.says("/memory show")).text


async def test_a_deleted_item_does_not_come_back_through_the_talk_that_it_came_from(world, sam):
    await sam.says("I like jazz")
    world.model.replies.append("Diabetes sounds tiring.")
    await sam.says("I have diabetes", appraisal(facts=["has diabetes"]))
    await sam.says("/memory delete 1")
    await sam.says("what do you know about me?")
    assert "iabetes" not in world.model.prompts()[-1]
    assert "I like jazz" in world.model.prompts()[-1]


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        ("add", "Say what"),
        ("add " + "long " * 50, "too long"),
        ("delete", "Which item"),
        ("delete 0", "Which item"),
        ("delete 3", "Which item"),
        ("delete likes", "Which item"),
        ("burn", "show|add|delete"),
    ],
)
async def test_a_mistake_is_explained_and_changes_nothing(sam, typed, answer):
    for item in ("likes tea", "likes jazz"):
        await sam.says(f"/memory add {item}")
    before = (await sam.says("/memory")).text
    assert answer in (await sam.says(f"/memory {typed}")).text
    assert (await sam.says("/memory")).text == before


async def test_it_is_whispered_in_a_server_and_holds_only_that_servers_items(sam):
    await sam.says("/memory add has diabetes")
    await sam.at(CHANNEL).says("/memory add likes jazz")
    answer = await sam.at(CHANNEL).says("/memory")
    assert answer.is_private
    assert ("jazz" in answer.text, "diabetes" in answer.text) == (True, False)


async def test_from_a_telegram_group_it_is_shown_in_the_dm(world):
    sam = world.member("Sam", platform="telegram")
    await sam.at(GROUP).says("I like jazz", appraisal(facts=["likes jazz"]))
    invitation = await sam.at(GROUP).says("/memory")
    assert "jazz" not in invitation.text
    answer = await sam.presses(invitation, "private")
    assert ("likes jazz" in answer.text, answer.address) == (True, sam.address)
