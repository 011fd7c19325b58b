"""The real HTTP and gateway code of discord.py, against a loopback server."""

import asyncio
import logging
from contextlib import asynccontextmanager, suppress

import discord
import pytest

from adapters.discord import platform
from adapters.discord.connection import shard_range
from adapters.discord.platform import DiscordPlatform
from bot.core.errors import SetupError
from bot.core.messages import Address, Outbound, TryLaterError
from tests.support.discord_server import BOT_ID, DM_ID, IDENTIFY, RESUME, TOKEN, answer
from tests.support.discord_sim import NotingHarness

pytestmark = pytest.mark.timeout(60)

GRANTED = discord.ApplicationFlags(gateway_message_content_limited=True).value


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    async def at_once(*_, **__):
        pass

    monkeypatch.setattr(platform, "FIRST_PAUSE", 0)
    monkeypatch.setattr(discord.backoff.ExponentialBackoff, "delay", lambda _: 0)
    monkeypatch.setattr(discord.Client, "before_identify_hook", at_once)


@asynccontextmanager
async def running(settings, harness=None):
    harness = harness or NotingHarness()
    connection = DiscordPlatform(settings, harness)
    harness.listening = asyncio.create_task(connection.listen())
    try:
        yield harness
    finally:
        harness.listening.cancel()
        with suppress(asyncio.CancelledError, SetupError):
            await harness.listening
        await connection.close()


async def send(harness, **fields):
    message = Outbound(Address("discord", str(DM_ID)), "Hello.", "key", **fields)
    return [each async for each in harness.outlet.send(message)]


def asks_for_content(greeting):
    return discord.Intents._from_value(greeting["d"]["intents"]).message_content


def warnings(caplog):
    return [record for record in caplog.records if record.levelno >= logging.WARNING]


async def test_a_message_comes_in_and_the_outlet_outlasts_listening(server, caplog):
    caplog.set_level(logging.DEBUG)
    async with running(server.settings()) as harness:
        assert not asks_for_content(await server.greetings.get())
        await server.dm("a private matter")
        await harness.has_heard.wait()
        harness.listening.cancel()
        assert await send(harness)
    assert harness.heard[0].text == "a private matter"
    assert warnings(caplog) == []
    assert "private matter" not in caplog.text
    assert TOKEN not in caplog.text
    with pytest.raises(TryLaterError):
        await send(harness)


async def test_a_whole_turn_over_the_wire_is_answered_once_though_delivered_twice(server, make_world):
    world = await make_world(connected=False)
    world.clock.now = discord.utils.snowflake_time(0).timestamp()
    world.model.replies.append("Hello, you.")
    async with running(server.settings(), world.harness):
        await server.greetings.get()
        await server.dispatch("MESSAGE_CREATE", await server.dm("hello"))
        reply = await server.posted.get()
        await world.harness.idle()
    assert reply["content"].startswith("Hello, you.\n\n*I'm an AI")
    assert server.posted.empty()


@pytest.mark.parametrize("shards", ["", "0/1"])
async def test_what_arrives_while_stopping_is_still_stored(server, shards):
    async with running(server.settings(discord_shards=shards)) as harness:
        await server.greetings.get()
        harness.listening.cancel()
        await asyncio.wait([harness.listening])
        await server.dm("just in time")
        await harness.has_heard.wait()
    assert [each.text for each in harness.heard] == ["just in time"]
    assert server.socket.closed


async def test_interaction_answers_use_the_configured_address(server):
    async with running(server.settings()) as harness:
        await server.greetings.get()
        await send(harness, handle="press:its-token")
    assert f"webhooks/{BOT_ID}/its-token" in server.paths


async def test_the_intent_is_used_when_granted_and_dropped_when_withdrawn(server):
    server.application["flags"], server.refusals = GRANTED, [4014]
    async with running(server.settings()):
        assert asks_for_content(await server.greetings.get())
        assert not asks_for_content(await server.greetings.get())


async def test_a_dropped_connection_is_resumed(server):
    async with running(server.settings()) as harness:
        await server.greetings.get()
        server.faults["gateway"] = [answer({}, 502), answer({}, 502)]
        await server.socket.close(code=4000)
        assert (await server.greetings.get())["op"] == RESUME
        await server.dm("still there?")
        await harness.has_heard.wait()
    assert [each.text for each in harness.heard] == ["still there?"]


@pytest.mark.parametrize("part", ["@me", "gateway"])
async def test_out_of_reach_at_the_start_it_keeps_trying_with_one_line(server, caplog, part):
    server.faults[part] = [answer({}, 503) for _ in range(4)]
    async with running(server.settings()):
        assert (await server.greetings.get())["op"] == IDENTIFY
    [line] = warnings(caplog)
    assert "MOODRING_DISCORD_API_URL" in line.getMessage()
    assert not line.exc_info


@pytest.mark.parametrize("token", ["wrong.secret", "two\nsecret lines", "密 secret"])
async def test_a_bad_token_is_one_error_without_the_token(server, token):
    async with running(server.settings(discord_token=token)) as harness:
        with pytest.raises(SetupError, match="DISCORD_TOKEN") as raised:
            await harness.listening
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize(("code", "setting"), [(4004, "DISCORD_TOKEN"), (4011, "MOODRING_DISCORD_SHARDS")])
async def test_a_final_refusal_by_the_gateway_names_the_setting(server, code, setting):
    server.refusals = [code]
    async with running(server.settings()) as harness:
        with pytest.raises(SetupError, match=setting):
            await harness.listening


async def test_only_the_given_shards_connect(server):
    async with running(server.settings(discord_shards="2-3/8")) as harness:
        assert [(await server.greetings.get())["d"]["shard"] for _ in range(2)] == [[2, 8], [3, 8]]
        await server.dm("hello")
        await harness.has_heard.wait()


def test_a_single_shard_needs_no_range():
    assert shard_range("5/8") == ([5], 8)


@pytest.mark.parametrize("setting", ["0-8/8", "3-1/8", "0/0"])
def test_shards_out_of_range_are_refused(setting):
    with pytest.raises(SetupError, match="MOODRING_DISCORD_SHARDS"):
        shard_range(setting)


async def test_a_short_rate_limit_is_waited_out(server):
    server.faults["messages"] = [answer({"retry_after": 0}, 429, Via="1.1 google")]
    async with running(server.settings()) as harness:
        await server.greetings.get()
        assert await send(harness)
    assert server.posted.qsize() == 1


@pytest.mark.parametrize(
    "headers", [{"Via": "1.1 google"}, {"Retry_After": "90"}], ids=["discord", "cloudflare"]
)
async def test_a_long_rate_limit_is_handed_back_with_its_length(server, headers):
    server.faults["messages"] = [answer({"retry_after": 90}, 429, **headers)]
    async with running(server.settings()) as harness:
        await server.greetings.get()
        with pytest.raises(TryLaterError) as raised:
            await send(harness)
    assert raised.value.seconds == 90


async def test_sending_while_discord_is_down_is_left_for_later(server):
    async with running(server.settings()) as harness:
        await server.greetings.get()
        await server.stop()
        with pytest.raises(TryLaterError, match="out of reach"):
            await send(harness)


async def test_closing_without_listening_is_safe(server):
    await DiscordPlatform(server.settings(), NotingHarness()).close()
    assert server.paths == []
