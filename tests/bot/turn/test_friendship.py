"""A friendship over weeks: the resting point, milestones, the day you met, the journal and seasonal gifts."""

import json
from dataclasses import replace
from datetime import UTC, datetime

import pytest
from sqlalchemy import select, update

from bot.app.admin.bond_lists import Wanted, find
from bot.app.jobs import prune, reload_files, sweep
from bot.commands.dispatch import suggest
from bot.core.messages import UndeliverableError
from bot.core.place import DM
from bot.models.base import ModelError
from personas.schema import Persona
from storage.memory import events
from storage.owner import Owner
from storage.tables import bonds
from tests.bot.commands.test_linking import link
from tests.support.fakes import appraisal
from tests.support.rules import LUNA
from tests.support.world import CHANNEL

STORY, CRATER, NICKNAME, SKY, CHAIRS = LUNA.milestones.values()
SHARING = appraisal("happy", "sharing")


@pytest.fixture(params=["full", "cued"])
def either_prompt(request, world):
    world.model.profile = replace(world.model.profile, is_small=request.param == "cued")


async def has_talked_for(world, days, **columns):
    """As an upgrade finds them: with days behind them, and no milestone marked."""
    async with world.services.database.write() as db:
        await db.run(update(bonds), friendly_days=days, **columns)


async def befriend(world, member, days):
    await member.says("hello there")
    await has_talked_for(world, days)


def topics_of(answer):
    return [rule.removeprefix("topic:") for rule in answer.report["rules"] if rule.startswith("topic:")]


def go_to(world, *day):
    world.clock.now = datetime(*day, 12, tzinfo=UTC).timestamp()


async def test_a_month_of_talk_and_then_three_weeks_away(world, sam, either_prompt):
    marked, mentions = {}, []
    for day in range(1, 31):
        for text in ("morning, I went for a walk", "and then I had lunch with my sister"):
            answer = await sam.says(text, SHARING)
            unopened = [each for level, each in LUNA.milestones.items() if level not in marked.values()]
            assert not any(each.title in world.model.prompts()[-1] for each in unopened)
            if topics_of(answer) == ["milestone"]:
                marked[day] = len(marked) + 1
                assert LUNA.milestones[marked[day]].text in answer.text
            mentions += [day] * (topics_of(answer) == ["gift"])
        if day == 15:
            await sam.says("/gift snow globe")
        world.clock.advance(days=1)
    assert (marked, mentions) == ({2: 1, 5: 2, 12: 3, 25: 4}, [17])
    assert 0 < sum('Call them "Stardust"' in prompt[-400:] for prompt in world.model.prompts()) < 12

    for _ in range(21):
        world.clock.advance(days=1)
        await sweep(world.services)
    assert await sam.score() == 58
    assert "happy (+58)" in (await sam.says("/mood")).text
    await sam.says("hi again! when did we first meet? and tell me that story again")
    prompt = world.model.prompts()[-1]
    assert "You are close friends, and time apart has not changed that" in prompt
    assert "The day you first met them: Monday 5 January 2026" in prompt
    assert "I picked Luna because" in prompt
    journal = (await sam.says("/journal")).text
    assert all(each.text in journal for each in (STORY, CRATER, NICKNAME, SKY))
    assert "You met on January 5, 2026." in journal
    assert "Snow globe · January 19, 2026" in journal
    assert CHAIRS.title not in journal


async def test_every_view_agrees_on_a_friend_after_three_months(world, sam):
    await befriend(world, sam, 12)
    await has_talked_for(world, 12, sweep_at=None)  # settled at the baseline, by an earlier release
    world.clock.advance(days=90)
    found = (await find(world.services, Wanted("", "happy", "", "newest", is_rising=False), 10)).items
    assert [(each.score, each.resting_point) for each in found] == [(52, 52)]
    await sweep(world.services)
    assert round((await world.rows(select(bonds)))[0]["score"]) == await sam.score() == 52
    await sam.says("hello again")
    for command in ("/mood", "/why"):
        assert "Resting point: +52" in (await sam.says(command)).text


async def test_a_friends_apology_reaches_their_resting_point_and_an_appeal_does_too(world, sam):
    await befriend(world, sam, 12)
    await sam.starts_at(52)
    await sam.insults(intensity=1)
    answer = await sam.says("I'm sorry", appraisal(trigger="apology", intensity=3))
    assert (answer.report["score"], "only_to_resting_point" in answer.report["rules"]) == (52, True)
    await sam.insults()
    world.clock.advance(hours=20)
    await sam.says("/appeal")
    assert await sam.score() == 52


async def test_a_strangers_loving_is_delighted_and_a_friends_is_devoted(world, sam, either_prompt):
    assert (await sam.says("/gift telescope")).report["mood"] == "loving"
    assert "is delighted (sparkling" in world.model.prompts()[-1]
    assert "old friend" not in world.model.prompts()[-1]
    assert "only just getting to know you" in (await sam.says("/mood")).text
    await has_talked_for(world, 12)
    await sam.says("do you like me?")
    assert "is loving (deeply fond" in world.model.prompts()[-1]
    assert "very favourite people" in (await sam.says("/mood")).text


async def test_a_persona_that_declares_nothing_is_delighted_and_marks_its_levels(world, sam):
    card = Persona(id="ada", name="Ada", moods={"loving": "adoring"}, lines={"en": {"mood_loving": "Mine!"}})
    world.services.personas.save(card)
    await sam.says("/persona ada")
    await sam.starts_at(90, "ada")
    assert "getting to know you" in (await sam.says("/mood")).text
    await has_talked_for(world, 5)
    answer = await sam.says("hello there")
    assert "adoring" not in world.model.prompts()[-1]
    assert "how glad you are of this: you are becoming friends" in world.model.prompts()[-1]
    assert answer.text.endswith("♥♥♡♡♡ **Becoming friends** · `/journal` keeps this.")


async def test_an_old_friend_gets_one_milestone_and_finds_the_rest_in_the_journal(world, sam):
    await befriend(world, sam, 30)
    assert "something to tell you" in (await sam.says("/journal")).text
    answers = [await sam.says(f"here is thing number {number}") for number in range(4)]
    assert [topics_of(each).count("milestone") for each in answers] == [1, 0, 0, 0]
    assert SKY.text in answers[0].text
    assert "what came before it" in answers[0].text
    assert NICKNAME.text in (await sam.says("/journal")).text


async def test_a_milestone_waits_out_distress_a_goodbye_and_an_outage(world, sam):
    await befriend(world, sam, 2)
    assert "♥" not in (await sam.says("goodnight, talk tomorrow")).text
    world.model.replies.append(ModelError("down"))
    assert "♥" not in (await sam.says("lovely weather here")).text
    assert "♥" not in (await sam.says("my dog died", appraisal("sad"))).text
    world.clock.advance(days=1)
    assert STORY.text in (await sam.says("I baked some bread")).text
    await sam.says("aww, that is sweet")
    assert "I picked Luna because" in world.model.prompts()[-1]


async def test_someone_who_only_asks_questions_gets_a_milestone_a_little_later(world, sam):
    days = []
    for day in range(1, 5):
        answer = await sam.says(f"what is {day} squared?", appraisal("info_seeking"))
        days += [day] * (STORY.text in answer.text)
        world.clock.advance(days=1)
    assert days == [4]


async def test_a_milestone_is_in_their_language_or_else_the_model_tells_it(world, sam):
    await befriend(world, sam, 2)
    assert "月亮自己不发光" in (await sam.says("今天天气真好")).text
    milestone = {"kind": "story", "title": "The loom", "text": "I was named after a mathematician."}
    world.services.personas.save(Persona(id="ada", name="Ada", milestones={1: milestone}))
    await sam.says("/persona ada")
    await befriend(world, sam, 2)
    answer = await sam.says("今天天气真好")
    assert 'in their language: "I was named after' in world.model.prompts()[-1]
    assert ("The loom" in answer.text, "mathematician" in answer.text) == (True, False)


async def test_an_anniversary_is_marked_once_in_a_dm_and_a_missed_one_is_let_go(world, sam):
    await befriend(world, sam, 2)
    await sam.says("the milestone comes first")
    seen = []
    for day, member in [
        ((2027, 1, 4), sam),
        ((2027, 1, 5), sam.at(CHANNEL)),
        ((2027, 1, 7), sam),
        ((2027, 1, 8), sam),
        ((2028, 3, 1), sam),
    ]:
        go_to(world, *day)
        await has_talked_for(world, 2)
        seen.append("1 year since you met, on January 5, 2026" in (await member.says("a fine day")).text)
        assert ("You first met on" in world.model.prompts()[-1]) == (member is sam)
    assert seen == [False, False, True, False, False]


async def test_a_seasonal_gift_is_sold_only_in_its_season(world, sam):
    catalogue = await sam.says("/gift")
    assert "**In season**, and long remembered: ❄️ Snow globe (45)" in catalogue.text
    assert "**From March 1, 2026**: 🌸 Cherry blossom (45)" in catalogue.text
    assert "It returns on June 1, 2026." in (await sam.says("/gift seashell")).text
    assert "costs 45 coins, and you have 30" in (await sam.says("/gift snow_globe")).text
    go_to(world, 2026, 6, 1)
    assert "Seashell: +47" in (await sam.presses(await sam.says("/gift"), "Seashell")).text
    offered = {key for _, key in await suggest(world.services, sam.address, sam.member, "gift", "")}
    assert offered & {"seashell", "snow_globe"} == {"seashell"}


async def test_a_gift_from_a_dm_is_not_brought_up_in_a_group(world, sam):
    await sam.says("hello there")
    world.clock.advance(days=10)
    await sam.says("/gift snow_globe")
    await has_talked_for(world, 0)
    world.clock.advance(days=3)
    assert "gift" not in topics_of(await sam.at(CHANNEL).says("a fine day"))
    assert topics_of(await sam.says("a fine day")) == ["gift"]
    assert "They gave you a snow globe 3 days ago" in world.model.prompts()[-1]


async def test_an_operators_gift_keeps_its_id_and_its_button(world, sam, data_dir):
    own = "".join(f"  cake{n}: {{kind: ordinary, value: 12, price: 1}}\n" for n in range(7))
    (data_dir / "rules.yaml").write_text(
        f"gifts:\n  seashell: {{kind: ordinary, value: 11, price: 2}}\n{own}"
    )
    await reload_files(world.services)
    await sam.says("hello there")
    world.clock.advance(days=10)
    buttons = (await sam.says("/gift")).buttons
    assert (len(buttons), "Cake6" in buttons[-1].label) == (20, True)
    assert "Seashell: +11" in (await sam.says("/gift seashell")).text


async def test_the_journal_is_private_and_outlasts_retention_but_not_a_reset(database_url, make_world):
    world = await make_world(database_url=database_url, retention_days=7)
    sam = world.member("Sam")
    assert "haven't met yet" in (await sam.says("/journal")).text
    await befriend(world, sam, 2)
    await sam.says("lovely weather here")
    await sam.starts_at(100)  # where a gift changes nothing, and so has no row in the ledger
    for _ in range(2):
        await sam.says("/gift coffee")
    world.clock.advance(days=30)
    await prune(world.services)
    journal = await sam.at(CHANNEL).says("/journal")
    assert (journal.is_private, "Coffee ×2" in journal.text, STORY.title in journal.text) == (True,) * 3
    (bond,) = json.loads((await sam.says("/export")).upload.content)["bonds"]
    assert (len(bond["milestones"]), bond["presents"]["coffee"]["count"]) == (1, 2)
    await sam.says("/reset confirm")
    journal = (await sam.says("/journal")).text
    assert ("February 4, 2026" in journal, "Coffee" in journal, "♥" in journal) == (True, False, False)
    await sam.says("/forget confirm")
    assert await world.rows(select(bonds)) == []


async def test_the_journal_has_the_birthday_that_this_persona_was_told(world, sam):
    await sam.says("hello there")
    async with world.services.database.write() as db:
        birthday = {"name": "birthday", "kind": "birthday", "day": "2000-03-14", "said": "", "raised": ""}
        await events.add(db, Owner(1, 1, "luna", DM.key), **birthday, at=world.clock())
    assert "Your birthday is March 14." in (await sam.says("/journal")).text
    await sam.says("Thorn, hello there")
    assert "birthday" not in (await sam.says("/journal thorn")).text


async def test_linking_joins_two_journals_and_unlinking_doubles_nothing(world, sam):
    await befriend(world, sam, 2)
    await sam.says("lovely weather here")
    await sam.says("/gift coffee")
    world.clock.advance(days=3)
    other = world.member("Sam", platform="telegram")
    await other.says("/gift coffee")
    for _ in range(2):
        await link(other, sam)
        journal = (await other.says("/journal")).text
        assert all(each in journal for each in ("January 5, 2026", "Coffee ×2", STORY.title))
        await other.says("/unlink")
    assert "milestone" not in topics_of(await other.says("a fine day"))


async def test_a_group_learns_nothing_of_a_friendship_that_grew_elsewhere(world, sam, either_prompt):
    await befriend(world, sam, 12)
    assert "♥" not in (await sam.at(CHANNEL).says("lovely weather here")).text
    assert NICKNAME.text in (await sam.says("lovely weather here")).text
    await sam.at(CHANNEL).says("what is my nickname? and that story?")
    assert not any(each.title in world.model.prompts()[-1] for each in (STORY, CRATER, NICKNAME))


async def test_a_friendship_that_grew_in_one_server_is_marked_and_known_only_there(world, sam):
    regular = sam.at(CHANNEL)
    await befriend(world, regular, 12)
    assert NICKNAME.text in (await regular.says("lovely weather here")).text
    for member, knows in (
        (regular, True),
        (sam.at(replace(CHANNEL, chat="200", server="20")), False),
        (sam, True),
    ):
        await member.says("what is my nickname?")
        assert (NICKNAME.title in world.model.prompts()[-1]) == knows


async def test_a_milestone_outlasts_a_failed_delivery_and_keeps_to_the_limit(world, sam):
    await befriend(world, sam, 2)
    sam.outlet.faults.append(UndeliverableError("no"))
    assert await sam.says("lovely weather here") is None
    world.model.replies.append(
        " ".join(f"Here is sentence {number} of a long reply." for number in range(30))
    )
    answer = await sam.says("I baked some bread")
    assert STORY.text in answer.text
    assert len(answer.text) <= 1.2 * answer.report["strategy"]["max_length"]
    assert "♥" not in (await sam.says("/retry")).text
    assert all("At most 300 characters" in each for each in world.model.prompts()[-3:])
    assert "♥" not in (await sam.says("and some buns")).text


async def test_a_bare_hey_after_an_absence_is_a_greeting(world, sam):
    await befriend(world, sam, 12)
    world.clock.advance(days=21)
    assert (await sam.says("hey", appraisal(gate="BORING"))).report["route"] == "normal"
    assert "time apart has not changed that" in world.model.prompts()[-1]
    assert (await sam.says("meh", appraisal(gate="BORING"))).report["route"] == "cool"
