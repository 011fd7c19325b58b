import base64

import pytest

from adapters.discord import webhooks
from adapters.discord.webhooks import accepted_name
from bot.core.messages import Speaker, TryLaterError

PNG = b"\x89PNG\r\n\x1a\n"
LUNA = Speaker("luna", "Luna", PNG + b"moon")
THORN = Speaker("thorn", "Thorn", PNG + b"rose")


def speakers(sim, channel=None):
    return [(each.author.name if each.webhook_id else None, each.content) for each in sim.said(channel)]


async def test_each_persona_has_one_webhook_with_its_own_face(open_sim):
    for speaker in (LUNA, THORN, LUNA):
        await open_sim.send("Hello.", speaker=speaker)
    assert speakers(open_sim) == [("Luna", "Hello."), ("Thorn", "Hello."), ("Luna", "Hello.")]
    uploaded = [request.json["avatar"] for request in open_sim.requests("POST", "/webhooks")]
    assert [base64.b64decode(each.partition(",")[2]) for each in uploaded] == [LUNA.avatar, THORN.avatar]
    assert open_sim.harness.heard == []


async def test_a_webhook_is_found_again_after_a_restart_and_replaced_for_a_new_face(open_sim):
    await open_sim.send("One.", speaker=LUNA)
    await open_sim.restart()
    await open_sim.send("Two.", speaker=LUNA)
    for text in ("Three.", "Four."):
        await open_sim.send(text, speaker=Speaker("luna", "Luna", PNG + b"new moon"))
    one, two, three, four = (each.webhook_id for each in open_sim.said())
    assert one == two != three == four
    assert list(open_sim.env.backend.webhooks) == [four]


async def test_without_the_intent_a_persona_sends_a_named_message(sim):
    await sim.send("Hello.", speaker=LUNA)
    assert speakers(sim) == [(None, "**Luna**\nHello.")]


async def test_without_the_permission_a_persona_sends_a_named_message(open_sim):
    channel = open_sim.channel_denying("manage_webhooks")
    await open_sim.send("Hello.", open_sim.address(channel), speaker=LUNA)
    assert speakers(open_sim, channel) == [(None, "**Luna**\nHello.")]
    assert open_sim.requests("GET", "/webhooks") == []


async def test_the_bots_own_words_use_its_account(open_sim):
    await open_sim.send("A notice.")
    assert speakers(open_sim) == [(None, "A notice.")]


async def test_a_thread_uses_its_parents_webhook(open_sim):
    thread = open_sim.thread()
    await open_sim.send("Hello.", open_sim.address(thread=thread), speaker=LUNA)
    made, posted = open_sim.requests("POST")
    assert made.path == f"/channels/{open_sim.general.id}/webhooks"
    assert int(posted.params["thread_id"]) == thread.id


@pytest.mark.parametrize("is_announced", [True, False])
async def test_a_deleted_webhook_is_replaced(open_sim, is_announced):
    backend = open_sim.env.backend
    await open_sim.send("One.", speaker=LUNA)
    await open_sim.send("Two.", speaker=LUNA)
    [webhook] = backend.webhooks.values()
    if is_announced:
        backend.delete_webhook(webhook.id)
        await open_sim.env.settle()
    else:
        del backend.webhooks[webhook.id], backend.webhook_tokens[webhook.token]
    await open_sim.send("Three.", speaker=LUNA)
    assert speakers(open_sim)[-1] == ("Luna", "Three.")
    assert len(backend.webhooks) == 1


async def test_a_channel_full_of_webhooks_gets_a_named_message(open_sim):
    for _ in range(15):
        open_sim.guild.create_webhook(open_sim.general)
    await open_sim.send("Hello.", speaker=LUNA)
    assert speakers(open_sim) == [(None, "**Luna**\nHello.")]


async def test_room_is_left_for_other_integrations(open_sim):
    for number in range(12):
        await open_sim.send("Hello.", speaker=Speaker(f"p{number}", f"P{number}"))
    assert len(open_sim.env.backend.webhooks) == 10
    assert len(open_sim.said()) == 12


async def test_a_refused_post_falls_back_and_a_failed_one_is_left_for_later(open_sim):
    open_sim.env.inject_error("POST", "/webhooks/*", status=400, code=50035)
    await open_sim.send("Hello.", speaker=LUNA)
    open_sim.env.inject_error("POST", "/webhooks/*", status=503)
    with pytest.raises(TryLaterError):
        await open_sim.send("Again.", speaker=LUNA)
    assert speakers(open_sim) == [(None, "**Luna**\nHello.")]


async def test_it_says_whom_it_answers_only_when_others_spoke_in_between(open_sim):
    sim = open_sim
    await sim.sam.send(sim.general, "Luna?")
    await sim.answer("Yes?", speaker=LUNA)
    await sim.sam.send(sim.general, "Luna!")
    await sim.send("A notice.")
    await sim.answer("Yes!", speaker=LUNA)
    direct, _, late = sim.said()
    assert direct.content == "Yes?"
    assert late.content == f"-# ↪ {sim.sam.mention}\nYes!"
    assert not sim.pings(late)


async def test_only_recent_channels_are_cached(open_sim, monkeypatch):
    monkeypatch.setattr(webhooks, "MAX_CHANNELS_CACHED", 1)
    other = open_sim.guild.create_text_channel("other")
    for channel in (open_sim.general, other, open_sim.general):
        await open_sim.send("Hello.", open_sim.address(channel), speaker=LUNA)
    assert len(open_sim.requests("GET", f"{open_sim.general.id}/webhooks")) == 2
    assert len(open_sim.env.backend.webhooks) == 2


@pytest.mark.parametrize(
    ("name", "accepted"),
    [("Luna", "Luna"), ("月", "月"), ("Clyde", "C·lyde"), ("The DISCORDian", "The D·ISCORDian"),
     ("@everyone", "e·veryone"), ("Here", "H·ere"), ("Hereward", "Hereward"), (" # ", "Persona"),
     ("x" * 99, "x" * 80)],
)  # fmt: skip
def test_names_are_made_acceptable(name, accepted):
    assert accepted_name(name) == accepted


async def test_clyde_still_speaks(open_sim):
    await open_sim.send("Hello.", speaker=Speaker("clyde", "Clyde of Discord"))
    sent = str([request.json for request in open_sim.requests("POST")]).lower()
    assert "clyde" not in sent
    assert "discord" not in sent
    assert speakers(open_sim) == [("C·lyde of D·iscord", "Hello.")]
