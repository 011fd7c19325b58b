import pytest
from prometheus_client.parser import text_string_to_metric_families
from sqlalchemy import update

from storage import totals
from storage.errors import StorageError
from storage.tables import turns
from tests.support.dashboard import API, refused_field
from tests.support.fakes import appraisal


@pytest.fixture
async def busy_days(world, sam):
    await sam.says("long ago")
    world.clock.advance(days=3)
    await sam.says("rough day", appraisal("sad"))
    await sam.says("meh", appraisal("neutral", gate="BORING"))
    await sam.says("anything", "not JSON")
    await sam.says("I want to kill myself", appraisal("sad", crisis=True))
    async with world.services.database.write() as db:
        await db.run(update(turns).values(seconds=turns.c.id))
        await db.run(update(turns).where(turns.c.tone == "empathetic"), feedback=-2)
    await sam.says("/help")


async def test_the_overview_counts_what_happened(admin, world, busy_days):
    day = (await admin.get(f"{API}/overview")).json()
    assert (day["messages"], day["steps"][-1]["messages"], day["crises"], day["open_turns"]) == (4, 4, 1, 0)
    assert day["tokens_today"] == 20 * (len(world.model.requests) - 2)
    assert day["feedback"] == {"empathetic": {"up": 0, "down": 0, "retried": 1}}
    assert day["readings"] == {
        "count": 4,
        "malformed": 1,
        "unanswered": 0,
        "median_seconds": 3,
        "p95_seconds": 5,
        "emotions": {"sad": 2, "neutral": 1, "unknown": 1},
        "gates": {"NORMAL": 3, "BORING": 1},
    }
    week = (await admin.get(f"{API}/overview?period=week")).json()
    assert [step["messages"] for step in week["steps"]] == [0, 0, 0, 1, 0, 0, 4]
    assert "25.0%" in (await admin.get("/")).text
    assert refused_field(await admin.get(f"{API}/overview?period=year")) == "period"


async def test_metrics_parse_and_label_nobody(admin, busy_days):
    families = text_string_to_metric_families((await admin.get("/metrics")).text)
    samples = [sample for family in families for sample in family.samples]
    values = {(sample.name, *sample.labels.values()): sample.value for sample in samples}
    assert (values["moodring_messages",], values["moodring_bonds", "content"]) == (4, 1)
    labels = {label for sample in samples for label in sample.labels}
    assert labels == {"mood", "emotion", "gate", "percentile", "tone", "verdict", "purpose", "code"}


async def test_appeals_are_counted_beside_the_losses_of_their_trigger(admin, world, sam):
    await sam.insults()
    world.clock.advance(days=2)
    for _ in range(4):
        await sam.insults(1)
    for command in ("/retry", "/appeal", "/appeal", "/retry"):
        await sam.says(command)
    await sam.says("whatever", appraisal(trigger="rudeness"))
    await sam.says("I hate everything", appraisal("sad", "rudeness"))
    assert (await admin.get(f"{API}/overview")).json()["appeals"] == {
        "insult": {"losses": 4, "appeals": 2},
        "rudeness": {"losses": 1, "appeals": 0},
    }
    assert "40.0%" in (await admin.get("/?period=week")).text.partition('id="appeals"')[2]
    metrics = (await admin.get("/metrics")).text
    assert 'moodring_losses{trigger="insult"} 4.0' in metrics
    assert 'moodring_appeals{trigger="insult"} 2.0' in metrics
    await sam.says("/reset confirm")
    assert (await admin.get(f"{API}/overview")).json()["appeals"] == {}


async def test_a_new_installation_has_pages(admin):
    assert "Nothing yet." in (await admin.get("/?period=month")).text
    assert "Nobody has talked" in (await admin.get("/relationships")).text
    assert "moodring_messages 0.0" in (await admin.get("/metrics")).text


async def test_a_database_fault_is_explained_only_to_the_operator(admin, stranger, monkeypatch):
    async def fail(*_):
        raise StorageError("The database /somewhere is damaged.")

    assert (await stranger.get("/healthz")).json() == {"status": "ok"}
    monkeypatch.setattr(totals, "ping", fail)
    monkeypatch.setattr(totals, "messages_between", fail)
    health, overview = await stranger.get("/healthz"), await admin.get("/")
    assert (health.status_code, overview.status_code) == (503, 503)
    assert "somewhere" not in health.text
    assert "is damaged" in overview.text
