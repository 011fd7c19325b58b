"""However `serve` is stopped, each message is scored once and answered."""

import signal

import pytest

from storage import tables
from tests.support.echo_model import tags_in


async def test_kill_at_each_step_of_a_turn(deployment):
    telegram, model = deployment.telegram, deployment.model
    appraising, composing, sending, unconfirmed = people = 1, 2, 3, 4
    holds = [model.hold("appraisal", "tag1"), model.hold("reply", "tag2"), model.hold("appraisal", "tag4")]
    holds.append(telegram.hold("sendMessage"))
    first = await deployment.serve()
    telegram.says(appraising, "thanks tag1")
    telegram.says(composing, "thanks tag2")
    telegram.says(sending, "thanks tag3")
    await model.reached("appraisal", "tag1")
    await model.reached("reply", "tag2")
    await telegram.until(lambda: telegram.called("sendMessage"))
    await telegram.all_confirmed()
    holds.append(telegram.hold("getUpdates"))
    telegram.says(unconfirmed, "thanks tag4")
    await model.reached("appraisal", "tag4")
    states = sorted(turn["state"] for turn in await deployment.rows(tables.turns))
    assert states == ["accepted", "accepted", "composed", "decided"]

    await first.kill()
    assert len(telegram.unconfirmed) == 1
    await deployment.serve()
    for hold in holds:
        hold.set()

    for person in people:
        assert tags_in(await deployment.reply(person)) == [f"tag{person}"]
    await deployment.settled()
    assert not any(deployment.unread(person) for person in people)
    assert sorted(await deployment.scored()) == ["tag1", "tag2", "tag3", "tag4"]
    assert await deployment.changes() == ["thanks"] * 4


async def test_kill_before_a_message_or_a_delivery_is_stored(deployment, other_program):
    telegram = deployment.telegram
    first = await deployment.serve()
    telegram.says(1, "hello tag0")
    await deployment.settled()
    deployment.unread(1)
    delivery = telegram.hold("sendMessage")
    telegram.says(1, "thanks tag1")
    await telegram.until(lambda: "tag1" in telegram.called("sendMessage")[-1]["text"])
    other_program.execute("BEGIN IMMEDIATE")
    delivery.set()
    delivered = await deployment.reply(1)
    polls = len(telegram.called("getUpdates"))
    telegram.says(2, "thanks tag2")
    await telegram.until(lambda: len(telegram.called("getUpdates")) > polls + 1)

    await first.kill()
    other_program.rollback()
    await deployment.serve()

    assert tags_in(await deployment.reply(2)) == ["tag2"]
    assert await deployment.reply(1) == delivered  # the one gap in which Telegram can get a reply twice
    await deployment.settled()
    assert await deployment.scored() == ["tag0", "tag1", "tag2"]
    assert await deployment.changes() == ["thanks"] * 2


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM], ids=["Ctrl-C", "SIGTERM"])
async def test_a_signal_lets_the_turn_in_flight_finish(deployment, number):
    composing = deployment.model.hold("reply", "tag1")
    process = await deployment.serve()
    deployment.telegram.says(1, "thanks tag1")
    await deployment.model.reached("reply", "tag1")

    process.signal(number)
    composing.set()

    assert await process.ended() == 0
    assert [tags_in(sent.text) for sent in deployment.unread(1)][-1] == ["tag1"]
    assert [turn["state"] for turn in await deployment.rows(tables.turns)] == ["sent"]


async def test_a_turn_that_outlasts_the_stop_is_answered_after_the_next_start(deployment):
    composing = deployment.model.hold("reply", "tag1")
    process = await deployment.serve()
    deployment.telegram.says(1, "thanks tag1")
    await deployment.model.reached("reply", "tag1")

    process.signal(signal.SIGTERM)
    assert await process.ended() == 0
    composing.set()
    await deployment.serve()

    assert tags_in(await deployment.reply(1)) == ["tag1"]
    assert await deployment.changes() == ["thanks"]
