import asyncio
import json
import re

import pytest
from sqlalchemy import func, select

from storage.tables import bonds, ledger, people
from tests.support.fakes import appraisal
from tests.support.world import CHANNEL, GROUP


@pytest.fixture
def phone(world):
    return world.member("Sam", platform="telegram")


async def code_of(visitor):
    return re.search(r"/link (\w+)", (await visitor.says("/link")).text)[1]


async def link(issuer, redeemer):
    assert "Linked" in (await redeemer.says(f"/link {await code_of(issuer)}")).text


async def coins(visitor):
    return int(re.search(r"(\d+)\W* coins", (await visitor.says("/gift")).text)[1])


async def assert_ledgers_add_up(world):
    whose = (ledger.c.person_id, ledger.c.persona_id)
    sums = await world.rows(select(*whose, func.sum(ledger.c.change).label("score")).group_by(*whose))
    totals = [
        {(row["person_id"], row["persona_id"]): row["score"] for row in rows}
        for rows in (sums, await world.rows(select(bonds)))
    ]
    assert totals[0] == pytest.approx(totals[1])


async def test_one_relationship_follows_the_person(world, sam, phone):
    await sam.starts_at(70)
    await sam.says("I live in York", appraisal(facts=["lives in York"]))
    await sam.says("I have a ferret called Noodle")
    world.clock.advance(60)
    await phone.says("I moved to Leeds", appraisal(facts=["lives in Leeds"]))
    await link(sam, phone)
    await phone.says("you're lovely", appraisal("happy", "compliment"))
    assert await sam.score() == await phone.score() == 74
    await phone.says("what's my ferret called?")
    assert "Noodle" in world.model.prompts()[-1]
    assert re.findall("York|Leeds", (await sam.says("/memory")).text) == ["Leeds"]
    await assert_ledgers_add_up(world)


@pytest.mark.parametrize(
    ("issuer", "redeemer", "linked"),
    [(-90, 95, -90), (95, -90, -90), (-30, 80, -30), (27, 80, 80), (0, 31, 0)],
)
async def test_neither_linking_nor_unlinking_ends_a_quarrel(world, sam, phone, issuer, redeemer, linked):
    await sam.starts_at(issuer)
    await phone.starts_at(redeemer)
    await sam.starts_at(50, "thorn")
    await link(sam, phone)
    assert (await sam.score(), await phone.score(), await phone.score("thorn")) == (linked, linked, 50)
    await phone.says("/unlink")
    assert (await sam.score(), await phone.score()) == (linked, linked)
    for each in (sam, phone):
        assert ((await each.says("hello")).report["route"] == "cold_war") == (linked <= -75)
    await assert_ledgers_add_up(world)


async def test_ledgers_add_up_after_time_has_passed(world, sam, phone):
    await sam.starts_at(90)
    await phone.starts_at(60)
    for step in (lambda: link(sam, phone), lambda: sam.says("/unlink"), lambda: link(sam, phone)):
        world.clock.advance(days=2)
        await step()
        await assert_ledgers_add_up(world)
    assert await phone.score() == 45


async def test_no_coins_are_minted_and_none_lost_twice(world, sam, phone):
    await sam.says("/gift rose")
    await phone.says("/gift coffee")
    for _ in range(2):
        await link(sam, phone)
        assert await coins(sam) == await coins(phone) == 21
        await phone.says("/unlink")
        assert (await coins(sam), await coins(phone)) == (0, 21)


@pytest.mark.parametrize("between", ["/help", "/reset confirm"])
async def test_a_purse_is_not_refilled_by_linking_one_spare_account_after_another(world, sam, phone, between):
    spare = world.member("Spare", platform="telegram")
    await spare.says("/help")
    world.clock.advance(1)
    await sam.says("/gift diamond_necklace")
    await sam.says(between)
    await link(sam, phone)
    purses = [await coins(sam)]
    await phone.says("/unlink")
    purses.append(await coins(sam))
    await link(spare, sam)
    assert [*purses, await coins(sam)] == [5, 0, 0]


async def test_no_limit_is_refilled(world, sam, phone):
    await sam.says("/gift diamond_necklace")
    await sam.starts_at(0)
    for number in range(40):
        await sam.says(
            f"kind words {number}", appraisal("happy", ("compliment", "affection")[number % 2], intensity=3)
        )
    capped = await sam.score()
    await link(sam, phone)
    await sam.says("/unlink")
    assert (await phone.says("thank you", appraisal("happy", "thanks"))).report["score"] == capped == 25
    assert [row["gifts_today"] for row in await world.rows(select(people))] == [1, 1]


async def test_unlink_gives_each_account_its_own_words(world, sam, phone):
    await sam.says("I keep bees", appraisal(facts=["keeps bees"]))
    await link(sam, phone)
    await phone.says("I keep ferrets", appraisal(facts=["keeps ferrets"]))
    await phone.at(GROUP).says("my violin broke")
    await sam.at(CHANNEL).says("my oboe broke")
    await sam.says("any news of bees or ferrets?")
    assert "Unlinked" in (await phone.says("/unlink")).text
    for each, own, other in ((sam, {"bees", "oboe"}, "violin"), (phone, {"ferrets", "violin"}, "bees")):
        exported = (await each.says("/export")).upload.content.decode()
        assert all(word in exported for word in own)
        assert other not in exported
        assert len(json.loads(exported)["accounts"]) == 1
    await phone.says("what do you know about me and insects?")
    assert "bees" not in world.model.prompts()[-1]
    assert "isn't linked" in (await sam.says("/unlink")).text


async def test_a_code_is_private_short_lived_and_works_once(world, sam, phone):
    assert (await sam.at(CHANNEL).says("/link")).is_private
    assert "/link" not in (await phone.at(GROUP).says("/link")).text
    stale = await code_of(sam)
    world.clock.advance(601)
    assert "out of date" in (await phone.says(f"/link {stale}")).text
    replaced, code = await code_of(sam), await code_of(sam)
    assert "wrong" in (await phone.says(f"/link {replaced}")).text
    assert "your own" in (await sam.says(f"/link {code}")).text
    assert "each platform" in (await world.member("Kim").says(f"/link {code}")).text
    assert "Linked" in (await phone.says(f"/link {code[:5].lower()}-{code[5:]}")).text
    await phone.says("/unlink")
    assert "used" in (await phone.says(f"/link {code}")).text


async def test_two_who_race_for_a_code_cannot_both_have_it(world, sam, phone):
    code = await code_of(sam)
    rivals = (phone, world.member("Kim", platform="telegram"))
    await asyncio.gather(*(world.harness.accept(each.inbound(f"/link {code}")) for each in rivals))
    await world.harness.idle()
    assert sum("Linked" in each.text for each in phone.outlet.sent) == 1


async def test_guessing_is_limited_across_processes_and_past_forget(
    world, make_world, database_url, sam, phone
):
    elsewhere = (await make_world(database_url=database_url)).member("Sam", platform="telegram")
    for guesser in (phone, elsewhere, phone, elsewhere, phone):
        assert "wrong" in (await guesser.says("/link AAAAAAAAAA")).text
    await phone.says("/forget confirm")
    assert "Too many" in (await elsewhere.says(f"/link {await code_of(sam)}")).text
    world.clock.advance(hours=1)
    await link(sam, phone)


async def test_a_turn_in_flight_is_finished_first(world, sam, phone):
    code = await code_of(sam)
    world.model.gate.clear()
    await world.harness.accept(sam.inbound("hello"))
    await world.harness.accept(phone.inbound(f"/link {code}"))
    world.model.gate.set()
    await world.harness.idle()
    assert "still answering" in phone.outlet.sent[-1].text
    assert sam.outlet.sent[-1].text.startswith("Reply")
    assert "Linked" in (await phone.says(f"/link {code}")).text


async def test_forget_covers_linked_accounts(world, sam, phone):
    await sam.starts_at(70)
    await link(sam, phone)
    await phone.says("/forget confirm")
    assert await world.rows(select(people)) == []


@pytest.mark.parametrize("more", ["", " please"])
async def test_a_code_typed_where_others_can_read_it_is_cancelled(world, sam, phone, more):
    code = await code_of(sam)
    await phone.at(GROUP).says(f"/link {code}{more}")
    assert "wrong" in (await world.member("Kim", platform="telegram").says(f"/link {code}")).text
