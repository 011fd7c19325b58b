"""Totals, sorting and paging of the list, and the time last talked."""

import html
import random
import re
import sqlite3
from contextlib import closing
from typing import get_args

import pytest

from bot.app.jobs import sweep
from storage import migrations
from storage.bond_lists import Sort
from tests.support.dashboard import API, refused_field

EMOTIONS = f"{API}/emotions"
FIELDS = {"newest": "user_id", "talked": "talked_at", "angered": "times_angered", "hurt": "times_hurt"}


def keys(items):
    return [(each["user_id"], each["persona_id"]) for each in items]


def link_in(page, words):
    return html.unescape(re.search(rf'<a [^>]*href="([^"]*)"[^>]*>(?:<bdi>)?{words}', page)[1])


@pytest.fixture
async def crowd(world):
    """Sixteen bonds, with many ties."""
    dice = random.Random(3)
    for number in range(8):
        member = world.member(f"Member {number}")
        for _ in range(dice.randint(1, 2)):
            await (member.insults() if number % 3 else member.says("hello"))
            world.clock.advance(hours=dice.choice([0, 0.3337, 24]))
        for persona in ("luna", "thorn"):
            await member.starts_at(dice.choice([-90, -40, 30, 80]), persona)


@pytest.mark.usefixtures("crowd")
async def test_every_sort_pages_forward_and_back_in_both_orders(admin):
    for sort in get_args(Sort):
        for order in ("asc", "desc"):
            address = f"{EMOTIONS}?sort={sort}&order={order}"
            everyone = (await admin.get(address)).json()["items"]
            values = [each[FIELDS.get(sort, sort)] or 0 for each in everyone]
            assert values == sorted(values, reverse=order == "desc"), address
            pages = [(await admin.get(f"{address}&limit=5")).json()]
            while pages[-1]["next"]:
                pages.append((await admin.get(pages[-1]["next"])).json())
            assert [each for page in pages for each in page["items"]] == everyone, address
            assert ({page["total"] for page in pages}, pages[0]["previous"]) == ({16}, None)
            for page, earlier in zip(pages[1:], pages, strict=False):
                assert (await admin.get(page["previous"])).json() == earlier, address


@pytest.mark.usefixtures("crowd")
async def test_decay_and_sweeps_between_pages_neither_repeat_nor_skip_a_bond(admin, world):
    everyone = (await admin.get(f"{EMOTIONS}?sort=score")).json()["items"]
    seen, address = [], f"{EMOTIONS}?sort=score&limit=3"
    while address:
        page = (await admin.get(address)).json()
        seen, address = seen + page["items"], page["next"]
        world.clock.advance(hours=2)
        await sweep(world.services)
    assert keys(seen) == keys(everyone)


@pytest.mark.usefixtures("crowd")
async def test_a_persons_page_leads_back_to_the_same_page_of_the_same_list(admin):
    first = (await admin.get("/relationships?persona_id=luna&sort=score&order=asc&limit=3")).text
    second = (await admin.get(link_in(first, "Next page"))).text
    person = (await admin.get(link_in(second, r"\w+ \w+ #"))).text
    back = (await admin.get(link_in(person, "← Back"))).text
    previous = (await admin.get(link_in(back, "Previous page"))).text
    names = [re.findall(r"\w+ \w+ #\d", page) for page in (first, second, back, previous)]
    assert names[0] == names[3] != names[1] == names[2]
    assert "8 bonds found" in second


async def test_a_bad_sort_or_cursor_is_named(admin, sam):
    await sam.says("hello")
    queries = {
        "sort=name": "sort",
        "order=up": "order",
        "sort=score&after=1:luna": "after",
        "before=5~5~1:luna": "before",
        "after=1:luna&before=1:luna": "before",
    }
    assert {query: refused_field(await admin.get(f"{EMOTIONS}?{query}")) for query in queries} == queries
    for moment in (1, 10**12 - 1):
        far = await admin.get(f"/relationships?sort=score&after=-{'9' * 18}~{moment}~1:luna")
        assert "First page" in far.text


async def test_only_the_member_moves_the_time_last_talked(admin, world, sam):
    async def talked_at():
        return {each["persona_id"]: each["talked_at"] for each in (await admin.get(EMOTIONS)).json()["items"]}

    await sam.insults()
    then = world.clock()
    world.clock.advance(days=1)
    await sweep(world.services)
    await sam.says("/mood")
    for persona in ("luna", "sage"):
        await admin.put(f"{EMOTIONS}/1/{persona}?score=5")
    assert await talked_at() == {"luna": then, "sage": None}
    await sam.says("ok")
    assert (await talked_at())["luna"] == world.clock()
    await sam.says("/reset confirm")
    assert (await talked_at())["luna"] is None


def test_an_upgrade_fills_in_the_time_last_talked(tmp_path):
    migrations.upgrade_sqlite(path := tmp_path / "old.db", to="0010")
    with closing(sqlite3.connect(path)) as db:
        db.executescript("""
            INSERT INTO people (id, created_at) VALUES (1, 0);
            INSERT INTO bonds (person_id, persona_id, score, scored_at)
                VALUES (1, 'luna', 0, 99), (1, 'sage', 0, 99), (1, 'thorn', 0, 99);
            INSERT INTO ledger (person_id, persona_id, at, rule, change, score)
                VALUES (1, 'sage', 20, 'thanks', 1, 1), (1, 'sage', 99, 'decay', -1, 0),
                    (1, 'thorn', 99, 'operator', 0, 0);
            INSERT INTO messages (person_id, account_id, persona_id, place, conversation, position, turn_id,
                    by_persona, speaker, text, at)
                VALUES (1, 1, 'luna', '', '', 1, 1, 0, '', 'hi', 10),
                    (1, 1, 'luna', '', '', 2, 2, 1, '', '?', 50);
        """)
        migrations.upgrade_sqlite(path)
        assert db.execute("SELECT talked_at FROM bonds ORDER BY persona_id").fetchall() == [
            (10,),
            (20,),
            (0,),
        ]
