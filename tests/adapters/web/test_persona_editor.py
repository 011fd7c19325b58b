import io
import json

import pytest
from PIL import Image

from adapters.web.api.persona_edits import FIXED
from personas.library import PersonaLibrary
from personas.schema import Entry, Lorebook, Persona
from tests.support.cards import picture
from tests.support.dashboard import API, refused_field

LUNA = f"{API}/personas/luna"
EVERYTHING = {
    "name": "Selene",
    "nickname": "Sel",
    "tagline": "A moon.",
    "voice": "\n\n  Indented,\r\nwith Windows line ends. \n\n",
    "scenario": "A roof.",
    "system_prompt": "{{original}} Whisper.",
    "post_history": "Stay brief.",
    "greetings": ["Hello."],
    "group_greetings": ["Hello, all."],
    "examples": [{"user": "hi", "reply": "hey"}],
    "moods": {"happy": "aglow"},
    "tones": {"dry": "arid"},
    "temperament": {"gain": 2},
    "tastes": {"coffee": -1},
    "reactions": {"enabled": False},
    "speech": {"pace": 1.25},
    "interests": ["tides"],
    "life": {"up_to": ["counting craters"]},
    "milestones": {"3": {"kind": "nickname", "title": "Cap", "text": "You are Cap.", "translations": {}}},
    "length_scale": 2,
    "sampler": {"top_k": 5},
    "model": "a-larger-one",
    "roleplay": True,
    "lines": {"es": {"fallback": ["¿Cómo?"]}},
    "lorebook": {"scan_depth": 9},
}


def on_disk(world, persona_id="luna"):
    return PersonaLibrary(world.services.personas.folder).get(persona_id)


async def preview(admin, **asked):
    response = await admin.post(f"{LUNA}/preview", json=asked)
    assert response.status_code == 200, response.text
    return response.json()


async def test_every_field_is_edited_under_the_name_that_it_is_read_by(admin, world):
    assert set(EVERYTHING) == set(Persona.model_fields) - set(FIXED)
    before = (await admin.get(LUNA)).json()
    answer = (await admin.patch(LUNA, json=EVERYTHING)).json()
    assert answer == (await admin.get(LUNA)).json()
    saved = on_disk(world).model_dump(mode="json")
    for name, value in EVERYTHING.items():
        is_section = name in ("temperament", "reactions", "speech", "life", "sampler", "lorebook")
        assert saved[name] == (before[name] | value if is_section else value)


async def test_null_unsets_an_optional_number_and_leaves_its_neighbours(admin, world):
    await admin.patch(LUNA, json={"sampler": {"top_k": 5, "top_p": 0.5}, "lorebook": {"token_budget": 9}})
    await admin.patch(LUNA, json={"sampler": {"top_k": None}, "lorebook": {"token_budget": None}})
    luna = on_disk(world)
    assert (luna.sampler.top_k, luna.sampler.top_p, luna.lorebook.token_budget) == (None, 0.5, None)


@pytest.mark.parametrize(
    ("edit", "field"),
    [
        ({"server": "discord:1"}, "server"),
        ({"format": 2}, "format"),
        ({"name": " \n"}, "name"),
        ({"name": "THORN"}, "name"),
        ({"voice": "x" * 200_001}, "voice"),
        ({"life": {"interests": list("abcdefghi")}}, "interests"),
        ({"lorebook": {"entries": [{"probability": 101}]}}, "probability"),
        ({"milestones": {"1": {"kind": "story", "title": "", "text": "x"}}}, "title"),
        ({"lorebook": {"entries": [{"card_data": {"a": "\ud800"}}]}}, "lorebook"),
        ({"lorebook": {"card_data": json.loads('{"a":' * 70 + "1" + "}" * 70)}}, "lorebook"),
    ],
)
async def test_a_value_that_the_schema_refuses_is_named(admin, world, edit, field):
    sent = {"content": json.dumps(edit), "headers": {"Content-Type": "application/json"}}
    assert refused_field(await admin.patch(LUNA, **sent)) == field
    assert not world.services.personas.path("luna").exists()


async def test_a_stale_save_is_a_conflict_that_keeps_both_texts(admin, world):
    opened = (await admin.get(LUNA)).json()["revision"]
    newer = (await admin.patch(LUNA, json={"voice": "Theirs.", "revision": opened})).json()["revision"]
    stale = await admin.patch(LUNA, json={"voice": "Mine.", "revision": opened})
    assert (stale.status_code, stale.json()["revision"], on_disk(world).voice) == (409, newer, "Theirs.")
    refused = (await admin.get(f"{LUNA}/versions")).json()["items"][0]
    assert "Mine." in (await admin.get(f"{LUNA}/versions/{refused['version']}")).json()["text"]
    assert (await admin.patch(LUNA, json={"voice": "Mine.", "revision": newer})).status_code == 200


async def test_a_file_with_a_typo_is_not_written_over(admin, world):
    await admin.patch(LUNA, json={"voice": "First."})
    path = world.services.personas.path("luna")
    path.write_text("name: Luna\nvoyce: An evening's work.\n")
    opened = (await admin.get(LUNA)).json()["revision"]
    response = await admin.patch(LUNA, json={"tagline": "Moon.", "revision": opened})
    assert (response.status_code, "line 2" in response.json()["detail"]) == (409, True)
    assert "An evening's work." in path.read_text()


async def test_a_browser_cannot_round_the_numbers_that_a_card_brought(admin, world):
    entry = Entry(content="Old.", card_data={"uid": 1234567890123456789})
    world.services.personas.save(Persona(id="mira", name="Mira", lorebook=Lorebook(entries=(entry,))))
    sent = {"content": "New.", "card_data": {"uid": 1234567890123456800}}
    await admin.patch(f"{API}/personas/mira", json={"lorebook": {"entries": [sent]}})
    assert on_disk(world, "mira").lorebook.entries == (entry.model_copy(update={"content": "New."}),)


async def test_the_fit_follows_an_unsaved_edit_and_agrees_with_the_prompt(admin, world, sam):
    edit = {"voice": "word " * 2000, "scenario": "A roof."}
    fit = (await preview(admin, edit=edit))["fit"]
    parts = {part["name"]: part for part in fit["parts"]}
    assert parts["scenario"]["kept"] == parts["scenario"]["tokens"] > 0
    assert parts["examples"]["kept"] == 0 < parts["examples"]["tokens"]
    assert sum(part["kept"] for part in fit["parts"]) == pytest.approx(fit["room"], abs=2)
    assert "system prompt" not in parts
    assert (world.model.prompts(), world.services.personas.path("luna").exists()) == ([], False)

    await admin.patch(LUNA, json=edit)
    assert fit["cut"] == world.services.cut_from_prompts(on_disk(world))
    await sam.says("hello")
    share = parts["description"]["kept"] / parts["description"]["tokens"]
    assert world.model.prompts()[0].count("word ") / 2000 == pytest.approx(share, abs=0.02)


async def test_the_fit_covers_the_longest_greeting_and_a_days_life(admin):
    fit = (await preview(admin, edit={"greetings": ["Hi.", "word " * 2000]}))["fit"]
    greeting, life = fit["apart"]
    assert (greeting["name"], greeting["kept"]) == ("greeting", 4096 // 8)
    assert greeting["tokens"] > 2000
    assert (life["name"], life["kept"]) == ("life", life["tokens"])


async def test_the_key_test_says_which_entries_fire_and_why_others_do_not(admin, world, sam):
    tower = {"keys": ["castle", "tower"]}
    expected = [
        (tower | {"content": "It has a bell."}, True, "The line has “tower”"),
        ({"keys": ["bell"]}, True, "Another entry's text has “bell”"),
        ({"constant": True}, True, "always on"),
        (tower | {"groups": ["g"], "group_override": True}, True, "The line has"),
        (tower | {"groups": ["g"]}, False, "won its group (g)"),
        (tower | {"enabled": False}, False, "switched off"),
        (tower | {"content": ""}, False, "no text"),
        (tower | {"probability": 0}, False, "lost the draw"),
        (tower | {"delay": 6}, False, "6 messages"),
        (tower | {"exclude_keys": ["old"]}, False, "“old” keeps it out"),
        (tower | {"secondary_keys": ["night"]}, False, "second keys: night"),
        (tower | {"content": "long " * 9000}, False, "no room"),
        ({"keys": ["/(/"]}, False, "not a usable regular expression"),
    ]
    entries = [{"content": f"Fact {index}."} | entry for index, (entry, *_) in enumerate(expected)]
    unrelated = {"keys": ["tow"], "content": "Unrelated."}
    edit = {"lorebook": {"recursive_scanning": True, "entries": [*entries, unrelated]}}
    outcomes = (await preview(admin, edit=edit, line="two old towers"))["lore"]
    for outcome, (_, fires, why) in zip(outcomes, expected, strict=True):
        assert (outcome["fires"], why in outcome["why"]) == (fires, True), outcome

    await admin.patch(LUNA, json=edit)
    await sam.says("two old towers")
    told = [
        index
        for index, each in enumerate(entries)
        if each["content"] and each["content"] in world.model.prompts()[0]
    ]
    assert told == [outcome["index"] for outcome in outcomes if outcome["fires"]]


async def test_rewriting_english_warns_of_the_translations_that_it_leaves_behind(admin):
    lines = (await admin.get(LUNA)).json()["lines"]
    assert (await preview(admin, edit={"voice": "New.", "lines": lines}))["lost_translations"] == []
    lines["en"]["gift_loved"] = ["Mine."]
    answer = await preview(admin, edit={"tagline": "New.", "lines": lines})
    assert answer["lost_translations"] == ["the tagline", "the “gift loved” line"]


@pytest.mark.parametrize(("name", "size"), [("avatar", (512, 256)), ("happy", (320, 320))])
async def test_a_picture_is_replaced_and_cleared(admin, name, size):
    address = f"{LUNA}/pictures/{name}"
    original = (await admin.get(address)).content
    listed = (await admin.put(address, content=picture((1200, 600)))).json()["items"]
    assert [each["name"] for each in listed if each["own"]] == [name]
    assert Image.open(io.BytesIO((await admin.get(address)).content)).size == size
    await admin.delete(address)
    assert (await admin.get(address)).content == original


async def test_a_bad_picture_is_refused_and_changes_nothing(admin, world):
    for content in (b"", b"<svg/>", picture()[:40], b"\0" * 5 * 2**20):
        response = await admin.put(f"{LUNA}/pictures/avatar", content=content)
        assert (refused_field(response), "PNG, JPEG" in response.text) == ("body", True)
    assert refused_field(await admin.put(f"{LUNA}/pictures/smug", content=picture())) == "name"
    assert not world.services.personas.has_own_files("luna")
