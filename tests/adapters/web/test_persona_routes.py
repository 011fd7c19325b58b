import json

import pytest

from personas.library import PersonaLibrary
from tests.support.cards import archive, card_json, card_png, picture
from tests.support.dashboard import API, MARKUP, refused_field

PERSONAS = f"{API}/personas"
LORE = json.dumps({"entries": {"0": {"key": ["tower"], "content": "It leans."}}})


async def test_a_card_is_imported_with_its_avatar(admin, world):
    response = await admin.post(PERSONAS, content=card_png(chara=card_json()))
    assert (response.status_code, response.json()["id"]) == (201, "mira")
    assert "mira" in [each["id"] for each in (await admin.get(PERSONAS)).json()["items"]]
    avatar = await admin.get(f"{PERSONAS}/mira/avatar")
    assert avatar.content == world.services.personas.avatar("mira")
    again = await admin.get(f"{PERSONAS}/mira/avatar", headers={"If-None-Match": avatar.headers["etag"]})
    assert again.status_code == 304


async def test_lore_needs_a_persona_to_go_into(admin):
    assert refused_field(await admin.post(PERSONAS, content=LORE)) == "into"
    assert refused_field(await admin.post(f"{PERSONAS}?into=nobody", content=LORE)) == "into"
    assert (await admin.post(f"{PERSONAS}?into=luna", content=LORE)).json()["lorebook_entries"] == 1


async def test_sprites_need_a_persona_and_are_counted(admin):
    sprites = archive({"joy.png": picture()})
    assert refused_field(await admin.post(PERSONAS, content=sprites)) == "into"
    assert (await admin.post(f"{PERSONAS}?into=luna", content=sprites)).json()["portraits"] == 1


async def test_what_is_not_a_card_is_refused(admin, world):
    for sent in ({"content": b""}, {"content": b"\x89PNG junk"}, {"files": {"file": card_json()}}):
        assert refused_field(await admin.post(PERSONAS, **sent)) == "body"
    assert len(world.services.personas.all()) == 4


async def test_a_card_stays_text_in_every_page(admin, sam):
    card = card_json(name=f"x{MARKUP}", description=f"</textarea>{MARKUP}")
    persona_id = (await admin.post(PERSONAS, content=card)).json()["id"]
    await sam.starts_at(10, persona_id)
    for path in (
        "/personas",
        f"/personas/{persona_id}",
        "/playground",
        "/relationships",
        f"/relationships/1/{persona_id}",
    ):
        page = await admin.get(path)
        assert page.status_code == 200
        assert "<img src=x" not in page.text


async def test_an_edit_is_saved_and_heard_and_leaves_the_rest(admin, world, sam):
    before = world.services.personas.get("luna")
    edit = {"voice": "You speak in riddles.", "temperament": {"loss": 2}, "tastes": {"luxury": -1}}
    assert (await admin.patch(f"{PERSONAS}/luna", json=edit)).status_code == 200
    saved = PersonaLibrary(world.services.personas.folder).get("luna")
    assert (saved.temperament.loss, saved.temperament.teasing, saved.tastes) == (2, 1, {"luxury": -1})
    assert (saved.lines, saved.moods) == (before.lines, before.moods)
    await sam.says("hello")
    assert "You speak in riddles." in world.model.prompts()[0]


@pytest.mark.parametrize(
    ("edit", "field"),
    [
        ('{"temperament": {"baseline": -80}}', "baseline"),
        ('{"temperament": {"gain": NaN}}', "gain"),
        ('{"temperament": {"patience": 1}}', "patience"),
        ('{"tastes": {"coffee": 2}}', "coffee"),
        ('{"tastes": {"cofee": 1}}', "cofee"),
        ('{"voice": null}', "voice"),
        ('{"voice": "\\ud800"}', "voice"),
        ('{"id": "../luna"}', "id"),
    ],
)
async def test_a_bad_edit_is_named_and_writes_nothing(admin, world, edit, field):
    response = await admin.patch(
        f"{PERSONAS}/luna", content=edit, headers={"Content-Type": "application/json"}
    )
    assert refused_field(response) == field
    assert not world.services.personas.path("luna").exists()


async def test_what_the_context_cannot_hold_is_reported(admin):
    imported = (await admin.post(PERSONAS, content=card_json(description="word " * 2000))).json()
    assert imported["cut"] == ["60% of the description"]
    assert "60% of the description" in (await admin.get("/personas/mira")).text
    assert "% of the" not in (await admin.get("/personas/luna")).text
