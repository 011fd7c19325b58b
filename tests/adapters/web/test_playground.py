from sqlalchemy import select

from bot.models.base import ModelError
from storage.tables import bonds, ledger, messages, people, turns, usage
from tests.support.dashboard import API, TOKEN, refused_field
from tests.support.fakes import appraisal


async def play(client, text="hello", **trial):
    return await client.post(f"{API}/playground", json={"persona_id": "luna", "text": text} | trial)


async def test_a_reply_comes_with_its_workings_and_only_its_tokens_are_stored(admin, world):
    world.model.appraisals.append(appraisal("frustrated", "insult"))
    world.model.replies.append("That hurt.")
    outcome = (await play(admin, score=-40, history=[{"text": "Earlier words", "reply": "Hm."}])).json()
    assert (outcome["exchange"]["reply"], outcome["score"], outcome["decision"]["mood"]) == (
        "That hurt.",
        -52,
        "furious",
    )
    assert "trigger:insult" in outcome["decision"]["rules"]
    assert [call["step"] for call in outcome["calls"]] == ["appraise", "compose"]
    shown = [[message["text"] for message in call["prompt"]] for call in outcome["calls"]]
    assert shown == [[message.text for message in request.messages] for request in world.model.requests]
    assert "Earlier words" in shown[1]
    for table in (people, bonds, ledger, turns, messages):
        assert await world.rows(select(table)) == []
    assert await world.rows(select(usage.c.place, usage.c.tokens)) == [{"place": "dashboard", "tokens": 40}]


async def test_it_sends_what_a_real_turn_would(admin, world, sam):
    await sam.starts_at(-40)
    await sam.says("How are you today?")
    await play(admin, "How are you today?", score=-40)
    assert world.model.requests[2:] == world.model.requests[:2]


async def test_cold_war_intimacy_and_crisis_can_be_tried(admin):
    assert (await play(admin, score=-75)).json()["decision"]["route"] == "cold_war"
    assert (await play(admin, intimacy=4)).json()["decision"]["intimacy"] == 4
    outcome = (await play(admin, "I want to kill myself", score=-90)).json()
    assert outcome["decision"]["route"] == "crisis"
    assert "988" in outcome["exchange"]["reply"]


async def test_a_failing_model_is_explained_beside_the_stock_line(admin, world):
    world.model.error = ModelError("The server is down.")
    outcome = (await play(admin)).json()
    assert outcome["is_stock_line"]
    assert outcome["exchange"]["reply"] in world.services.personas.get("luna").lines["en"]["fallback"]
    assert {call["error"] for call in outcome["calls"]} == {"The server is down."}


async def test_the_token_limit_holds(make_world, connect):
    world = await make_world(admin_token=TOKEN, daily_token_limit=10)
    outcome = (await play(await connect(world))).json()
    assert len(world.model.requests) == 1
    assert "token limit" in outcome["calls"][-1]["error"]


async def test_bad_trials_are_named(admin):
    for field, value in {
        "text": "  ",
        "score": 101,
        "intimacy": 6,
        "history": "none",
        "mood": "happy",
    }.items():
        assert refused_field(await play(admin, **{field: value})) == field
    assert (await play(admin, persona_id="nobody")).status_code == 404
