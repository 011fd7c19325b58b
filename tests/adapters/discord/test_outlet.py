import asyncio

import pytest

from bot.core.messages import Address, Button, Speaker, TryLaterError, UndeliverableError, Upload

LUNA = Speaker("luna", "Luna")
LONG_CODE = "Look:\n```python\n" + "print('a line of code')\n" * 200 + "```\nDone."
CARD = Upload("mood.png", b"picture", "A gauge at 30")


async def test_in_a_server_a_persona_replies_under_its_name(sim):
    asked = await sim.sam.send(sim.general, f"{sim.bot.mention} hi")
    [sent] = await sim.answer("Hello, Sam.", speaker=Speaker("x", "*Lu_na*"))
    reply = sim.general.last_message
    assert (str(reply.id), reply.content) == (sent, "**\\*Lu\\_na\\***\nHello, Sam.")
    assert reply.reference.message_id == asked.id
    assert not sim.pings(reply)


async def test_in_a_dm_a_persona_just_speaks(sim):
    await sim.sam.send_dm("hi")
    await sim.answer("Hello.", speaker=LUNA)
    reply = sim.sam.user.dm_channel.last_message
    assert (reply.content, reply.reference) == ("Hello.", None)


async def test_nobody_is_pinged(sim):
    await sim.send(f"@everyone {sim.sam.mention} {sim.mods.mention}")
    sent = sim.general.last_message
    assert sim.sam.mention in sent.content
    assert not sim.pings(sent)


async def test_a_long_reply_is_split_with_its_fences_closed_and_its_extras_last(sim):
    speaker = Speaker("x", "*" * 200)
    sent = await sim.send(LONG_CODE, speaker=speaker, buttons=(Button("Yes", "t"),), upload=CARD)
    *first, last = parts = sim.said()
    assert [str(part.id) for part in parts] == sent
    assert len(parts) == 3
    assert all(len(part.content) <= 2000 and part.content.count("```") == 2 for part in parts)
    assert sum(part.content.count("print(") for part in parts) == 200
    assert not any(part.components or part.attachments for part in first)
    assert last.components[0].children[0].custom_id == "t"
    assert last.attachments[0].description == "A gauge at 30"


async def test_a_second_attempt_skips_what_arrived_and_repeats_its_nonces(sim):
    await sim.send(LONG_CODE, key="k" * 23)
    await sim.send(LONG_CODE, key="k" * 23, skip=1)
    bodies = [request.json for request in sim.requests("POST", "/messages")]
    assert bodies[3:] == bodies[1:3]
    assert len({body["nonce"] for body in bodies}) == 3
    assert all(body["enforce_nonce"] and len(body["nonce"]) <= 25 for body in bodies)


async def test_a_reply_lands_in_its_thread(sim):
    thread = sim.thread()
    await sim.sam.send(thread, f"{sim.bot.mention} hi")
    await sim.answer("In here.")
    assert [each.content for each in sim.said(thread)] == ["In here."]


async def test_a_channel_that_is_not_cached_is_reached_by_its_id(sim):
    await sim.send("Alert.", Address("discord", str(sim.general.id), server="77"))
    assert sim.general.last_message.content == "Alert."


async def test_a_private_answer_to_a_plain_message_goes_by_dm(sim):
    await sim.sam.send(sim.general, f"{sim.bot.mention} hi")
    await sim.answer("For you only.", is_private=True)
    assert sim.said() == []
    assert sim.sam.user.dm_channel.last_message.content == "For you only."


async def test_a_reply_outlives_the_message_that_it_answers(sim):
    await sim.sam.delete(await sim.sam.send(sim.general, f"{sim.bot.mention} hi"))
    await sim.answer("Hello.")
    assert sim.general.last_message.content == "Hello."


async def test_the_text_survives_missing_lesser_permissions(sim):
    channel = sim.channel_denying("attach_files", "read_message_history")
    await sim.sam.send(channel, f"{sim.bot.mention} hi")
    await sim.answer("Content, +30.", upload=CARD)
    reply = channel.last_message
    assert (reply.content, reply.attachments, reply.reference) == ("Content, +30.", [], None)


@pytest.mark.parametrize("status", [413, 500])
async def test_a_picture_that_discord_does_not_take_leaves_its_text(sim, status):
    sim.env.inject_error("POST", "/channels/*/messages", status=status)
    await sim.send("Content, +30.", upload=CARD)
    assert [(each.content, each.attachments) for each in sim.said()] == [("Content, +30.", [])]


async def test_a_file_is_never_dropped_from_the_text_that_announces_it(sim):
    sim.env.inject_error("POST", "/channels/*/messages", status=413)
    with pytest.raises(UndeliverableError):
        await sim.send("Here is your data.", upload=Upload("data.json", b"{}"))
    assert sim.said() == []


async def test_where_the_bot_may_not_speak_it_does_not_try(open_sim):
    address = open_sim.address(open_sim.channel_denying("send_messages"))
    await open_sim.outlet.keep_typing(address)
    with pytest.raises(UndeliverableError):
        await open_sim.send("Hello.", address, speaker=LUNA)
    assert open_sim.requests("POST") == []


async def test_a_deleted_channel_is_undeliverable(sim):
    sim.env.backend.delete_channel(sim.general.id)
    await sim.outlet.keep_typing(sim.address())
    with pytest.raises(UndeliverableError, match="10003"):
        await sim.send("Hello.")


@pytest.mark.parametrize(
    ("status", "code", "expected"),
    [(403, 50007, UndeliverableError), (400, 200000, UndeliverableError), (429, 0, TryLaterError),
     (503, 0, TryLaterError), (401, 0, TryLaterError)],
)  # fmt: skip
async def test_failures_become_the_outlets_two_errors(sim, status, code, expected):
    sim.env.inject_error("POST", "/channels/*/messages", status=status, code=code, message="a secret")
    with pytest.raises(expected) as raised:
        await sim.send("Hello.")
    assert "secret" not in str(raised.value)


async def test_typing_is_renewed_through_a_fault_until_cancelled(sim, monkeypatch):
    monkeypatch.setattr("adapters.discord.outlet.TYPING_SECONDS", 0)
    sim.env.inject_error("POST", "/channels/*/typing", status=503)
    typing = asyncio.create_task(sim.outlet.keep_typing(sim.address()))
    for _ in range(30):
        await asyncio.sleep(0)
    assert typing.cancel()
    assert len(sim.requests("POST", "/typing")) > 2


async def test_turns_in_one_channel_share_a_typing_request(sim):
    turns = [asyncio.create_task(sim.outlet.keep_typing(sim.address())) for _ in range(20)]
    await sim.env.settle()
    assert all(turn.cancel() for turn in turns)
    assert len(sim.requests("POST", "/typing")) == 1
