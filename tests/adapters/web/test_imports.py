import json

from tests.support.cards import card_json
from tests.support.dashboard import API, refused_field

PERSONAS = f"{API}/personas"
NEWER = card_json(description="A ferry pilot.")


async def send(admin, content, **options):
    return await admin.post(PERSONAS, content=content, params=options)


async def test_every_import_says_what_it_did(admin):
    sent = [(card_json(), {}), (card_json(), {}), (NEWER, {"replace": True}), (NEWER, {"copy": True})]
    answers = [await send(admin, content, **options) for content, options in sent]
    assert [(each.status_code, each.json()["outcome"], each.json()["label"]) for each in answers] == [
        (201, "added", "Mira"),
        (201, "unchanged", "Mira"),
        (201, "updated", "Mira"),
        (201, "added", "Mira (mira-2)"),
    ]
    assert refused_field(await send(admin, NEWER, copy=True, replace=True)) == "body"
    assert refused_field(await send(admin, NEWER, update="nobody")) == "update"


async def test_another_card_of_a_name_is_added_and_told_apart_on_every_page(admin, sam):
    await send(admin, card_json())
    twin = (await send(admin, NEWER)).json()
    assert (twin["id"], twin["twins"], twin["updatable"]) == ("mira-2", ["mira"], ["mira"])
    assert "replace=true" in twin["note"]
    await sam.starts_at(10, "mira-2")
    for page in ("/personas", "/playground", "/relationships", "/relationships/1/mira-2"):
        assert "Mira (mira-2)" in (await admin.get(page)).text, page


async def test_an_update_after_a_stale_preview_is_a_conflict(admin):
    await send(admin, card_json())
    preview = await send(admin, NEWER, replace=True, preview=True)
    voice = {"label": "Description", "before": "A lighthouse keeper.", "after": "A ferry pilot."}
    assert (preview.status_code, preview.json()["changes"][-1]) == (200, voice)
    await admin.patch(f"{PERSONAS}/mira", json={"voice": "Mine."})
    refused = await send(admin, NEWER, replace=True, revision=preview.json()["revision"])
    assert refused.status_code == 409
    assert (await send(admin, NEWER, replace=True, revision=refused.json()["revision"])).status_code == 201


async def test_merged_lore_can_be_undone(admin, world):
    luna, lore = world.services.personas.get("luna"), {"entries": [{"key": "tower", "content": "It leans."}]}
    version = (await send(admin, json.dumps(lore), into="luna")).json()["earlier_version"]
    await admin.post(f"{PERSONAS}/luna/versions/{version}/restore")
    assert world.services.personas.get("luna") == luna


async def test_the_list_shows_its_total_a_broken_file_and_a_removal(admin, world):
    await send(admin, card_json())
    await admin.delete(f"{PERSONAS}/mira")
    (world.services.personas.folder / "typo.yaml").write_text("name: Typo\nvioce: x")
    page = (await admin.get("/personas?removed=mira&sort=changed")).text
    for shown in ("4 personas", "Removed <bdi>Mira</bdi>.", "typo.yaml", "line 2: vioce"):
        assert shown in page
