"""The real harness and database with fakes around them, so that tests read as conversations."""

import itertools
from contextlib import AsyncExitStack
from dataclasses import dataclass, replace

import pytest

from bot.app.harness import Harness
from bot.app.startup import open_services
from bot.core.messages import Address, Inbound, Member
from bot.core.settings import Settings
from bot.state.bonds import set_score
from storage import people
from tests.support.fakes import FakeClock, FakeModel, FakeOutlet, appraisal

CHANNEL = Address("discord", "100", server="10")
GROUP = Address("telegram", "-20", server="-20")

_message_ids = itertools.count(1)


class World:
    def __init__(self, services, model, clock):
        self.services, self.model, self.clock = services, model, clock
        self.harness = Harness(services)
        self.outlets = {
            "discord": FakeOutlet("discord", can_whisper=True),
            "telegram": FakeOutlet("telegram", can_whisper=False),
        }

    def member(self, name="Sam", address=None, *, platform="discord", member_id=None, **traits):
        """Someone at an address, or in their DM. A name is one account on a platform, unless given an id."""
        member = Member(member_id or name.lower(), name, **traits)
        return Visitor(self, member, address or Address(platform, f"dm-{member.id}"))

    async def rows(self, query):
        async with self.services.database.read() as db:
            return await db.rows(query)


@dataclass
class Visitor:
    world: World
    member: Member
    address: Address

    def at(self, address):
        return replace(self, address=address)

    @property
    def outlet(self):
        return self.world.outlets[self.address.platform]

    def inbound(self, text="", **fields):
        """A message that mentions the bot, or a command if it starts with a slash."""
        if text.startswith("/"):
            fields["command"], _, text = text[1:].partition(" ")
        return Inbound(
            self.address, str(next(_message_ids)), self.member, text, **{"mentioned": True, **fields}
        )

    async def deliver(self, inbound):
        """All that the bot sends as a result."""
        before = len(self.outlet.sent)
        await self.world.harness.accept(inbound)
        await self.world.harness.idle()
        await self.world.harness.lanes.settle()
        return self.outlet.sent[before:]

    async def says(self, text, reading=None, **fields):
        """The answer, or None. `reading` is the model's appraisal: see `tests.support.fakes.appraisal`."""
        if reading is not None:
            self.world.model.appraisals.append(reading)
        answers = await self.deliver(self.inbound(text, **fields))
        return answers[0] if answers else None

    async def insults(self, intensity=3):
        return await self.says("you are useless", appraisal("frustrated", "insult", intensity=intensity))

    async def presses(self, answer, label):
        return await self.says("", button=next(each.token for each in answer.buttons if label in each.label))

    async def score(self, persona=""):
        return (await self.world.harness.mood_toward(self.address, self.member, persona))["score"]

    async def starts_at(self, score, persona="luna"):
        services, address = self.world.services, self.address
        async with services.database.write() as db:
            me = await people.meet(
                db, address.platform, self.member.id, self.member.name, address.place.key, services.clock()
            )
            await set_score(services, db, me.person.id, services.personas.get(persona), score)


@pytest.fixture
async def make_world(data_dir):
    """Keywords are settings. With `connected=False`, attach a real adapter's outlet yourself."""
    async with AsyncExitStack() as stack:
        clock = FakeClock()

        async def make(*, connected=True, **settings):
            defaults = {"data_dir": data_dir, "encoder": False, "user_messages_per_minute": 0}
            model = FakeModel()
            opening = open_services(Settings(**defaults | settings), clock=clock, model=model)
            world = World(await stack.enter_async_context(opening), model, clock)
            stack.push_async_callback(world.harness.close, 0)
            for outlet in world.outlets.values() if connected else ():
                world.harness.attach(outlet)
            return world

        yield make


@pytest.fixture
async def world(database_url, make_world):
    """On SQLite, and under the `postgres` marker on PostgreSQL too."""
    return await make_world(database_url=database_url)


@pytest.fixture
def sam(world):
    return world.member("Sam")
