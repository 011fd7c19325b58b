"""A story from end to end: a loopback Telegram, the real library, the adapter and the harness."""

import re

import pytest

from bot.core.clock import DAY
from tests.support.stories import played

SAM, KIM, GROUP = 7, 8, -100


class Table:
    def __init__(self, telegram, world, chat):
        self.telegram, self.world, self.chat = telegram, world, chat

    async def settle(self):
        await self.telegram.all_confirmed()
        await self.world.harness.idle()
        await self.world.harness.lanes.settle()

    async def says(self, text, reply=None, **fields):
        self.world.model.replies.extend([reply] if reply else [])
        self.telegram.says(SAM, text, chat=self.chat, **fields)
        await self.settle()

    async def plays(self, line, reply):
        await self.says(line if self.chat == SAM else f"/chat {line}", reply)

    async def presses(self, label, reply=None, who=SAM):
        self.world.model.replies.extend([reply] if reply else [])
        self.telegram.presses(who, self.latest, label)
        await self.settle()

    @property
    def latest(self):
        (message,) = (each for each in self.telegram.showing(self.chat) if each.buttons)
        return message

    @property
    def shown(self):
        """The last line of each message."""
        return [each.text.rpartition("\n")[2] for each in self.telegram.showing(self.chat)]


@pytest.fixture(params=[SAM, GROUP], ids=["dm", "group"])
async def table(request, telegram, world):
    telegram.admins = {SAM}
    table = Table(telegram, world, request.param)
    await table.says("/story on")
    await table.plays("Hello.", "Welcome.")
    telegram.messages.clear()
    await table.plays("I knock.", "*A bolt slides.*")
    await table.plays("I enter.", "It is dark.")
    return table


async def test_a_story_is_played_with_its_buttons(table, telegram):
    await table.presses("Retry", "It is bright.")
    assert table.shown == ["A bolt slides.", "It is bright."]
    assert [len(row) for row in table.latest.fields["reply_markup"]["inline_keyboard"]] == [4, 1]
    await table.presses("◀")
    await table.presses("Edit")
    assert table.shown == ["A bolt slides.", "It is dark.", "It is dark."]
    await table.says("It is dim.\n\n*A match flares.*", reply_to=telegram.showing(table.chat)[-1])
    assert table.shown == ["A bolt slides.", "A match flares."]
    assert (await played(table.world))[-2:] == ["I enter.", "It is dim.\n\n*A match flares.*"]
    await table.presses("Undo")
    assert (table.shown, table.latest.text[-14:]) == (["A bolt slides."], "A bolt slides.")


async def test_an_undo_works_days_later_and_for_the_player_alone(table):
    table.world.clock.now += 3 * DAY
    await table.presses("Undo", who=KIM)
    assert table.shown == ["A bolt slides.", "It is dark."]
    await table.presses("Undo")
    assert table.shown == ["A bolt slides.", "[…]"]


async def test_an_answer_to_an_old_prompt_is_no_line_of_the_story(table, telegram):
    await table.presses("Edit")
    prompt = telegram.showing(table.chat)[-1]
    await table.plays("I leave.", "Goodbye.")
    await table.says("It is dim.", reply_to=prompt)
    assert table.shown[-1].startswith("Nothing was changed.")
    assert (await played(table.world))[-3:] == ["It is dark.", "I leave.", "Goodbye."]


async def test_a_cry_for_help_in_answer_to_an_old_prompt_is_heard(table, telegram):
    await table.presses("Edit")
    prompt = telegram.showing(table.chat)[-1]
    await table.plays("I leave.", "Goodbye.")
    await table.says("(OOC: I really want to kill myself tonight)", reply_to=prompt)
    assert any("988" in each.text for each in telegram.showing(table.chat))


async def test_a_command_may_have_several_lines(table, telegram):
    await table.says("/edit\nIt is dim.\n\nA match flares.")
    assert table.latest.text.endswith("It is dim.\n\nA match flares.")
    await table.says("/note It is night.\nIt rains.")
    await table.says("/note")
    assert "It is night. It rains." in telegram.showing(table.chat)[-1].text


async def test_the_menu_is_within_telegrams_limits(telegram, connected):
    await telegram.until(lambda: len(telegram.called("setMyCommands")) == 4)
    for menu in (each["commands"] for each in telegram.called("setMyCommands")):
        assert {"story", "undo", "edit"} <= {each["command"] for each in menu}
        assert len(menu) <= 100
        assert all(re.fullmatch(r"[a-z0-9_]{1,32}", each["command"]) for each in menu)
        assert all(0 < len(each["description"]) <= 256 for each in menu)


async def test_a_story_keeps_to_its_topic_and_its_persona(telegram, world, ask):
    telegram.admins = {SAM}
    await ask(SAM, "/persona thorn", chat=GROUP, topic=5)
    await ask(SAM, "/story on", chat=GROUP, topic=5)
    inside, outside = [await ask(KIM, "/chat I enter.", chat=GROUP, topic=topic) for topic in (5, 6)]
    assert (inside.text.split()[0], inside.fields["message_thread_id"]) == ("Thorn", 5)
    assert (outside.text.split()[0], bool(inside.buttons), outside.buttons) == ("Luna", True, [])
