import pytest

from bot.core.messages import Address, Attachment, Button, Member, Outbound
from tests.support.telegram_server import BOT, BOT_NAME, chat_of, user

GROUP = -100
IN_GROUP = Address("telegram", "-100", server="-100")
AS_GROUP = {"sender_chat": chat_of(GROUP), "from": user(1087968824, "Group", is_bot=True)}
CHANNEL = {"id": -555, "type": "channel", "title": "News"}


def earlier(author, **fields):
    return {"message_id": 5, "date": 1, "chat": chat_of(GROUP), "from": author, "text": "before", **fields}


async def offer_button(telegram, harness):
    await harness.send(Outbound(IN_GROUP, "Sure?", "key", buttons=(Button("Yes", "token-1"),)))
    return await telegram.heard(GROUP)


async def test_a_dm(telegram, connected):
    message = telegram.says(
        user(7, "Mei", last_name="Li", language_code="zh-hans", username="mei_li"), "你好"
    )
    inbound = await connected.next()
    assert inbound.address == Address("telegram", "7")
    assert inbound.sender == Member("7", "Mei Li", "zh-hans", username="mei_li")
    assert (inbound.text, inbound.sent_at) == ("你好", message["date"])
    assert inbound.message_id == str(message["message_id"])


@pytest.mark.parametrize(
    ("said", "text", "mentioned"),
    [
        (f"@{BOT_NAME}, hello", "hello", True),
        (f"😀 hey @{BOT_NAME.upper()} there @{BOT_NAME}", "😀 hey there", True),
        (f"@{BOT_NAME}2 hello", f"@{BOT_NAME}2 hello", False),
        ("just talking", "just talking", False),
        ("/home/sam is a path, not /mood", "/home/sam is a path, not /mood", False),
    ],
)
async def test_mentions(telegram, connected, said, text, mentioned):
    telegram.says(7, said, chat=GROUP)
    inbound = await connected.next()
    assert (inbound.address, inbound.text, inbound.mentioned, inbound.command) == (
        IN_GROUP,
        text,
        mentioned,
        "",
    )
    assert not telegram.called("getChatAdministrators")


@pytest.mark.parametrize(
    ("said", "fields", "mentions"),
    [
        (f"@{BOT_NAME} ask @Alex_Kim", {}, ("@alex_kim",)),
        ("Kim", {"entities": [{"type": "text_mention", "offset": 0, "length": 3, "user": user(9)}]}, ("9",)),
        ("yes", {"reply_to": earlier(user(8))}, ("8",)),
        ("yes", {"reply_to": earlier(user(8), sender_chat=CHANNEL)}, ("-555",)),
        ("yes", {"reply_to": earlier(user(8), sender_chat=CHANNEL, is_automatic_forward=True)}, ()),
        ("yes", {"reply_to": earlier(user(7))}, ()),
        ("yes", {"reply_to": earlier(BOT)}, ()),
        ("yes", {"topic": 40}, ()),
    ],
)
async def test_the_others_whom_a_message_is_for_are_listed(telegram, connected, said, fields, mentions):
    telegram.says(7, said, chat=GROUP, **fields)
    assert (await connected.next()).mentions == mentions


async def test_a_reply_to_the_bot_is_a_mention(telegram, connected):
    telegram.says(7, "yes", chat=GROUP, reply_to=earlier(BOT))
    inbound = await connected.next()
    assert (inbound.mentioned, inbound.reply_to) == (True, "5")


async def test_a_topic_is_a_thread_and_its_root_is_not_replied_to(telegram, connected):
    telegram.says(7, "/reset", chat=GROUP, topic=40)
    inbound = await connected.next()
    assert (inbound.address.thread, inbound.reply_to, inbound.target) == ("40", "", None)


async def test_a_chain_of_replies_is_not_a_thread(telegram, connected):
    telegram.says(7, "yes", chat=GROUP, reply_to=earlier(user(8)), message_thread_id=5)
    inbound = await connected.next()
    assert (inbound.address, inbound.reply_to) == (IN_GROUP, "5")


@pytest.mark.parametrize(
    ("said", "command", "text", "button"),
    [
        ("/GIFT  rose\nfor you", "gift", "rose\nfor you", ""),
        (f"/mood@{BOT_NAME.title()}", "mood", "", ""),
        (f"@{BOT_NAME} /mood", "mood", "", ""),
        ("/start", "start", "", ""),
        ("/start token-1", "", "", "token-1"),
    ],
)
async def test_commands(telegram, connected, said, command, text, button):
    telegram.says(7, said)
    inbound = await connected.next()
    assert (inbound.command, inbound.text, inbound.button) == (command, text, button)


async def test_a_forwarded_command_is_only_text(telegram, connected):
    origin = {"type": "hidden_user", "date": 1, "sender_user_name": "Kim"}
    telegram.says(7, "/reset confirm", forward_origin=origin)
    assert (await connected.next()).command == ""


async def test_what_is_not_a_person_speaking_is_confirmed_and_dropped(telegram, connected):
    telegram.says(user(9, is_bot=True), "beep", chat=GROUP)
    telegram.says(7, "/mood@other_bot", chat=GROUP)
    telegram.says(777000, "news", chat=GROUP, sender_chat=CHANNEL, is_automatic_forward=True)
    telegram.says(7, chat=GROUP, new_chat_members=[user(7)])
    telegram.deliver(edited_message=earlier(user(7), text="/gift rose"))
    telegram.deliver(channel_post=earlier(user(7)))
    telegram.deliver(a_future_kind={"id": 1})
    await telegram.all_confirmed()
    assert connected.accepted == []


@pytest.mark.parametrize(
    ("replied", "target"),
    [(earlier(user(8, "Kim")), Member("8", "Kim")), (earlier(BOT), None), (earlier(user(7)), None)],
)
async def test_the_member_replied_to_is_the_target(telegram, connected, replied, target):
    telegram.says(7, "/reset", chat=GROUP, reply_to=replied)
    assert (await connected.next()).target == target


async def test_a_member_named_without_a_username_is_the_target(telegram, connected):
    entities = [
        {"type": "bot_command", "offset": 0, "length": 6},
        {"type": "text_mention", "offset": 7, "length": 6, "user": user(8, "Kim")},
    ]
    telegram.says(7, "/reset Kim 😀 confirm", chat=GROUP, entities=entities)
    inbound = await connected.next()
    assert (inbound.target, inbound.text) == (Member("8", "Kim"), "confirm")


async def test_the_owner_and_the_admins_are_moderators(telegram, connected):
    telegram.admins, verdicts = {7, 8}, []
    for sender in (7, 8, 9):
        telegram.says(sender, "/usage", chat=GROUP)
        verdicts.append((await connected.next()).sender.is_moderator)
    assert verdicts == [True, True, False]


async def test_nobody_is_a_moderator_when_telegram_does_not_say(telegram, connected):
    telegram.admins = {7}
    telegram.fail("getChatAdministrators", 500)
    telegram.says(7, "/usage", chat=GROUP)
    assert not (await connected.next()).sender.is_moderator


async def test_an_anonymous_admin_moderates_but_a_channel_does_not(telegram, connected):
    telegram.says(7, "/usage", chat=GROUP, **AS_GROUP)
    assert (await connected.next()).sender == Member("-100", "Club", is_moderator=True, is_anonymous=True)
    telegram.says(7, "/usage", chat=GROUP, **AS_GROUP | {"sender_chat": CHANNEL})
    assert (await connected.next()).sender == Member("-555", "News", is_anonymous=True)


async def test_a_press_carries_the_pressers_rank(telegram, connected):
    telegram.admins = {7}
    telegram.presses(7, await offer_button(telegram, connected))
    assert (await connected.next()).sender.is_moderator


@pytest.mark.parametrize("is_taken", [True, False])
async def test_a_press_is_answered_and_only_a_taken_one_removes_the_buttons(telegram, connected, is_taken):
    connected.verdict = is_taken
    telegram.presses(7, await offer_button(telegram, connected))
    await telegram.all_confirmed()
    assert (await connected.next()).button == "token-1"
    assert len(telegram.called("answerCallbackQuery")) == 1
    assert len(telegram.called("editMessageReplyMarkup")) == is_taken


async def test_a_press_too_old_to_answer_still_counts(telegram, connected):
    telegram.fail("answerCallbackQuery", 400, "Bad Request: query is too old")
    telegram.presses(7, await offer_button(telegram, connected))
    await telegram.all_confirmed()
    assert len(connected.accepted) == len(telegram.called("editMessageReplyMarkup")) == 1


async def test_a_reaction(telegram, connected):
    sent = await offer_button(telegram, connected)
    telegram.reacts(7, sent, "👍")
    inbound = await connected.next()
    assert (inbound.reaction, inbound.reply_to) == ("👍", str(sent.message["message_id"]))


async def test_stickers_and_other_content(telegram, connected):
    sticker = telegram.file(
        b"", type="regular", width=1, height=1, is_animated=False, is_video=False, emoji="😿"
    )
    telegram.says(7, sticker=sticker)
    telegram.says(7, location={"latitude": 1, "longitude": 2})
    assert [(await connected.next()).text for _ in range(2)] == ["😿", ""]


async def test_voice_notes_and_photos(telegram, connected):
    voice = telegram.file(b"ogg", duration=4)
    sizes = [telegram.file(b"jpeg", width=side, height=side) for side in (90, 1280, 2560)]
    telegram.says(7, voice=voice)
    telegram.says(7, "look", photo=sizes)
    assert (await connected.next()).attachments == (Attachment("voice", voice["file_id"], "voice.ogg", 3, 4),)
    inbound = await connected.next()
    assert inbound.text == "look"
    assert inbound.attachments == (Attachment("picture", sizes[1]["file_id"], "photo.jpg", 4),)


async def test_a_command_carries_the_attached_or_replied_document(telegram, connected):
    card = telegram.file(b"{}", file_name="card.json")
    telegram.says(7, "/import", document=card)
    telegram.says(7, "/import", reply_to=earlier(user(7), document=card))
    for _ in range(2):
        inbound = await connected.next()
        assert inbound.command == "import"
        assert inbound.attachments == (Attachment("file", card["file_id"], "card.json", 2),)
