"""A member who writes to the operator can be found, whether or not people are shown."""

import json
import re
from dataclasses import replace

import pytest
from sqlalchemy import select

from storage.tables import accounts, former_numbers
from storage.transfer.backup import back_up
from storage.transfer.restore import restore
from tests.support.dashboard import API, MARKUP, TOKEN
from tests.support.world import CHANNEL, GROUP

EMOTIONS = f"{API}/emotions"
PASTED = (
    "Coral Lynx #2",
    "  coral   LYNX#2 ",
    "`Coral Lynx #2`.",
    "“Coral Lynx # 2”",
    "「Ｃｏｒａｌ　Ｌｙｎｘ　＃２」。",
    "**Coral\u00a0Lynx \\#2**\u200b",
    "Coral Lynx 2.",
    "corallynx2",
    "'Coral Lynx'",
    "#2",
    "２",
    "hi, it says Coral Lynx #2, and has for 3 days",
)


@pytest.fixture
async def showing(make_world, database_url):
    return await make_world(database_url=database_url, admin_token=TOKEN, admin_shows_people=True)


async def found(admin, text):
    answer = (await admin.get(EMOTIONS, params={"q": text})).json()
    return [each["user_id"] for each in answer["items"] + answer["unmet"]]


async def quoted_by(member):
    return re.search(r"`(\w+ \w+ #\d+)`", (await member.says("/why")).text)[1]


async def link(one, other):
    await other.says(re.search(r"/link \w+", (await one.says("/link")).text)[0])


@pytest.mark.parametrize("shows_people", [False, True])
async def test_what_why_gives_finds_them_however_it_is_pasted(
    make_world, database_url, connect, shows_people
):
    world = await make_world(database_url=database_url, admin_token=TOKEN, admin_shows_people=shows_people)
    admin = await connect(world)
    for name in ("Ada", "Grace", "Edsger"):
        await world.member(name).says("hello")
    assert await quoted_by(world.member("Grace")) == PASTED[0]
    for path in ("/relationships", "/relationships/2/luna"):
        assert PASTED[0] in (await admin.get(path)).text
    for text in PASTED:
        assert await found(admin, text) == [2], text
    for text in ("@", "#", "`", "\0", "@\0", "\u200b", "#" + "9" * 40):
        assert await found(admin, text) == [], text


async def test_someone_who_was_never_scored_is_found_in_any_language(admin, world):
    for number, locale in enumerate(("en", "es", "ja", "ru", "zh-CN"), 1):
        member = world.member(f"Member {number}", locale=locale)
        quoted = await quoted_by(member)
        assert await found(admin, quoted) == [number]
        assert ("operator" in (await member.says("/why")).text) == (locale == "en")
    page = (await admin.get("/relationships", params={"q": "#5"})).text
    assert (quoted in page, "No bond yet" in page, "Nobody" in page, "Member" in page) == (
        True,
        True,
        False,
        False,
    )


async def test_a_group_never_sees_the_pseudonym(world):
    assert (await world.member("Ada", CHANNEL).says("/why")).is_private
    assert "#" not in (await world.member("Mei", GROUP).says("/why")).text


async def test_the_empty_search_says_where_members_get_it(admin, sam):
    await sam.says("hello")
    page = (await admin.get("/relationships?q=Sam")).text
    assert "Members get their pseudonym from <code>/why</code>" in page


async def test_a_pseudonym_from_before_a_link_still_finds_them(admin, world, sam):
    phone, laptop = world.member("Sam", platform="telegram"), world.member("Sam")
    await sam.says("hello")
    await phone.says("hello")
    before = [await quoted_by(sam), await quoted_by(phone)]
    await link(sam, phone)
    assert [await found(admin, text) for text in (*before, before[0].split(" #")[0])] == [[2]] * 3
    assert f"Before linking: {before[0]}" in (await admin.get("/relationships/2/luna")).text
    await phone.says("/unlink")
    assert [await found(admin, text) for text in before] == [[3], [2]]
    await link(laptop, phone)
    assert [await found(admin, text) for text in ("#1", "#2", "#3")] == [[2]] * 3


async def test_three_called_alex_are_told_apart(showing, connect):
    admin = await connect(showing)
    await showing.member("Alex", member_id="9001", username="alex").says("hello")
    await showing.member("Alex", member_id="9002", username="alex_2.").says("hello")
    await showing.member("Alex", platform="telegram", member_id="9003", username="Third3").says("hello")
    await showing.member("Kim", username=MARKUP).says("hello")
    searches = {
        "alex": [3, 2, 1],
        "@alex": [1],
        "@alex_2.": [2],
        "`@third3`": [3],
        "@thi": [3],
        "<@9002>": [2],
    }
    assert {text: await found(admin, text) for text in searches} == searches
    for path in ("/relationships", "/relationships/3/luna"):
        page = (await admin.get(path)).text
        assert [part for part in ("Telegram", "@Third3", "9003") if part not in page] == []
        assert MARKUP not in page


async def test_hidden_accounts_are_neither_shown_nor_searchable(admin, world):
    await world.member("Alex", member_id="4815162342", username="night_owl").says("hello")
    for text in ("Alex", "@night_owl", "night_owl", "4815162342"):
        assert await found(admin, text) == []
    for path in ("/relationships", "/relationships/1/luna", EMOTIONS, f"{EMOTIONS}/1/luna"):
        assert not re.search("Alex|night_owl|4815162342|(?i:discord)", (await admin.get(path)).text), path


async def test_a_username_is_kept_current(world, sam):
    for username in ("first", "second", ""):
        await replace(sam, member=replace(sam.member, username=username)).says("hello")
        assert await world.rows(select(accounts.c.username)) == [{"username": username}]


async def test_export_backups_and_forget_reach_what_finds_a_person(world, data_dir, database_url, tmp_path):
    async def stored():
        usernames = await world.rows(select(accounts.c.username).order_by(accounts.c.id))
        return usernames, await world.rows(select(former_numbers))

    sam = world.member("Sam", username="sam_k")
    await sam.says("hello")
    await link(sam, world.member("Sam", platform="telegram"))
    exported, before = json.loads((await sam.says("/export")).upload.content), await stored()
    assert (exported["accounts"][0]["username"], exported["former_numbers"][0]["number"]) == ("sam_k", 1)
    assert exported["bonds"][0]["talked_at"] == "2026-01-05T12:00:00+00:00"
    await back_up(data_dir, database_url, backup := tmp_path / "moodring.backup")
    await sam.presses(await sam.says("/forget"), "Yes")
    assert await stored() == ([], [])
    await restore(data_dir, database_url, backup, world.clock())
    assert await stored() == before
