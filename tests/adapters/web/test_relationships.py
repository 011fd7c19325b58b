import random
from collections import Counter

import pytest
from sqlalchemy import select

from bot.core.pseudonyms import pseudonym
from bot.rules.bond import BANDS
from storage.tables import messages
from tests.support.dashboard import API, MARKUP, TOKEN, refused_field
from tests.support.fakes import appraisal
from tests.support.world import CHANNEL

EMOTIONS = f"{API}/emotions"


async def listed(client, **filters):
    return (await client.get(EMOTIONS, params=filters)).json()["items"]


async def test_scores_keep_their_sign_and_are_decayed(admin, world, sam):
    await sam.starts_at(-70)
    world.clock.advance(hours=72)
    page = (await admin.get(EMOTIONS)).json()
    assert page["next"] is None
    assert (
        page["items"][0].items()
        >= {"user_id": 1, "persona_id": "luna", "score": -20, "mood": "annoyed"}.items()
    )
    assert "−20" in (await admin.get("/relationships")).text


async def test_following_next_gives_each_match_once(admin, world):
    for number in range(5):
        for persona, score in (("luna", -40), ("sage", -40), ("ziggy", 80)):
            await world.member(f"Member {number}").starts_at(score, persona)
    seen, address = [], f"{EMOTIONS}?limit=3&mood=angry"
    while address:
        page = (await admin.get(address)).json()
        seen += [(item["user_id"], item["persona_id"]) for item in page["items"]]
        address = page["next"]
    assert seen == [(person, persona) for person in (5, 4, 3, 2, 1) for persona in ("sage", "luna")]
    assert len(await listed(admin, persona_id="ziggy", mood="", q="")) == 5


async def test_the_mood_filter_agrees_with_the_rules_however_stale_the_scores(admin, world):
    dice = random.Random(6)
    edges = [lowest - 0.5 for lowest, _ in BANDS[:-1]]
    for number, score in enumerate([*edges, *(dice.uniform(-100, 100) for _ in range(30))]):
        await world.member(f"Member {number}").starts_at(
            score, dice.choice(["luna", "thorn", "sage", "ziggy"])
        )
    counted = (await admin.get(f"{API}/overview")).json()["moods"]
    assert Counter(counted) == Counter(item["mood"] for item in await listed(admin))
    for hours in (0, 5, 60, 103, 1, 40, 1_000_000):  # the cold wars thaw after 168
        world.clock.advance(hours=hours)
        everyone = await listed(admin)
        for _, mood in BANDS:
            assert await listed(admin, mood=mood) == [item for item in everyone if item["mood"] == mood]


async def test_search_finds_pseudonyms_and_numbers_but_no_real_name(admin, world):
    for name in ("Ada", "Grace", "Edsger"):
        await world.member(name).starts_at(10)
    colour, animal = pseudonym(2).split()
    for text in (pseudonym(2), colour.upper(), animal[:3], "#2", "2", f"{pseudonym(2)} #2"):
        assert [item["user_id"] for item in await listed(admin, q=text)] == [2], text
    for text in ("Grace", "%", "' OR 1=1 --", "9" * 40, "\0"):
        assert await listed(admin, q=text) == []


async def test_people_are_hidden_by_default(admin, world):
    grace = world.member("Grace Hopper", CHANNEL, member_id="4815162342")
    moderator = world.member("Mod", CHANNEL, member_id="8675309", is_moderator=True)
    await grace.says("hello")
    await moderator.says("/reset confirm", target=grace.member)
    await grace.says("my secret", appraisal("sad", "sharing"))
    story = (await admin.get(f"{EMOTIONS}/1/luna")).json()
    assert (story["name"], story["messages"]) == (pseudonym(1), None)
    assert [(each["actor"], each["action"]) for each in story["audit"]] == [("moderator", "reset")]
    assert [(each["emotion"], each["valence"]) for each in story["arc"]] == [("sad", -0.7)]
    for path in ("/", "/relationships", "/relationships/1/luna", f"{EMOTIONS}/1/luna", EMOTIONS, "/metrics"):
        text = (await admin.get(path)).text
        assert not any(private in text for private in ("Grace", "4815162342", "8675309", "my secret")), path


async def test_the_operator_can_show_people_and_their_text_stays_text(make_world, database_url, connect):
    world = await make_world(database_url=database_url, admin_token=TOKEN, admin_shows_people=True)
    admin = await connect(world)
    await world.member(f"Grace {MARKUP}", member_id="4815162342").says(f"my secret {MARKUP}")
    await world.member("Владимир 100%").says("hello")
    for text, person in (("gRACE", 1), ("4815162342", 1), ("Влад", 2), ("влад", 2), ("%", 2)):
        assert [item["user_id"] for item in await listed(admin, q=text)] == [person]
    page = (await admin.get("/relationships/1/luna")).text
    assert "Grace &lt;img" in page
    assert "my secret &lt;img" in page
    assert "<img src=x" not in page + (await admin.get("/relationships", params={"q": MARKUP})).text


async def test_a_score_is_set_through_the_ledger(admin, world, sam):
    await sam.says("thanks", appraisal("grateful", "thanks"))
    world.clock.advance(hours=10)
    answer = (await admin.put(f"{EMOTIONS}/1/luna?score=-50&state=furious")).json()
    assert (answer["score"], answer["mood"], await sam.score()) == (-50, "furious", -50)
    first = (await admin.get(f"{EMOTIONS}/1/luna/ledger?limit=3")).json()
    entries = first["items"] + (await admin.get(first["next"])).json()["items"]
    assert [entry["rule"] for entry in entries] == ["operator", "decay", "thanks", "start"]
    assert sum(entry["change"] for entry in entries) == pytest.approx(-50)
    assert "set luna to -50" in (await admin.get("/relationships/1/luna")).text


async def test_a_score_sets_and_clears_the_cold_war(admin, world, sam):
    await sam.says("hello")
    await admin.put(f"{EMOTIONS}/1/luna?score=-80")
    world.clock.advance(days=3)
    assert await sam.score() == -80
    await admin.put(f"{EMOTIONS}/1/luna?score=-70")
    world.clock.advance(days=3)
    assert await sam.score() == -20


async def test_a_reset_is_a_fresh_start(admin, world, sam):
    await sam.insults()
    assert (await admin.get(f"{EMOTIONS}/1/luna")).json()["times_hurt"] == 1
    answer = (await admin.post(f"{EMOTIONS}/1/luna/reset")).json()
    assert (answer["score"], answer["times_hurt"]) == (30, 0)
    assert await world.rows(select(messages)) == []
    assert (await admin.get("/relationships/1/luna")).status_code == 200


async def test_bad_parameters_are_named_and_change_nothing(admin, sam):
    await sam.says("hello")
    for query in ("", "score=101", "score=nan", "score=-inf", "score=lots", "state=happy"):
        assert refused_field(await admin.put(f"{EMOTIONS}/1/luna?{query}")) == "score"
    for query in ("score=-50&state=angry", "score=0&state=grumpy"):
        assert refused_field(await admin.put(f"{EMOTIONS}/1/luna?{query}")) == "state"
    for person in ("sam", "0", "9" * 30):
        assert refused_field(await admin.put(f"{EMOTIONS}/{person}/luna?score=0")) == "user_id"
    for field, value in {"mood": "x", "limit": 0, "after": "x", "persona_id": "x", "persona": "luna"}.items():
        assert refused_field(await admin.get(EMOTIONS, params={field: value})) == field
    for path, field in (("2/luna", "user_id"), (f"{2**62}/luna", "user_id"), ("1/nobody", "persona_id")):
        for response in (
            await admin.put(f"{EMOTIONS}/{path}?score=0"),
            await admin.get(f"{EMOTIONS}/{path}"),
        ):
            assert (response.status_code, response.json()["detail"].split(":")[0]) == (404, field)
    page = await admin.get("/relationships?mood=x", headers={"Accept": "text/html"})
    assert page.status_code == 422
    assert ("mood: " in page.text, "Input should" in page.text) == (True, False)
    assert await sam.score() == 30


async def test_a_bond_outlives_its_persona(admin, world, sam):
    world.services.personas.create("月亮")
    await sam.starts_at(-40, "月亮")
    world.services.personas.remove("月亮")
    assert [item["persona_id"] for item in await listed(admin, mood="angry")] == ["月亮"]
    assert "has been removed" in (await admin.get("/relationships/1/月亮")).text


async def test_a_storys_lines_are_marked_so_that_none_is_taken_for_real(database_url, make_world, connect):
    world = await make_world(database_url=database_url, admin_token=TOKEN, admin_shows_people=True)
    admin, sam = await connect(world), world.member("Sam")
    for text in ("hello", "/story on", "I poison the duke"):
        await sam.says(text)
    shown = (await admin.get(f"{EMOTIONS}/1/luna")).json()["messages"]
    assert [each["in_story"] for each in shown] == [True, True, False, False]
    assert (await admin.get("/relationships/1/luna")).text.count("in a story") == 2
