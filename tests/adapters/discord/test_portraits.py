import asyncio
import base64
import io
import random
import re
from dataclasses import replace

import pytest
from PIL import Image

from adapters.discord import portraits
from bot.core.messages import Outbound, Speaker
from personas.library import BUNDLED
from tests.support.cards import picture
from tests.support.discord_sim import simulated
from tests.support.fakes import appraisal

PLAIN = Speaker("luna", "Luna", picture())
HAPPY, ANGRY, CARING = (
    replace(PLAIN, portrait=(BUNDLED / f"luna.{face}.png").read_bytes(), is_caring=face == "caring")
    for face in ("happy", "angry", "caring")
)


def noise(side):
    file = io.BytesIO()
    Image.frombytes("RGBA", (side, side), random.Random(1).randbytes(4 * side**2)).save(file, "PNG")
    return file.getvalue()


def worn(sim):
    """For each post, which upload its avatar is. None is the webhook's own avatar."""
    urls = [f"https://cdn.discordapp.com/emojis/{each}.png" for each in sim.env.backend.application_emojis]
    posts = (sim.env.backend.get_message(each.channel.id, each.id) for each in sim.said())
    return [urls.index(post.author_avatar) if post.author_avatar else None for post in posts]


async def upload(sim, *speakers):
    """As an earlier reply in each mood would have."""
    for speaker in speakers:
        with sim.env.time_context():
            await sim.outlet._webhooks._portraits.url_of(speaker.portrait)


def skip_ahead(sim, seconds):
    store = sim.outlet._webhooks._portraits
    later = store._clock() + seconds
    store._clock = lambda: later


async def test_each_face_is_uploaded_once_and_the_one_webhook_is_never_edited(open_sim):
    for speaker in (HAPPY, ANGRY, PLAIN, HAPPY, ANGRY):
        await open_sim.send("Hello.", speaker=speaker)
    await open_sim.restart()
    for speaker in (HAPPY, ANGRY):
        await open_sim.send("Hello.", speaker=speaker)
    assert worn(open_sim) == [0, 1, None, 0, 1, 0, 1]
    assert (len(open_sim.env.backend.webhooks), open_sim.requests("PATCH")) == (1, [])
    for each in open_sim.requests("POST", "/emojis"):
        assert Image.open(io.BytesIO(base64.b64decode(each.json["image"].partition(",")[2]))).width == 128


async def test_replies_at_the_same_time_keep_their_own_faces(open_sim):
    async def send(text, speaker):
        return [
            each
            async for each in open_sim.outlet.send(Outbound(open_sim.address(), text, text, speaker=speaker))
        ]

    await upload(open_sim, HAPPY, ANGRY)
    with open_sim.env.time_context():
        await asyncio.gather(send("a", HAPPY), send("b", ANGRY), send("c", HAPPY), send("d", ANGRY))
    faces = dict(zip((each.content for each in open_sim.said()), worn(open_sim), strict=True))
    assert faces == {"a": 0, "b": 1, "c": 0, "d": 1}


async def test_a_new_face_is_not_drawn_under_the_one_before(open_sim):
    await upload(sim := open_sim, HAPPY, ANGRY)
    await sim.sam.send(sim.general, "Luna?")
    for speaker in (HAPPY, HAPPY, ANGRY, ANGRY, PLAIN):
        await sim.answer("Hello.", speaker=speaker)
    await sim.sam.send(sim.general, "Luna?")
    await sim.answer("Hello.", speaker=PLAIN)
    one, two, three, four, five, after_sam = (each.author.name for each in sim.said())
    assert one == two == after_sam == "Luna"
    assert three == four
    assert len({two, three, five}) == 3


async def test_a_draft_keeps_its_face_and_becomes_the_reply(open_sim):
    await upload(open_sim, HAPPY, ANGRY)
    await open_sim.sam.send(open_sim.general, "Luna?")
    draft = await open_sim.draft("One.", speaker=HAPPY)
    await open_sim.send("Go away.", speaker=ANGRY)
    await open_sim.answer("One. Two.", speaker=HAPPY, draft=draft)
    assert ([each.content for each in open_sim.said()], worn(open_sim)) == (["One. Two.", "Go away."], [0, 1])


@pytest.mark.parametrize(("method", "status"), [("GET", 403), ("POST", 400), ("POST", 503)])
async def test_a_failed_upload_costs_only_the_face_and_is_tried_again_later(open_sim, method, status):
    await upload(open_sim, ANGRY)
    open_sim.env.inject_error(method, "/applications/*/emojis", status=status)
    for speaker in (HAPPY, HAPPY, ANGRY, CARING):
        await open_sim.send("Hello.", speaker=speaker)
    assert open_sim.said()[-1].content == "**Luna**\nHello."  # not under an avatar that may be laughing
    skip_ahead(open_sim, portraits.PAUSE_AFTER_FAILURE)
    for _ in range(2):
        await open_sim.send("Hello.", speaker=HAPPY)
    assert worn(open_sim) == [None, None, 0, None, 1, 1]


async def test_a_slow_upload_or_list_holds_up_no_reply_for_long(open_sim, monkeypatch):
    await upload(open_sim, ANGRY)
    monkeypatch.setattr(portraits, "MAX_WAIT_SECONDS", 0)
    skip_ahead(open_sim, portraits.LIST_AGAIN_AFTER)
    async with open_sim.outlet._webhooks._portraits._lock:
        for speaker in (HAPPY, ANGRY):
            message = Outbound(open_sim.address(), "Hello.", speaker.name, speaker=speaker)
            with open_sim.env.time_context():
                assert [each async for each in open_sim.outlet.send(message)]
    await open_sim.finish_uploads()
    await open_sim.send("Hello.", speaker=HAPPY)
    assert worn(open_sim) == [None, 0, 1]


@pytest.mark.parametrize(
    "portrait",
    [picture((100, 100)) + b"x" * 900_000, noise(320)],
    ids=["padded", "noise"],
)
async def test_an_upload_is_within_discords_limits(open_sim, portrait):
    await upload(open_sim, replace(PLAIN, portrait=portrait))
    (sent,) = open_sim.requests("POST", "/emojis")
    assert re.fullmatch(r"\w{2,32}", sent.json["name"], re.ASCII)
    assert len(sent.json["image"]) < 256 * 1024


async def test_a_deleted_portrait_is_uploaded_again(open_sim):
    await open_sim.send("Hello.", speaker=HAPPY)
    open_sim.env.backend.application_emojis.clear()
    skip_ahead(open_sim, portraits.LIST_AGAIN_AFTER)
    await open_sim.send("Hello.", speaker=HAPPY)
    assert len(open_sim.env.backend.application_emojis) == 1


async def test_only_our_oldest_makes_room(open_sim, monkeypatch):
    monkeypatch.setattr(portraits, "MAX_PORTRAITS", 2)
    emoji = open_sim.env.backend.application_emojis
    open_sim.env.backend.create_application_emoji("face_palm")
    for speaker in (HAPPY, ANGRY, CARING):
        await open_sim.send("Hello.", speaker=speaker)
    uploaded = [each.json["name"] for each in open_sim.requests("POST", "/emojis")]
    assert [each.name for each in emoji.values()] == ["face_palm", *uploaded[1:]]


async def test_a_whole_conversation_shows_each_persons_own_mood(make_world):
    world = await make_world(connected=False)
    async with simulated(world.harness, reads_messages=True) as sim:
        world.clock.now = sim.env.now().timestamp()
        insult, plain = appraisal("frustrated", "insult", intensity=3), appraisal()
        world.model.appraisals.extend([plain, insult, plain, appraisal("sad", "sharing")])
        for member, text in [
            (sim.mo, "how was your day"),
            (sim.sam, "you are useless"),
            (sim.mo, "tell me more about it"),
            (sim.sam, "my dog died today"),
        ]:
            await member.send(sim.general, f"{sim.bot.mention} {text}")
        assert worn(sim) == [0, 1, 0, 2]
        assert {each.author.name for each in sim.said()} == {"Luna"}
