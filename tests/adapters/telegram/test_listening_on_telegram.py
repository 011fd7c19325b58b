"""`/channel listen` and `/server note` through the Telegram server and the real adapter."""

import pytest

from tests.support.listening import held
from tests.support.telegram_server import BOT_ID, BOT_NAME, user

GROUP, MO, SAM, ALEX = -20, 1, 7, user(8, "Alex")


async def test_a_topic_is_told_heard_and_erased(world, telegram, ask):
    telegram.admins.add(MO)
    notice = await ask(MO, "/channel listen", chat=GROUP, topic=5)
    assert ("/overhear off" in notice.text, notice.fields["message_thread_id"]) == (True, 5)
    plan = telegram.says(ALEX, "take the day train", chat=GROUP, topic=5)
    telegram.deliver(message=plan)
    telegram.edits(plan, "take the night train")
    telegram.says(user(9, "Robot", is_bot=True), "beep", chat=GROUP, topic=5)
    assert await ask(ALEX, "in the main chat", chat=GROUP) is None
    await ask(SAM, f"@{BOT_NAME} what do you think of Alex's plan?", chat=GROUP, topic=5)
    assert await held(world) == ["take the night train"]
    assert "Alex [overheard]: take the night train" in world.model.prompts()[0]
    assert "don't overhear you" in (await ask(ALEX, "/overhear off", chat=GROUP, topic=5)).text
    assert await held(world) == []


@pytest.mark.parametrize("is_admin", [True, False])
async def test_a_moderator_learns_of_privacy_mode(make_world, start, telegram, is_admin):
    telegram.me["can_read_all_group_messages"] = False
    telegram.admins |= {MO, BOT_ID} if is_admin else {MO}
    world = await make_world(connected=False)
    telegram.clock = world.clock
    await start(world.harness)
    telegram.says(MO, "/channel listen", chat=GROUP)
    assert ("privacy mode" in (await telegram.heard(GROUP)).text) != is_admin


async def test_a_note_keeps_its_lines_and_the_names_in_it_when_the_group_moves(world, telegram, ask):
    telegram.admins.add(MO)
    entities = [
        {"type": "bot_command", "offset": 0, "length": 7},
        {"type": "text_mention", "offset": 13, "length": 4, "user": ALEX},
    ]
    await ask(MO, "/server note\nAlex picks the film\nNo spoilers", chat=GROUP, entities=entities)
    await ask(MO, "", chat=GROUP, migrate_to_chat_id=-10020)
    await ask(SAM, f"@{BOT_NAME} who picks?", chat=-10020)
    assert '"Alex picks the film / No spoilers"' in world.model.prompts()[0]


async def test_a_member_who_is_called_luna_is_spoken_to_in_peace(telegram, ask):
    hers = telegram.says(user(9, "Luna"), "I can drive", chat=GROUP)
    assert await ask(SAM, "when do you leave luna", chat=GROUP, reply_to=hers) is None
    assert await ask(SAM, "when do you leave luna", chat=GROUP)
