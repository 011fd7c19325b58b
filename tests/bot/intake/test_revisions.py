"""Edits and deletions, at every step of a turn and on both databases."""

import asyncio
from dataclasses import replace

from sqlalchemy import select, update

from bot.core.messages import Attachment
from bot.memory.search_index import SearchIndexCache
from storage.memory import index
from storage.owner import Owner
from storage.tables import facts, message_index, message_parts, messages
from tests.support.fakes import appraisal


async def column(world, wanted):
    return [row[wanted.name] for row in await world.rows(select(wanted).order_by(*wanted.table.primary_key))]


async def said(sam, text, reading=None, **fields):
    sam.world.model.appraisals.extend([reading] if reading else [])
    await sam.deliver(inbound := sam.inbound(text, **fields))
    return inbound


async def being_read(sam, *texts):
    """Messages whose turn waits for the model until its gate is set."""
    sam.world.model.gate.clear()
    sent = [sam.inbound(text) for text in texts]
    for inbound in sent:
        await sam.world.harness.accept(inbound)
        await sam.world.model.called.wait()
    return sent


async def finish(world):
    world.model.gate.set()
    await world.harness.idle()


async def delete(world, inbound):
    await world.harness.delete(inbound.address, [inbound.message_id])


async def test_an_edit_keeps_the_facts_that_still_hold_and_a_deletion_none(world, sam):
    learned = appraisal(facts=["lives in Leeds", "has a dog named Rex"])
    message = await said(sam, "I live in Leeds. I have a dog named Rex.", learned)
    await world.harness.edit(replace(message, text="I live in York. I have a dog named Rex."))
    assert await column(world, facts.c.text) == ["has a dog named Rex"]
    await delete(world, message)
    assert await column(world, facts.c.text) == []
    assert len(await column(world, message_parts.c.key)) == len(await column(world, message_index.c.id)) == 1


async def test_an_edit_replaces_terms_and_vector_even_in_another_processs_cache(world, sam):
    message, database = await said(sam, "the password is walrus"), world.services.database
    [line, _reply] = await world.rows(select(messages).order_by(messages.c.id))
    owner = Owner(line["person_id"], line["account_id"], "luna", line["place"])
    elsewhere = SearchIndexCache(database, with_vectors=False)
    async with elsewhere.borrow(owner) as cached:
        assert "walrus" in cached.postings
    async with database.write() as db:
        being_embedded, _ = await index.without_vector(db, message_index, 2)
        await db.run(update(message_index), vector=b"old")

    await world.harness.edit(replace(message, text="the password is otter"))
    async with database.write() as db:
        await index.set_vector(db, message_index, being_embedded, b"stale")
    assert await column(world, message_index.c.vector) == [None, b"old"]
    async with elsewhere.borrow(owner) as cached:
        assert ("walrus" in cached.postings, "otter" in cached.postings) == (False, True)
    async with elsewhere.borrow(owner) as again:
        assert again is cached


async def test_each_fragment_of_a_turn_is_revised_alone(world, sam):
    one, two, three = await being_read(sam, "one", "two", "three")
    await finish(world)
    await world.harness.edit(replace(three, text="3"))
    await delete(world, one)
    assert (await column(world, messages.c.text))[0] == "two\n3"
    await delete(world, three)
    await world.harness.edit(replace(two, text="2"))
    assert (await column(world, messages.c.text))[0] == "2"


async def test_what_is_revised_while_being_read_is_answered_as_it_now_stands(world, sam):
    first, second, _ = await being_read(sam, "helo", "oops", "there")
    await world.harness.edit(replace(first, text="hello"))
    await delete(world, second)
    await finish(world)
    assert (await column(world, messages.c.text))[0] == "hello\nthere"
    [prompt] = world.model.prompts()
    assert "hello\nthere" in prompt


async def test_a_message_deleted_while_being_read_gets_no_reply(world, sam):
    [message] = await being_read(sam, "wrong chat")
    await delete(world, message)
    await finish(world)
    assert (sam.outlet.sent, await column(world, messages.c.text)) == ([], [])


async def test_a_message_deleted_while_its_reply_is_written_keeps_only_its_score(world, sam, monkeypatch):
    message, complete = sam.inbound("you are useless"), world.model.complete

    async def delete_before_the_reply(request):
        if not request.schema:
            await asyncio.create_task(delete(world, message))
        return await complete(request)

    monkeypatch.setattr(world.model, "complete", delete_before_the_reply)
    world.model.appraisals.append(appraisal("frustrated", "insult"))
    assert await sam.deliver(message) == []
    assert await column(world, messages.c.text) == []
    assert await sam.score() < 30


async def test_a_cry_for_help_is_answered_though_deleted_unread(world, sam):
    [message] = await being_read(sam, "I want to kill myself")
    await delete(world, message)
    await finish(world)
    assert "findahelpline" in sam.outlet.sent[-1].text


async def test_a_cry_for_help_that_is_edited_in_gets_helplines_once(world, sam):
    message = await said(sam, "hello")
    for text in ("I want to kill myself", "hello", "I want to die"):
        await world.harness.edit(replace(message, text=text))
        await world.harness.idle()
    assert ["findahelpline" in each.text for each in sam.outlet.sent] == [False, True]


async def test_a_file_outlasts_an_edit_unless_the_edit_removes_it(world, sam):
    sam.outlet.files["f"] = b"Buy milk."
    message = await said(sam, "my lsit", attachments=(Attachment("file", "f", "todo.txt"),))
    await world.harness.edit(replace(message, text="my list"))
    assert (await column(world, messages.c.text))[0].endswith("Buy milk.\n```\nmy list")
    await world.harness.edit(replace(message, text="my list", attachments=()))
    assert (await column(world, messages.c.text))[0] == "my list"


async def test_deleting_a_reply_that_was_retried_leaves_its_replacement(world, sam):
    world.model.replies.extend(["First try.", "A better answer."])
    first, second = await sam.says("hello"), await sam.says("/retry")
    await world.harness.delete(sam.address, [first.key])
    assert await column(world, messages.c.text) == ["hello", "A better answer."]
    await world.harness.delete(sam.address, [second.key])
    assert await column(world, messages.c.text) == ["hello"]
