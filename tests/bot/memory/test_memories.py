import random
import subprocess
import sys
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import numpy as np
import pytest
from sqlalchemy import delete, func, select, update

from bot.memory import memories as memories_module
from bot.memory import search_index
from bot.memory.facts import read_fact
from bot.memory.memories import Memories
from storage import history, people, personal_data, servers
from storage.database import open_database
from storage.memory import index
from storage.owner import Owner
from storage.tables import facts, message_index, messages


class Diary:
    """One owner's talk, an hour or more between lines unless they are said together."""

    def __init__(self, database, memories, owner):
        self.database, self.memories, self.owner, self.now = database, memories, owner, 0

    async def say(self, *lines, suggested=()):
        self.now += 4000
        async with self.database.write() as db:
            for number, text in enumerate(lines):
                line = {
                    "by_persona": bool(number % 2),
                    "speaker": ["Sam", "Luna"][number % 2],
                    "at": self.now,
                }
                conversation = f"{self.owner.place}:"
                message_id = await history.add(db, self.owner, conversation, turn_id=0, text=text, **line)
                await self.memories.index(db, message_id, text)
            await self.memories.keep_facts(db, self.owner, suggested, lines[0], self.now)
        return message_id

    async def ask(self, question, in_view=(), zone=UTC):
        recalled = await self.memories.recall(self.owner, question, in_view=in_view, now=self.now, zone=zone)
        return [memory.text for memory in recalled]


@pytest.fixture
def diary_of(database):
    plain = Memories(database, None)

    async def make(member="1", persona="luna", place="dm", memories=plain):
        async with database.write() as db:
            visitor = await people.meet(db, "telegram", member, "Sam", place, 0)
        return Diary(database, memories, Owner(visitor.person.id, visitor.account_id, persona, place))

    return make


@pytest.fixture
async def diary(diary_of):
    return await diary_of()


async def count(database, table):
    async with database.read() as db:
        return await db.value(select(func.count()).select_from(table))


@pytest.mark.parametrize(
    ("said", "question"),
    [
        ("We adopted a kitten, Miso", "Luna, what's my pet called?"),
        ("Badminton again tonight", "what sport am I into?"),
        ("I bought a telescope", "what did I buy?"),
        ("The café was closed", "which CAFE was it?"),
        ("我养了一只猫，叫团子", "你还记得我的猫叫什么名字吗？"),
        ("我下个月要去成都出差", "我要去哪里出差来着"),
        ("Я живу в Казани", "где я живу?"),
        ("来週、京都に行きます", "京都はどう？"),
        ("My violin is broken", "Long week. Trains late, boss cross, rain endless. Remember my violin?"),
    ],
)
async def test_earlier_talk_is_found(diary, said, question):
    for line in ("The printer jammed again", said, "今天天气很好", "Soup for lunch"):
        await diary.say(line)
    await diary.say("Bye", "Goodbye")
    assert (await diary.ask(question))[0] == said


async def test_an_answer_is_found_through_its_question(diary):
    await diary.say("Back from the seaside", "Which instrument do you practise?", "Oboe, badly")
    assert "Oboe, badly" in await diary.ask("what instrument is mine?")


@pytest.mark.parametrize(
    "message",
    [
        "how was your day?",
        "good morning Luna!",
        "thanks, that helps",
        "今天过得怎么样？",
        "did you sleep well last night?",
        "Luna, how was yesterday?",
        "what should I do today?",
        "我今天过得怎么样？",
        "👍",
        "",
        '" OR * NEAR(',
    ],
)
async def test_small_talk_brings_nothing_back(diary, message):
    await diary.say(
        "What a day, thanks for the help this morning", "Good morning! 今天过得很好", suggested=["x"]
    )
    assert await diary.ask(message) == []


@pytest.fixture
async def week(diary):
    """Asked on Friday 5 January 2024."""
    for day, line in enumerate(
        ["Soup at the canteen", "Pizza with Ana", "The boiler broke", "Curry, too hot"]
    ):
        diary.now = datetime(2024, 1, day + 1, 19, tzinfo=UTC).timestamp()
        await diary.say(line, "Oh?")
    diary.now = datetime(2024, 1, 5, 19, tzinfo=UTC).timestamp()
    return diary


@pytest.mark.parametrize(
    ("question", "line"),
    [
        ("what did I say yesterday?", "Curry, too hot"),
        ("Luna, what did we talk about last Tuesday?", "Pizza with Ana"),
        ("what did I tell you on 3 January?", "The boiler broke"),
        ("我前天说了什么？", "The boiler broke"),
    ],
)
async def test_a_date_alone_recalls_that_day(week, question, line):
    assert await week.ask(question) == [line]


async def test_a_date_chooses_among_matches(week):
    assert (await week.ask("what did I eat on Monday?"))[0] == "Soup at the canteen"
    assert (await week.ask("what did I eat on Tuesday?"))[0] == "Pizza with Ana"


async def test_days_are_the_persons_own(week):
    assert await week.ask("what did I say on 3 January?", zone=ZoneInfo("Asia/Tokyo")) == ["Pizza with Ana"]


@pytest.mark.parametrize("question", ["who won the match on 3 January?", "what did I say on 9 June?"])
async def test_a_date_that_has_nothing_to_do_with_the_talk_recalls_nothing(week, question):
    assert await week.ask(question) == []


async def test_an_answer_is_found_at_the_end_of_a_burst(diary):
    await diary.say("so, the interview", "go on", "well", "yes?", "they offered me the post")
    await diary.say("soup for lunch")
    assert "they offered me the post" in await diary.ask("how did my interview go?")


@pytest.mark.parametrize(
    ("question", "first"),
    [("Where did Sam sail?", 0), ("Where did Luna sail?", 1), ("Luna, where did I sail?", 0)],
)
async def test_the_person_asked_about_comes_first(diary, question, first):
    lines = ["Sailed round Crete", "Sailed round Skye"]
    await diary.say(*lines)
    assert (await diary.ask(question))[0] == lines[first]


@pytest.mark.parametrize("sentences_before", [10, 200])
async def test_a_password_in_the_middle_of_a_long_reply_is_recalled(diary, sentences_before):
    scenery = "The corridor winds on past another dusty shelf. "
    await diary.say(
        "tell me a story", f"{scenery * sentences_before}The password is marzipan. {scenery * 10}"
    )
    for turn in range(140):
        await diary.say(f"I counted {turn} sheep", "Keep going")
    assert "The password is marzipan." in (await diary.ask("what was the password?"))[0]


async def test_what_is_in_view_or_repeated_is_left_out(diary):
    for _ in range(20):
        await diary.say("my violin is broken")
    latest = await diary.say("the violin shop was shut")
    assert await diary.ask("how is my violin?", in_view=[latest, latest + 9]) == ["my violin is broken"]


async def test_facts_come_when_they_matter_or_are_asked_for(diary):
    seen = [
        await diary.say("I live in York", suggested=["lives in York"]),
        await diary.say("I'm a nurse", suggested=["is a nurse", "has a dog named Rex"]),
        await diary.say("I moved to Leeds", suggested=["lives in Leeds"]),
    ]
    assert await diary.ask("which city am I in?", seen) == ["lives in Leeds"]
    assert await diary.ask("what's my job?", seen) == ["is a nurse"]
    assert await diary.ask("explain volcanoes", seen) == []
    for question in ("what do you know about me?", "你还记得我吗"):
        assert await diary.ask(question, seen) == ["lives in Leeds", "is a nurse"]


async def test_facts_are_bounded_and_a_persons_own_outlast_the_rest(diary, database, monkeypatch):
    monkeypatch.setattr(memories_module, "MAX_FACTS_KEPT", 3)

    async def pin(text):
        async with database.write() as db:
            return await diary.memories.store_fact(db, diary.owner, read_fact(text), 0, pinned=True)

    await pin("likes oboes")
    for thing in ("jazz", "chess", "figs"):
        await diary.say(f"I like {thing}", suggested=[f"likes {thing}"])
    assert await diary.ask("who am I?") == ["likes oboes", "likes figs", "likes chess"]
    assert [await pin(f"likes {thing}") for thing in ("tea", "owls", "maps")] == [True, True, False]


@pytest.mark.parametrize("other", [{"member": "2"}, {"persona": "thorn"}, {"place": "telegram:-1"}])
async def test_nothing_is_recalled_for_another_owner(diary, diary_of, other):
    await diary.say("I have a violin", suggested=["has a violin"])
    assert len(await diary.ask("my violin?")) == 2
    assert await (await diary_of(**other)).ask("my violin?") == []


async def test_search_follows_what_another_process_does(diary, data_dir, database_url):
    first = await diary.say("my violin is broken")
    await diary.say("soup for lunch")
    assert await diary.ask("my violin?") == ["my violin is broken"]
    async with open_database(data_dir, database_url) as other:
        await Diary(other, Memories(other, None), diary.owner).say("the violin is mended")
        async with other.write() as db:
            await db.run(delete(messages).where(messages.c.id == first))
    assert "my violin is broken" not in await diary.ask("my violin?")
    assert await diary.ask("is it broken?") == []
    assert (await diary.ask("my violin?"))[0] == "the violin is mended"


async def test_memory_moves_with_a_server(diary_of, database):
    old, new = await diary_of(place="telegram:-1"), await diary_of(place="telegram:-100")
    await old.say("I have a violin", suggested=["has a violin"])
    await new.say("soup for lunch")
    assert (len(await old.ask("my violin?")), len(await new.ask("my violin?"))) == (2, 0)
    async with database.write() as db:
        await servers.move(db, "telegram:-1", "telegram:-100")
    assert await old.ask("my violin?") == []
    assert (await new.ask("my violin?"))[:2] == ["has a violin", "I have a violin"]


async def test_the_index_goes_with_its_messages(diary, database):
    await diary.say("my violin is broken", "Oh no")
    async with database.write() as db:
        await db.run(delete(messages))
    assert await count(database, message_index) == 0


async def test_expiry_takes_only_what_is_old(diary, database, monkeypatch):
    monkeypatch.setattr(memories_module, "EXPIRY_BATCH", 2)
    for thing in ("jazz", "chess", "figs", "owls", "maps", "tea"):
        await diary.say(f"I like {thing}", suggested=[f"likes {thing}"])
    await diary.memories.expire(before=diary.now)
    assert [await count(database, table) for table in (messages, message_index, facts)] == [1, 1, 1]
    assert await diary.ask("tea?") == ["likes tea", "I like tea"]


async def test_cached_indexes_stay_within_their_size_and_load_in_pages(diary_of, database, monkeypatch):
    monkeypatch.setattr(search_index, "CACHE_BYTES", 9000)
    monkeypatch.setattr(search_index, "PAGE", 3)
    monkeypatch.setattr(search_index, "SLICE", 2)
    memories = Memories(database, None)
    diaries = [await diary_of(str(member), memories=memories) for member in range(6)]
    for diary in diaries:
        for line in ("soup", "rain", "trains", "figs", "violin"):
            await diary.say(line)
    for diary in diaries * 2:
        assert await diary.ask("violin?") == ["violin"]
    assert 0 < sum(each.size for each in memories._indexes._indexes.values()) <= 9000


class TopicEncoder:
    """Texts on one topic share a direction."""

    def __init__(self):
        self.texts = []

    async def encode(self, texts):
        self.texts += texts
        topics = [int("violin" in text or "小提琴" in text) for text in texts]
        return np.repeat(np.eye(2, dtype=np.float32), 192, axis=1)[topics] / 192**0.5


async def test_vectors_catch_up_once_and_join_the_search(diary_of, database):
    encoder = TopicEncoder()
    diary = await diary_of(memories=Memories(database, encoder))
    await diary.say("soup for lunch")
    await diary.memories.catch_up()
    await diary.say("I have a violin", suggested=["has a violin"])
    assert await diary.ask("小提琴呢？") == []
    encoder.texts.clear()
    for _ in range(2):
        assert not await diary.memories.catch_up()
    assert encoder.texts == ["has a violin", "I have a violin"]
    assert await diary.ask("小提琴呢？") == ["has a violin", "I have a violin"]


@pytest.mark.model
async def test_the_real_encoder_finds_a_memory_across_languages(diary_of, database):
    from bot.models.encoder import load_encoder

    encoder = await load_encoder("search")
    diary = await diary_of(memories=Memories(database, encoder))
    pairs = {
        "I started learning the violin last spring": "我在学什么乐器？",
        "我下个月要去日本旅行": "Where am I travelling next month?",
        "My brother broke his leg skiing": "¿Qué le pasó a mi hermano?",
        "我每天早上都去游泳": "what sport do I do in the mornings?",
    }
    for line in (*pairs, "The printer jammed again", "Soup for lunch"):
        await diary.say(line)
    await diary.memories.catch_up()
    assert [(await diary.ask(question))[:1] for question in pairs.values()] == [[line] for line in pairs]
    assert await diary.ask("Explain how volcanoes form") == []
    encoder.close()


def test_numpy_is_not_imported_without_the_encoder():
    code = "import sys, bot.memory.memories as m; m.Memories(None, None); sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


async def test_an_erasure_reaches_the_copies_that_moving_rows_between_pages_left(data_dir):
    seeded = random.Random(0)
    async with open_database(data_dir) as database:
        memories = Memories(database, None)
        async with database.write() as db:
            ids = [(await people.meet(db, "telegram", str(n), "Sam", "dm", 0)).person.id for n in range(4)]
            for _ in range(1500):
                owner = Owner(seeded.choice(ids), 1, "luna", "dm")
                said = f"secret{owner.person_id} " * seeded.randint(1, 30)
                line = {"by_persona": False, "speaker": "Sam", "at": 0}
                message_id = await history.add(db, owner, "here", turn_id=0, text=said, **line)
                await index.add(db, message_id, said)
            await db.run(update(message_index), vector=bytes(384))
        for person_id in ids[:3]:
            async with database.write() as db:
                await personal_data.erase_person(db, person_id, "dm", now=0)
        await memories.catch_up()
        stored = b"".join(path.read_bytes() for path in data_dir.glob("moodring.db*"))
    assert [f"secret{person_id}".encode() in stored for person_id in ids] == [False, False, False, True]


def test_dropping_an_indexs_last_message_leaves_it_as_it_was_before():
    def built(*terms):
        made = search_index.SearchIndex()
        line = {
            "conversation": "dm",
            "at": 0,
            "edits": 1,
            "person_id": 1,
            "speaker": "Luna",
            "by_persona": True,
            "opening": "I",
        }
        made.extend([line | {"id": number + 1, "terms": each} for number, each in enumerate(terms)])
        made.vectors, made.embedded = bytearray("".join(each[:3] for each in terms), "ascii"), len(terms)
        return made

    longer, shorter = built("bee hive", "bee jam", "bee wax"), built("bee hive", "bee jam")
    assert longer.drop_last()
    assert not longer.drop_last()
    assert vars(longer) | {"_last_rows": None} == vars(shorter) | {"_last_rows": None}
