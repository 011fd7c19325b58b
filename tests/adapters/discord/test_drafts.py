import pytest

from adapters.pacing import DraftPacer
from bot.core.messages import Speaker, TryLaterError, UndeliverableError
from tests.support.discord_sim import NotingHarness, simulated

LUNA = Speaker("luna", "Luna", b"\x89PNG\r\n\x1a\nmoon")


@pytest.fixture(params=["bot", "webhook", "command"])
async def asked(request, unpaced):
    """A server in which Sam has just spoken, for each way that a persona can answer."""
    async with simulated(NotingHarness(), reads_messages=request.param == "webhook") as sim:
        if request.param == "command":
            await sim.sam.slash(sim.general, "chat", text="hi")
        else:
            await sim.sam.send(sim.general, f"{sim.bot.mention} hi")
        yield sim


def texts(sim):
    return [each.content.removeprefix("**Luna**\n") for each in sim.said()]


async def test_one_message_grows_into_the_reply_and_pings_nobody(asked):
    draft = await asked.draft("Hi @everyone.", speaker=LUNA)
    assert await asked.draft(f"Hi @everyone. {asked.sam.mention}!", speaker=LUNA, draft=draft) == draft
    [shown] = asked.said()
    assert (shown.content.endswith("! ▌"), asked.pings(shown)) == (True, False)
    assert await asked.answer("Hello, Sam.", speaker=LUNA, draft=draft) == [str(shown.id)]
    assert texts(asked) == ["Hello, Sam."]
    assert all(each.json["allowed_mentions"]["parse"] == [] for each in asked.requests("PATCH"))


async def test_a_draft_can_be_finished_after_a_restart(asked):
    draft = await asked.draft("One.", speaker=LUNA)
    await asked.restart()
    await asked.answer("Afresh.", speaker=LUNA, draft=draft)
    assert texts(asked) == ["Afresh."]


async def test_a_draft_can_be_withdrawn_after_a_restart_and_twice(asked):
    draft = await asked.draft("One.", speaker=LUNA)
    await asked.restart()
    for _ in range(2):
        await asked.draft("", speaker=LUNA, draft=draft)
    assert texts(asked) == []


async def test_a_reply_whose_draft_was_deleted_is_a_new_message(asked):
    draft = await asked.draft("One.", speaker=LUNA)
    asked.env.backend.delete_message(asked.general.id, asked.said()[0].id)
    with pytest.raises(UndeliverableError):
        await asked.draft("One. Two.", speaker=LUNA, draft=draft)
    await asked.answer("One. Two.", speaker=LUNA, draft=draft)
    assert [text.rpartition("\n")[2] for text in texts(asked)] == ["One. Two."]


async def test_a_long_reply_outgrows_its_draft_and_goes_on_in_new_messages(asked):
    long = "A sentence that takes room. " * 100
    draft = await asked.draft(long[:1500], speaker=LUNA)
    with pytest.raises(UndeliverableError):
        await asked.draft(long, speaker=LUNA, draft=draft)
    await asked.answer(long, speaker=LUNA, draft=draft)
    assert " ".join(texts(asked)) == long.strip()


async def test_the_notice_rides_in_the_reply_that_replaces_a_draft(sim):
    await sim.sam.slash(sim.general, "chat", text="hi")
    await sim.answer("One. Two.", draft=await sim.draft("One."), notice="I'm an AI.")
    assert texts(sim) == ["One. Two.\n\n*I'm an AI.*"]


@pytest.mark.parametrize("others_spoke", [False, True])
async def test_a_webhooks_draft_keeps_its_small_print(open_sim, others_spoke):
    await open_sim.sam.send(open_sim.general, "Luna, hi")
    about = {"speaker": LUNA} | ({"answers": "1"} if others_spoke else {})
    await open_sim.answer("One. Two.", draft=await open_sim.draft("One.", **about), **about)
    assert [text.startswith("-# ↪") for text in texts(open_sim)] == [others_spoke]


async def test_a_draft_whose_webhook_is_gone_is_deleted_and_the_reply_still_sent(open_sim):
    await open_sim.sam.send(open_sim.general, "Luna, hi")
    draft = await open_sim.draft("One.", speaker=LUNA)
    await open_sim.send("New face.", speaker=Speaker("luna", "Luna"))
    await open_sim.answer("One. Two.", speaker=LUNA, draft=draft)
    assert [text.rpartition("\n")[2] for text in texts(open_sim)] == ["New face.", "One. Two."]


async def test_a_channels_drafts_are_paced_and_a_reply_is_not(sim):
    sim.outlet._pacer = DraftPacer(3600, 10)
    await sim.sam.send(sim.general, f"{sim.bot.mention} hi")
    draft = await sim.draft("One.")
    with pytest.raises(TryLaterError):
        await sim.draft("One. Two.", draft=draft)
    await sim.answer("One. Two.", draft=draft)
    assert texts(sim) == ["One. Two."]
