import time
from dataclasses import replace

import pytest
from sqlalchemy import select

from bot.app.jobs import reload_files, sweep
from bot.app.shared_files import SharedFiles
from bot.core.clock import DAY
from bot.core.messages import Attachment
from bot.rules.rulebook import TEMPLATE, Rulebook, bundled_files, bundled_tables, tables_from
from storage.tables import bonds
from tests.support.cards import card_json
from tests.support.dashboard import API, MARKUP, TOKEN
from tests.support.fakes import appraisal

RULES = f"{API}/rules"
MILD = "# Be mild.\nscoring:\n  triggers: {insult: [-1, -1, -1]}  # 温和\n"
CAPPED = "scoring: {daily_cap: 5}\n"
BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))


@pytest.fixture
def path(data_dir):
    return data_dir / "rules.yaml"


async def save(admin, text, **more):
    return await admin.put(RULES, json={"text": text, **more})


async def earlier(admin):
    listed = (await admin.get(f"{RULES}/versions")).json()["items"]
    return [
        (each["reason"], (await admin.get(f"{RULES}/versions/{each['id']}")).json()["text"])
        for each in listed
    ]


async def test_a_save_keeps_comments_and_decides_the_next_message(admin, sam, path):
    opened = (await admin.get(RULES)).json()
    assert (opened["text"], opened["mistakes"]) == (None, [])
    saved = (await save(admin, MILD, revision=opened["revision"])).json()
    assert saved["text"] == path.read_text(encoding="utf-8") == MILD
    await sam.insults()
    assert await sam.score() == 29


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("scoring:\n  daily_cap: [1\ncoins: 2\n", 3, "from line 2"),
        ("scoring:\n\tdaily_cap: 1\n", 2, "tab"),
        ("\nscoring:\n  daily_cpa: 1\n", 3, 'Did you mean "daily_cap"?'),
        ("strategies:\n  sad:\n    tone: warmm\n", 3, 'Did you mean "warm"?'),
        ("scoring:\n  daily_cap: 900\n", 2, "200"),
        ("coins: {daily: 1}\ncoins: {welcome: 1}\n", 2, "already set on line 1"),
        ("\nvouching:\n  points: 30\n", 2, "points is above cost"),
        ("just words", 1, "'key: value'"),
        ("\n\x00\x07 coins: 1", 1, ""),
        (BOMB, 17, "counting aliases"),
        ("[" * 100_000, 1, "nest"),
        ("#" * 3_000_000, 1, "Shorten it"),
    ],
    ids=lambda value: str(value)[:20],
)
async def test_a_mistake_is_told_at_its_line_and_changes_nothing(admin, path, text, line, words):
    began = time.process_time()
    (mistake,) = (await admin.post(f"{RULES}/check", json={"text": text})).json()["mistakes"]
    assert time.process_time() - began < 1
    assert mistake["line"] == line
    assert words in mistake["message"]
    for refusal in (await save(admin, text), await admin.post(f"{RULES}/replay", json={"text": text})):
        assert (refusal.status_code, refusal.json()["detail"][0]["line"]) == (422, line)
    assert not path.exists()


async def test_several_mistakes_are_told_at_once(admin):
    text = "gifts:\n  kite: {kind: ordinary, valeu: 16, price: 3}\ncoins:\n  daily: -1\n"
    mistakes = (await admin.post(f"{RULES}/check", json={"text": text})).json()["mistakes"]
    assert [each["line"] for each in mistakes] == [2, 4]


async def test_half_a_character_is_refused(admin):
    headers = {"Content-Type": "application/json"}
    assert (await admin.put(RULES, content=rb'{"text": "# \ud800"}', headers=headers)).status_code == 422


async def test_a_stale_save_is_a_conflict_that_keeps_both_texts(admin, path):
    revision = (await admin.get(RULES)).json()["revision"]
    path.write_text(CAPPED)
    conflict = await save(admin, MILD, revision=revision)
    assert (conflict.status_code, path.read_text()) == (409, CAPPED)
    assert await earlier(admin) == [("refused", MILD)]
    assert (await admin.delete(RULES, params={"revision": revision})).status_code == 409
    assert (await save(admin, MILD, revision=conflict.json()["revision"])).status_code == 200
    assert await earlier(admin) == [("found", CAPPED)]


@pytest.mark.parametrize("content", [b"scoring:\n  daily_cpa: 1\n", b"# caf\xe9\n"])
async def test_a_broken_file_opens_with_its_mistake_and_is_kept_when_replaced(admin, world, path, content):
    await save(admin, CAPPED)
    path.write_bytes(content)
    opened = (await admin.get(RULES)).json()
    assert (opened["text"], len(opened["mistakes"])) == (content.decode(errors="replace"), 1)
    assert (await admin.get("/rules")).status_code == 200
    assert world.services.tables.scoring.daily_cap == 5
    await save(admin, MILD, revision=opened["revision"])
    assert await earlier(admin) == [("found", opened["text"]), ("edited", CAPPED)]


async def test_going_back_to_the_defaults_can_be_undone(admin, world, path):
    await save(admin, MILD)
    assert (await admin.delete(RULES)).json()["text"] is None
    assert (path.exists(), world.services.tables) == (False, bundled_tables())
    assert await earlier(admin) == [("edited", MILD)]
    assert (await admin.get(f"{RULES}/versions/nothing")).status_code == 404


async def test_a_save_reaches_other_processes_and_machines(admin, world, connect, make_world, tmp_path):
    services = world.services
    other_process = Rulebook(services.settings.data_dir / "rules.yaml")
    revision = (await admin.get(RULES)).json()["revision"]
    await save(admin, CAPPED)
    assert (other_process.refresh(), other_process.tables.scoring.daily_cap) == ([], 5)
    if services.database.is_postgres:
        url, folder = services.settings.database_url, tmp_path / "far"
        far = await make_world(database_url=url, data_dir=folder, admin_token=TOKEN)
        assert (await save(await connect(far), MILD, revision=revision)).status_code == 409
        await save(admin, MILD)
        await reload_files(far.services, SharedFiles(far.services.database, folder))
        assert far.services.tables == tables_from(MILD)


async def test_the_page_has_every_default_and_keeps_the_file_as_text(admin):
    await save(admin, f"# {MARKUP}")
    page = (await admin.get("/rules")).text
    assert (page.count("<pre"), "<img src=x" in page) == (len(bundled_files()), False)


def test_the_starting_text_changes_nothing_and_its_examples_are_valid():
    text = TEMPLATE.read_text(encoding="utf-8")
    assert tables_from(text) == bundled_tables()
    examples = (line[2:] for line in text.splitlines() if not line[2:3].isupper())
    assert tables_from("\n".join(examples)).cold_war.thaw_days == 3


@pytest.mark.parametrize("shows_people", [False, True])
async def test_a_replay_shows_no_words_and_names_only_where_people_are_shown(
    make_world, connect, shows_people
):
    world = await make_world(admin_token=TOKEN, admin_shows_people=shows_people)
    reading = appraisal("frustrated", "insult", subtext="zebra", facts=["Keeps a zebra"])
    await world.member("Quentin").says("my zebra is cleverer than you", reading)
    answer = await (await connect(world)).post(f"{RULES}/replay", json={"text": MILD})
    assert answer.json()["messages"] == {"replayed": 1, "changed": 1}
    assert not any(words in answer.text for words in ("zebra", "private first thought", "as scripted"))
    assert ("quentin" in answer.text.lower()) == shows_people


async def test_a_replay_leaves_a_members_own_character_unnamed(make_world, connect):
    world = await make_world(admin_token=TOKEN, admin_shows_people=True, member_characters=1)
    sam = world.member()
    sam.outlet.files = {"card": card_json()}
    await sam.says("/character add", attachments=(Attachment("file", "card", "card"),))
    await sam.says("Mira, you are useless", appraisal("frustrated", "insult"))
    answer = await (await connect(world)).post(f"{RULES}/replay", json={"text": MILD})
    assert answer.json()["bonds"][0]["persona_name"] == "A character of their own"
    assert "mira" not in answer.text.lower()


async def test_no_cold_war_thaws_by_the_defaults_while_they_stand_in_for_broken_rules(
    world, sam, path, connect
):
    await sam.starts_at(-90)
    path.write_text("cold_war: {thaw_days: 30\n")
    world.services = replace(world.services, rulebook=Rulebook(path, may_be_broken=True))
    world.clock.advance(10 * DAY)
    await sweep(world.services)
    assert await world.rows(select(bonds.c.score)) == [{"score": -90}]
    await save(await connect(world), "cold_war: {thaw_days: 3}\n")
    await sweep(world.services)
    assert await world.rows(select(bonds.c.score).where(bonds.c.score > -75))
