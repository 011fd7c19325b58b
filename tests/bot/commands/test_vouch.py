import asyncio
import re
from dataclasses import replace

import pytest
from sqlalchemy import select

from bot.app.admin import bond_lists
from bot.app.harness import Harness
from bot.app.jobs import sweep
from bot.core.messages import Member
from bot.models.base import ModelError
from bot.turn import store
from storage import people
from storage.errors import StorageError
from storage.tables import bonds, ledger, metadata, usage
from tests.bot.commands.test_linking import assert_ledgers_add_up, link
from tests.support.fakes import appraisal
from tests.support.world import CHANNEL, GROUP

ELSEWHERE = replace(CHANNEL, chat="110", server="11")


async def befriend(*visitors):
    """Five days of kind words, and then a score of 70."""
    for _ in range(5):
        visitors[0].world.clock.advance(days=1)
        for each in visitors:
            await each.says("you are lovely", appraisal("happy", "compliment"))
    for each in visitors:
        await each.starts_at(70)


async def vouches(visitor, friend):
    return (await visitor.says("/vouch", target=friend.member)).text


async def rows(world):
    found = await world.rows(select(ledger).where(ledger.c.rule.startswith("vouch")).order_by(ledger.c.id))
    return [(row["rule"], round(row["change"], 1)) for row in found]


async def refusal(visitor, target):
    """Also checks that nothing changed, and that no model was called."""
    world = visitor.world
    before = await world.rows(select(bonds)), await rows(world), len(world.model.requests)
    answer = await visitor.says("/vouch", target=target)
    assert (await world.rows(select(bonds)), await rows(world), len(world.model.requests)) == before
    return answer.text


@pytest.fixture
async def sam(world):
    await befriend(sam := world.member("Sam", CHANNEL))
    return sam


@pytest.fixture
async def kim(world, sam):
    await (kim := world.member("Kim", CHANNEL)).says("hello")
    return kim


@pytest.fixture
async def grudge(kim):
    await kim.starts_at(-60)


async def test_a_grudge_is_softened_in_character_and_both_ledgers_say_so(world, sam, kim):
    for _ in range(4):
        await kim.insults()
    world.model.replies.append("For you, I'll think about it.")
    calls = sum(row["calls"] for row in await world.rows(select(usage)))
    assert await vouches(sam, kim) == (
        "For you, I'll think about it.\n\nVouched for Kim: the grudge is softer. Your score -10, now +60."
    )
    assert "a little less upset with the friend" in world.model.prompts()[-1]
    assert sum(row["calls"] for row in await world.rows(select(usage))) == calls + 1
    assert (await rows(world), await kim.score()) == ([("vouch", -10), ("vouched_for", 7)], -35)
    assert "you vouched for a friend" in (await sam.says("/mood")).text
    assert "a friend vouched for you" in (await kim.says("/history")).text
    assert "Last reason: an insult" in (await kim.says("/mood")).text
    assert b"Sam" not in (await kim.says("/export")).upload.content
    await assert_ledgers_add_up(world)


async def test_a_cold_war_is_shortened_and_then_thaws_on_time(world, sam, kim):
    await kim.starts_at(-80)
    assert "thaws in 7 d 0 h" in (await kim.says("/mood")).text
    assert "the cold war is shorter" in await vouches(sam, kim)
    assert "their word helps, but that you still need some time" in world.model.prompts()[-1]
    mood = (await kim.says("/mood")).text
    assert all(part in mood for part in ("cold war (-80)", "thaws in 6 d 0 h"))
    assert await rows(world) == [("vouch", -10), ("vouched_for", 0)]
    world.clock.advance(days=6, seconds=-1)
    await sweep(world.services)
    assert await kim.score() == -80
    world.clock.advance(1)
    async with world.services.database.read() as db:
        as_sql = bond_lists._decay_at(world.services, world.clock()).shown_score(db)
        assert min(row["score"] for row in await db.rows(select(as_sql.label("score")))) == -49
    await sweep(world.services)
    assert await kim.score() == -49
    await assert_ledgers_add_up(world)


async def test_nothing_that_others_see_gives_the_friends_score(world, sam, kim):
    seen = []
    for score in (-25, -40, -74):
        world.clock.advance(days=1)
        await sam.starts_at(70)
        await kim.starts_at(score)
        world.model.replies.append(f"Noted, {'so ' * len(seen)}kindly.")
        answer = await sam.says("/vouch", target=kim.member)
        direction = world.model.prompts()[-1].rpartition("Reply to")[2]
        seen.append((answer.text.partition("\n")[2], answer.report, answer.speaker, direction))
    assert seen == seen[:1] * 3


@pytest.mark.parametrize("insults", [4, 6])
@pytest.mark.parametrize("where", [None, ELSEWHERE])
@pytest.mark.parametrize("shown_by", ["/mood", "hello again"])
async def test_a_quarrel_elsewhere_looks_like_none_until_it_shows_here(
    world, sam, kim, insults, where, shown_by
):
    await kim.says("/mood")
    no_quarrel = await refusal(sam, kim.member)
    assert "`/mood luna`" in no_quarrel
    for _ in range(insults):
        await world.member("Kim", where).insults()
    world.clock.advance(1)
    await world.member("Kim", where).says("/mood")
    for reveals_nothing in ("/top", "/history", "/mood thorn", "Thorn, hello"):
        await kim.says(reveals_nothing)
    assert await refusal(sam, kim.member) == no_quarrel
    await kim.says(shown_by if shown_by.startswith("/") else f"Luna, {shown_by}")
    assert "Vouched" in await vouches(sam, kim)


async def test_a_cold_war_in_dms_stays_private_after_a_grudge_here(world, sam, kim):
    for visitor in [kim] * 4 + [world.member("Kim")] * 2:
        world.clock.advance(1)
        await visitor.insults()
    assert "seen no quarrel" in await refusal(sam, kim.member)


async def test_unlinking_does_not_bring_a_private_quarrel_out(world, sam, kim):
    in_dm = world.member("Kim")
    await link(in_dm, world.member("Kim", platform="telegram"))
    for _ in range(4):
        await in_dm.insults()
    await in_dm.says("/unlink")
    assert "seen no quarrel" in await refusal(sam, kim.member)


@pytest.mark.parametrize("score", [-21, -36])
async def test_a_vouch_that_could_do_little_is_free_and_starts_no_wait(world, sam, kim, score):
    await kim.starts_at(score)
    assert "Friends can do no more for Kim" in await refusal(sam, kim.member)
    await kim.starts_at(-60)
    assert "Vouched" in await vouches(sam, kim)


async def test_a_newcomer_learns_nothing_of_anyone(world, sam, kim, grudge):
    await (new := world.member("New", CHANNEL)).says("hello")
    assert len({await refusal(new, each) for each in (kim.member, sam.member, Member("x", "X"))}) == 1


async def test_the_friends_name_does_not_outlive_their_forget(world, sam, kim, grudge):
    assert "Vouched for Kim" in await vouches(sam, kim)
    await kim.says("/forget confirm")
    assert "Kim" not in str([await world.rows(select(table)) for table in metadata.tables.values()])


async def test_mood_tells_a_group_when_a_vouch_would_help(world, sam, kim):
    await kim.starts_at(-25)
    assert "/vouch" in (await kim.says("/mood")).text
    assert "/vouch" not in (await world.member("Kim").says("/mood")).text
    await vouches(sam, kim)
    assert "/vouch" not in (await kim.says("/mood")).text


async def test_the_stock_line_answers_if_the_model_fails(world, sam, kim, grudge):
    world.model.replies.append(ModelError("down"))
    assert (await vouches(sam, kim)).startswith("Standing up for a friend?")


async def test_whom_one_cannot_vouch_for(world, sam, kim, grudge):
    await world.member("Dee").says("hello")
    await world.member("Tom", CHANNEL).says("Thorn, hello")
    assert "yourself" in await refusal(sam, sam.member)
    assert "Name another member" in await refusal(sam, None)
    assert "anonymously" in await refusal(sam, Member("-20", "Group", is_anonymous=True))
    for stranger in ("dee", "tom", "a-bot"):
        assert "seen no quarrel between Luna and X" in await refusal(sam, Member(stranger, "X"))
    assert "in a server or group" in await refusal(world.member("Sam"), kim.member)
    assert "who you are" in await refusal(world.member("Group", GROUP, is_anonymous=True), kim.member)
    assert "Vouched" in await vouches(sam, kim)


async def test_welcome_coins_and_a_day_of_flattery_buy_no_standing(world, kim):
    spare = world.member("Spare", CHANNEL)
    assert "Talk with Luna here" in await refusal(spare, kim.member)
    await spare.says("/gift telescope")
    for _ in range(6):
        await spare.says("you are lovely", appraisal("happy", "compliment", intensity=3))
    assert await spare.score() == 100
    assert "intimacy 2, which takes 5 days" in await refusal(spare, kim.member)


async def test_the_voucher_needs_a_good_score_and_talk_in_this_server(world, sam, kim):
    assert "Talk with Luna here" in await refusal(sam.at(replace(CHANNEL, server="11")), kim.member)
    await sam.starts_at(49)
    assert "+50 or more" in await refusal(sam, kim.member)


async def test_there_is_one_vouch_in_twenty_hours_with_any_persona(world, sam, kim):
    await kim.starts_at(-74)
    await vouches(sam, kim)
    await sam.says("Thorn, hello")
    world.clock.advance(hours=19)
    assert "Try again in 1 h" in await refusal(sam, kim.member)
    assert "Try again in 1 h" in (await sam.says("/vouch thorn", target=kim.member)).text
    world.clock.advance(hours=1)
    assert "Vouched" in await vouches(sam, kim)


@pytest.mark.parametrize("command", ["/reset confirm", "/forget confirm"])
async def test_starting_afresh_buys_no_second_vouch(world, sam, kim, grudge, command):
    await vouches(sam, kim)
    await sam.says(command)
    await sam.says("hello")
    await sam.starts_at(70)
    assert "know you well enough" in await refusal(sam, kim.member)


@pytest.mark.parametrize("who_issues", [0, 1])
@pytest.mark.parametrize("who_unlinks", [0, 1])
async def test_linking_buys_no_second_vouch(world, sam, kim, grudge, who_issues, who_unlinks):
    await vouches(sam, kim)
    pair = world.member("Sam"), world.member("Sam", platform="telegram")
    await link(pair[who_issues], pair[1 - who_issues])
    await pair[who_unlinks].says("/unlink")
    phone, jun = pair[1].at(GROUP), world.member("Jun", GROUP)
    await jun.starts_at(-60)
    for voucher, friend in ((phone, jun), (sam, kim)):
        await voucher.says("hello")
        assert re.search("Try again in 20 h|linked or unlinked", await refusal(voucher, friend.member))


async def test_a_copy_of_a_good_bond_is_no_standing(world, sam, kim, grudge):
    phone, spare = world.member("Sam", platform="telegram"), world.member("Spare")
    await link(world.member("Sam"), phone)
    await world.member("Sam").says("/unlink")
    await link(phone, spare)
    await spare.at(CHANNEL).says("you are lovely", appraisal("happy", "compliment"))
    assert await spare.score() > 70
    assert "linked or unlinked" in await refusal(spare.at(CHANNEL), kim.member)
    world.clock.advance(days=5)
    assert "+50 or more" in await refusal(spare.at(CHANNEL), kim.member)


async def test_an_appeal_does_not_refund_a_vouch(world, sam, kim, grudge):
    await sam.insults(1)
    await vouches(sam, kim)
    await sam.says("/appeal")
    assert await sam.score() == 60


@pytest.mark.parametrize(("start", "end"), [(-10, -10), (-50, -42)])
async def test_an_appeal_keeps_a_vouch_only_for_what_is_left_to_mend(world, sam, kim, start, end):
    await kim.starts_at(start)
    await kim.insults()
    assert "Vouched" in await vouches(sam, kim)
    await kim.says("/appeal")
    assert await kim.score() == end
    await assert_ledgers_add_up(world)


async def test_a_vouch_and_an_appeal_together_do_not_end_a_cold_war(world, sam, kim):
    await kim.starts_at(-80)
    world.clock.advance(days=5, hours=22)
    await kim.insults()
    world.clock.advance(hours=3)
    await sam.starts_at(70)
    await vouches(sam, kim)
    await kim.says("/appeal")
    assert "thaws in 0 d 23 h" in (await kim.says("/mood")).text


async def test_a_redelivered_vouch_counts_once(world, sam, kim, grudge):
    inbound = sam.inbound("/vouch", target=kim.member)
    assert len(await sam.deliver(inbound)) == 1
    world.clock.advance(days=1)
    assert (await sam.deliver(inbound), len(await rows(world))) == ([], 2)


@pytest.mark.parametrize("step", ["decision", "reply", "delivery"])
async def test_a_database_outage_at_any_step_repeats_nothing(world, sam, kim, monkeypatch, step):
    await kim.starts_at(-60)
    real, faults = getattr(store, step), [StorageError("The disk is full.")]

    async def flaky(*arguments):
        turn = await real(*arguments)
        if faults:
            raise faults.pop()
        return turn

    monkeypatch.setattr(store, step, flaky)
    assert "now +60" in await vouches(sam, kim)
    assert (faults, await rows(world)) == ([], [("vouch", -10), ("vouched_for", 8)])


async def test_after_a_restart_a_vouch_is_only_answered(world, sam, kim, grudge):
    world.model.gate.clear()
    world.model.called.clear()
    await world.harness.accept(sam.inbound("/vouch", target=kim.member))
    await world.model.called.wait()
    await world.harness.close(0)
    world.model.gate.set()
    world.harness = Harness(world.services)
    world.harness.attach(sam.outlet)
    await world.harness.idle()
    await world.harness.close(0)
    assert sum("Vouched for Kim" in each.text for each in sam.outlet.sent) == 1
    assert len(await rows(world)) == 2


async def test_the_friends_own_turn_in_flight_loses_neither_change(world, sam, kim):
    await kim.starts_at(-50)
    world.model.gate.clear()
    world.model.called.clear()
    world.model.appraisals.append(appraisal("frustrated", "insult", intensity=1))
    await world.harness.accept(kim.inbound("you are useless"))
    await world.model.called.wait()
    world.model.called.clear()
    await world.harness.accept(sam.inbound("/vouch", target=kim.member))
    await world.model.called.wait()
    world.model.gate.set()
    await world.harness.idle()
    assert await kim.score() == -50 + 8 - 8
    await assert_ledgers_add_up(world)


@pytest.mark.parametrize(("who", "command"), [(1, "/forget"), (0, "/forget"), (0, "/reset")])
async def test_an_erasure_while_the_vouch_waits_leaves_no_half_of_it(world, sam, kim, grudge, who, command):
    world.model.gate.clear()
    world.model.called.clear()
    await world.harness.accept(sam.inbound("hello"))
    await world.model.called.wait()
    await world.harness.accept(sam.inbound("/vouch", target=kim.member))
    await world.harness.accept((sam, kim)[who].inbound(f"{command} confirm"))
    world.model.gate.set()
    await world.harness.idle()
    assert await rows(world) == []


async def test_two_who_vouch_for_each_other_lock_in_the_same_order(world, monkeypatch, caplog):
    await befriend(ann := world.member("Ann", CHANNEL), bob := world.member("Bob", CHANNEL))
    real, locked = people.lock, {}

    async def noting(db, person_id):
        locked.setdefault(db, []).append(person_id)
        return await real(db, person_id)

    monkeypatch.setattr(people, "lock", noting)
    pairs = (ann, bob), (bob, ann)
    await asyncio.gather(*(world.harness.accept(a.inbound("/vouch", target=b.member)) for a, b in pairs))
    await world.harness.idle()
    assert [ids[:2] for ids in locked.values() if len(set(ids)) == 2] == [[1, 2], [1, 2]]
    assert (await ann.score(), await bob.score(), caplog.text) == (70, 70, "")
