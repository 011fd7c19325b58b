"""Changing what has been sent, and asking for an edit."""

from dataclasses import replace

import pytest

from bot.core.clock import DAY
from bot.core.messages import Address, Button, Outbound, TryLaterError
from tests.support.fakes import FakeClock
from tests.support.telegram_server import user

SAM, GROUP = 7, -100
DM = Address("telegram", str(SAM))
CONTROLS = (
    Button("Retry", "r" * 63, stays=True),
    Button("Edit", "e", edits="Old.", stays=True),
    Button("Undo", "u", stays=True),
)


@pytest.fixture
def reply(connected):
    async def reply(letters, skip=0, address=DM, **fields):
        """Each letter fills a message."""
        text = "\n\n".join(letter * 3000 for letter in letters)
        return tuple(await connected.send(Outbound(address, text, "key", buttons=CONTROLS, **fields), skip))

    return reply


def shown(telegram):
    return [each.text[-1] + "+" * bool(each.buttons) for each in telegram.showing(SAM)]


async def test_a_reply_is_edited_in_place_as_it_grows_shrinks_and_stays_the_same(telegram, reply):
    ids = first = await reply("a")
    for letters in ("b", "cde", "fg", "fg", "h"):
        ids = await reply(letters, replaces=ids)
        assert shown(telegram) == [*letters[:-1], letters[-1] + "+"]
        assert (ids, ids[0]) == (tuple(map(str, telegram.messages)), first[0])
    assert len(telegram.showing(SAM)[0].fields["reply_markup"]["inline_keyboard"]) == 1


@pytest.mark.parametrize("gone", [0, 1, 2])
async def test_the_parts_stay_in_order_when_one_was_deleted(telegram, reply, gone):
    old = await reply("abc")
    del telegram.messages[int(old[gone])]
    assert await reply("xyz", replaces=old) == tuple(map(str, telegram.messages))
    assert shown(telegram) == ["x", "y", "z+"]


async def test_a_replacement_resumes_after_a_rate_limit(telegram, reply):
    old = await reply("abc")
    telegram.fail("deleteMessage", 429, retry_after=1)
    with pytest.raises(TryLaterError):
        await reply("xy", replaces=old)
    assert (await reply("xy", skip=1, replaces=old), shown(telegram)) == (old[1:2], ["x", "y+"])


async def test_after_a_draft_the_replacement_is_a_new_message(telegram, reply):
    old = await reply("a")
    assert (await reply("b", replaces=old, draft="key") != old, shown(telegram)) == (True, ["b+"])


@pytest.mark.parametrize(("days", "left"), [(1, []), (3, ["[…]", "[…]"])])
async def test_what_is_too_old_to_delete_is_emptied(telegram, connected, reply, days, left):
    clock = telegram.clock = FakeClock()
    ids = await reply("ab")
    clock.now += days * DAY
    for _ in range(2):
        await connected.outlet.withdraw(DM, ids)
        await connected.outlet.remove_buttons(DM, ids[-1])
    assert [each.text + "+" * bool(each.buttons) for each in telegram.showing(SAM)] == left


async def test_a_button_stays_and_a_press_that_is_not_taken_is_explained(telegram, connected, reply):
    await reply("a")
    for connected.verdict, label in ((True, "Retry"), (False, "Retry"), (False, "Edit")):
        telegram.presses(SAM, telegram.showing(SAM)[0], label)
        await telegram.all_confirmed()
    told = ["no longer works" in each.get("text", "") for each in telegram.called("answerCallbackQuery")]
    assert (told, shown(telegram), connected.accepted[0].button) == ([False, True, True], ["a+"], "r" * 63)


@pytest.fixture
def prompted(telegram, connected, reply):
    async def prompted(text='*She nods.* "<3"', address=DM):
        await reply("a", address=address)
        connected.editable, chat = text, int(address.chat)
        telegram.presses(SAM, telegram.showing(chat)[0], "Edit")
        await telegram.all_confirmed()
        return telegram.showing(chat)[-1]

    return prompted


async def test_the_answer_to_the_prompt_is_the_edit(telegram, connected, prompted):
    prompt = await prompted()
    assert prompt.text.endswith('\n*She nods.* "<3"')
    assert (prompt.fields["reply_markup"]["force_reply"], connected.accepted) == (True, [])
    italic = {"type": "italic", "offset": 3, "length": 14}
    telegram.says(SAM, "😀 Nods.\n\nWaves. *Sits.*", reply_to=prompt, entities=[italic])
    await telegram.all_confirmed()
    (edit,) = connected.accepted
    assert (edit.button, edit.text, edit.quote) == ("e", "😀 *Nods.*\n\n*Waves.* *Sits.*", None)
    assert shown(telegram) == ["a+"]


async def test_in_a_topic_the_prompt_is_for_the_presser(telegram, connected, prompted):
    prompt = await prompted(address=Address("telegram", str(GROUP), "40", str(GROUP)))
    assert (prompt.fields["message_thread_id"], prompt.fields["reply_markup"]["selective"]) == (40, True)
    connected.verdict = False
    telegram.says(8, "Mine now.", chat=GROUP, topic=40, reply_to=prompt)
    await telegram.all_confirmed()
    assert [(each.sender.id, each.button) for each in connected.accepted] == [("8", "e")]
    assert telegram.showing(GROUP)[1] == prompt
    assert telegram.showing(GROUP)[2].text.startswith("Nothing was changed.")


async def test_cancelling_removes_the_prompt_even_of_a_text_too_long_to_copy(telegram, connected, prompted):
    telegram.says(SAM, "/cancel", reply_to=await prompted("x" * 5000))
    await telegram.all_confirmed()
    assert (connected.accepted, shown(telegram), len(telegram.called("sendMessage"))) == ([], ["a+"], 2)


async def test_only_the_bots_own_prompt_makes_a_reply_an_edit(telegram, connected, prompted):
    prompt = await prompted()
    await connected.send(Outbound(DM, "[✏️](tg://resolve?domain=x&edit=e)", "key"))
    for imitation in (
        telegram.showing(SAM)[-1],
        replace(prompt, message=prompt.message | {"from": user(SAM)}),
    ):
        telegram.says(SAM, "A line of the story.", reply_to=imitation)
    await telegram.all_confirmed()
    assert [each.button for each in connected.accepted] == ["", ""]
