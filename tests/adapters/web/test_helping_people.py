"""A person's page: reading what happened, and stepping in."""

import json
import random
from itertools import groupby

import pytest
from sqlalchemy import update

from bot.app.admin.ledger import read_steps
from bot.app.jobs import sweep
from bot.core.clock import DAY
from bot.core.messages import Attachment
from personas.lifecycle import rename
from storage import bonds, tables
from tests.support.dashboard import API, TOKEN

EMOTIONS = f"{API}/emotions"


async def test_a_day_of_decay_is_one_row_and_hides_no_quarrel(admin, world, sam):
    await sam.insults()
    await sam.starts_at(-70)
    for _ in range(24):
        world.clock.advance(hours=1)
        await sweep(world.services)
    entries = (await admin.get(f"{EMOTIONS}/1/luna/ledger")).json()["items"]
    assert list(entries[0]) == ["id", "at", "rule", "change", "score", "place"]
    assert sum(each["rule"] == "decay" for each in entries) > 15
    page = (await admin.get("/relationships/1/luna")).text
    assert (page.count(">decay</td>"), page.count(">insult</td>"), page.count(": decay, ")) == (1, 1, 1)
    assert "<span>05 Jan, 12:00</span> <span>to 06 Jan" in page


async def test_runs_of_decay_are_whole_on_every_page_in_both_directions(world, sam):
    await sam.says("hello")
    dice, whose = random.Random(1), {"person_id": 1, "persona_id": "sage"}
    rules = dice.choices(["decay", "thanks"], [3, 1], k=150)
    async with world.services.database.write() as db:
        for at, rule in enumerate(rules):
            await bonds.record(db, **whose, at=float(at), rule=rule, change=1.0, score=at + 1.0, place="")
    runs = [(rule, len(list(run))) for rule, run in groupby(rules)]
    expected = [row for rule, n in runs for row in ([(rule, n)] if rule == "decay" else [(rule, 1)] * n)]

    async def read(**edge):
        return await read_steps(world.services, 1, "sage", 4, **edge)

    pages = [await read()]
    while pages[-1].has_older:
        pages.append(await read(before=pages[-1].items[-1].first_id))
    steps = [step for page in pages for step in page.items][::-1]
    assert [(step.rule, step.change) for step in steps] == expected
    assert all(step.at - step.since == step.change for step in steps[1:] if step.rule == "decay")
    for page, newer in zip(pages[1:], pages, strict=False):
        assert await read(after=page.items[0].id) == newer


@pytest.mark.parametrize("score", [-100, -80, -75])
async def test_a_low_score_late_in_a_cold_war_starts_a_fresh_one(admin, world, sam, score):
    await sam.starts_at(-80)
    async with world.services.database.write() as db:
        await db.run(update(tables.bonds), vouched_hours=12.0)
    world.clock.advance(days=6, hours=10)
    answer = (await admin.put(f"{EMOTIONS}/1/luna?score={score}")).json()
    assert answer["thaws_at"] == world.clock() + 7 * DAY
    assert (await admin.get(f"{EMOTIONS}/1/luna/ledger")).json()["items"][0]["at"] == world.clock()
    assert "thaws on <b>18 Jan 2026, 22:00 UTC" in (await admin.get("/relationships/1/luna")).text
    world.clock.advance(days=6, hours=23)
    assert await sam.score() == score
    world.clock.advance(hours=1)
    assert (await sam.score(), (await admin.get(f"{EMOTIONS}/1/luna")).json()["thaws_at"]) == (-49, None)


async def test_a_renamed_and_then_removed_persona_keeps_its_last_name(admin, world, sam):
    library = world.services.personas
    await sam.starts_at(40, library.create("Mira").id)
    rename(library, "mira", "Captain Mira")
    assert "Captain Mira</bdi></span>" in (await admin.get("/relationships")).text
    library.remove("mira")
    for path in ("/relationships?persona_id=mira", "/relationships/1/mira"):
        assert "Captain Mira</bdi> <small>(removed)" in (await admin.get(path)).text


async def test_a_bond_with_their_own_character_is_changed_without_naming_it(
    make_world, database_url, connect
):
    world = await make_world(database_url=database_url, admin_token=TOKEN, member_characters=1)
    admin, sam = await connect(world), world.member("Sam")
    card = sam.outlet.files["card"] = json.dumps({"name": "Mirabel", "description": "A keeper."}).encode()
    added = await sam.says("/character add", attachments=(Attachment("file", "card", "c.json", len(card)),))
    own = (await sam.presses(added, "Talk to")).speaker.id
    await world.member("Kim").says("hello")
    answers = [await admin.put(f"{EMOTIONS}/1/{own}?score=-60")]
    assert await sam.score() == -60
    answers.append(await admin.post(f"{EMOTIONS}/1/{own}/reset"))
    assert await sam.score() == answers[-1].json()["resting_point"]
    answers += [await admin.get(path) for path in (f"/relationships/1/{own}", "/relationships")]
    assert all("A character of their own" in each.text and "Mirabel" not in each.text for each in answers)
    assert "Set score" in answers[2].text
    assert (await admin.put(f"{EMOTIONS}/2/{own}?score=0")).status_code == 404
