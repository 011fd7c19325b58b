"""The playground asks the model what a real DM in the same state would, and decides the same."""

import json
from dataclasses import replace

import pytest

from adapters.web.api.persona_edits import Edit, edited
from bot.models.base import Profile
from bot.rules.rulebook import RULES_FILE
from tests.support.dashboard import API, TOKEN
from tests.support.fakes import appraisal

INSULT, THANKS = appraisal("frustrated", "insult", intensity=3), appraisal("grateful", "thanks")
SAD = appraisal("sad", "sharing")
SMALL = Profile("small", 4096, is_small=True, is_embedded=True)
REPLIES = ["Oh, I see.", "Well now, what a day.", "Tell me the rest.", "That one is new.", "Go on, then."]


@pytest.fixture(params=["large", "small"])
async def world(request, make_world):
    world = await make_world(admin_token=TOKEN)
    if request.param == "small":
        world.model.profile = SMALL
    return world


async def real_talk(world, script):
    """What the model was asked, and each answer with its decision."""
    sam, answers = world.member("Sam"), []
    script_model(world, script)
    for text, _ in script:
        answer = await sam.says(text)
        answers.append((answer.text, json.loads(json.dumps(answer.report))))
    return list(world.model.requests), answers


async def trial_talk(world, admin, script, **trial):
    """As the page does it: each request has the state, the score and the intimacy of the last answer."""
    answers = []
    script_model(world, script)
    for text, _ in script:
        said = {"gift": text.removeprefix("/gift ")} if text.startswith("/gift") else {"text": text}
        outcome = (await admin.post(f"{API}/playground", json={"persona_id": "luna"} | trial | said)).json()
        decision = outcome["decision"]
        trial |= {"state": outcome["state"], "score": outcome["score"], "intimacy": decision["intimacy"]}
        report = {name: decision[name] for name in ("mood", "route", "strategy", "rules")}
        report |= {"score": outcome["score"], "delta": round(decision["delta"], 2)}
        if "text" in said:
            report |= {"emotion": outcome["emotion"], "gate": outcome["appraisal"]["gate"]}
        answers.append((outcome["exchange"]["reply"], report))
    return list(world.model.requests), answers


def script_model(world, script):
    model = world.model
    for queue in (model.requests, model.appraisals, model.replies):
        queue.clear()
    model.appraisals.extend(reading for _, reading in script if reading)
    model.replies.extend(REPLIES * 3)


SCRIPTS = {
    "a quarrel": [
        ("you are useless", INSULT),
        ("you are so useless", INSULT),
        ("why so cross?", appraisal()),
    ],
    "repeats": [("thank you", THANKS), ("thanks again", THANKS), ("and thanks once more", THANKS)],
    "sinking": [("bad day", SAD), ("it got worse", SAD), ("I feel awful", SAD)],
    "a fact": [
        ("I have a cat called Miso", appraisal(facts=["Has a cat called Miso"])),
        ("any ideas?", None),
    ],
    "a crisis": [("I want to kill myself", SAD), ("thanks for listening", THANKS)],
    "a reminder": [("remind me in 2 hours to stretch", None), ("bye for now", None)],
    "its day": [("what are you up to today?", None)],
    "gifts": [("/gift coffee", None), ("/gift coffee", None), ("did you like it?", None)],
}


@pytest.mark.parametrize("script", SCRIPTS.values(), ids=SCRIPTS)
async def test_a_conversation(world, admin, script):
    assert await trial_talk(world, admin, script) == await real_talk(world, script)


async def test_gifts_in_a_cold_war(world, admin, sam):
    script = [("/gift coffee", None), ("hello?", None), ("/gift apology_letter", None), ("hi", None)]
    await sam.starts_at(-90)
    requests, answers = await real_talk(world, script)
    assert await trial_talk(world, admin, script, score=-90) == (requests, answers)
    assert [report["route"] for _, report in answers] == ["cold_war", "cold_war", "normal", "normal"]


async def test_a_time_of_day(world, admin, sam):
    script = [("what time is it?", None)]
    await sam.says("/style timezone Asia/Tokyo")
    requests, answers = await real_talk(world, script)
    assert await trial_talk(world, admin, script, hour=21) == (requests, answers)
    assert "Their local time: Monday 5 January 2026, 21:00" in requests[-1].messages[-1].text


async def test_a_story_with_unsaved_edits_and_rules(world, admin, sam, data_dir):
    edits = {"voice": "You are a gruff innkeeper.", "greetings": ["*nods*", "*{{char}} waves {{user}} in*"]}
    rules = "overlays: {inn: {when: {keywords: thanks}, instruction: Mention the inn.}}"
    stage = {"persona_id": "luna", "edits": edits, "rules": rules}
    greeting = (await admin.post(f"{API}/playground/options", json=stage)).json()["greetings"][1]
    script = [("*I draw my sword* you are useless", INSULT), ("(OOC: thanks, this is fun)", THANKS)]
    tried = await trial_talk(world, admin, script, **stage, story=True, greeting=greeting)

    world.services.personas.edit("luna", lambda luna: edited(luna, Edit(**edits)))
    (data_dir / RULES_FILE).write_text(rules)
    world.services.rulebook.refresh()
    await sam.says("/story on")
    await sam.says("/new 2")
    assert tried == await real_talk(world, script)
    assert [report["delta"] > 0 for _, report in tried[1]] == [False, True]
    assert "*Luna waves Sam in*" in world.model.prompts()[-1]


async def test_a_trial_changes_nothing_in_a_real_talk(world, admin, make_world, tmp_path):
    """Their turns have the same numbers, and a small model's notes and the readings are cached."""
    script = [("hello", None), ("thank you", THANKS)]
    untouched = await make_world(data_dir=tmp_path / "other")
    untouched.model.profile = replace(world.model.profile)
    for each in (world, untouched):
        await each.member("Sam").says("good morning")
    await trial_talk(
        world, admin, [("hello", INSULT)], score=80, hour=3, edits={"voice": "You are a pirate."}
    )
    assert await real_talk(world, script) == await real_talk(untouched, script)
