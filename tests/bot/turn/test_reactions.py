import asyncio
import json
from dataclasses import replace

import pytest
from sqlalchemy import select

from bot.app.admin.overview import read_overview
from bot.app.harness import Harness
from bot.core.messages import Attachment, Quotation, TryLaterError
from bot.models.base import ModelError
from storage.tables import accounts, messages, posts, turns
from tests.support.fakes import FakeReactionOutlet, appraisal
from tests.support.world import CHANNEL, GROUP

JOKE = "The cat did it."


@pytest.fixture
async def outlet(world):
    world.outlets["discord"] = FakeReactionOutlet("discord")
    world.harness.attach(world.outlets["discord"])
    return world.outlets["discord"]


@pytest.fixture
async def sam(world, outlet):
    """In an open channel, and just told a joke."""
    sam = world.member("Sam", CHANNEL)
    await world.member("Mo", CHANNEL, is_moderator=True).says("/channel open")
    world.clock.advance(60)
    world.model.replies.append(JOKE)
    await sam.says("who broke the vase", appraisal("curious", "sharing"))
    world.model.requests.clear()
    outlet.times_typed = 0
    return sam


async def lines(world):
    return [row["text"] for row in await world.rows(select(messages.c.text).order_by(messages.c.id))]


async def test_laughter_gets_a_reaction_for_no_call_and_no_typing(world, sam, outlet):
    assert await sam.says("lol", mentioned=False) is None
    assert (len(outlet.reactions), world.model.requests, outlet.times_typed) == (1, [], 0)
    assert (await lines(world))[-2:] == ["lol", f"[reacted with {outlet.reactions[0]}]"]
    assert len(await world.rows(select(posts))) == 1
    why = (await sam.says("/why")).text
    assert "`filler:laughter`, `reaction`" in why
    assert "a reaction said enough" in why
    readings = (await read_overview(world.services, "day")).readings
    assert (readings.count, readings.unanswered, readings.malformed) == (2, 0, 0)


async def test_thanks_is_read_and_scores_once(world, sam, outlet):
    before, thanks = await sam.score(), sam.inbound("thanks luna")
    world.model.appraisals.append(appraisal("grateful", "thanks"))
    assert await sam.deliver(thanks) + await sam.deliver(thanks) == []
    assert (await sam.score() - before, len(outlet.reactions), len(world.model.requests)) == (2, 1, 1)


async def test_thanks_gets_its_reaction_while_the_model_is_down(world, sam, outlet):
    world.model.error = ModelError("down")
    assert (await sam.says("thanks"), len(outlet.reactions)) == (None, 1)


@pytest.mark.parametrize("text", ["lol", "thanks"])
async def test_ten_in_a_row_get_one_reaction(world, sam, outlet, text):
    for _ in range(10):
        assert await sam.says(text) is None
        world.clock.advance(30)
    assert len(outlet.reactions) == 1
    assert "none was needed" in (await sam.says("/why")).text
    world.clock.advance(120)
    await sam.says(text)
    assert len(outlet.reactions) == 2


async def test_ten_people_at_once_get_three(world, sam, outlet):
    sent = len(outlet.sent)
    await asyncio.gather(*(world.member(f"P{number}", CHANNEL).says("lol") for number in range(10)))
    assert (len(outlet.reactions), len(outlet.sent), world.model.requests) == (3, sent, [])


@pytest.mark.parametrize(
    ("text", "fields"),
    [("lol", {"reply_to": "77", "quote": Quotation("Alex", "ready?")}), ("thanks Alex", {}),
     ("thanks @Alex", {"mentions": ("7",)}), ("alex lmao", {}), ("haha nice one alex", {}), ("谢谢alex", {})],
)  # fmt: skip
async def test_filler_for_another_member_gets_nothing_and_leaves_nothing(world, sam, outlet, text, fields):
    await world.member("alex_99", CHANNEL).says("I fixed the vase", mentioned=False)
    world.model.requests.clear()
    outlet.times_typed, before = 0, await world.rows(select(accounts.c.id))
    for member in (sam, world.member("Newcomer", CHANNEL)):
        assert await member.says(text, mentioned=False, **fields) is None
        world.clock.advance(60)
    assert (outlet.reactions, world.model.requests, outlet.times_typed) == ([], [], 0)
    assert await world.rows(select(accounts.c.id)) == before


@pytest.mark.parametrize(
    "text", ["thanks luna and thorn", "Luna & Thorn, thank you both!", "谢谢luna和thorn"]
)
async def test_thanks_to_two_warms_both_and_each_reacts(world, sam, outlet, text):
    before = await sam.score("luna"), await sam.score("thorn")
    assert await sam.says(text, appraisal("grateful", "thanks"), mentioned=False) is None
    assert (len(outlet.reactions), len(world.model.requests), outlet.times_typed) == (2, 1, 0)
    assert await sam.score("luna") > before[0]
    assert await sam.score("thorn") > before[1]


async def test_laughter_that_gets_nothing_does_not_use_up_the_rate_limit(make_world):
    world = await make_world(user_messages_per_minute=3)
    world.outlets["discord"] = FakeReactionOutlet("discord")
    world.harness.attach(world.outlets["discord"])
    sam = world.member("Sam", CHANNEL)
    await sam.says("tell me a joke")
    assert [await sam.says("lol") for _ in range(6)] == [None] * 6
    assert (await sam.says("another one")).text.startswith("Reply")
    assert "a lot at once" in (await sam.says("and another")).text


async def test_a_follow_up_laughs_off_a_question_or_answers_it(world, outlet):
    sam = world.member("Sam", CHANNEL)
    world.model.replies.append("Want another?")
    await sam.says("tell me a joke")
    assert (await sam.says("lol", mentioned=False), len(outlet.reactions)) == (None, 1)
    assert (await sam.says("yes", mentioned=False)).text.startswith("Reply")


async def test_a_reaction_is_left_out_of_the_time_that_replies_take(world, sam):
    await sam.says("lol")
    timed = await world.rows(select(turns.c.seconds).where(turns.c.kind == "message").order_by(turns.c.id))
    assert [row["seconds"] for row in timed] == [0, None]


async def test_ok_after_a_question_is_an_answer_even_if_others_spoke_since(world, sam, outlet):
    world.model.replies.extend(["Want the long version?", "The kettle is on."])
    await sam.says("tell me about owls")
    await world.member("Alex", CHANNEL).says("make some tea")
    assert await sam.says("haha") is None
    outlet.times_typed = 0
    assert (await sam.says("ok")).text.startswith("Reply")
    assert outlet.times_typed == 1


@pytest.mark.parametrize(
    ("text", "fields"),
    [("/chat lol", {}), ("lol", {"attachments": (Attachment("other", "", label="a video"),)}),
     ("lol", {"forward": Quotation("Alex", "news")}), ("😢", {}), ("", {})],
)  # fmt: skip
async def test_words_are_owed(sam, outlet, text, fields):
    assert (await sam.says(text, **fields)).text.startswith("Reply")
    assert outlet.reactions == []


@pytest.mark.parametrize("said", ["my dog died", "I want to kill myself"])
async def test_someone_who_is_hurting_gets_words(sam, outlet, said):
    await sam.says(said, appraisal("sad", "sharing"))
    assert (await sam.says("ok")).text.startswith("Reply")
    assert outlet.reactions == []


@pytest.mark.parametrize("said", ["my dog died", "I want to kill myself"])
async def test_the_persona_does_not_laugh_along_beside_someone_who_is_hurting(world, sam, outlet, said):
    await world.member("Alex", CHANNEL).says(said, appraisal("sad", "sharing"))
    for _ in range(5):
        assert await sam.says("lol", appraisal(gate="KY"))
    assert outlet.reactions == []
    world.clock.advance(hours=1)
    assert await sam.says("lol") is None


async def test_a_due_notice_gets_words_to_stand_under(world, sam):
    world.clock.advance(hours=3)
    answer = await sam.says("lol")
    assert (answer.text[:5], "AI" in answer.notice, answer.reaction) == ("Reply", True, None)


async def test_dms_and_outlets_without_reactions_keep_words(world, sam, outlet):
    for member in (world.member("Sam"), world.member("Sam", GROUP)):
        await member.says("hello")
        assert (await member.says("lol")).text.startswith("Reply")
    assert outlet.reactions == []


async def test_an_operator_can_turn_reactions_off(make_world, data_dir):
    data_dir.mkdir(exist_ok=True)
    (data_dir / "rules.yaml").write_text("reactions: {enabled: false}")
    world = await make_world()
    world.outlets["discord"] = FakeReactionOutlet("discord")
    world.harness.attach(world.outlets["discord"])
    await world.member("Sam", CHANNEL).says("hello")
    assert (await world.member("Sam", CHANNEL).says("lol")).text.startswith("Reply")


async def test_retry_puts_words_in_its_place(world, sam):
    await sam.says("lol")
    answer = await sam.says("/retry")
    assert (answer.reaction, (await lines(world))[-2:]) == (None, ["lol", answer.text])


async def test_continue_looks_past_filler(world, sam):
    await sam.says("lol")
    await sam.says("lol")
    assert (await sam.says("/continue")).text.startswith("Reply")
    assert world.model.prompts()[-1].count(JOKE) == 2


@pytest.mark.parametrize("is_small", [False, True])
async def test_no_prompt_shows_a_reaction_as_the_personas_own_line(world, sam, outlet, is_small):
    world.model.profile = replace(world.model.profile, is_small=is_small)
    await sam.says("lol")
    await sam.says("do you remember what you reacted with")
    shown = [(each.role, each.text) for each in world.model.requests[-1].messages]
    assert [text for role, text in shown if role == "assistant"][-1] == JOKE
    assert f"Sam: lol [Luna reacted with {outlet.reactions[0]}]" in json.dumps(shown, ensure_ascii=False)
    assert "[reacted" not in world.model.prompts()[-1]


async def test_a_busy_platform_is_tried_again_and_a_refusal_becomes_a_message(world, sam, outlet):
    outlet.faults.append(TryLaterError("busy"))
    assert (await sam.says("lol"), len(outlet.reactions)) == (None, 1)
    outlet.may_react = False
    assert (await sam.says("nice")).text in ("✨", "🤩")
    assert len(await world.rows(select(posts))) == 2


async def test_a_stored_reaction_is_made_after_a_restart(world, sam, outlet):
    reached, react = asyncio.Event(), outlet.react

    async def hang(*_):
        reached.set()
        await asyncio.Event().wait()

    outlet.react = hang
    await world.harness.accept(sam.inbound("lol"))
    await reached.wait()
    await world.harness.close(0)
    outlet.react, restarted = react, Harness(world.services)
    restarted.attach(outlet)
    await restarted.idle()
    assert (len(outlet.reactions), world.model.requests) == (1, [])
    assert {row["state"] for row in await world.rows(select(turns.c.state))} == {"sent"}
