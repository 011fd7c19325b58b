"""A moderator's imports, and how members tell twins apart."""

import pytest

from bot.commands.dispatch import suggest
from bot.core.messages import Attachment
from personas.library import PersonaLibrary
from tests.support.cards import card_json
from tests.support.world import CHANNEL


@pytest.fixture
def sends(world):
    mod = world.member("Mod", CHANNEL, is_moderator=True)

    async def send(command, **fields):
        mod.outlet.files = {"card": card_json(**fields)}
        return (await mod.says(command, attachments=(Attachment("file", "card", "card.json"),))).text

    return send


async def test_a_moderator_is_told_what_an_import_did(world, sends):
    assert "is ready" in await sends("/character add")
    assert "is already here" in await sends("/character add")
    assert "is updated" in await sends("/character update", description="A pilot.")
    assert "is already here" in await sends("/character update mira", description="A pilot.")
    assert "added in this server" in await sends("/character update luna")
    assert "`/character update mira`" in await sends("/character add", description="A spy.")
    assert world.services.personas.get("mira").voice == "A pilot."


async def test_a_twin_is_told_apart_and_takes_nobody_over_after_a_restart(world, sends):
    await sends("/character add", nickname="Mimi")
    await sends("/character add", nickname="Mimi", description="A spy.")
    library, sam = world.services.personas, world.member("Sam", CHANNEL)
    assert library.all() == PersonaLibrary(library.folder).all()
    for name in ("Mira", "Mimi"):
        assert (await sam.says(f"{name}, are you there?", mentioned=False)).speaker.id == "mira"
    assert [each.label for each in (await sam.says("/persona")).buttons][-2:] == ["Mira", "Mira (mira-2)"]
    offered = await suggest(world.services, CHANNEL, sam.member, "persona", "mir")
    assert offered == [("Mira", "mira"), ("Mira (mira-2)", "mira-2")]


async def test_a_newcomer_named_as_a_nickname_takes_nobody_over(world, sends):
    await sends("/character add", nickname="Mimi")
    assert "Mimi (mimi-2)" in (await sends("/character add", name="Mimi")).replace("\\", "")
    reply = await world.member("Sam", CHANNEL).says("Mimi, are you there?", mentioned=False)
    assert reply.speaker.id == "mira"
