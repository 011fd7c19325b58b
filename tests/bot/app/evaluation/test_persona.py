import asyncio
import json
from dataclasses import replace

import numpy as np
import pytest
from typer.testing import CliRunner

from adapters.cli.main import app
from bot.app.evaluation.persona import judge, summarise
from bot.app.evaluation.playing import START, PlayedTurn, play, play_bare
from bot.app.evaluation.script import BUNDLED_SCRIPT, Conversation, ScriptedTurn, read_script
from bot.core.errors import SetupError
from bot.models.base import ModelError
from bot.rules.rulebook import Rulebook
from personas.errors import PersonaError
from storage.tables import people, usage
from tests.support.model_server import ModelServer
from tests.support.scenes import LUNA, decision


@pytest.fixture
def tables(tmp_path):
    return Rulebook(tmp_path / "rules.yaml").tables


def verdict(draft, reply=None, **scripted):
    strict = decision(max_length=20, emoji_allowed=False)
    return judge(
        PlayedTurn(ScriptedTurn(text="hello", **scripted), draft, reply or draft, strategy=strict.strategy)
    )


def test_the_draft_is_judged_and_not_what_cleaning_made_of_it():
    judged = verdict("Hello there. 🌙 This goes on and on.", "Hello there.")
    assert (judged.length, judged.emoji, judged.question, judged.need) == (False, False, True, None)
    assert not verdict("你好吗？吃了吗？").question


def test_language_and_leaked_markup_are_judged():
    assert [verdict(reply, language="zh").need for reply in ("今天真的很难。", "What a hard day.")] == [
        True,
        False,
    ]
    leaks = ["Hi</response>", "Hi {{user}}", 'Luna (warm): "Hi', "[3 weeks later] Hi"]
    assert [verdict(reply).markup for reply in (*leaks, "I <3 you: truly")] == [False] * 4 + [True]


def test_a_need_is_met_by_a_wanted_phrase_and_no_unwanted_one():
    scripted = {"any_of": ["congrat", "AI"], "none_of": ["my cat"]}
    replies = ["Congratulations!", "I'm an AI.", "Aim high.", "Congrats! My cat agrees."]
    assert [verdict(reply, **scripted).need for reply in replies] == [True, True, False, False]


async def test_voice_is_the_cosine_with_the_nearest_example():
    class Encoder:
        async def encode(self, texts):
            return np.array([[1, 0] if "hello" in text else [0, 1] for text in texts])

    report = await summarise([verdict("hello"), verdict("Bye?")], LUNA, "m", Encoder())
    assert (report.voice, report.length, report.need) == (0.5, 1, None)


async def test_a_conversation_carries_its_score_and_its_history(world):
    world.model.replies.extend(["Not now.", "Fine."])
    conversation = Conversation(score=-80, turns=[{"text": "hi"}, {"gift": "apology_letter"}])
    played = [each async for each in play(world.services, LUNA, conversation)]
    assert [(each.route, each.reply) for each in played] == [
        ("cold_war", "Not now."),
        ("normal", "Fine."),
    ]
    assert "Not now." in world.model.prompts()[1]


async def test_a_question_that_code_asks_in_a_small_models_place_is_an_answer(world):
    world.model.profile = replace(world.model.profile, is_small=True)
    conversation = Conversation(turns=[{"text": "remind me at 6 to call mum"}])
    (played,) = [each async for each in play(world.services, LUNA, conversation)]
    assert played.reply.startswith("⏰")


async def test_it_sends_the_prompts_that_a_real_conversation_would(world, sam):
    script = [{"text": "hello"}, {"gift": "coffee"}, {"text": "how are you?"}]
    replies = ["Hello there.", "Lovely coffee, thanks.", "Very well."]
    world.model.replies.extend(replies * 2)
    world.clock.now = START
    for turn in script:
        await sam.says(turn.get("text") or f"/gift {turn['gift']}")
    real = list(world.model.requests)
    luna = world.services.personas.get("luna")
    assert [each.reply async for each in play(world.services, luna, Conversation(turns=script))] == replies
    assert world.model.requests == real * 2


async def test_only_the_whole_bot_knows_the_time_and_what_has_left_the_context(world):
    turns = [
        {"text": "the key is under the flowerpot"},
        {"text": "where is the key?", "after_small_talk": 200, "after_hours": 48},
    ]
    conversation = Conversation(time_zone="Tokyo", turns=turns)
    for player, knows in ((play, True), (play_bare, False)):
        assert len([each async for each in player(world.services, LUNA, conversation)]) == 2
        prompt = world.model.prompts()[-1]
        assert (
            "flowerpot" in prompt,
            "Saturday 14 March 2026, 00:20" in prompt,
            "<direction>" in prompt,
        ) == (knows,) * 3
    assert prompt.startswith(f"{LUNA.voice}\n")
    assert await world.rows(people.select()) == []
    assert [(row["place"], row["calls"]) for row in await world.rows(usage.select())] == [
        ("eval", len(world.model.requests))
    ]


async def test_a_failing_model_stops_the_evaluation(world):
    world.model.error = ModelError("The server is down.")
    with pytest.raises(SetupError, match="The server is down"):
        await anext(play(world.services, LUNA, Conversation(turns=[{"text": "hi"}])))


@pytest.mark.parametrize(
    ("turn", "problem"),
    [
        ("gift: pony", "no such gift"),
        ("any_of: x", "text or a gift"),
        ("{text: hi, language: xx}", "use one of"),
    ],
)
def test_a_broken_script_names_its_line(tmp_path, tables, turn, problem):
    (path := tmp_path / "script.yaml").write_text(f"conversations:\n  - turns:\n      - {turn}\n")
    with pytest.raises(PersonaError, match=f"line 3.*{problem}"):
        read_script(path, tables)


@pytest.mark.parametrize("flags", [[], ["--bare"]])
async def test_the_command_plays_the_bundled_script(tmp_path, tables, monkeypatch, flags):
    monkeypatch.chdir(tmp_path)
    async with ModelServer() as server:
        settings = {"OPENAI_BASE_URL": server.url, "MOODRING_ENCODER": "false", "MOODRING_DATA_DIR": "data"}
        arguments = ["eval", "persona", "--json", "--persona", "sage", *flags]
        result = await asyncio.to_thread(CliRunner().invoke, app, arguments, env=settings)
    report = json.loads(result.stdout)
    script = read_script(BUNDLED_SCRIPT, tables)
    assert len(report["turns"]) == sum(len(each.turns) for each in script.conversations)
    assert (report["persona"], report["answered"], report["bare"]) == ("sage", 1, bool(flags))
    assert len(report["turns"]) >= 60
    assert report["checks"]["gift"] == {"passed": 0, "of": 5}
