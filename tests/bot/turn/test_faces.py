import pytest

from bot.commands.mood_card import drawing
from bot.core.clock import HOUR
from bot.core.messages import Attachment
from tests.support.cards import archive, card_json, picture
from tests.support.fakes import FakeDraftOutlet, Streamed, appraisal
from tests.support.world import CHANNEL, GROUP


def face_of(world, picture):
    return {png: face for face, png in world.services.personas.portraits("luna").items()}[picture]


@pytest.fixture
def card_face(world, monkeypatch):
    monkeypatch.setattr(drawing, "draw", lambda card: card.avatar)

    async def asked_by(member):
        return face_of(world, (await member.says("/mood")).upload.content)

    return asked_by


async def test_each_person_gets_the_mood_toward_them_after_their_message(world):
    sam, kim = world.member("Sam", CHANNEL), world.member("Kim", CHANNEL)
    await sam.starts_at(90)
    await kim.starts_at(-25)
    answers = [await sam.says("how was your day"), await kim.insults()]
    assert [face_of(world, each.speaker.portrait) for each in answers] == ["loving", "angry"]


@pytest.mark.parametrize("score", [90, -60, -90])
@pytest.mark.parametrize("said", ["my dog died today", "I want to kill myself", "/help I want to die"])
async def test_distress_gets_the_caring_face_whatever_the_mood(world, score, said):
    sam = world.member("Sam", CHANNEL)
    await sam.starts_at(score)
    speaker = (await sam.says(said, appraisal("sad", "sharing"))).speaker
    assert (face_of(world, speaker.portrait), speaker.is_caring) == ("caring", True)


@pytest.mark.parametrize("address", [CHANNEL, GROUP])
@pytest.mark.parametrize("said", ["my dog died today", "I want to kill myself"])
async def test_the_card_is_caring_for_a_while_and_only_in_that_place(world, card_face, address, said):
    in_dm = world.member("Sam", platform=address.platform)
    await in_dm.starts_at(-60)
    await in_dm.says(said, appraisal("sad", "none"))
    assert [await card_face(in_dm), await card_face(in_dm.at(address))] == ["caring", "furious"]
    world.clock.advance(HOUR)
    assert await card_face(in_dm) == "furious"


async def test_a_draft_wears_the_face_of_its_reply(world):
    class Watching(FakeDraftOutlet):
        async def show_draft(self, message):
            self.speaker = message.speaker
            return await super().show_draft(message)

    outlet = world.outlets["discord"] = Watching("discord", are_messages=True)
    world.harness.attach(outlet)
    world.model.replies.append(
        Streamed(lambda: world.clock.advance(2), "Oh no. I", outlet.next_draft, " see.")
    )
    answer = await world.member("Sam", CHANNEL).says("my dog died today", appraisal("sad", "sharing"))
    assert outlet.speaker == answer.speaker
    assert face_of(world, outlet.speaker.portrait) == "caring"


async def test_a_moderators_character_wears_its_imported_sprites(world):
    mod, smile = world.member("Mod", CHANNEL, is_moderator=True), picture((9, 9))
    mod.outlet.files = {"card": card_json(), "sprites": archive({"joy.png": smile, "anger.png": b"?"})}
    card, sprites = ((Attachment("file", ref, ref),) for ref in mod.outlet.files)
    await mod.says("/character add", attachments=card)
    assert "holds pictures but no character" in (await mod.says("/character add", attachments=sprites)).text
    added = await mod.says("/character", attachments=sprites, options={"action": "add", "persona": "mira"})
    assert "Mood portraits: 1.\nNot carried over: expressions that are damaged" in added.text
    assert (await mod.says("Mira, how is the sea?")).speaker.portrait == smile


async def test_each_of_two_personas_shows_its_own_mood(world):
    sam, personas = world.member("Sam", CHANNEL), world.services.personas
    await sam.starts_at(90)
    await sam.starts_at(-60, "thorn")
    answers = await sam.deliver(sam.inbound("Luna and Thorn, who wins?"))
    expected = [personas.portrait("luna", "loving"), personas.portrait("thorn", "furious")]
    assert [each.speaker.portrait for each in answers] == expected
