from dataclasses import replace

import pytest
from sqlalchemy import select

from personas.lifecycle import bring_back
from storage.tables import audit, ledger, messages
from tests.support.world import CHANNEL, GROUP


@pytest.fixture
def mod(world):
    return world.member("Mod", CHANNEL, is_moderator=True)


async def test_resetting_oneself_asks_first_and_refills_no_purse(world, sam):
    await sam.says("/gift rose")
    await sam.says("Thorn, hello")
    await sam.starts_at(-90)
    await sam.presses(await sam.says("/reset"), "Cancel")
    assert await sam.score() == -90
    await sam.presses(await sam.says("/reset"), "Yes")
    assert await sam.score() == 30
    assert await world.rows(select(ledger.c.change).where(ledger.c.persona_id == "luna")) == [{"change": 30}]
    assert await world.rows(select(messages.c.persona_id).distinct()) == [{"persona_id": "thorn"}]
    assert "**24** coins" in (await sam.says("/gift")).text


async def test_only_a_moderator_resets_another_and_only_one_who_talked_there(world, sam, mod):
    await sam.insults()
    assert (
        "Only a moderator"
        in (await world.member("Ann", CHANNEL).says("/reset confirm", target=sam.member)).text
    )
    assert "hasn't talked" in (await mod.says("/reset confirm", target=sam.member)).text
    assert await sam.score() == 12


async def test_a_moderators_reset_reaches_a_removed_persona(world, sam, mod):
    await sam.at(CHANNEL).says("/persona sage")
    await sam.at(CHANNEL).insults()
    world.services.personas.remove("sage")
    await mod.says("/reset confirm", target=sam.member)
    sage = bring_back(world.services.personas, "sage")
    assert await sam.score("sage") == sage.temperament.baseline


async def test_permission_is_checked_again_at_the_button(sam, mod):
    await sam.at(CHANNEL).insults()
    question = await mod.says("/reset", target=sam.member)
    demoted = replace(mod, member=replace(mod.member, is_moderator=False))
    assert "Only a moderator" in (await demoted.presses(question, "Yes")).text
    assert await sam.score() == 12


async def test_someone_who_talked_nowhere_else_gets_a_fresh_start_and_it_is_recorded(world, sam, mod):
    await sam.at(CHANNEL).says("hello")
    await sam.starts_at(90)
    assert "fresh start" in (await mod.presses(await mod.says("/reset", target=sam.member), "Yes")).text
    assert await sam.score() == 30
    assert await world.rows(select(audit.c.actor, audit.c.action)) == [{"actor": "mod", "action": "reset"}]


@pytest.mark.parametrize(("before", "after"), [(-90, 30), (90, 90)])
async def test_otherwise_only_that_server_is_erased_and_no_score_is_lowered(world, sam, mod, before, after):
    await sam.says("in private")
    await sam.at(CHANNEL).says("in public")
    await sam.starts_at(before)
    assert "lifted to the baseline" in (await mod.says("/reset confirm", target=sam.member)).text
    assert await sam.score() == after
    assert await world.rows(select(messages.c.place).distinct()) == [{"place": "dm"}]


async def test_any_admin_may_confirm_for_an_anonymous_one(world):
    sam = world.member("Sam", GROUP)
    await sam.insults()
    anonymous = world.member("The group", GROUP, is_moderator=True, is_anonymous=True)
    question = await anonymous.says("/reset", target=sam.member)
    assert await sam.presses(question, "Yes") is None
    await world.member("Mod", GROUP, is_moderator=True).presses(question, "Yes")
    assert await sam.score() == 30
