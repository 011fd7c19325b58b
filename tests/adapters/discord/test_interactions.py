import pytest

from adapters.discord import intake, listener, slash
from bot.commands.declaration import Command, Option
from bot.messages import Button, Speaker, Upload
from tests.support.discord_world import NotingHarness, discord_world

LUNA = Speaker("luna", "Luna")
YES = (Button("Yes", "token-1"),)
OPTIONS = (
    Option("item", "Which", suggests=True),
    Option("member", "Who", kind="member"),
    Option("card", "A file", kind="file"),
)
TABLE = (
    Command("chat", "Talk", None, (Option("text", "What to say", required=True),)),
    Command("secret", "For you only", None, OPTIONS, audience="private", for_moderators=True),
    Command(
        "switch", "On or off", None, (OPTIONS[0], Option("to", "To", required=True, choices=("on", "off")))
    ),
    Command("start", "Not in the menu", None, listed=False),
)


@pytest.fixture
async def world(monkeypatch):
    monkeypatch.setattr(listener, "COMMANDS", {command.name: command for command in TABLE})
    monkeypatch.setattr(slash, "translate", lambda text, language: f"{language}: {text}")
    async with discord_world(NotingHarness()) as made:
        yield made


def seen_by(world, member):
    return [each.content for each in world.said(viewer=member)]


async def test_the_listed_commands_are_offered_to_everyone_in_both_languages(world):
    assert world.sam.available_commands(world.general) == ("chat", "secret", "switch")
    assert world.sam.user.available_commands() == ("chat", "secret", "switch")
    switch = world.requests("PUT")[0].json[-1]
    assert switch["description_localizations"]["zh-CN"] == "zh: On or off"
    assert [option["name"] for option in switch["options"]] == ["to", "item"]


async def test_commands_are_registered_again_only_when_they_change(world):
    await world.restart()
    assert len(world.requests("PUT")) == 1
    listener.COMMANDS["chat"] = Command("chat", "Talk more", None)
    await world.restart()
    assert len(world.requests("PUT")) == 2


async def test_a_failed_registration_does_not_stop_the_bot(world, caplog):
    world.env.inject_error("GET", "/applications/*/commands", status=503)
    await world.restart()
    await world.sam.send_dm("still there?")
    assert "Slash commands stay" in caplog.text
    assert len(world.harness.heard) == 1


async def test_options_members_and_files_are_passed_in(world):
    await world.mo.slash(
        world.general, "secret", item=world.general.mention, member=world.sam, card=("a.png", b"png")
    )
    [heard] = world.harness.heard
    assert (heard.command, heard.options) == ("secret", {"item": world.general.mention})
    assert (heard.target.id, heard.target.name) == (str(world.sam.id), "Sam")
    assert (heard.sender.is_moderator, heard.sender.locale) == (True, "en-US")
    assert [(each.kind, each.name) for each in heard.attachments] == [("file", "a.png")]
    assert await world.outlet.fetch(heard.attachments[0], 10) == b"png"


async def test_chat_is_read_as_a_message_is(world):
    thread = world.thread()
    await world.sam.slash(thread, "chat", text=f"{world.bot.mention} see {world.general.mention}")
    [heard] = world.harness.heard
    assert (heard.options, heard.address) == ({"text": "see #general"}, world.address(thread=thread))
    assert not heard.sender.is_moderator


async def test_a_slow_answer_fills_the_deferred_message_even_after_a_restart(world):
    result = await world.sam.slash(world.general, "chat", text="hi")
    await world.env.advance_time(60)
    await world.restart()
    [sent] = await world.answer(
        f"Hello {world.mo.mention}", speaker=LUNA, upload=Upload("a.png", b"png", "A card")
    )
    assert str(result.response.id) == sent
    assert seen_by(world, world.mo) == [f"**Luna**\nHello {world.mo.mention}"]
    assert not world.pings(result.response.message)
    assert result.response.attachments[0].description == "A card"


async def test_an_answer_sent_again_is_not_doubled(world):
    await world.sam.slash(world.general, "chat", text="hi")
    assert await world.answer("Hello.") == await world.answer("Hello.")
    assert seen_by(world, world.sam) == ["Hello."]


async def test_a_notice_comes_before_the_answer(world):
    await world.sam.slash(world.general, "chat", text="hi")
    await world.answer("I am an AI.", is_notice=True)
    await world.answer("Hello.")
    assert seen_by(world, world.mo) == ["I am an AI.", "Hello."]


async def test_every_part_of_a_private_commands_answer_is_hidden(world):
    await world.sam.slash(world.general, "secret")
    await world.answer("I am an AI.", is_notice=True)
    await world.answer("A long secret. " * 200, is_private=True)
    assert len(seen_by(world, world.sam)) == 3
    assert seen_by(world, world.mo) == []


async def test_a_private_answer_to_a_public_command_is_hidden(world):
    await world.sam.slash(world.general, "chat", text="hi")
    await world.answer("A secret.", is_private=True)
    assert seen_by(world, world.sam) == ["A secret."]
    assert seen_by(world, world.mo) == []


async def test_a_private_notice_leaves_the_public_answer_its_place(world):
    result = await world.sam.slash(world.general, "chat", text="hi")
    await world.answer("A secret.", is_private=True, is_notice=True)
    await world.answer("Hello.")
    assert seen_by(world, world.mo) == ["Hello."] == [result.response.content]
    assert "A secret." in seen_by(world, world.sam)


async def test_in_a_dm_nothing_is_ephemeral(world):
    result = await world.sam.user.slash("secret")
    await world.answer("Yours to keep.", is_private=True)
    assert (result.response.content, result.response.ephemeral) == ("Yours to keep.", False)


async def test_once_the_token_runs_out_public_answers_go_to_the_channel_and_hidden_ones_to_the_dm(world):
    for command, options in (("chat", {"text": "hi"}), ("secret", {})):
        await world.sam.slash(world.general, command, **options)
        await world.env.advance_time(16 * 60)
        await world.answer(f"Late {command}.")
    assert [text for text in seen_by(world, world.mo) if text] == ["Late chat."]
    assert world.sam.user.dm_channel.last_message.content == "Late secret."


async def test_a_command_that_gets_no_answer_is_tidied_away(world):
    world.harness.will_answer = False
    result = await world.sam.slash(world.general, "chat", text="hi")
    assert result.acknowledged
    assert world.said() == []


async def test_a_command_that_could_not_be_deferred_does_not_run(world):
    world.env.inject_error("POST", "/interactions/*", status=404, code=10062)
    await world.sam.slash(world.general, "chat", text="hi")
    assert world.harness.heard == []


async def test_a_command_that_could_not_be_stored_says_so(world, monkeypatch):
    monkeypatch.setattr(intake, "HOLD_SECONDS", 0)
    world.harness.failures_left = 1
    result = await world.sam.slash(world.general, "chat", text="hi")
    assert "nothing was done" in result.response.content


async def test_suggestions_fit_discords_limits(world):
    world.harness.suggestions = [("too long", "v" * 101)] + [("l" * 150, str(number)) for number in range(30)]
    offered = await world.sam.autocomplete(world.general, "secret", "item", "cof")
    assert world.harness.asked[2:] == ("secret", "item", "cof")
    assert [(each["name"], each["value"]) for each in offered] == [("l" * 100, str(n)) for n in range(25)]


async def test_a_button_works_after_a_restart_and_is_then_removed(world):
    await world.send("Sure?", buttons=YES)
    assert world.env.bot.persistent_views == []
    await world.restart()
    await world.sam.click(world.general.last_message, label="Yes")
    assert world.harness.heard[-1].button == "token-1"
    await world.answer("Done.")
    assert [(each.content, each.components) for each in world.said()] == [("Sure?", []), ("Done.", [])]


async def test_a_press_that_is_not_taken_leaves_the_buttons(world):
    await world.send("Sure?", buttons=YES)
    world.harness.will_answer = False
    result = await world.mo.click(world.general.last_message, label="Yes")
    assert result.acknowledged
    assert world.general.last_message.components


async def test_a_private_answer_to_a_press_is_hidden(world):
    await world.send("Sure?", buttons=YES)
    await world.sam.click(world.general.last_message, label="Yes")
    await world.answer("A secret.", is_private=True)
    assert seen_by(world, world.sam) == ["Sure?", "A secret."]
    assert seen_by(world, world.mo) == ["Sure?"]
