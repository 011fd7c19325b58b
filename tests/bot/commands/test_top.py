import io
import json
import re
from dataclasses import replace

import pytest
from PIL import Image, ImageChops
from sqlalchemy import select

from bot.app.jobs import prune
from bot.commands.board.board import Board
from bot.commands.board.drawing import draw
from bot.commands.mood_card.frame import MARGIN, WIDTH
from bot.core.markdown import member_name
from bot.rules.board import Friend
from storage import boards
from storage.tables import visits
from tests.bot.commands.test_linking import link
from tests.support.world import CHANNEL, GROUP

ELSEWHERE = replace(CHANNEL, chat="110", server="11")


async def joined(world, name, score, address=CHANNEL, **traits):
    visitor = world.member(name, address, **traits)
    await visitor.starts_at(score)
    await visitor.says("/top join")
    return visitor


async def board(world, address=CHANNEL, persona=""):
    answer = await world.member("Viewer", address).says(f"/top {persona}")
    return [(name, int(score)) for name, score in re.findall(r"(\w+) \*\*\+(\d+)", answer.text)]


async def test_only_those_who_joined_here_are_shown_closest_first(world):
    await joined(world, "Ann", 60)
    await joined(world, "Bob", 90)
    await joined(world, "Far", 99, ELSEWHERE)
    await world.member("Shy", CHANNEL).starts_at(100)
    answer = await world.member("Viewer", CHANNEL).says("/top")
    assert answer.text.splitlines()[:3] == [
        "**Luna's closest friends here**",
        "🥇 Bob **+90**",
        "🥈 Ann **+60**",
    ]
    assert answer.upload.description == "Luna: Closest friends. 1. Bob +90, 2. Ann +60"
    assert (answer.upload.is_picture, answer.is_private, world.model.requests) == (True, False, [])


async def test_a_low_scorer_looks_like_someone_who_never_joined(world):
    viewer, answers = world.member("Viewer", CHANNEL), set()
    await joined(world, "Ann", 60)
    before = await viewer.says("/top")
    for score in (29, 0, -50, -100):
        low = world.member(f"Low{score}", CHANNEL)
        await low.starts_at(score)
        answer = await low.says("/top join")
        answers.add((answer.text, answer.is_private))
    after = await viewer.says("/top")
    assert (after.text, after.upload) == (before.text, before.upload)
    assert answers == {((await world.member("Ann", CHANNEL).says("/top JOIN")).text, True)}


async def test_each_persona_has_its_own_board_and_none_shows_a_low_score(world):
    for name, score in (("Ann", 19), ("Bob", 20)):
        await (await joined(world, name, 80)).starts_at(score, "thorn")
    assert await board(world, persona="Thorn") == [("Bob", 20)]
    assert await board(world, persona="sage") == []
    assert "no persona called" in (await world.member("Ann", CHANNEL).says("/top Captain Hook")).text


async def test_scores_decay_as_in_mood_and_ties_keep_their_order(world):
    old = await joined(world, "Old", 90)
    world.clock.advance(days=3)
    for name, score in (("Zed", 70), ("Amy", 70.4)):
        world.clock.advance(1)
        await joined(world, name, score)
    await world.member("Zed", CHANNEL).says("/top join")
    assert await board(world) == [("Zed", 70), ("Amy", 70), ("Old", await old.score())]
    assert await old.score() == 60


async def test_the_board_stops_at_ten_and_counts_nobody_else(world):
    for number in range(12):
        await joined(world, f"M{number}", 50 + number)
    assert [score for _, score in await board(world)] == list(range(61, 51, -1))


async def test_stale_high_scores_do_not_hide_a_closer_friend(world, monkeypatch):
    monkeypatch.setattr("bot.commands.top.FIRST_READ", 10)
    for number in range(11):
        await joined(world, f"Old{number}", 100 - number)
    world.clock.advance(days=6)
    await joined(world, "New", 60)
    assert (await board(world))[:2] == [("New", 60), ("Old0", 48)]


async def test_the_name_is_the_one_last_used_in_this_server(world):
    await joined(world, "Ann", 60, member_id="a")
    await world.member("Secret", ELSEWHERE, member_id="a").says("hello")
    await link(world.member("Private", member_id="a"), world.member("Phone", platform="telegram"))
    assert await board(world) == [("Ann", 60)]
    await world.member("Annie", CHANNEL, member_id="a").says("/mood")
    assert await board(world) == [("Annie", 60)]


@pytest.mark.parametrize("who_unlinks", [0, 1])
async def test_after_unlinking_each_account_keeps_its_own_boards(world, who_unlinks):
    await joined(world, "Ann", 60)
    await joined(world, "Phone", 60, GROUP)
    pair = world.member("Ann"), world.member("Phone", platform="telegram")
    await link(*pair)
    assert (await board(world), await board(world, GROUP)) == ([("Ann", 60)], [("Phone", 60)])
    await pair[who_unlinks].says("/unlink")
    await pair[0].says("/forget confirm")
    assert (await board(world), await board(world, GROUP)) == ([], [("Phone", 60)])


@pytest.mark.parametrize("command", ["/top leave", "/reset confirm", "/forget confirm"])
async def test_leaving_is_honoured_by_a_board_that_was_already_asked_for(world, monkeypatch, command):
    ann, viewer = await joined(world, "Ann", 60), world.member("Viewer", CHANNEL)
    lanes = []
    with monkeypatch.context() as held:
        held.setattr(world.harness.lanes, "wake", lanes.append)
        await world.harness.accept(viewer.inbound("/top"))
        await world.harness.accept(ann.inbound(command))
    for lane in lanes:
        world.harness.lanes.wake(lane)
    await world.harness.idle()
    (sent,) = (each for each in viewer.outlet.sent if each.upload)
    assert "Every seat is open" in sent.text
    assert await world.rows(select(visits).where(visits.c.board_name.is_not(None))) == []


async def test_moderators_take_someone_off_here_only(world):
    mo = world.member("Mo", CHANNEL, is_moderator=True)
    ann, bob = await joined(world, "Ann", 60), await joined(world, "Bob", 50)
    await mo.says("/server ignore", target=ann.member)
    assert await board(world) == [("Bob", 50)]
    for address in (CHANNEL, ELSEWHERE):
        await bob.at(address).says("hello")
        await bob.at(address).says("/top join")
    await mo.says("/reset confirm", target=bob.member)
    assert (await board(world), await board(world, ELSEWHERE)) == ([], [("Bob", 50)])


async def test_a_personas_name_may_stand_beside_join_or_leave(world):
    await (ann := world.member("Ann", CHANNEL)).starts_at(60)
    await ann.says("/top Luna join")
    assert await board(world) == [("Ann", 60)]
    await ann.says("/top Leave luna")
    assert await board(world) == []


async def test_a_month_away_from_the_server_hides_a_member_until_they_are_back(world):
    ann, bob = await joined(world, "Ann", 60), await joined(world, "Bob", 60)
    world.clock.advance(days=20)
    await ann.says("hello")
    await bob.at(ELSEWHERE).says("hello")
    world.clock.advance(days=11)
    assert await board(world) == [("Ann", 30)]
    await prune(world.services)
    await bob.says("hello")
    assert sorted(await board(world)) == [("Ann", 30), ("Bob", 30)]


async def test_only_members_of_the_board_cost_a_write_and_once_an_hour(world, monkeypatch):
    ann, writes = await joined(world, "Ann", 60), []
    real = boards.join
    monkeypatch.setattr(boards, "join", lambda *given: writes.append(given[3]) or real(*given))
    world.clock.advance(hours=2)
    for visitor in (ann, ann, ann.at(ELSEWHERE), world.member("Bob", CHANNEL)):
        await visitor.says("hello")
    assert writes == ["Ann"]


async def test_it_is_exported_and_moves_with_a_group(world):
    ann, moved = await joined(world, "Ann", 60, GROUP), replace(GROUP, chat="-21", server="-21")
    await world.harness.move(GROUP, moved)
    assert await board(world, moved) == [("Ann", 60)]
    export = json.loads((await world.member("Ann", platform="telegram").says("/export")).upload.content)
    (visit,) = export["visits"]
    assert (visit["place"], visit["board_name"]) == ("telegram:-21", ann.member.name)
    assert visit["board_joined_at"].startswith("2026-")


async def test_it_needs_a_group_and_a_known_sender(world, sam):
    assert "Use `/top` there" in (await sam.says("/top join")).text
    assert "who you are" in (await world.member("G", GROUP, is_anonymous=True).says("/top join")).text


async def test_help_names_the_group_commands_only_in_a_group(sam):
    in_dm, in_group = await sam.says("/help"), await sam.at(CHANNEL).says("/help")
    assert [("/top" in each.text, "/vouch" in each.text) for each in (in_dm, in_group)] == [
        (False, False),
        (True, True),
    ]
    assert (await sam.at(CHANNEL).says("/help all")).text.count("/vouch") == 1


def test_a_name_is_no_link_and_keeps_its_direction_to_itself():
    assert member_name("a.com /forget") == "a.\u2060com /\u2060forget"
    assert member_name("\u202eabc") == "abc"
    assert member_name("שרה") == "\u200e\u2068שרה\u2069\u200e"


@pytest.mark.parametrize("count", [0, 2, 10])
@pytest.mark.parametrize("name", ["W" * 90, "林" * 90, "🦊" * 90, "محمد " * 30, "ᓚᘏᗢ", ""])
def test_any_name_stays_inside_the_margins(count, name):
    def drawn(name):
        friends = (Friend(name, 100, 5),) * count
        return Image.open(io.BytesIO(draw(Board(name, name, None, friends, "en"))))

    left, _, right, _ = ImageChops.difference(drawn(name), drawn("i")).getbbox()
    assert left >= MARGIN
    assert right <= WIDTH - MARGIN + 2
