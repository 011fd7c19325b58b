"""Each way in which people go without real replies is plain on the Overview, and passes when it is over."""

import asyncio
from dataclasses import replace

import pytest
from prometheus_client.parser import text_string_to_metric_families
from sqlalchemy import select

from bot.app.admin.fault_kinds import KINDS
from bot.app.jobs import prune
from bot.core.clock import MINUTE
from bot.core.errors import SetupError
from bot.core.faults import FaultCode
from bot.core.messages import Attachment, TryLaterError
from bot.intake import limits
from bot.models.base import ModelError
from bot.models.embedded.model import EmbeddedModel
from bot.models.hosted.fallback import FallbackModel
from storage import health, usage
from storage.errors import StorageError
from storage.tables import faults
from tests.support.dashboard import API, TOKEN
from tests.support.fakes import FakeModel, appraisal
from tests.support.health import happening, health_of, use_model
from tests.support.hosted import KEY, hosted
from tests.support.model_server import answer, drop, failure, hang
from tests.support.pictures import picture
from tests.support.world import CHANNEL

DOWN = ModelError("It is down.", "unreachable")


@pytest.fixture
def make(make_world, database_url):
    return lambda **settings: make_world(database_url=database_url, admin_token=TOKEN, **settings)


async def metrics_of(admin):
    families = text_string_to_metric_families((await admin.get("/metrics")).text)
    return {(each.name, *each.labels.values()): each.value for family in families for each in family.samples}


def test_every_fault_is_explained():
    assert set(KINDS) == set(FaultCode.__args__)


async def test_an_outage_shows_in_another_process_at_once_and_clears_on_recovery(world, sam, make, connect):
    admin = await connect(await make(connected=False))
    for _ in range(5):
        await sam.says("a good day")
    assert (await health_of(world)).status == "ok"
    assert "All is well<" in (await admin.get("/")).text

    world.model.error = DOWN
    await sam.says("hello?")
    await world.services.meter.faults.save()
    world.clock.advance(hours=6)  # a quiet night is no recovery
    told = (await admin.get(f"{API}/overview")).json()["health"]
    assert (told["status"], told["stock_lines"], told["failed_readings"]) == ("failing", 1, 1)
    assert [(each["code"], each["counts"]) for each in told["problems"]] == [
        ("unreachable", {"replies": 1, "reading": 1})
    ]
    page = (await admin.get("/")).text
    assert page.index("People are not getting real replies") < page.index("<code>OPENAI_BASE_URL</code>")
    metrics = await metrics_of(admin)
    assert metrics["moodring_outage",] == metrics["moodring_fault_now", "unreachable"] == 1
    assert metrics["moodring_faults", "unreachable", "replies"] == metrics["moodring_missed_replies",] == 1

    restarted = await make()
    await restarted.member("Kim").says("hello")
    await restarted.harness.close()
    page = (await admin.get("/")).text
    assert "All is well now" in page
    assert "cannot be reached" in page.partition('id="earlier"')[2]
    assert (await metrics_of(admin))["moodring_outage",] == 0


@pytest.mark.parametrize(
    ("code", "refuse"),
    [
        ("unreachable", lambda _: drop),
        ("timeout", lambda _: hang),
        ("key_refused", lambda _: failure(401, f"Incorrect API key: {KEY}")),
        ("provider_limit", lambda _: failure(429)),
        ("out_of_credit", lambda _: failure(429, "insufficient_quota")),
        ("no_such_model", lambda _: failure(404)),
        ("loading", lambda _: failure(503, "Loading model")),
        ("server_error", lambda _: failure(500)),
        ("filtered", lambda _: answer(None, "content_filter")),
        ("unusable", lambda body: answer("") if "intuition_thought" not in str(body) else None),
    ],
)
async def test_a_model_servers_fault_is_told_by_its_kind(make_world, code, refuse):
    world = await make_world()
    async with hosted(seconds=0.05 if code == "timeout" else 60) as (model, server):
        use_model(world, model)
        server.refuse = refuse
        assert (await world.member().says("my sister keeps bees")).is_stock_line
    assert (await happening(world), (await health_of(world)).stock_lines) == ([code], 1)
    assert KEY not in str(await world.rows(select(faults)))


async def test_a_built_in_model_that_cannot_start_again_is_told(world, sam, monkeypatch):
    async def launch(_):
        raise SetupError("There is not enough memory.")

    monkeypatch.setattr(EmbeddedModel, "_launch", launch)
    use_model(world, EmbeddedModel("model.gguf", None, 5))
    await sam.says("my sister keeps bees")
    assert ((await health_of(world)).status, await happening(world)) == ("failing", ["not_started"])


async def test_only_the_latest_cause_of_an_outage_is_happening(world, sam):
    for world.model.error in (DOWN, ModelError("No.", "key_refused")):
        world.clock.advance(1)
        await sam.says("hello")
    assert (await happening(world), (await health_of(world)).stock_lines) == (["key_refused"], 2)


@pytest.mark.parametrize("minutes", [10, 180])
async def test_a_clock_that_moves_back_hides_neither_a_recovery_nor_an_outage(world, sam, minutes):
    world.clock.advance(50 * MINUTE)
    statuses = []
    for world.model.error in (DOWN, None, DOWN):
        await sam.says("hello")
        statuses.append((await health_of(world)).status)
        world.clock.advance(-minutes * MINUTE)
    assert statuses == ["failing", "ok", "failing"]


async def test_unusable_replies_are_an_outage_only_when_they_persist(world, sam):
    statuses = []
    async with hosted() as (model, server):
        use_model(world, model)
        server.refuse = lambda body: answer("") if "intuition_thought" not in str(body) else None
        for _ in range(3):
            await sam.says("my sister keeps bees")
            statuses.append((await health_of(world)).status)
    assert statuses == ["degraded", "degraded", "failing"]


async def test_a_reminder_that_does_not_wait_for_the_model_is_no_outage(world, sam, monkeypatch):
    monkeypatch.setattr("bot.turn.compose.MODEL_SECONDS", 0.01)
    await sam.says("/remind in 5 minutes stir")
    world.model.gate.clear()
    world.clock.advance(5 * MINUTE)
    await world.harness.send_reminders()
    await world.harness.idle()
    assert ((await health_of(world)).status, await happening(world)) == ("degraded", ["slow_reminder"])


async def test_when_the_fallback_fails_too_the_advice_fits_the_first_model(world, sam):
    fallback = FakeModel()
    world.model.error, fallback.error = DOWN, ModelError("No.", "key_refused")
    use_model(world, FallbackModel(world.model, fallback, 5, world.clock))
    await sam.says("my sister keeps bees")
    assert await happening(world) == ["unreachable"]


async def test_a_model_that_fails_on_and_off_is_not_called_well(world, sam):
    for world.model.error in (DOWN, None, DOWN, None):
        await sam.says("hello")
    assert await happening(world) == ["on_and_off"]
    world.clock.advance(15 * MINUTE)
    assert await happening(world) == []


async def test_the_fallback_is_told_without_an_alarm(world, sam):
    use_model(world, FallbackModel(world.model, FakeModel(), 5, world.clock))
    world.model.error = DOWN
    await sam.says("my sister keeps bees")
    told = await health_of(world)
    assert (told.status, told.missed_replies, await happening(world)) == ("degraded", 0, ["fallback"])
    assert not told.problems[0].costs_replies
    world.model.error = None
    world.clock.advance(2 * MINUTE)
    await sam.says("and sells the honey")
    assert await happening(world) == []


async def test_a_failed_reading_alone_is_no_outage(world, sam):
    await sam.says("my sister keeps bees", DOWN)
    assert ((await health_of(world)).status, await happening(world)) == ("degraded", ["unreachable"])
    await sam.says("and sells the honey", "not JSON")
    assert ((await health_of(world)).failed_readings, await happening(world)) == (2, ["malformed"])


async def test_a_stock_line_that_the_rules_chose_is_no_fault(world, sam):
    world.model.profile = replace(world.model.profile, is_small=True)
    await sam.says("I want to kill myself", appraisal("sad", crisis=True))
    assert (await health_of(world)).problems == []


async def test_playground_trials_are_not_members_faults(admin, world):
    world.model.error = DOWN
    trial = await admin.post(f"{API}/playground", json={"persona_id": "luna", "text": "hello"})
    assert trial.json()["is_stock_line"]
    assert (await health_of(world)).problems == []


async def test_the_token_limit_shows_when_reached_and_ends_at_midnight(make):
    world = await make(daily_token_limit=40)
    sam = world.member()
    await sam.says("my sister keeps bees")
    assert await happening(world) == ["token_limit"]
    assert "limit" in (await sam.says("hello")).text
    assert await sam.says("hello?") is None
    told = await health_of(world)
    assert (told.status, told.missed_replies, told.stock_lines, told.failed_readings) == ("failing", 2, 0, 0)
    world.clock.advance(hours=12)
    assert await happening(world) == []


async def test_raising_the_token_limit_ends_the_alarm_before_anyone_writes(make):
    world = await make(daily_token_limit=40)
    for _ in range(2):
        await world.member().says("my sister keeps bees")
    assert await happening(world) == await happening(await make()) == ["token_limit"]
    assert await happening(await make(daily_token_limit=1000)) == []


async def test_a_servers_token_limit_stands_while_others_are_answered(make):
    world = await make(server_daily_token_limit=40)
    for address in (CHANNEL, CHANNEL, None):
        await world.member("Sam", address).says("my sister keeps bees")
    world.clock.advance(hours=1)
    told = await health_of(world)
    assert (told.status, told.missed_replies) == ("degraded", 1)
    assert await happening(world) == ["server_token_limit"]


async def test_messages_past_the_rate_limit_count_though_they_have_no_turn(make, connect):
    world = await make(user_messages_per_minute=1)
    for _ in range(4):
        await world.member().says("hello")
    assert ((await health_of(world)).missed_replies, await happening(world)) == (3, ["rate_limit"])
    assert "Some people are not getting real replies" in (await (await connect(world)).get("/")).text
    world.clock.advance(15 * MINUTE)
    assert await happening(world) == []


async def test_a_flood_piles_up_and_is_then_too_late(world, sam, monkeypatch):
    monkeypatch.setattr(limits, "MAX_QUEUED_TURNS", 2)
    world.model.gate.clear()
    for _ in range(3):
        await world.harness.accept(sam.inbound("my sister keeps bees"))
    assert await happening(world) == ["flood"]
    world.clock.advance(20 * MINUTE)
    assert "backlog" in await happening(world)
    world.model.gate.set()
    await world.harness.idle()
    assert await happening(world) == ["late"]


async def test_a_send_that_is_being_retried_is_an_outage_until_it_arrives(world, sam):
    sam.outlet.faults.extend([TryLaterError("down")] * 100)
    await world.harness.accept(sam.inbound("hello"))
    while len(sam.outlet.faults) == 100:  # noqa: ASYNC110
        await asyncio.sleep(0.01)
    assert (await health_of(world)).problems[0].title == "Messages cannot be sent to Discord"
    sam.outlet.faults.clear()
    await world.harness.idle()
    assert await happening(world) == []


async def test_counts_outlast_a_database_fault_but_not_retention(make, monkeypatch):
    async def fail(*_, **__):
        raise StorageError("The database is locked.")

    world = await make(retention_days=3)
    world.services.meter.faults.note("rate_limit")
    with monkeypatch.context() as patched, pytest.raises(StorageError):  # noqa: PT012
        patched.setattr(health, "add_faults", fail)
        await world.services.meter.faults.save()
    world.services.meter.faults.note("rate_limit")
    assert (await health_of(world)).missed_replies == 2
    world.clock.advance(days=4)
    await prune(world.services)
    assert await world.rows(select(faults)) == []


async def test_people_gifts_appeals_and_tokens_by_purpose(admin, world, sam):
    await world.member("Ana").says("long ago")
    world.clock.advance(days=2)
    await sam.insults()
    for text in ("/appeal", "/appeal", "/gift coffee"):
        await sam.says(text)
    kim = world.member("Kim")
    kim.outlet.files["cat"] = picture()
    await kim.says("look", attachments=(Attachment("picture", "cat"),))
    await admin.post(f"{API}/playground", json={"persona_id": "luna", "text": "hello"})
    async with world.services.database.write() as db:
        await usage.add(db, int(world.clock() // 86400), "dm", tokens=7)  # as an earlier release did
    day = (await admin.get(f"{API}/overview")).json()
    counts = {"active_people": 2, "gifts": 1, "appeals_made": 2, "appeals_granted": 1}
    assert {name: day[name] for name in counts} == counts
    spent = {"replies": 60, "pictures": 40, "playground": 40, "reading": 20, "other": 7}
    assert (day["tokens_by_purpose"], day["tokens"]) == (spent, sum(spent.values()))
    metrics = await metrics_of(admin)
    assert {name: metrics[f"moodring_{name}",] for name in counts} == counts
    assert metrics["moodring_tokens_today_by_purpose", "playground"] == 40
    assert (await admin.get(f"{API}/overview?period=week")).json()["active_people"] == 3
