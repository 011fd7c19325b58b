"""What is overheard, and every way in which it is erased."""

import asyncio
import json
from dataclasses import replace

import pytest
from sqlalchemy import select

from bot.app.jobs import OVERHEARD_CHECK_SECONDS, expire_overheard, scheduled_jobs
from bot.core.messages import Address, Attachment, Quotation, UndeliverableError
from storage import overheard, tables
from tests.support.listening import chats, held, listening_at
from tests.support.world import CHANNEL, GROUP

THREAD = replace(CHANNEL, thread="7")
ELSEWHERE = Address("discord", "200", server="20")


@pytest.fixture
async def mod(world):
    return await listening_at(world, CHANNEL)


@pytest.fixture
def alex(world):
    return world.member("Alex", CHANNEL)


async def test_nothing_is_overheard_by_default(world, alex):
    await chats(alex, "we could take the night train")
    assert await held(world) == []


async def test_a_line_is_kept_once_without_an_account_or_a_model_call(world, mod, alex):
    said = await chats(alex, "we could take the night train", mentions=("jo",))
    await alex.deliver(said)
    async with world.services.database.read() as db:
        (line,) = await overheard.recent(db, CHANNEL.conversation, world.clock())
    assert (line.member_id, line.name, line.text, line.mentions) == ("alex", "Alex", said.text, ("jo",))
    assert [row["member_id"] for row in await world.rows(select(tables.accounts))] == ["mo"]
    assert await world.rows(select(tables.usage)) == []


@pytest.mark.parametrize("words", ["listen off", "listen <#101>", "open off", "allow off"])
async def test_a_value_that_an_action_would_ignore_is_refused(world, alex, words):
    mod = world.member("Mo", CHANNEL, is_moderator=True)
    await mod.says("/channel")
    before = (await mod.says("/channel")).text
    assert "takes no value" in (await mod.says(f"/channel {words}")).text
    assert (await mod.says("/channel")).text == before
    await chats(alex, "we could take the night train")
    assert await held(world) == []


async def test_listen_on_means_listen(world, alex):
    await world.member("Mo", CHANNEL, is_moderator=True).says("/channel listen on")
    await chats(alex, "we could take the night train")
    assert await held(world) == ["we could take the night train"]


async def test_closing_erases_that_channel_alone(world, mod, alex):
    other = Address("discord", "101", server="10")
    await mod.at(other).says("/channel listen")
    await chats(alex, "here")
    await chats(alex.at(other), "there")
    await mod.says("/channel close")
    await chats(alex, "too late")
    assert await held(world) == ["there"]


async def test_only_a_moderator_starts_it_and_everyone_is_told_when_it_starts_and_ends(world, alex):
    assert "Only a moderator" in (await alex.says("/channel listen")).text
    mod = world.member("Mo", CHANNEL, is_moderator=True)
    answer, notice = await mod.deliver(mod.inbound("/channel listen"))
    assert (answer.is_private, notice.is_private, notice.handle) == (True, False, "")
    assert all(each in notice.text for each in ("50 messages", "an hour", "AI model", "/overhear off"))
    (state,) = await mod.deliver(mod.inbound("/channel"))
    assert "I'm listening" in state.text
    assert "Listening in: <#100>" in (await mod.says("/server")).text
    _, notice = await mod.deliver(mod.inbound("/channel close"))
    assert ("stopped listening" in notice.text, notice.is_private) == (True, False)
    assert len(await mod.deliver(mod.inbound("/channel close"))) == 1


async def test_it_does_not_listen_where_the_notice_cannot_be_posted(world, alex):
    mod = world.member("Mo", CHANNEL, is_moderator=True)
    mod.outlet.faults.extend([None, UndeliverableError("no permission")])
    await mod.says("/channel listen")
    await chats(alex, "nobody told me")
    assert await held(world) == []
    assert "not listening" in (await mod.says("/channel")).text


async def test_a_thread_listens_only_by_its_own_setting(world, mod, alex):
    await chats(alex.at(THREAD), "never saw the notice")
    await mod.at(THREAD).says("/channel listen")
    await chats(alex.at(THREAD), "in the thread")
    await chats(alex, "in the channel")
    await mod.says("/server persona thorn")
    assert await held(world) == ["in the thread", "in the channel"]
    await mod.at(THREAD).says("/channel close")
    assert await held(world) == ["in the channel"]


async def test_a_channel_that_is_no_longer_allowed_stops_for_good_with_its_threads(world, mod, alex):
    await mod.at(THREAD).says("/channel listen")
    await chats(alex, "one")
    await chats(alex.at(THREAD), "two")
    await mod.at(replace(CHANNEL, chat="101")).says("/channel allow")
    assert await held(world) == []
    assert "switched off" in (await mod.says("/channel listen")).text
    await mod.says("/channel everywhere")
    await chats(alex, "three")
    await chats(alex.at(THREAD), "four")
    assert await held(world) == []


async def test_ignoring_a_member_erases_their_lines_and_keeps_no_more(world, mod, alex):
    await chats(alex, "one")
    await chats(world.member("Jo", CHANNEL), "mine")
    await mod.says("/server ignore", target=alex.member)
    await chats(alex, "two")
    assert await held(world) == ["mine"]


async def test_a_server_that_the_operator_no_longer_allows_is_not_overheard(
    world, mod, make_world, database_url
):
    stricter = await make_world(database_url=database_url, allowed_servers="99")
    await chats(stricter.member("Alex", CHANNEL), "hello")
    assert await held(world) == []


async def test_only_the_senders_own_words_are_kept_and_nothing_is_downloaded(world, mod, alex):
    secret = Quotation("Jo", "my secret")
    await chats(alex, "agreed", quote=secret, reply_to="1")
    await chats(alex, "", forward=secret)
    await chats(alex, "look", attachments=(Attachment("picture", "not-on-the-outlet"),))
    await chats(alex, "!play a song")
    await chats(alex, "/nosuch thing")
    await alex.deliver(replace(alex.inbound(mentioned=False), text="/me is typed, and private"))
    await chats(alex, "x" * 4000)
    assert await held(world) == ["agreed", "*forwards a message*", "*sends a picture* look", "x" * 499 + "…"]


async def test_a_cry_for_help_to_other_members_is_not_answered(world, mod, alex):
    await chats(alex, "I want to kill myself")
    assert world.model.requests == []


async def test_a_backlog_from_before_the_notice_or_the_hour_is_not_kept(world, mod, alex):
    await chats(alex, "before the notice", sent_at=world.clock() - 60)
    world.clock.advance(hours=3)
    await chats(alex, "too old", sent_at=world.clock() - 3700)
    await chats(alex, "late", sent_at=world.clock() - 60)
    assert await held(world) == ["late"]


async def test_the_last_fifty_are_kept_whichever_process_hears_them(world, mod, make_world, database_url):
    worlds = world, await make_world(database_url=database_url)
    said = [world.member(f"M{n}", CHANNEL).inbound(f"line {n}", mentioned=False) for n in range(40)]
    await asyncio.gather(*(each.harness.accept(inbound) for inbound in said for each in worlds))
    assert sorted(await held(world)) == sorted(each.text for each in said)
    for number in range(55):
        await chats(worlds[number % 2].member("Alex", CHANNEL), f"more {number}")
    assert await held(world) == [f"more {number}" for number in range(5, 55)]


@pytest.mark.parametrize("command", ["/channel close", "/overhear off"])
async def test_no_line_slips_past_a_stop_in_another_process(world, mod, make_world, database_url, command):
    other = await make_world(database_url=database_url)
    accepting = [other.harness.accept(mod.inbound(f"line {n}", mentioned=False)) for n in range(20)]
    accepting.insert(5, world.harness.accept(mod.inbound(command)))
    await asyncio.gather(*accepting)
    assert await held(world) == []


async def test_a_silent_channel_is_emptied_before_the_hour_is_up(world, mod, alex):
    await chats(alex, "old")
    world.clock.advance(600)
    await chats(alex, "newer")
    world.clock.now += 3600 - 600 - 1 - OVERHEARD_CHECK_SECONDS  # the last run before its hour ends
    await expire_overheard(world.services)
    assert await held(world) == ["newer"]


async def test_what_expired_while_it_was_stopped_is_deleted_at_the_start(world, mod, alex):
    await chats(alex, "old")
    world.clock.advance(days=1)
    async with scheduled_jobs(world.harness), asyncio.timeout(30):
        while await held(world):  # noqa: ASYNC110
            await asyncio.sleep(0.01)
    assert await held(world) == []


async def test_edits_and_deletions_reach_it(world, mod, alex):
    first, second, third, fourth = [await chats(alex, text) for text in ("one", "two", "three", "four")]
    await world.harness.edit(replace(first, text="uno"))
    await world.harness.edit(replace(fourth, text=""))
    await world.harness.edit(alex.inbound("never held", mentioned=False))
    assert await held(world) == ["uno", "two", "three"]
    await world.harness.delete(CHANNEL, [second.message_id, third.message_id, "0"])
    assert await held(world) == ["uno"]


async def test_opting_out_holds_everywhere_and_outlasts_forgetting(world, mod, alex):
    await listening_at(world, ELSEWHERE)
    await chats(alex.at(ELSEWHERE), "there")
    assert "`/overhear off` keeps you out" in (await alex.says("/overhear")).text
    assert (await alex.says("/overhear off")).is_private
    for command in ("/reset confirm", "/forget confirm"):
        await alex.says(command)
        await chats(alex, "here")
    assert await held(world) == []
    assert "don't overhear you" in (await world.member("Alex").says("/overhear")).text
    await alex.says("/overhear on")
    await chats(alex, "back")
    assert await held(world) == ["back"]


@pytest.mark.parametrize("opts_out_first", [True, False])
async def test_opting_out_covers_a_linked_account(world, alex, opts_out_first):
    await listening_at(world, GROUP)
    twin = world.member("Al", platform="telegram")
    await chats(twin.at(GROUP), "before")
    if opts_out_first:
        await alex.says("/overhear off")
    code = (await alex.says("/link")).text.split("`")[1]
    assert "Linked" in (await twin.says(code)).text
    if not opts_out_first:
        await alex.says("/overhear off")
    await alex.says("/unlink")
    await chats(twin.at(GROUP), "after")
    assert await held(world) == []


@pytest.mark.parametrize("command", ["/forget confirm", "/reset confirm"])
async def test_someone_only_overheard_can_erase_it_for_good(world, mod, alex, command):
    said = await chats(alex, "mine")
    await chats(world.member("Jo", CHANNEL), "theirs")
    await world.member("Alex").says(command)
    await alex.deliver(said)
    assert await held(world) == ["theirs"]


@pytest.mark.parametrize("has_talked", [True, False])
async def test_a_moderators_reset_reaches_their_server_alone(world, mod, alex, has_talked):
    await listening_at(world, ELSEWHERE)
    await chats(alex, "here")
    await chats(alex.at(ELSEWHERE), "there")
    if has_talked:
        await alex.says("hello")
    question = await mod.says("/reset", target=alex.member)
    assert await held(world) == ["here", "there"]
    assert "Done" in (await mod.presses(question, "Yes")).text
    assert await held(world) == ["there"]


async def test_someone_only_overheard_can_export_it(world, mod, alex):
    await chats(alex, "mine", mentions=("jo",))
    await chats(world.member("Jo", CHANNEL), "theirs")
    content = (await alex.says("/export")).upload.content
    (line,) = json.loads(content)["overheard"]
    assert (line["text"], line["at"][:10], b'"jo"' in content) == ("mine", "2026-01-05", False)
    await alex.says("/overhear off")
    data = json.loads((await alex.says("/export")).upload.content)
    assert (data["overheard"], data["overhearing_opt_outs"]) == (
        [],
        [{"platform": "discord", "member_id": "alex"}],
    )
