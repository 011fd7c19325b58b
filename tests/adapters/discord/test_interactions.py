import pytest

from adapters.discord import intake, listener, slash
from bot.commands.declaration import Command, Option
from bot.core.messages import Button, Speaker, Upload
from tests.support.discord_sim import NotingHarness, simulated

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
async def sim(monkeypatch):
    monkeypatch.setattr(listener, "COMMANDS", {command.name: command for command in TABLE})
    monkeypatch.setattr(slash, "translate", lambda text, language: f"{language}: {text}")
    async with simulated(NotingHarness()) as made:
        yield made


def seen_by(sim, member):
    return [each.content for each in sim.said(viewer=member)]


async def test_the_listed_commands_are_offered_to_everyone_in_both_languages(sim):
    assert sim.sam.available_commands(sim.general) == ("chat", "secret", "switch")
    assert sim.sam.user.available_commands() == ("chat", "secret", "switch")
    switch = sim.requests("PUT")[0].json[-1]
    assert switch["description_localizations"]["zh-CN"] == "zh: On or off"
    assert [option["name"] for option in switch["options"]] == ["to", "item"]


async def test_commands_are_registered_again_only_when_they_change(sim):
    await sim.restart()
    assert len(sim.requests("PUT")) == 1
    listener.COMMANDS["chat"] = Command("chat", "Talk more", None)
    await sim.restart()
    assert len(sim.requests("PUT")) == 2


async def test_a_failed_registration_does_not_stop_the_bot(sim, caplog):
    sim.env.inject_error("GET", "/applications/*/commands", status=503)
    await sim.restart()
    await sim.sam.send_dm("still there?")
    assert "Slash commands stay" in caplog.text
    assert len(sim.harness.heard) == 1


async def test_options_members_and_files_are_passed_in(sim):
    await sim.mo.slash(
        sim.general, "secret", item=sim.general.mention, member=sim.sam, card=("a.png", b"png")
    )
    [heard] = sim.harness.heard
    assert (heard.command, heard.options) == ("secret", {"item": sim.general.mention})
    assert (heard.target.id, heard.target.name) == (str(sim.sam.id), "Sam")
    assert (heard.sender.is_moderator, heard.sender.locale) == (True, "en-US")
    assert [(each.kind, each.name) for each in heard.attachments] == [("file", "a.png")]
    assert await sim.outlet.fetch(heard.attachments[0], 10) == b"png"


async def test_chat_is_read_as_a_message_is(sim):
    thread = sim.thread()
    await sim.sam.slash(thread, "chat", text=f"{sim.bot.mention} see {sim.general.mention}")
    [heard] = sim.harness.heard
    assert (heard.options, heard.address) == ({"text": "see #general"}, sim.address(thread=thread))
    assert not heard.sender.is_moderator


async def test_a_slow_answer_fills_the_deferred_message_even_after_a_restart(sim):
    result = await sim.sam.slash(sim.general, "chat", text="hi")
    await sim.env.advance_time(60)
    await sim.restart()
    [sent] = await sim.answer(
        f"Hello {sim.mo.mention}", speaker=LUNA, upload=Upload("a.png", b"png", "A card")
    )
    assert str(result.response.id) == sent
    assert seen_by(sim, sim.mo) == [f"**Luna**\nHello {sim.mo.mention}"]
    assert not sim.pings(result.response.message)
    assert result.response.attachments[0].description == "A card"


async def test_an_answer_sent_again_is_not_doubled(sim):
    await sim.sam.slash(sim.general, "chat", text="hi")
    assert await sim.answer("Hello.") == await sim.answer("Hello.")
    assert seen_by(sim, sim.sam) == ["Hello."]


async def test_every_part_of_a_private_commands_answer_is_hidden(sim):
    await sim.sam.slash(sim.general, "secret")
    await sim.answer("A long secret. " * 200, is_private=True, notice="I am an AI.")
    assert len(seen_by(sim, sim.sam)) == 2
    assert seen_by(sim, sim.mo) == []


async def test_a_private_answer_to_a_public_command_is_hidden(sim):
    await sim.sam.slash(sim.general, "chat", text="hi")
    await sim.answer("A secret.", is_private=True)
    assert seen_by(sim, sim.sam) == ["A secret."]
    assert seen_by(sim, sim.mo) == []


async def test_in_a_dm_nothing_is_ephemeral(sim):
    result = await sim.sam.user.slash("secret")
    await sim.answer("Yours to keep.", is_private=True)
    assert (result.response.content, result.response.ephemeral) == ("Yours to keep.", False)


async def test_once_the_token_runs_out_public_answers_go_to_the_channel_and_hidden_ones_to_the_dm(sim):
    for command, options in (("chat", {"text": "hi"}), ("secret", {})):
        await sim.sam.slash(sim.general, command, **options)
        await sim.env.advance_time(16 * 60)
        await sim.answer(f"Late {command}.")
    assert [text for text in seen_by(sim, sim.mo) if text] == ["Late chat."]
    assert sim.sam.user.dm_channel.last_message.content == "Late secret."


async def test_a_command_that_gets_no_answer_is_tidied_away(sim):
    sim.harness.will_answer = False
    result = await sim.sam.slash(sim.general, "chat", text="hi")
    assert result.acknowledged
    assert sim.said() == []


async def test_a_command_that_could_not_be_deferred_does_not_run(sim):
    sim.env.inject_error("POST", "/interactions/*", status=404, code=10062)
    await sim.sam.slash(sim.general, "chat", text="hi")
    assert sim.harness.heard == []


async def test_a_command_that_could_not_be_stored_says_so(sim, monkeypatch):
    monkeypatch.setattr(intake, "HOLD_SECONDS", 0)
    sim.harness.failures_left = 1
    result = await sim.sam.slash(sim.general, "chat", text="hi")
    assert "nothing was done" in result.response.content


async def test_suggestions_fit_discords_limits(sim):
    sim.harness.suggestions = [("too long", "v" * 101)] + [("l" * 150, str(number)) for number in range(30)]
    offered = await sim.sam.autocomplete(sim.general, "secret", "item", "cof")
    assert sim.harness.asked[2:] == ("item", "cof", "")
    assert [(each["name"], each["value"]) for each in offered] == [("l" * 100, str(n)) for n in range(25)]


async def test_a_button_works_after_a_restart_and_is_then_removed(sim):
    await sim.send("Sure?", buttons=YES)
    assert sim.env.bot.persistent_views == []
    await sim.restart()
    await sim.sam.click(sim.general.last_message, label="Yes")
    assert sim.harness.heard[-1].button == "token-1"
    await sim.answer("Done.")
    assert [(each.content, each.components) for each in sim.said()] == [("Sure?", []), ("Done.", [])]


async def test_a_press_that_is_not_taken_leaves_the_buttons(sim):
    await sim.send("Sure?", buttons=YES)
    sim.harness.will_answer = False
    result = await sim.mo.click(sim.general.last_message, label="Yes")
    assert result.acknowledged
    assert sim.general.last_message.components


async def test_a_private_answer_to_a_press_is_hidden(sim):
    await sim.send("Sure?", buttons=YES)
    await sim.sam.click(sim.general.last_message, label="Yes")
    await sim.answer("A secret.", is_private=True)
    assert seen_by(sim, sim.sam) == ["Sure?", "A secret."]
    assert seen_by(sim, sim.mo) == ["Sure?"]
