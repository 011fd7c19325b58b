import asyncio

import pytest

from bot.messages import Address, Button, Speaker, TryLaterError, UndeliverableError, Upload

LUNA = Speaker("luna", "Luna")
LONG_CODE = "Look:\n```python\n" + "print('a line of code')\n" * 200 + "```\nDone."
CARD = Upload("mood.png", b"picture", "A gauge at 30")


async def test_in_a_server_a_persona_replies_under_its_name(world):
    asked = await world.sam.send(world.general, f"{world.bot.mention} hi")
    [sent] = await world.answer("Hello, Sam.", speaker=Speaker("x", "*Lu_na*"))
    reply = world.general.last_message
    assert (str(reply.id), reply.content) == (sent, "**\\*Lu\\_na\\***\nHello, Sam.")
    assert reply.reference.message_id == asked.id
    assert not world.pings(reply)


async def test_in_a_dm_a_persona_just_speaks(world):
    await world.sam.send_dm("hi")
    await world.answer("Hello.", speaker=LUNA)
    reply = world.sam.user.dm_channel.last_message
    assert (reply.content, reply.reference) == ("Hello.", None)


async def test_nobody_is_pinged(world):
    await world.send(f"@everyone {world.sam.mention} {world.mods.mention}")
    sent = world.general.last_message
    assert world.sam.mention in sent.content
    assert not world.pings(sent)


async def test_a_long_reply_is_split_with_its_fences_closed_and_its_extras_last(world):
    speaker = Speaker("x", "*" * 200)
    sent = await world.send(LONG_CODE, speaker=speaker, buttons=(Button("Yes", "t"),), upload=CARD)
    *first, last = parts = world.said()
    assert [str(part.id) for part in parts] == sent
    assert len(parts) == 3
    assert all(len(part.content) <= 2000 and part.content.count("```") == 2 for part in parts)
    assert sum(part.content.count("print(") for part in parts) == 200
    assert not any(part.components or part.attachments for part in first)
    assert last.components[0].children[0].custom_id == "t"
    assert last.attachments[0].description == "A gauge at 30"


async def test_a_second_attempt_skips_what_arrived_and_repeats_its_nonces(world):
    await world.send(LONG_CODE, key="k" * 23)
    await world.send(LONG_CODE, key="k" * 23, skip=1)
    bodies = [request.json for request in world.requests("POST", "/messages")]
    assert bodies[3:] == bodies[1:3]
    assert len({body["nonce"] for body in bodies}) == 3
    assert all(body["enforce_nonce"] and len(body["nonce"]) <= 25 for body in bodies)


async def test_a_reply_lands_in_its_thread(world):
    thread = world.thread()
    await world.sam.send(thread, f"{world.bot.mention} hi")
    await world.answer("In here.")
    assert [each.content for each in world.said(thread)] == ["In here."]


async def test_a_channel_that_is_not_cached_is_reached_by_its_id(world):
    await world.send("Alert.", Address("discord", str(world.general.id), server="77"))
    assert world.general.last_message.content == "Alert."


async def test_a_private_answer_to_a_plain_message_goes_by_dm(world):
    await world.sam.send(world.general, f"{world.bot.mention} hi")
    await world.answer("For you only.", is_private=True)
    assert world.said() == []
    assert world.sam.user.dm_channel.last_message.content == "For you only."


async def test_a_reply_outlives_the_message_that_it_answers(world):
    await world.sam.delete(await world.sam.send(world.general, f"{world.bot.mention} hi"))
    await world.answer("Hello.")
    assert world.general.last_message.content == "Hello."


async def test_the_text_survives_missing_lesser_permissions(world):
    channel = world.channel_denying("attach_files", "read_message_history")
    await world.sam.send(channel, f"{world.bot.mention} hi")
    await world.answer("Content, +30.", upload=CARD)
    reply = channel.last_message
    assert (reply.content, reply.attachments, reply.reference) == ("Content, +30.", [], None)


async def test_where_the_bot_may_not_speak_it_does_not_try(open_world):
    address = open_world.address(open_world.channel_denying("send_messages"))
    await open_world.outlet.keep_typing(address)
    with pytest.raises(UndeliverableError):
        await open_world.send("Hello.", address, speaker=LUNA)
    assert open_world.requests("POST") == []


async def test_a_deleted_channel_is_undeliverable(world):
    world.env.backend.delete_channel(world.general.id)
    await world.outlet.keep_typing(world.address())
    with pytest.raises(UndeliverableError, match="10003"):
        await world.send("Hello.")


@pytest.mark.parametrize(
    ("status", "code", "expected"),
    [(403, 50007, UndeliverableError), (400, 200000, UndeliverableError), (429, 0, TryLaterError),
     (503, 0, TryLaterError), (401, 0, TryLaterError)],
)  # fmt: skip
async def test_failures_become_the_outlets_two_errors(world, status, code, expected):
    world.env.inject_error("POST", "/channels/*/messages", status=status, code=code, message="a secret")
    with pytest.raises(expected) as raised:
        await world.send("Hello.")
    assert "secret" not in str(raised.value)


async def test_typing_is_renewed_through_a_fault_until_cancelled(world, monkeypatch):
    monkeypatch.setattr("adapters.discord.outlet.TYPING_SECONDS", 0)
    world.env.inject_error("POST", "/channels/*/typing", status=503)
    typing = asyncio.create_task(world.outlet.keep_typing(world.address()))
    for _ in range(30):
        await asyncio.sleep(0)
    assert typing.cancel()
    assert len(world.requests("POST", "/typing")) > 2


async def test_turns_in_one_channel_share_a_typing_request(world):
    turns = [asyncio.create_task(world.outlet.keep_typing(world.address())) for _ in range(20)]
    await world.env.settle()
    assert all(turn.cancel() for turn in turns)
    assert len(world.requests("POST", "/typing")) == 1
