import asyncio
from dataclasses import replace

import pytest

from adapters.pacing import TYPING_BURST, DraftPacer, TypingPacer
from adapters.telegram import outlet
from bot.core.messages import (
    Address,
    Attachment,
    Button,
    Outbound,
    Speaker,
    TryLaterError,
    UndeliverableError,
    Upload,
)
from storage.errors import StorageError
from tests.support.telegram_markup import entities_seen
from tests.support.telegram_server import BOT_NAME, TOKEN

LUNA = Speaker("luna", "Luna")
DM = Outbound(Address("telegram", "7"), "Hello.", "key", "7", LUNA, answers="5")
GROUP = replace(DM, address=Address("telegram", "-100", server="-100"))
TOPIC = replace(DM, address=Address("telegram", "-100", "40", "-100"))
LONG = "A sentence of a long reply. " * 400
CARD = Upload("mood.png", b"png")


async def test_a_dm_is_plain(telegram, connected):
    ids = await connected.send(DM)
    sent = await telegram.heard(7)
    assert (sent.text, ids) == ("Hello.", [str(sent.message["message_id"])])
    assert "reply_parameters" not in sent.fields


async def test_a_group_reply_is_named_and_lands_in_its_topic(telegram, connected):
    await connected.send(TOPIC)
    sent = await telegram.heard(-100)
    assert sent.fields["text"] == "<b>Luna</b>\nHello."
    assert sent.fields["message_thread_id"] == 40
    assert sent.fields["reply_parameters"] == {"message_id": 5, "allow_sending_without_reply": True}


async def test_a_name_stays_text(telegram, connected):
    await connected.send(replace(GROUP, speaker=Speaker("x", "<i>@somebody"), answers="press-1"))
    assert entities_seen((await telegram.heard(-100)).fields["text"]) == ["Bold"]


async def test_a_message_with_no_chat_goes_to_its_recipient(telegram, connected):
    await connected.send(replace(DM, address=Address("telegram", ""), recipient="8"))
    assert (await telegram.heard(8)).text == "Hello."


async def test_a_long_message_replies_first_has_buttons_last_and_can_resume(telegram, connected):
    message = replace(GROUP, text=LONG, buttons=(Button("Yes", "a"), Button("Open", "b", opens_dm=True)))
    assert len(await connected.send(message)) == 3
    parts = [await telegram.heard(-100) for _ in range(3)]
    assert ["reply_parameters" in part.fields for part in parts] == [True, False, False]
    assert [len(part.buttons) for part in parts] == [0, 0, 2]
    assert parts[2].buttons == [
        {"text": "Yes", "callback_data": "a"},
        {"text": "Open", "url": f"https://t.me/{BOT_NAME}?start=b"},
    ]
    assert len(await connected.send(message, skip=2)) == 1
    assert (await telegram.heard(-100)).fields == parts[2].fields


async def test_a_picture_carries_its_text(telegram, connected):
    await connected.send(replace(TOPIC, text=LONG[:1500], upload=CARD))
    picture, rest = await telegram.heard(-100), await telegram.heard(-100)
    assert picture.fields["photo"] == ("mood.png", b"png")
    assert rest.method == "sendMessage"
    assert (picture.text + rest.text).count("sentence") == LONG[:1500].count("sentence")


async def test_the_words_arrive_where_pictures_are_forbidden(telegram, connected):
    telegram.fail("sendPhoto", 400, "Bad Request: not enough rights to send photos to the chat")
    await connected.send(replace(DM, upload=CARD))
    assert (await telegram.heard(7)).text == "Hello."


async def test_a_document(telegram, connected):
    await connected.send(replace(DM, text="", upload=Upload("我的 data.json", b"{}")))
    assert (await telegram.heard(7)).fields["document"] == ("我的 data.json", b"{}")


@pytest.mark.parametrize(
    ("status", "description", "error"),
    [
        (403, "Forbidden: bot was blocked by the user", UndeliverableError),
        (400, "Bad Request: chat not found", UndeliverableError),
        (400, "Bad Request: message thread not found", UndeliverableError),
        (400, "Bad Request: not enough rights to send text messages to the chat", UndeliverableError),
        (401, "Unauthorized", TryLaterError),
        (502, f"Bad Gateway for /bot{TOKEN}/sendMessage", TryLaterError),
        (200, "a proxy's idea of an answer", TryLaterError),
    ],
)
async def test_refusals(telegram, connected, status, description, error):
    telegram.fail("sendMessage", status, description)
    with pytest.raises(error) as caught:
        await connected.send(DM)
    assert "Secret" not in str(caught.value)


async def test_a_429_says_how_long_to_wait(telegram, connected):
    telegram.fail("sendMessage", 429, "Too Many Requests", retry_after=17)
    with pytest.raises(TryLaterError) as caught:
        await connected.send(DM)
    assert caught.value.seconds == 17


async def test_a_dropped_connection_can_be_tried_again(telegram, connected):
    telegram.drop("sendMessage")
    with pytest.raises(TryLaterError):
        await connected.send(DM)
    assert len(await connected.send(DM)) == 1


async def test_a_reply_follows_its_group_to_the_supergroup(telegram, connected):
    telegram.fail("sendMessage", 400, migrate_to_chat_id=-200)
    await connected.send(GROUP)
    assert "reply_parameters" not in (await telegram.heard(-200)).fields
    assert connected.moves == [(GROUP.address, Address("telegram", "-200", server="-200"))]


async def test_a_move_that_cannot_be_stored_is_tried_later(telegram, connected):
    async def locked(_):
        raise StorageError("The database is locked.")

    connected.before_storing = locked
    telegram.fail("sendMessage", 400, migrate_to_chat_id=-200)
    with pytest.raises(TryLaterError):
        await connected.send(GROUP)


async def test_more_sends_than_connections_all_arrive(telegram, connected):
    messages = [replace(DM, address=Address("telegram", str(chat))) for chat in range(1, 301)]
    ids = await asyncio.gather(*map(connected.send, messages))
    assert len({part for [part] in ids}) == 300


async def test_typing_lasts_through_failures(telegram, connected, monkeypatch):
    monkeypatch.setattr(outlet, "TYPING_SECONDS", 0)
    telegram.fail("sendChatAction", 403)
    telegram.drop("sendChatAction")
    typing = asyncio.create_task(connected.outlet.keep_typing(TOPIC.address))
    await telegram.until(lambda: len(telegram.called("sendChatAction")) > 3)
    typing.cancel()
    assert telegram.called("sendChatAction")[0] == {
        "chat_id": -100,
        "action": "typing",
        "message_thread_id": 40,
    }


async def test_downloads_are_capped_whatever_size_was_claimed(telegram, connected):
    file = Attachment("file", telegram.file(b"x" * 200_000)["file_id"], size=1)
    assert await connected.outlet.fetch(file, 200_000) == b"x" * 200_000
    with pytest.raises(UndeliverableError, match="larger"):
        await connected.outlet.fetch(file, 199_999)
    with pytest.raises(UndeliverableError):
        await connected.outlet.fetch(Attachment("file", "gone"), 10)


@pytest.mark.parametrize(("is_paced", "shown"), [(True, TYPING_BURST), (False, 500)])
async def test_typing_is_paced_when_many_chats_wait(monkeypatch, is_paced, shown):
    monkeypatch.setattr(asyncio.get_running_loop(), "time", lambda: 1.0)
    pacer = TypingPacer(is_paced=is_paced)
    assert sum([await pacer.allows(is_renewal=False) for _ in range(500)]) == shown
    assert sum([await pacer.allows(is_renewal=True) for _ in range(500)]) <= TYPING_BURST / 2 + 1


async def test_only_a_dm_has_drafts_and_they_are_paced(telegram, connected):
    outlet, draft = connected.outlet, Outbound(Address("telegram", "7"), "Hi @someone. " * 400, "key")
    outlet._drafts = DraftPacer(3600, 10)
    assert not outlet.can_draft(Outbound(Address("telegram", "-7", server="-7"), "Hi.", "key"))
    await outlet.show_draft(draft)
    with pytest.raises(TryLaterError):
        await outlet.show_draft(draft)
    assert await connected.send(draft)
    assert [text[:6] for text in telegram.drafts] == ["Hi @\u2060s"]
