import pytest

from bot.app.jobs import send_checkins, sweep
from bot.expression.composer import Composer
from personas.cards import read_card
from personas.library import PersonaLibrary
from tests.support.dashboard import API, refused_field
from tests.support.fakes import appraisal
from tests.support.world import CHANNEL

PERSONAS = f"{API}/personas"


@pytest.fixture
async def mira(admin):
    created = await admin.post(f"{PERSONAS}/new", json={"name": "Mira"})
    assert (created.status_code, created.json()["id"]) == (201, "mira")
    return f"{PERSONAS}/mira"


async def test_a_name_comes_in_the_body_or_the_query(admin, mira):
    assert (await admin.post(f"{PERSONAS}/new?name=小雪")).json()["id"] == "小雪"
    for body in (None, {}, {"name": " "}, {"name": "mira"}, {"name": "x" * 100_000}, {"name": 7}):
        assert refused_field(await admin.post(f"{PERSONAS}/new", json=body)) == "name"


async def test_what_another_process_did_shows_at_once(world, admin):
    elsewhere = PersonaLibrary(world.services.personas.folder)
    elsewhere.create("Mira")
    assert (await admin.patch(f"{PERSONAS}/mira", json={"tagline": "Bakes."})).status_code == 200
    elsewhere.remove("mira")
    assert "mira" not in [each["id"] for each in (await admin.get(PERSONAS)).json()["items"]]


async def test_a_duplicate_is_renamed_and_exported(admin):
    assert (await admin.post(f"{PERSONAS}/sage/duplicate")).json()["name"] == "Sage 2"
    assert (await admin.post(f"{PERSONAS}/sage/duplicate", json={"name": "小雪"})).status_code == 201
    assert (await admin.post(f"{PERSONAS}/小雪/rename", json={"name": "Oak"})).json()["id"] == "小雪"
    card = await admin.get(f"{PERSONAS}/小雪/export")
    assert card.headers["content-disposition"] == "attachment; filename*=UTF-8''%E5%B0%8F%E9%9B%AA.png"
    assert read_card(card.content, "c.png").persona.voice.startswith("You are Oak,")
    assert refused_field(await admin.get(f"{PERSONAS}/sage/export?format=doc")) == "format"


async def test_a_conflict_gives_the_revision_and_keeps_the_edit(admin, mira):
    conflict = await admin.post(f"{mira}/rename", json={"name": "Nova", "revision": "stale"})
    assert (conflict.status_code, set(conflict.json())) == (409, {"detail", "revision"})
    (refused,) = (await admin.get(f"{mira}/versions")).json()["items"]
    address = f"{mira}/versions/{refused['version']}"
    assert (await admin.get(address)).json()["changes"] == [
        {"label": "Name", "before": "Mira", "after": "Nova"}
    ]
    assert (await admin.post(f"{address}/restore")).json()["name"] == "Nova"


async def test_what_cannot_be_done_says_why(admin, mira):
    for method, path, status, cause in [
        ("DELETE", "luna", 400, "default persona"),
        ("DELETE", "nobody", 404, "no persona"),
        ("POST", "nobody/restore", 404, "No removed persona"),
        ("POST", "mira/restore", 400, "not removed"),
        ("POST", "mira/reset", 400, "no original"),
        ("POST", "mira/versions/index.json/restore", 404, "no version"),
    ]:
        response = await admin.request(method, f"{PERSONAS}/{path}")
        assert (response.status_code, cause in response.json()["detail"]) == (status, True), path


async def test_bonds_outlast_a_removal(admin, world, sam, mira):
    await sam.says("/persona mira")
    assert (await sam.says("thank you!")).speaker.id == "mira"
    score = await sam.score("mira")
    assert (await admin.delete(mira)).status_code == 200
    assert [each["name"] for each in (await admin.get(f"{API}/removed-personas")).json()["items"]] == ["Mira"]
    await sweep(world.services)
    for path in ("/", "/relationships", "/relationships/1/mira", "/personas", f"{API}/emotions/1/mira"):
        assert (await admin.get(path)).status_code == 200, path
    assert (await sam.says("hello?")).speaker.id == "luna"

    await admin.post(f"{mira}/restore")
    assert await sam.score("mira") == score
    assert (await sam.says("you are back")).speaker.id == "mira"


async def test_export_and_forget_reach_a_removed_personas_bond(admin, sam, mira):
    await sam.says("Mira, my secret is rhubarb")
    await admin.delete(mira)
    assert b"rhubarb" in (await sam.says("/export")).upload.content
    await sam.says("/forget confirm")
    assert (await admin.get(f"{API}/emotions")).json()["items"] == []


@pytest.mark.parametrize(
    "setup",
    ["/persona mira", "/server persona mira", "/channel persona mira", "/server personas mira", "/story"],
)
async def test_whatever_pointed_to_a_removed_persona_still_answers(admin, world, mira, setup):
    sam = world.member("Sam", CHANNEL, is_moderator=True)
    if setup == "/story":
        await sam.says("/persona mira")
    await sam.says(setup)
    assert (await sam.says("hello")).speaker.id == "mira"
    await sam.says("/remind in 20 minutes stretch")
    await admin.delete(mira)
    for command in (
        "/mood",
        "/scenes",
        "/retry",
        "/continue",
        "/undo",
        "/why",
        "/server",
        "/channel",
        "/appeal",
    ):
        assert (await sam.says(command)).text, command
    assert (await sam.says("hello again")).speaker.id == "luna"
    world.clock.advance(1200)
    await world.harness.send_reminders()
    await world.harness.idle()
    assert "stretch" in sam.outlet.sent[-1].text


async def test_a_reply_that_is_being_written_arrives_after_a_removal(world, sam, mira, monkeypatch):
    compose = Composer.compose

    async def removing(*arguments, **named):
        world.services.personas.remove("mira")
        return await compose(*arguments, **named)

    monkeypatch.setattr(Composer, "compose", removing)
    assert (await sam.says("Mira, hello")).text.startswith("Reply")
    assert world.services.personas.get("mira") is None


async def test_nobody_checks_in_as_a_removed_persona(admin, world, sam, mira):
    for command in ("/style timezone London", "/checkins on", "/persona mira"):
        await sam.says(command)
    await sam.says("awful day", appraisal("sad"))
    await admin.delete(mira)
    before = len(sam.outlet.sent)
    world.clock.advance(hours=8)
    await send_checkins(world.harness)
    await world.harness.idle()
    assert sam.outlet.sent[before:] == []
