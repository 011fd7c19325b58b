import asyncio

from sqlalchemy import select

from bot.app.admin.playground import unsealed
from bot.models.base import ModelError, Profile
from storage.engines import in_memory
from storage.tables import metadata, usage
from tests.support.dashboard import API, TOKEN, refused_field
from tests.support.fakes import Streamed, appraisal


async def play(client, text="hello", **trial):
    return await client.post(f"{API}/playground", json={"persona_id": "luna", "text": text} | trial)


async def give(client, gift, **trial):
    return (await play(client, None, gift=gift, **trial)).json()


async def tables_with_rows(world):
    return [name for name, table in metadata.tables.items() if await world.rows(select(table))]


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
    assert await tables_with_rows(world) == ["usage"]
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
    assert outcome["stock_reason"] == "The model could not write a reply. The server is down."


async def test_other_stock_lines_are_explained(admin, world):
    assert (await play(admin)).json()["stock_reason"] == ""
    world.model.replies.extend(["", ""])
    assert "could not be used" in (await play(admin)).json()["stock_reason"]
    world.model.profile = Profile("small", 4096, is_small=True)
    assert "crisis" in (await play(admin, "I want to kill myself")).json()["stock_reason"]


async def test_trials_are_neither_traffic_nor_faults(admin, world):
    def without_tokens(overview):
        return {name: value for name, value in overview.json().items() if "token" not in name}

    before = await admin.get(f"{API}/overview")
    await give(admin, "coffee")
    world.model.error = ModelError("The server is down.")
    await play(admin, "I want to kill myself")
    after = await admin.get(f"{API}/overview")
    assert without_tokens(after) == without_tokens(before)
    assert after.json()["tokens"] == 20


async def test_the_token_limit_holds(make_world, connect):
    world = await make_world(admin_token=TOKEN, daily_token_limit=10)
    admin, state = await connect(world), None
    for _ in range(2):
        outcome = (await play(admin, state=state)).json()
        state = outcome["state"]
        assert len(world.model.requests) == 1
        assert "token limit" in outcome["calls"][-1]["error"]
        assert "token limit" in outcome["stock_reason"]


async def test_a_trial_that_is_dropped_is_still_metered_and_leaves_nothing_running(admin, world):
    def tasks():
        return {task for task in asyncio.all_tasks() if "Lanes._run" in repr(task)}

    world.model.gate.clear()
    trial = asyncio.create_task(play(admin))
    await world.model.called.wait()
    assert tasks()
    trial.cancel()
    await asyncio.wait([trial])
    assert not tasks()
    assert await world.rows(select(usage.c.calls)) == [{"calls": 1}]


async def test_a_turn_that_ends_with_no_reply_is_a_clear_error(admin, world):
    world.model.appraisals.append(Streamed(lambda: world.clock.advance(hours=1), appraisal()))
    response = await play(admin)
    assert response.status_code == 503
    assert "took too long" in response.json()["detail"]


async def test_earlier_talk_gives_the_trend_and_the_care_after_a_crisis(admin, world):
    async def decision(*history):
        return (await play(admin, history=history)).json()["decision"]

    world.model.appraisals.append(appraisal("sad", "sharing"))
    low = (await play(admin, "a bad day")).json()["exchange"]
    assert not (await decision(low))["needs_care"]
    assert (await decision(low, low, low))["needs_care"]
    assert (await decision({"text": "I want to kill myself", "reply": "I am here."}))["needs_care"]


async def test_every_gift_can_be_given_whatever_its_price_and_season(admin):
    gifts = (await admin.post(f"{API}/playground/options", json={"persona_id": "luna"})).json()["gifts"]
    dearest = max(gifts, key=lambda gift: gift["price"])
    unseasonal = next(gift for gift in gifts if not gift["is_in_season"])
    for gift in (dearest, unseasonal):
        outcome = await give(admin, gift["id"])
        assert f"gift:{gift['id']}" in outcome["decision"]["rules"]
        assert outcome["decision"]["delta"] > 0
    assert (await give(admin, dearest["id"]))["coins_added"] > 0
    assert (await give(admin, "coffee"))["coins_added"] == 0


async def test_unsaved_edits_and_rules_are_used_and_never_written(admin, world, data_dir):
    files, luna, tables = {*data_dir.rglob("*")}, world.services.personas.get("luna"), world.services.tables
    rules = "gifts: {pebble: {kind: ordinary, value: 10, price: 1}}"
    liked = await give(admin, "pebble", rules=rules)
    loved = await give(admin, "pebble", rules=rules, edits={"name": "Nova", "tastes": {"pebble": 1}})
    assert loved["exchange"]["text"] == "*gives Nova pebble*"
    assert loved["decision"]["delta"] > liked["decision"]["delta"] == 10
    assert world.services.personas.get("luna") is luna
    assert world.services.tables is tables
    assert {*data_dir.rglob("*")} == files


async def test_a_score_that_was_only_sent_back_keeps_the_quarrel_however_late(admin, world):
    world.model.appraisals.append(appraisal("frustrated", "insult"))
    first = (await play(admin, score=-30)).json()
    carried = {"state": first["state"], "score": first["score"]}
    world.clock.advance(60)
    assert (await play(admin, **carried)).json()["decision"]["reason"] == first["decision"]["reason"] != ""
    world.clock.advance(days=3)
    assert (await play(admin, **carried)).json()["score"] == first["score"]
    assert (await play(admin, state=first["state"], score=60)).json()["decision"]["reason"] == ""


async def test_every_hour_reaches_the_prompt_and_the_personas_day(admin, world):
    world.model.profile, state = Profile("small", 4096, is_small=True, is_embedded=True), None
    for hour in (0, 3, 12, 23):
        state = (await play(admin, hour=hour, state=state)).json()["state"]
        assert f", {hour:02}:00." in world.model.requests[-1].messages[-1].text
    options = await admin.post(f"{API}/playground/options", json={"persona_id": "luna", "hour": 23})
    assert world.services.personas.get("luna").life.rhythm["night"] in options.json()["day"]


async def test_a_servers_own_persona_can_be_tried_and_follow_ups_are_shown(admin, world):
    luna = world.services.personas.get("luna")
    world.services.personas.save(luna.model_copy(update={"id": "mira", "server": "discord:10"}))
    world.model.appraisals.append(appraisal(crisis=False))
    outcome = (await play(admin, "kms lol I lost my 50/50", persona_id="mira")).json()
    assert outcome["decision"]["route"] == "normal"
    assert "988" in outcome["follow_ups"][0]


async def test_bad_trials_are_named(admin):
    for field, value in {
        "text": "  ",
        "score": 101,
        "intimacy": 6,
        "history": "none",
        "mood": "happy",
        "hour": 24,
        "greeting": "Outside a story",
        "state": "é.not ours",
        "rules": "gifts: [",
    }.items():
        assert refused_field(await play(admin, **{field: value})) == field
    assert (await play(admin, persona_id="nobody")).status_code == 404
    assert refused_field(await play(admin, gift="coffee")) == refused_field(await play(admin, None)) == "text"
    assert refused_field(await play(admin, None, gift="unicorn")) == "gift"
    assert refused_field(await play(admin, edits={"temperament": {"gain": -1}})) == "gain"
    assert "line 2" in (await play(admin, rules="coins:\n  daily: many")).json()["detail"][0]["msg"]
    state = (await play(admin)).json()["state"]
    assert refused_field(await play(admin, state=state[:-8])) == "state"
    assert refused_field(await play(admin, state=state, history=[{"text": "a", "reply": "b"}])) == "history"


async def test_a_long_talk_loses_its_beginning_and_goes_on(admin, world, monkeypatch):
    monkeypatch.setattr(in_memory, "MAX_SAVED_CHARACTERS", 10_000)
    outcome = await give(admin, "tea")
    score, sizes = outcome["score"], []
    for number in range(25):
        outcome = (await play(admin, f"This is line {number}.", state=outcome["state"])).json()
        sizes.append(len(unsealed(outcome["state"], world.services.settings).database))
    assert max(sizes) <= 10_000
    prompt = [message["text"] for message in outcome["calls"][-1]["prompt"]]
    assert "This is line 23." in prompt
    assert "This is line 0." not in prompt
    assert outcome["score"] == score
