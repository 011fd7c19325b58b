import base64

import pytest

from adapters.discord import webhooks
from adapters.discord.webhooks import accepted_name
from bot.messages import Button, Speaker, TryLaterError

PNG = b"\x89PNG\r\n\x1a\n"
LUNA = Speaker("luna", "Luna", PNG + b"moon")
THORN = Speaker("thorn", "Thorn", PNG + b"rose")


def speakers(world, channel=None):
    return [(each.author.name if each.webhook_id else None, each.content) for each in world.said(channel)]


async def test_each_persona_has_one_webhook_with_its_own_face(open_world):
    for speaker in (LUNA, THORN, LUNA):
        await open_world.send("Hello.", speaker=speaker)
    assert speakers(open_world) == [("Luna", "Hello."), ("Thorn", "Hello."), ("Luna", "Hello.")]
    uploaded = [request.json["avatar"] for request in open_world.requests("POST", "/webhooks")]
    assert [base64.b64decode(each.partition(",")[2]) for each in uploaded] == [LUNA.avatar, THORN.avatar]
    assert open_world.harness.heard == []


async def test_a_webhook_is_found_again_after_a_restart_and_replaced_for_a_new_face(open_world):
    await open_world.send("One.", speaker=LUNA)
    await open_world.restart()
    await open_world.send("Two.", speaker=LUNA)
    for text in ("Three.", "Four."):
        await open_world.send(text, speaker=Speaker("luna", "Luna", PNG + b"new moon"))
    one, two, three, four = (each.webhook_id for each in open_world.said())
    assert one == two != three == four
    assert list(open_world.env.backend.webhooks) == [four]


async def test_without_the_intent_a_persona_sends_a_named_message(world):
    await world.send("Hello.", speaker=LUNA)
    assert speakers(world) == [(None, "**Luna**\nHello.")]


async def test_without_the_permission_a_persona_sends_a_named_message(open_world):
    channel = open_world.channel_denying("manage_webhooks")
    await open_world.send("Hello.", open_world.address(channel), speaker=LUNA)
    assert speakers(open_world, channel) == [(None, "**Luna**\nHello.")]
    assert open_world.requests("GET", "/webhooks") == []


async def test_the_bots_own_words_and_buttons_use_its_account(open_world):
    await open_world.send("A notice.")
    await open_world.send("Pick.", speaker=LUNA, buttons=(Button("Yes", "t"),))
    assert speakers(open_world) == [(None, "A notice."), (None, "**Luna**\nPick.")]


async def test_a_thread_uses_its_parents_webhook(open_world):
    thread = open_world.thread()
    await open_world.send("Hello.", open_world.address(thread=thread), speaker=LUNA)
    made, posted = open_world.requests("POST")
    assert made.path == f"/channels/{open_world.general.id}/webhooks"
    assert int(posted.params["thread_id"]) == thread.id


@pytest.mark.parametrize("is_announced", [True, False])
async def test_a_deleted_webhook_is_replaced(open_world, is_announced):
    backend = open_world.env.backend
    await open_world.send("One.", speaker=LUNA)
    await open_world.send("Two.", speaker=LUNA)
    [webhook] = backend.webhooks.values()
    if is_announced:
        backend.delete_webhook(webhook.id)
        await open_world.env.settle()
    else:
        del backend.webhooks[webhook.id], backend.webhook_tokens[webhook.token]
    await open_world.send("Three.", speaker=LUNA)
    assert speakers(open_world)[-1] == ("Luna", "Three.")
    assert len(backend.webhooks) == 1


async def test_a_channel_full_of_webhooks_gets_a_named_message(open_world):
    for _ in range(15):
        open_world.guild.create_webhook(open_world.general)
    await open_world.send("Hello.", speaker=LUNA)
    assert speakers(open_world) == [(None, "**Luna**\nHello.")]


async def test_room_is_left_for_other_integrations(open_world):
    for number in range(12):
        await open_world.send("Hello.", speaker=Speaker(f"p{number}", f"P{number}"))
    assert len(open_world.env.backend.webhooks) == 10
    assert len(open_world.said()) == 12


async def test_a_refused_post_falls_back_and_a_failed_one_is_left_for_later(open_world):
    open_world.env.inject_error("POST", "/webhooks/*", status=400, code=50035)
    await open_world.send("Hello.", speaker=LUNA)
    open_world.env.inject_error("POST", "/webhooks/*", status=503)
    with pytest.raises(TryLaterError):
        await open_world.send("Again.", speaker=LUNA)
    assert speakers(open_world) == [(None, "**Luna**\nHello.")]


async def test_it_says_whom_it_answers_only_when_others_spoke_in_between(open_world):
    world = open_world
    await world.sam.send(world.general, "Luna?")
    await world.answer("Yes?", speaker=LUNA)
    await world.sam.send(world.general, "Luna!")
    await world.send("A notice.")
    await world.answer("Yes!", speaker=LUNA)
    direct, _, late = world.said()
    assert direct.content == "Yes?"
    assert late.content == f"-# ↪ {world.sam.mention}\nYes!"
    assert not world.pings(late)


async def test_only_recent_channels_are_cached(open_world, monkeypatch):
    monkeypatch.setattr(webhooks, "MOST_CHANNELS_CACHED", 1)
    other = open_world.guild.create_text_channel("other")
    for channel in (open_world.general, other, open_world.general):
        await open_world.send("Hello.", open_world.address(channel), speaker=LUNA)
    assert len(open_world.requests("GET", f"{open_world.general.id}/webhooks")) == 2
    assert len(open_world.env.backend.webhooks) == 2


@pytest.mark.parametrize(
    ("name", "accepted"),
    [("Luna", "Luna"), ("月", "月"), ("Clyde", "C·lyde"), ("The DISCORDian", "The D·ISCORDian"),
     ("@everyone", "e·veryone"), ("Here", "H·ere"), ("Hereward", "Hereward"), (" # ", "Persona"),
     ("x" * 99, "x" * 80)],
)  # fmt: skip
def test_names_are_made_acceptable(name, accepted):
    assert accepted_name(name) == accepted


async def test_clyde_still_speaks(open_world):
    await open_world.send("Hello.", speaker=Speaker("clyde", "Clyde of Discord"))
    sent = str([request.json for request in open_world.requests("POST")]).lower()
    assert "clyde" not in sent
    assert "discord" not in sent
    assert speakers(open_world) == [("C·lyde of D·iscord", "Hello.")]
