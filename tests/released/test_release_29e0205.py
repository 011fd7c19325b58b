"""The people of the release that added the studio carry on where they were. Its README says who is who."""

from collections import Counter

import pytest

from bot.app.admin.rules_file import RulesFile
from personas import history, lifecycle
from tests.support.listening import chats, held
from tests.support.releases import RELEASES, only_the_database, sent
from tests.support.world import CHANNEL, GROUP


@pytest.fixture
def release():
    return RELEASES["29e0205"]


@only_the_database
async def test_turns_in_flight_are_answered_and_scored_once(world):
    assert Counter(message.recipient for message in sent(world)) == {"uma": 1, "oz": 1, "ivy": 1}
    assert "The stairs creak above you." in [message.text for message in sent(world)]
    assert await world.member("Oz").score() == 44


async def test_the_friendship_is_remembered_on_both_accounts(world):
    phone = world.member("Ada", platform="telegram", member_id="ada-tg")
    assert await phone.score() == 40
    await world.member("Ada").says("what do you know about me?")
    prompt = world.model.prompts()[-1]
    assert "I teach geography" in prompt
    assert "They have chatted about this and that." in prompt
    assert "March 3" in (await world.member("Ada").says("/journal")).text


async def test_reminders_still_come(world):
    before = len(sent(world))
    for days in (1, 3):
        world.clock.advance(days=days)
        await world.harness.send_reminders()
        await world.harness.idle()
    ferns, orchestra = sent(world)[before:]
    assert ("water the ferns" in ferns.text, "orchestra" in orchestra.text) == (True, True)


async def test_a_story_with_a_members_own_character_goes_on(world):
    answer = await world.member("Ivy").says("*I lift the lantern*")
    prompt = world.model.prompts()[-1]
    kept = ["whale oil", "third step", "always raining", "smuggler called Tern", "opens the door wide"]
    assert [part for part in [*kept, "bars the door"] if part in prompt] == kept
    assert answer.speaker.name == "Mira"


async def test_a_groups_story_goes_on(world):
    answer = await world.member("Tao", GROUP).says("*I put the kettle on*")
    assert "I light the stove" in world.model.prompts()[-1]
    assert any("Undo" in button.label for button in answer.buttons)


async def test_the_lounge_keeps_its_note_its_board_and_its_opt_out(world):
    await chats(world.member("Pat", CHANNEL), "nobody needs to hear this")
    await chats(world.member("Noor", CHANNEL), "the cable is on the shelf")
    assert "nobody needs to hear this" not in await held(world)
    assert "the cable is on the shelf" in await held(world)
    jun = world.member("Jun", CHANNEL)
    await jun.says("anything on this week?")
    assert "Quiz night is on Sundays." in world.model.prompts()[-1]
    assert "Jun" in (await jun.says("/top")).text


async def test_a_removed_persona_comes_back_with_its_bond(world):
    assert world.services.personas.get("moss") is None
    lifecycle.bring_back(world.services.personas, "moss")
    assert await world.member("Kit").score("moss") > await world.member("Uma").score("moss")


async def test_a_persona_keeps_its_pictures(world, release):
    library, folder = world.services.personas, release / "data/personas"
    assert library.avatar("wren") == (folder / "wren.png").read_bytes()
    assert library.portraits("wren") == {"happy": (folder / "wren.happy.png").read_bytes()}


@only_the_database
async def test_earlier_versions_can_be_restored(world):
    library, rules = world.services.personas, RulesFile(world.services)
    first_edit = history.earlier_versions(library, "wren")[-2]
    assert history.restore_version(library, "wren", first_edit.id).tagline == "Mends clocks"
    assert "coins:\n  welcome: 40\n" in [rules.text_of(each.id) for each in rules.earlier_versions()]
