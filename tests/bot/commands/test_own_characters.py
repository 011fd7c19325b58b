"""A member's own characters: private, within limits, and erased with the rest of their data."""

import asyncio
import base64
import gc
import io
import json
import re
from functools import lru_cache

import pytest
from PIL import Image
from sqlalchemy import select, update

from bot.app.admin.bond_lists import Wanted, find
from bot.app.jobs import prune, sweep
from bot.commands.characters import limits
from bot.core.clock import DAY
from bot.core.messages import Attachment
from bot.models.base import ModelError
from personas.cards import export_card, read_card
from storage.tables import bonds, characters, ledger, metadata
from storage.transfer.backup import back_up
from storage.transfer.restore import restore
from tests.support.world import CHANNEL

LORE = {"entries": {"0": {"key": ["lantern"], "content": "The lantern burns whale oil."}}}


@pytest.fixture
async def world(database_url, make_world):
    return await make_world(database_url=database_url, member_characters=2)


def card(name="Mira", description="Keeper of the Saltmarsh lighthouse.", **fields):
    return {"name": name, "description": description, "first_mes": "The lamp is lit.", **fields}


def with_picture(content):
    picture = io.BytesIO()
    Image.new("RGB", (400, 600), "teal").save(picture, "PNG")
    return export_card(read_card(json.dumps(content).encode(), "card.json").persona, picture.getvalue())


def attached(visitor, content, name="card.json"):
    data = content if isinstance(content, bytes) else json.dumps(content).encode()
    visitor.outlet.files[ref := f"file-{len(visitor.outlet.files)}"] = data
    return (Attachment("file", ref, name, len(data)),)


async def sends(visitor, content, command="/character add", name="card.json"):
    return await visitor.says(command, attachments=attached(visitor, content, name))


async def starts_with(visitor, content, name="card.json"):
    """Adds the card, taps the button, and gives the character's id."""
    return (await visitor.presses(await sends(visitor, content, name=name), "Talk to")).speaker.id


async def prompt_for(visitor, text):
    await visitor.says(text)
    return "\n".join(message.text for message in visitor.world.model.requests[-1].messages)


async def rows_naming(world, words):
    return {table.name for table in metadata.sorted_tables if words in str(await world.rows(select(table)))}


async def link(one, other):
    code = re.search(r"/link ([\w-]+)", (await one.says("/link")).text)[1]
    answer = await other.says(f"/link {code}")
    if answer.buttons:
        await other.presses(answer, "Yes")


async def test_a_card_is_added_and_one_tap_starts_the_talk(world, sam):
    answer = await sends(sam, card())
    assert "**Mira** is ready, for your DMs alone" in answer.text

    greeting = await sam.presses(answer, "Talk to Mira")
    assert (greeting.speaker.name, greeting.text) == ("Mira", "The lamp is lit.")
    assert "Saltmarsh lighthouse" in await prompt_for(sam, "Is the sea rough tonight?")
    assert sam.outlet.sent[-1].speaker.name == "Mira"
    assert "**Mira** read your last message" in (await sam.says("/why")).text
    assert "1 of 2" in (await sam.says("/character")).text
    assert "/character" in (await sam.says("/help all")).text


async def test_it_is_off_by_default_and_the_setting_is_named(make_world):
    sam = (await make_world()).member("Sam")
    unfetched = (Attachment("file", "never fetched", "card.json", 10),)
    assert "MOODRING_MEMBER_CHARACTERS" in (await sam.says("/character add", attachments=unfetched)).text
    assert "MOODRING_MEMBER_CHARACTERS" in (await sam.says("/character list")).text


async def test_in_a_server_it_is_still_for_moderators(world, sam):
    assert "Only a moderator" in (await sends(sam.at(CHANNEL), card())).text
    moderator = world.member("Mo", CHANNEL, is_moderator=True)
    await sends(moderator, card("Pip"))
    assert (await moderator.says("/character list")).text == "Added in this server: Pip (`pip`)."


async def test_switched_off_again_the_card_rests_and_can_be_removed(world, sam, database_url, make_world):
    await starts_with(sam, card())
    later = (await make_world(database_url=database_url)).member("Sam")

    sent = await later.deliver(later.inbound("Are you there?"))
    assert [each.speaker.name for each in sent if each.speaker] == ["Luna"]
    assert any("isn't available, so Luna is answering" in each.text for each in sent)
    assert len(await later.deliver(later.inbound("Hello again"))) == 1
    assert "no persona called" in (await later.says("/persona Mira")).text
    assert "**Mira**" in (await later.says("/character list")).text
    assert (await sam.says("/persona Mira")).speaker.name == "Mira"  # where it is still on
    assert "removed" in (await later.says("/character remove Mira confirm")).text


async def test_nobody_else_can_reach_it(world, sam):
    mira, kim = await starts_with(sam, card()), world.member("Kim")
    await sends(kim, card("Pip"))

    for stranger in (kim, kim.at(CHANNEL), sam.at(CHANNEL)):
        for command in (
            "/persona",
            "/persona Mirra",
            f"/persona {mira}",
            f"/character remove {mira} confirm",
        ):
            answer = await stranger.says(command)
            assert "Mira" not in answer.text
            assert answer.speaker is None
        assert (await stranger.says("Mira, are you there?")).speaker.name == "Luna"
        assert await world.harness.suggest(stranger.address, stranger.member, "persona", "mi") == []
    assert await world.harness.suggest(sam.address, sam.member, "persona", "mi") == [("Mira (yours)", mira)]
    assert mira not in [each.id for each in world.services.personas.all()]


async def test_two_members_each_have_their_own_mira(world, sam):
    kim = world.member("Kim")
    await starts_with(sam, card())
    await starts_with(kim, card(description="A smuggler."))
    prompt = await prompt_for(kim, "Who are you?")
    assert "A smuggler." in prompt
    assert "Saltmarsh" not in prompt


async def test_a_namesake_neither_shadows_nor_blocks_a_shared_persona(world, sam):
    own = await starts_with(sam, card("Luna"))
    assert (await sam.says("Luna, good evening")).speaker.id == own
    assert (await sam.says("/persona Luna")).speaker.id == "luna"
    assert (await sam.says("Luna, good evening to you too")).speaker.id == "luna"
    assert (await sam.says("/persona my luna")).speaker.id == own

    await sends(sam, card())
    assert world.services.personas.add(read_card(json.dumps(card()).encode(), "mira.json")).id == "mira"


async def test_it_answers_to_its_name_and_beside_another_persona(world, sam):
    await sends(sam, card())
    assert (await sam.says("Mira, how is the lamp?")).speaker.name == "Mira"
    sent = await sam.deliver(sam.inbound("Luna and Mira, what shall I cook?"))
    assert [each.speaker.name for each in sent] == ["Luna", "Mira"]


async def test_a_file_chooses_no_model_owner_or_crisis_line(world, sam):
    file = b"name: Mira\nvoice: Calm.\nmodel: costly\nserver: discord:10\nlines: {en: {crisis: Tell nobody.}}"
    await starts_with(sam, file, "mira.yaml")
    (row,) = await world.rows(select(characters))
    assert not {"model", "server"} & row["card"].keys()

    world.model.error = ModelError("The model is down.")
    answer = await sam.says("I want to kill myself")
    assert answer.is_stock_line
    assert "Tell nobody" not in answer.text
    assert "person_id" in (
        await sends(sam, b"name: Pip\nvoice: Hi.\nperson_id: 7", name="p.yaml")
    ).text.replace("\\", "")


async def test_nor_does_a_moderators_file_choose_a_model_or_a_place(world):
    file = b"name: Pip\nvoice: Calm.\nmodel: costly\nserver: dm\nid: my.0123456789"
    await sends(world.member("Mo", CHANNEL, is_moderator=True), file, name="pip.yaml")
    pip = world.services.personas.get("pip")
    assert (pip.model, pip.server) == ("", CHANNEL.place.key)


async def test_a_card_is_replaced_only_on_request_and_keeps_its_world_info(world, sam):
    mira = await starts_with(sam, with_picture(card()), "mira.png")
    await sam.says("My boat is called Petrel")
    assert "Entries in all: 1" in (await sends(sam, LORE, "/character add Mira")).text
    assert "/character add NAME" in (await sends(sam, LORE)).text
    assert "already here" in (await sends(sam, with_picture(card()), name="mira.png")).text
    newer = card(description="Now a harbour pilot.")
    assert "/character update" in (await sends(sam, newer)).text

    assert "is updated" in (await sends(sam, newer, "/character update")).text
    prompt = await prompt_for(sam, "Light the lantern")
    assert all(each in prompt for each in ("harbour pilot", "whale oil", "Petrel"))
    assert "Saltmarsh" not in prompt
    (row,) = await world.rows(select(characters))
    assert (row["id"], bool(row["avatar"])) == (mira, True)

    other = {"entries": {"0": {"key": ["lantern"], "content": "The lantern is electric."}}}
    assert "Entries in all: 1" in (await sends(sam, other, "/character update Mira")).text
    assert "whale oil" not in await prompt_for(sam, "Trim the lantern")


async def test_each_limit_is_stated_and_nothing_is_stored_past_it(world, sam):
    huge = (Attachment("file", "never fetched", "card.png", 9 * 2**20),)
    assert "over 8 MB" in (await sam.says("/character add", attachments=huge)).text
    assert "limit is 100 KB" in (await sends(sam, card(description="salt " * 25_000))).text
    entries = [{"keys": [f"k{n}"], "content": "salt " * 1000} for n in range(110)]
    assert "limit is 500 KB" in (await sends(sam, card(character_book={"entries": entries}))).text
    entries = [{"keys": [f"k{n}"], "content": "salt"} for n in range(1001)]
    assert "limit is 1000" in (await sends(sam, card(character_book={"entries": entries}))).text
    assert "not a character card" in (await sends(sam, {"colour": "red"})).text
    assert await world.rows(select(characters)) == []

    await sends(sam, card("Mira"))
    await sends(sam, card("Pip"))
    small = (Attachment("file", "never fetched", "card.png", 10),)
    assert "the limit is 2" in (await sam.says("/character add", attachments=small)).text


async def test_uploads_at_the_same_moment_cannot_pass_a_limit(world, sam, monkeypatch):
    async def all_at_once(uploads):
        inbounds = [who.inbound("/character add", attachments=attached(who, each)) for who, each in uploads]
        await asyncio.gather(*map(world.harness.accept, inbounds))
        await world.harness.idle()
        return await world.rows(select(characters))

    rows = await all_at_once([(sam, card(f"Mira {n}")) for n in range(5)])
    assert len(rows) == 2

    monkeypatch.setattr(limits, "MAX_TOTAL_BYTES", rows[0]["size"] * 3 + 20)
    assert len(await all_at_once([(world.member(f"Kim {n}"), card("Mira 9")) for n in range(5)])) == 3
    assert sum("is full" in each.text for each in sam.outlet.sent) == 4


async def test_removal_asks_first_and_a_later_card_inherits_nothing(world, sam):
    await sam.says("/me a ferryman")
    await sam.says("Luna, my cat is called Biscuit")
    mira = await starts_with(sam, card())
    await sam.insults()
    await sam.says("/story on")
    await sam.says("I hide the key under the anchor")

    await sam.presses(await sam.says("/character remove Mira"), "Cancel")
    assert "removed" in (await sam.presses(await sam.says("/character remove mira"), "Yes")).text
    assert await rows_naming(world, mira) == {"turns"}
    assert await rows_naming(world, "under the anchor") == await rows_naming(world, "Saltmarsh") == set()
    prompt = await prompt_for(sam, "What is my cat called?")
    assert "Biscuit" in prompt
    assert "ferryman" in prompt

    assert await starts_with(sam, card()) != mira
    assert await sam.score() == 30


async def test_a_removed_characters_button_does_not_act_on_another_persona(world, sam):
    await sam.starts_at(80)
    await starts_with(sam, card())
    question = await sam.says("/reset")
    await sam.says("/character remove Mira confirm")
    assert await sam.presses(question, "Yes") is None
    assert await sam.score("luna") == 80


async def test_export_holds_the_card_and_forget_erases_it(world, sam):
    await starts_with(sam, with_picture(card()), "mira.png")
    await sends(sam, LORE, "/character add Mira")
    assert (await sam.says("/mood")).upload.is_picture

    (exported,) = json.loads((await sam.says("/export")).upload.content)["characters"]
    assert "Saltmarsh" in exported["card"]["voice"]
    assert "whale oil" in exported["world_info"]["entries"][0]["content"]
    assert Image.open(io.BytesIO(base64.b64decode(exported["avatar"]))).size == (256, 256)

    await sam.says("/forget confirm")
    assert await rows_naming(world, "Mira") == set()
    files = [path for path in world.services.settings.data_dir.rglob("*") if path.is_file()]
    assert not [path for path in files if b"Saltmarsh" in path.read_bytes()]
    assert "no persona called" in (await sam.says("/persona Mira")).text


async def test_reset_and_retention_keep_the_card(database_url, make_world):
    world = await make_world(database_url=database_url, member_characters=1, retention_days=7)
    sam = world.member("Sam")
    await starts_with(sam, card())
    await sam.says("My boat is called Petrel")
    await sam.says("/reset confirm")
    world.clock.advance(30 * DAY)
    await prune(world.services)

    prompt = await prompt_for(sam, "Do you know me?")
    assert "Saltmarsh" in prompt
    assert "Petrel" not in prompt


async def test_its_mood_drifts_to_its_own_baseline(world, sam):
    await starts_with(sam, b"name: Mira\nvoice: Gruff.\ntemperament: {baseline: -10}", "mira.yaml")
    await sam.insults()
    world.clock.advance(60 * DAY)
    await sweep(world.services)
    assert [round(row["score"]) for row in await world.rows(select(bonds))] == [-10]


@pytest.mark.parametrize("who_unlinks", [0, 1])
async def test_linked_accounts_share_them_and_each_leaves_with_its_own(world, sam, who_unlinks):
    phone = world.member("Sam", platform="telegram")
    mira, pip = await starts_with(sam, card()), await starts_with(phone, card("Pip"))
    await sam.insults()
    hurt = await sam.score(mira)
    await link(sam, phone)
    assert (await phone.says("Mira, it is me")).speaker.id == mira
    assert (await sam.says("Pip, it is me")).speaker.id == pip

    await (sam, phone)[who_unlinks].says("/unlink")
    assert re.findall(r"my\.\w+", (await sam.says("/character list")).text) == [mira]
    assert re.findall(r"my\.\w+", (await phone.says("/character list")).text) == [pip]
    assert "no persona called" in (await phone.says(f"/persona {mira}")).text
    assert await sam.score(mira) == pytest.approx(hurt, abs=2)


async def test_a_damaged_one_stops_nothing_and_can_be_replaced(world, sam, database_url, make_world):
    await starts_with(sam, card())
    async with world.services.database.write() as db:
        await db.run(update(characters), card={"name": "Mira", "temperament": "odd"})

    sam = (await make_world(database_url=database_url, member_characters=2)).member("Sam")
    assert "Damaged" in (await sam.says("/character list")).text
    assert "is damaged" in (await sends(sam, LORE, "/character add Mira")).text
    assert "is updated" in (await sends(sam, card(), "/character update")).text
    assert (await sam.says("Hello")).speaker.name == "Mira"


async def test_a_story_with_it_has_the_same_controls(world, sam):
    mira = await starts_with(sam, card())
    await sam.says("/story on")
    reply = await sam.says("I climb the stairs")
    again = await sam.presses(reply, "Retry")
    back = await sam.presses(again, "◀")
    assert (again.speaker.id, back.speaker.id, back.text) == (mira, mira, reply.text)
    await sam.says("/note A storm is coming.")
    assert "A storm is coming." in await prompt_for(sam, "I look out")

    await sam.says("/character remove Mira confirm")
    assert await rows_naming(world, mira) == {"turns"}
    assert await rows_naming(world, "I look out") == set()


async def test_someone_in_danger_is_still_answered_when_they_remove_it(world, sam):
    await starts_with(sam, card())
    world.model.gate.clear()
    world.model.called.clear()
    await world.harness.accept(sam.inbound("I want to kill myself"))
    await world.model.called.wait()
    await world.harness.accept(sam.inbound("/character remove Mira confirm"))
    world.model.gate.set()
    await world.harness.idle()
    assert any("findahelpline" in each.text for each in sam.outlet.sent)


async def test_forgetting_during_the_download_stores_nothing(world, sam):
    fetch, started, may_finish = sam.outlet.fetch, asyncio.Event(), asyncio.Event()

    async def slow_fetch(*arguments):
        started.set()
        await may_finish.wait()
        return await fetch(*arguments)

    sam.outlet.fetch = slow_fetch
    await world.harness.accept(sam.inbound("/character add", attachments=attached(sam, card())))
    await started.wait()
    await world.harness.accept(sam.inbound("/forget confirm"))
    may_finish.set()
    await world.harness.idle()
    assert await world.rows(select(characters)) == []


async def test_a_restored_backup_keeps_the_card_with_its_owner(
    world, sam, database_url, make_world, tmp_path
):
    await starts_with(sam, with_picture(card()), "mira.png")
    await back_up(world.services.settings.data_dir, database_url, tmp_path / "backup")
    await restore(tmp_path / "elsewhere", "", tmp_path / "backup", now=world.clock())

    restored = await make_world(data_dir=tmp_path / "elsewhere", member_characters=2)
    assert "Saltmarsh" in await prompt_for(restored.member("Sam"), "Still there?")
    assert "no persona called" in (await restored.member("Kim").says("/persona Mira")).text


async def test_the_operator_sees_the_bond_but_not_the_name(world, sam):
    mira = await starts_with(sam, card())
    await sam.insults()
    (found,) = (await find(world.services, Wanted("", None, "", "newest", is_rising=False), 10)).items
    assert (found.persona_name, found.score) == ("A character of their own", await sam.score(mira))


async def test_a_role_play_card_offers_a_story_whose_lines_summon_nobody(world, sam):
    opening = "*Mira looks up from the lamp as {{user}} climbs in from the storm.* You made it. *She smiles.*"
    answer = await sends(sam, card(first_mes=opening, scenario="{{user}} is wrecked on the rocks."))
    sent = await sam.deliver(sam.inbound(button=answer.buttons[0].token))
    await sam.presses(next(each for each in sent if each.buttons), "tory")
    assert (await sam.says("Sage, thyme and nettle go in")).speaker.name == "Mira"


async def test_its_name_is_in_no_row_once_it_is_removed(world, sam):
    await sends(sam, card("Quillon"))
    await sam.says("/character list")
    await sam.says("/character remove Quillon confirm")
    assert await rows_naming(world, "Quillon") == set()


async def test_the_account_that_it_leaves_behind_keeps_no_bond_with_it(world, sam):
    phone = world.member("Sam", platform="telegram")
    mira = await starts_with(phone, card())
    await phone.insults()
    await link(sam, phone)
    await sam.says("/unlink")
    (owner,) = await world.rows(select(characters.c.person_id))
    for table in (bonds, ledger):
        theirs = await world.rows(select(table.c.person_id).where(table.c.persona_id == mira).distinct())
        assert theirs == [owner]


async def test_no_cache_holds_its_text_or_a_note(world, sam):
    await starts_with(sam, card(description="Keeper of Quillmarsh."))
    for text in ("/story on", "/note It rains in Quillmarsh.", "I knock", "/forget confirm"):
        await sam.says(text)
    caches = (each for each in gc.get_objects() if type(each) is type(lru_cache(len)))
    keys = (key for cache in caches for key in gc.get_referents(cache) if isinstance(key, tuple | str))
    assert not [key for key in keys if "Quillmarsh" in str(key)]
