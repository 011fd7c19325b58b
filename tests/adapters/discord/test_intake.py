import asyncio

import pytest

from adapters.discord import intake
from adapters.discord.intake import Intake, NotStoredError
from bot.core.messages import Address, Inbound, Member
from tests.support.discord_sim import NotingHarness


@pytest.fixture
def harness(monkeypatch):
    monkeypatch.setattr(intake, "FIRST_PAUSE", 0)
    return NotingHarness()


def message(text, chat="1"):
    return Inbound(Address("discord", chat), text, Member("1", "Sam"), text)


async def test_messages_wait_in_order_while_the_database_is_locked(harness, caplog):
    harness.failures_left = 5
    door = Intake(harness)
    assert all(await asyncio.gather(*(door.accept(message(text)) for text in "abc")))
    assert [each.text for each in harness.heard] == ["a", "b", "c"]
    assert caplog.text.count("Holding") == 1


async def test_one_conversation_does_not_wait_for_another(harness):
    harness.failures_left = 1
    door = Intake(harness)
    await asyncio.gather(door.accept(message("stuck")), door.accept(message("free", chat="2")))
    assert [each.text for each in harness.heard] == ["free", "stuck"]


async def test_past_the_bound_the_newest_are_dropped_and_counted(harness, monkeypatch, caplog):
    monkeypatch.setattr(intake, "MAX_HELD", 2)
    harness.failures_left = 3
    door = Intake(harness)
    await asyncio.gather(*(door.accept(message(text)) for text in "abcde"), return_exceptions=True)
    assert [each.text for each in harness.heard] == ["a", "b"]
    assert "3 Discord events were dropped" in caplog.text


async def test_a_message_is_not_held_for_ever(harness, monkeypatch):
    monkeypatch.setattr(intake, "HOLD_SECONDS", 0)
    harness.failures_left = 1
    with pytest.raises(NotStoredError):
        await Intake(harness).accept(message("late"))


async def test_closing_stores_what_is_held_and_takes_no_more(harness):
    harness.failures_left = 3
    door = Intake(harness)
    held = asyncio.create_task(door.accept(message("held")))
    await asyncio.sleep(0)
    await door.close()
    with pytest.raises(NotStoredError):
        await door.accept(message("too late"))
    assert await held
    assert [each.text for each in harness.heard] == ["held"]
