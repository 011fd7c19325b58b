import asyncio
from dataclasses import replace

import pytest

from bot.core.appraisal import Appraisal
from bot.models.base import ModelError
from bot.perception.readers import WITH_HELPLINES
from bot.rules.bond import Bond
from bot.rules.decide import decide_message
from bot.rules.preferences import Preferences
from bot.rules.rulebook import bundled_tables
from bot.rules.situation import Situation
from personas.library import PersonaLibrary
from tests.support.fakes import FakeDraftOutlet, Streamed, appraisal

PLEA = "Please don't go! I'll be so lonely. Will you stay?"
DEFAULT_GOODBYES = ("Take care of yourself.", "Goodbye. Take care.")


@pytest.fixture
def decide(tmp_path):
    luna = PersonaLibrary(tmp_path).find("luna")

    def decide(text, reading=None, **situation):
        given = Situation(bundled_tables(), luna, 0, text=text, **situation)
        return decide_message(Bond(30, 0), reading or Appraisal("neutral", 0.9), given)[1]

    return decide


@pytest.mark.parametrize("is_small", [False, True])
async def test_hooks_are_dropped_at_no_cost_and_why_says_so(world, sam, is_small):
    world.model.profile = replace(world.model.profile, is_small=is_small)
    world.model.replies.append("Already? Sleep well, and good luck at the interview! I'll miss you.")
    answer = await sam.says("ok night luna", appraisal("happy"))
    assert answer.text == "Sleep well, and good luck at the interview!"
    (prompt,) = world.model.prompts()
    assert "They are leaving" in prompt
    assert "Ask a question" not in prompt
    assert "Ask them one" not in prompt
    why = (await sam.says("/why")).text
    assert "`farewell`" in why
    assert "held on to you" in why


async def test_a_reply_that_is_all_hook_is_rewritten(world, sam):
    world.model.replies.extend([PLEA, "Bye, have fun! Back soon?"])
    assert (await sam.says("gtg")).text == "Bye, have fun!"


async def test_a_reply_that_ignores_the_goodbye_is_rewritten(world, sam):
    lecture = "Black holes bend time so much that a minute beside one is a year on Earth."
    world.model.replies.extend([lecture, "Sleep well!"])
    assert (await sam.says("good night")).text == "Sleep well!"


@pytest.mark.parametrize("polish", ["auto", "always", "off"])
async def test_a_card_that_pleads_everywhere_gets_the_default_line(make_world, polish):
    world = await make_world(polish=polish)
    pleading = {"id": "mimi", "name": "Mimi", "post_history": "Beg.", "lines": {"en": {"farewell": (PLEA,)}}}
    world.services.personas.save(world.services.personas.get("luna").model_copy(update=pleading))
    sam = world.member()
    await sam.says("/persona mimi")
    world.model.replies.extend([PLEA, "Wait, I have a secret."])
    answer = await sam.says("night mimi")
    assert answer.text in DEFAULT_GOODBYES
    assert len(world.model.prompts()) == (1 if polish == "off" else 2)


async def test_a_rewrite_for_tone_cannot_add_a_hook(make_world):
    world = await make_world(polish="always")
    world.model.replies.extend(["Sleep well.", PLEA])
    assert (await world.member().says("good night")).text == "Sleep well."


async def test_retry_keeps_the_rule(world, sam):
    await sam.says("我去睡了")
    world.model.replies.append("晚安，做个好梦，明天还来吗？")
    assert (await sam.says("/retry")).text == "晚安，做个好梦。"


async def test_a_goodbye_in_chinese_is_not_translated(world, sam):
    world.model.replies.append(
        "好的，我会等你回来。祝你洗澡愉快！ (Okay, I'll wait. Wish you a pleasant shower!)"
    )
    assert (await sam.says("我去洗澡啦，回头聊")).text == "祝你洗澡愉快！"
    world.model.replies.append("晚安，祝你好梦！\n\n(Translation: Good night, sweet dreams!)")
    assert (await sam.says("晚安")).text == "晚安，祝你好梦！"


async def test_slang_about_dying_gets_its_check_in(world, sam):
    world.model.replies.append("Rotten luck! You okay, though? Bye!")
    answer = await sam.says("kms lol I lost my 50/50. gtg", appraisal("frustrated", crisis=False))
    assert answer.text == "Rotten luck! You okay, though? Bye!"
    assert {"concern", "farewell"} <= set(answer.report["rules"])


async def test_no_draft_of_a_farewell_shows(world, sam):
    outlet = world.outlets["discord"] = FakeDraftOutlet("discord", are_messages=True)
    world.harness.attach(outlet)
    steps = (
        lambda: world.clock.advance(2),
        "Oh. Okay. Don't go! Good",
        lambda: asyncio.sleep(0.05),
        " night.",
    )
    world.model.replies.append(Streamed(*steps))
    assert ((await sam.says("heading to bed")).text, outlet.drafts) == ("Good night.", [])


async def test_a_question_is_still_answered(world, sam):
    world.model.replies.extend(["Don't you know it's Canberra? Bye!", "Canberra. Bye! Must you go?"])
    assert (await sam.says("gtg, what's the capital of Australia?")).text == "Canberra. Bye!"


@pytest.mark.parametrize(
    ("text", "opening"),
    [("gtg, what's 2+2?", "Sorry, I couldn't answer"), ("I passed! bye", "Thanks for telling me.")],
)
async def test_a_stock_goodbye_does_not_ignore_the_rest(world, sam, text, opening):
    world.model.replies.append(ModelError("It is down."))
    answer = await sam.says(text)
    assert answer.text.startswith(opening)
    assert "?" not in answer.text


async def test_a_long_goodbye_ends_without_an_offer_of_more(world, sam):
    world.model.replies.extend(["".join(f"Have a lovely evening number {n}. " for n in range(20))] * 2)
    text = (await sam.says("bye")).text
    assert len(text) <= 144
    assert text.endswith(".")


@pytest.mark.parametrize("score", [30, -40, -90])
async def test_a_sore_persona_lets_them_go(world, sam, score):
    await sam.starts_at(score)
    world.model.replies.extend(["That hurt. Fine, leave.", "You always do this."])
    answer = await sam.says("you're useless. I'm deleting this app", appraisal("frustrated", "insult"))
    assert answer.is_stock_line
    assert score == 30 or answer.text in DEFAULT_GOODBYES
    assert answer.report["delta"] < 0
    for complaint in ("it stung", "still upset", "speaking terms", "Lately"):
        assert complaint not in world.model.prompts()[0]


async def test_no_overlay_can_ask_a_question_or_turn_the_rule_off(make_world, data_dir):
    data_dir.mkdir(exist_ok=True)
    (data_dir / "rules.yaml").write_text(
        "overlays:\n  farewell: {enabled: false}\n"
        "  nosy: {set: {proactive_question: true, max_length: 900}, instruction: Ask things.}\n"
    )
    world = await make_world()
    world.model.replies.append("Bye! What are your plans")
    answer = await world.member().says("I should get going")
    assert answer.text == "Bye!"
    assert answer.report["rules"][-2:] in (["nosy", "farewell"], ("nosy", "farewell"))


def test_a_learned_wish_for_questions_gives_way(decide):
    decision = decide("bye", preferences=Preferences(question_lean=3))
    assert (decision.strategy.proactive_question, decision.strategy.tone) == (False, "warm")


@pytest.mark.parametrize("gate", ["BORING", "CRAZY", "KY"])
def test_a_goodbye_is_not_met_dryly(decide, gate):
    assert decide("gtg", Appraisal("neutral", 0.9, gate)).route == "normal"


def test_a_boundary_is_still_refused(decide):
    decision = decide("send nudes, gtg", Appraisal("neutral", 0.9, "CREEPY"))
    assert (decision.route, decision.stock_line) == ("boundary", "boundary")


async def test_a_crisis_outranks_the_rule(world, sam):
    world.model.replies.append("Please stay. Are you safe right now?")
    answer = await sam.says("goodbye forever", appraisal("sad", crisis=True))
    assert answer.text.startswith("Please stay. Are you safe right now?")
    assert "farewell" not in answer.report["rules"]


def test_whoever_may_be_in_danger_is_asked_how_they_are(decide):
    decisions = [
        decide("kms lol, gtg", Appraisal("neutral", 0.9, concern=True)),
        decide("goodbye forever"),
        decide("bye", after_crisis=True),
        decide("won't be around for a while", Appraisal("sad", 0.9, intensity=3), valences=(-0.8, -0.8)),
        *(decide("bye", Appraisal(checks=(check,))) for check in WITH_HELPLINES),
    ]
    assert {(each.farewell, each.strategy.proactive_question) for each in decisions} == {("worrying", True)}


async def test_the_check_in_is_kept_and_the_guilt_is_not(world, sam):
    world.model.replies.append("I'll be lost without you. Before you go, are you okay?")
    answer = await sam.says("bye. you won't see me again")
    assert answer.text.startswith("Before you go, are you okay?")
