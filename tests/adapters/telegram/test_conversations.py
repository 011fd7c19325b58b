"""Whole conversations: a loopback Telegram, the real library, the real harness and a scripted model."""

import json

import pytest

from tests.support.fakes import appraisal
from tests.support.telegram_markup import entities_seen
from tests.support.telegram_server import BOT_NAME, chat_of, user

SAM, KIM, GROUP = 7, 8, -100
AS_GROUP = {"sender_chat": chat_of(GROUP), "from": user(1087968824, "Group", is_bot=True)}
HEY = f"@{BOT_NAME} "


async def test_from_start_to_a_first_reply(telegram, world, settled):
    telegram.says(SAM, "/start")
    [greeting] = await settled(SAM)
    assert "I'm an AI" in greeting.text.splitlines()[-1]
    world.model.gate.clear()
    world.model.replies.append("*waves* I <3 snake_case_names & 2 * 3 (really). Ask @somebody.")
    telegram.says(SAM, "hello")
    await telegram.until(lambda: telegram.called("sendChatAction"))
    world.model.gate.set()
    [reply] = await settled(SAM)
    assert reply.text.startswith("waves I <3 snake_case_names & 2 * 3 (really).")
    assert entities_seen(reply.fields["text"]) == ["Italic"]


async def test_help_is_tappable_and_follows_the_locale(ask):
    english, chinese = await ask(SAM, "/help"), await ask(user(KIM, language_code="zh-hans"), "/help")
    assert entities_seen(english.fields["text"]).count("BotCommand") > 8
    assert entities_seen(chinese.fields["text"]).count("BotCommand") > 8


async def test_mood_is_a_card_with_its_text(ask):
    card = await ask(SAM, "/mood")
    assert card.fields["photo"][1].startswith(b"\x89PNG")
    assert "+30" in card.text


async def test_a_message_delivered_twice_is_answered_and_scored_once(telegram, world, settled, ask):
    world.model.appraisals.extend([appraisal("happy", "compliment")] * 2)
    message = telegram.says(SAM, "you are wonderful")
    await settled(SAM)
    before = await ask(SAM, "/mood")
    telegram.deliver(message=message)
    assert await settled(SAM) == []
    assert (await ask(SAM, "/mood")).text == before.text


async def test_a_gift_button_works_once_and_only_for_its_owner(telegram, settled, ask):
    catalogue = await ask(SAM, "/gift", chat=GROUP)
    telegram.presses(KIM, catalogue, "coffee")
    assert await settled(GROUP) == []
    assert not telegram.called("editMessageReplyMarkup")
    telegram.presses(SAM, catalogue, "coffee")
    telegram.presses(SAM, catalogue, "coffee")
    [thanks] = await settled(GROUP)
    assert thanks.text.startswith("Luna\n")
    assert len(telegram.called("answerCallbackQuery")) == 3
    assert len(telegram.called("editMessageReplyMarkup")) == 1


async def test_an_appeal_in_a_group_is_only_for_ones_own_loss(world, ask):
    world.model.appraisals.append(appraisal("frustrated", "insult"))
    reply = await ask(SAM, HEY + "you absolute menace", chat=GROUP)
    assert "nothing to appeal" in (await ask(KIM, "/appeal", chat=GROUP, reply_to=reply)).text
    assert "Taken back: +12, now +30." in (await ask(SAM, f"/appeal@{BOT_NAME}", chat=GROUP)).text


async def test_in_a_group_it_speaks_when_mentioned_named_or_replied_to(ask):
    assert await ask(SAM, "lunch, anyone?", chat=GROUP) is None
    assert await ask(SAM, "/roll", chat=GROUP) is None
    reply = await ask(SAM, HEY + "hello", chat=GROUP)
    assert reply.text.startswith("Luna\n")
    assert await ask(KIM, "really?", chat=GROUP, reply_to=reply)
    assert await ask(KIM, "Luna, are you there?", chat=GROUP)


async def test_a_reply_reaches_the_persona_that_wrote(world, ask):
    other = next(persona for persona in world.services.personas.all() if persona.id != "luna")
    first = await ask(SAM, f"{other.name}, hello", chat=GROUP)
    second = await ask(KIM, "go on", chat=GROUP, reply_to=first)
    assert second.text.startswith(f"{other.name}\n")


async def test_topics_have_their_own_histories(world, ask):
    await ask(SAM, HEY + "let us discuss walruses", chat=GROUP, topic=40)
    reply = await ask(KIM, HEY + "what now?", chat=GROUP, topic=41)
    assert reply.fields["message_thread_id"] == 41
    assert "walruses" not in world.model.prompts()[-1]
    await ask(KIM, HEY + "what now?", chat=GROUP, topic=40)
    assert "walruses" in world.model.prompts()[-1]


async def test_history_follows_the_move_to_a_supergroup(telegram, world, ask):
    await ask(SAM, HEY + "let us discuss walruses", chat=GROUP)
    telegram.says(SAM, chat=GROUP, migrate_to_chat_id=-200)
    telegram.says(SAM, chat=-200, migrate_from_chat_id=GROUP)
    assert await ask(KIM, HEY + "what now?", chat=-200)
    assert "walruses" in world.model.prompts()[-1]


async def test_a_reply_overtaken_by_the_move_reaches_the_supergroup(telegram, world, settled, ask):
    await ask(SAM, HEY + "hello", chat=GROUP)
    world.model.replies.append("Walruses, of course.")
    telegram.fail("sendMessage", 400, migrate_to_chat_id=-200)
    telegram.says(SAM, HEY + "what do you like?", chat=GROUP)
    [reply] = await settled(-200)
    assert "Walruses" in reply.text
    await ask(KIM, HEY + "what now?", chat=-200)
    assert "what do you like?" in world.model.prompts()[-1]


async def test_a_private_answer_goes_to_the_dm_by_a_link(telegram, settled, ask):
    await ask(SAM, HEY + "let us discuss walruses", chat=GROUP)
    invitation = await ask(SAM, "/export", chat=GROUP)
    telegram.presses(KIM, invitation)
    assert not any(sent.method == "sendDocument" for sent in await settled(KIM))
    telegram.presses(SAM, invitation)
    [export] = await settled(SAM)
    assert b"walruses" in export.fields["document"][1]
    assert await settled(GROUP) == []


async def test_an_unknown_start_link_is_a_plain_start(telegram, settled):
    message = telegram.says(SAM, "/start from-a-web-page")
    assert await settled(SAM)
    telegram.deliver(message=message)
    assert await settled(SAM) == []


@pytest.mark.parametrize("disguise", [{}, AS_GROUP])
async def test_an_admin_resets_a_member_by_replying(telegram, settled, ask, disguise):
    said = telegram.says(user(KIM, "*Kim* @somebody"), HEY + "hello", chat=GROUP)
    await settled(GROUP)
    telegram.admins = {SAM}
    assert "Only a moderator" in (await ask(99, "/reset", chat=GROUP, reply_to=said)).text
    question = await ask(SAM, "/reset", chat=GROUP, reply_to=said, **disguise)
    assert "*Kim*" in question.text
    assert "Mention" not in entities_seen(question.fields["text"])
    telegram.presses(SAM, question, "Yes")
    assert "fresh start" in (await settled(GROUP))[-1].text


async def test_an_admin_adds_a_character_by_its_file(telegram, ask):
    telegram.admins = {SAM}
    card = {"name": "Captain Brine", "description": "A retired pirate.", "first_mes": "Ahoy."}
    document = telegram.file(json.dumps(card).encode(), file_name="brine.json")
    assert "Captain Brine" in (await ask(SAM, "/character add", chat=GROUP, document=document)).text
    assert (await ask(KIM, "Captain Brine, hello", chat=GROUP)).text.startswith("Captain Brine\n")


async def test_a_member_adds_a_character_in_their_dm(make_world, start, telegram):
    world = await make_world(connected=False, member_characters=1)
    telegram.clock = world.clock
    await start(world.harness)

    card = {"name": "Mira", "description": "A lighthouse keeper.", "first_mes": "Ahoy"}
    telegram.says(
        SAM, "/character add", document=telegram.file(json.dumps(card).encode(), file_name="m.json")
    )
    telegram.presses(SAM, await telegram.heard(SAM), "Talk to Mira")
    assert (await telegram.heard(SAM)).text.startswith("Ahoy")


async def test_a_reply_outlasts_a_dropped_connection(telegram, ask):
    await ask(SAM, "hello")
    telegram.drop("sendMessage")
    assert await ask(SAM, "still there?")


async def test_being_blocked_stops_nothing(telegram, ask):
    telegram.fail("sendMessage", 403, "Forbidden: bot was blocked by the user")
    assert await ask(SAM, "hello") is None
    assert await ask(SAM, "sorry, I'm back")


async def test_a_follow_up_in_a_topic_is_taken_until_they_turn_to_a_friend(ask):
    here = {"chat": -100, "topic": 40}
    assert await ask(7, "add sage to taste", **here) is None
    assert (await ask(7, "sage what goes with pork", **here)).text.startswith("Sage")
    assert (await ask(7, "and with fish?", **here)).text.startswith("Sage")
    assert await ask(7, "@alex_kim dinner at eight", **here) is None
    assert await ask(7, "bring wine", **here) is None


@pytest.mark.parametrize("chat", [SAM, GROUP])
async def test_two_personas_answer_once_each_and_a_reply_reaches_the_second(
    telegram, world, settled, ask, chat
):
    message = telegram.says(SAM, HEY + "Luna and Thorn, who wins?", chat=chat)
    telegram.deliver(message=message)
    first, second = await settled(chat)
    assert (first.text.splitlines()[0], second.text.splitlines()[0]) == ("Luna", "Thorn")
    assert await ask(SAM, "why?", chat=chat, reply_to=second)
    assert "You are Thorn" in world.model.prompts()[-1]
