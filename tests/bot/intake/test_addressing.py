import pytest
from sqlalchemy import select

from bot.intake.addressing import find_addressee
from bot.state.server_settings import load_server
from storage.tables import turns
from tests.support.world import CHANNEL


@pytest.fixture
def sam(world):
    return world.member("Sam", CHANNEL)


async def addressees(member, text, **fields):
    services = member.world.services
    async with services.database.read() as db:
        inbound = member.inbound(text, **{"mentioned": False, **fields})
        found = await find_addressee(services, db, inbound, await load_server(db, member.address))
    return [found.persona_id, *found.others] if found else []


@pytest.mark.parametrize(
    ("text", "personas"),
    [
        ("Luna and Thorn, who wins?", ["luna", "thorn"]),
        ("thorn, luna: pizza?", ["thorn", "luna"]),
        ("who wins, Luna or Thorn?", ["luna", "thorn"]),
        ("Luna, is Thorn always like this?", ["luna"]),
    ],
)
async def test_everyone_addressed_is_listed_in_the_order_named(sam, text, personas):
    assert await addressees(sam, text) == personas


async def test_a_member_who_shares_a_personas_name_can_be_mentioned_in_peace(sam):
    assert await addressees(sam, "@Luna are you coming?", mentioned_names=("Luna",)) == []
    assert await addressees(sam, "@Luna Snow, are you coming?", mentioned_names=("Luna Snow",)) == []
    assert await addressees(sam, "@Luna is @Alex right?", mentioned_names=("Alex",)) == ["luna"]
    assert await addressees(sam, "@thorn hello", mentions=("@thorn",)) == ["thorn"]


@pytest.mark.parametrize("text", ["not even thorn cares, I want to kill myself", 'I told "Thorn" 我想自杀'])
async def test_a_cry_for_help_reaches_a_persona_that_it_only_speaks_of(sam, text):
    answer = await sam.says(text, mentioned=False)
    assert (answer.speaker.id, answer.report["route"]) == ("thorn", "crisis")


async def test_a_turn_does_not_store_who_was_mentioned(world, sam):
    world.model.gate.clear()
    await world.harness.accept(sam.inbound("hello", mentions=("alex",), mentioned_names=("Alex",)))
    (turn,) = await world.rows(select(turns))
    assert not {"mentions", "mentioned_names"} & turn["inbound"].keys()
