"""`/top` and `/vouch` through a loopback Telegram, the real library and the harness."""

from bot.commands.mood_card import drawing
from tests.support.fakes import appraisal
from tests.support.telegram_markup import entities_seen
from tests.support.telegram_server import BOT_NAME, user
from tests.support.world import GROUP as ADDRESS

SAM, KIM, GROUP = 7, 8, int(ADDRESS.chat)
HELLO = f"@{BOT_NAME} hello"


async def set_score(world, number, score):
    await world.member("Someone", ADDRESS, member_id=str(number)).starts_at(score)


async def test_one_can_join_unseen_and_leaving_the_group_ends_it(telegram, world, ask, settled):
    await set_score(world, SAM, 80)
    telegram.presses(SAM, await ask(SAM, "/top", chat=GROUP), "Join in private")
    assert "You have joined" in (await settled(SAM))[0].text
    assert await settled(GROUP) == []
    board = await ask(KIM, "/top", chat=GROUP)
    assert board.fields["photo"][1].startswith(b"\x89PNG")
    assert "🥇 Sam +80" in board.text
    telegram.says(KIM, chat=GROUP, left_chat_member=user(SAM))
    await settled(GROUP)
    assert "Every seat is open" in (await ask(KIM, "/top", chat=GROUP)).text


async def test_a_full_board_is_one_message_of_plain_names_even_without_pictures(telegram, world, ask):
    for number in range(10, 20):
        await set_score(world, number, 70 + number)
        await ask(user(number, "@durov example.com /forget <b>" + "😀" * 30), "/top join", chat=GROUP)
    telegram.fail("sendPhoto", 400, "Bad Request: not enough rights to send photos to the chat")
    board = await ask(SAM, "/top", chat=GROUP)
    assert (board.method, board.text.count("durov")) == ("sendMessage", 10)
    assert set(entities_seen(board.fields["text"])) <= {"Bold", "Code", "Italic"}


async def test_a_vouch_is_a_reply(telegram, world, ask, settled):
    for _ in range(5):
        world.clock.advance(days=1)
        greeting = await ask(SAM, HELLO, chat=GROUP)
    theirs = telegram.says(user(KIM, "Kim"), HELLO, chat=GROUP)
    await settled(GROUP)
    await set_score(world, SAM, 70)
    await set_score(world, KIM, -50)
    assert "not a bot" in (await ask(SAM, "/vouch", chat=GROUP, reply_to=greeting)).text
    assert "as a reply" in (await ask(SAM, "/vouch @kimberly", chat=GROUP)).text
    answer = await ask(SAM, "/vouch", chat=GROUP, reply_to=theirs)
    assert "Vouched for Kim: the grudge is softer. Your score -10, now +60." in answer.text
    assert "(-42)" in (await ask(KIM, "/mood")).text


async def test_a_mood_card_in_the_group_wears_the_face_and_lets_a_friend_vouch(
    telegram, world, ask, monkeypatch
):
    monkeypatch.setattr(drawing, "draw", lambda card: card.avatar)
    for _ in range(5):
        world.clock.advance(days=1)
        await ask(SAM, HELLO, chat=GROUP)
    await set_score(world, SAM, 70)
    for _ in range(6):
        world.model.appraisals.append(appraisal("frustrated", "insult", intensity=3))
        await ask(KIM, "you are useless")
    world.clock.advance(1)
    theirs = telegram.says(user(KIM, "Kim"), "ugh", chat=GROUP)
    assert "seen no quarrel" in (await ask(SAM, "/vouch", chat=GROUP, reply_to=theirs)).text
    card = await ask(KIM, "/mood", chat=GROUP)
    assert card.fields["photo"][1] == world.services.personas.portrait("luna", "cold_war")
    assert "the cold war is shorter" in (await ask(SAM, "/vouch", chat=GROUP, reply_to=theirs)).text
