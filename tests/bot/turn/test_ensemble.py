"""Several personas answering one message, in turn or by a hand-off."""

import asyncio
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest
from sqlalchemy import select

from bot.app.admin.overview import Appeals, read_overview
from bot.app.harness import Harness
from bot.core.messages import Quotation, UndeliverableError
from bot.models.base import ModelError, Profile
from bot.models.tokens import count_prompt
from bot.rules.ensemble import AFTER_OTHERS, HANDED_OVER, OTHERS_FOLLOW
from bot.turn.dry_run import DryRun
from storage import history
from storage.tables import ledger, messages, turns
from tests.support.fakes import FakeReactionOutlet, Streamed, appraisal
from tests.support.processes import eventually
from tests.support.world import CHANNEL

BOTH = "Luna and Thorn, who wins?"
STUDY = """
overlays:
  study_help:
    when: {persona: [luna, ziggy], keywords: [exam, 考试]}
    instruction: Offer to quiz them.
    hand_to: sage
"""


@pytest.fixture(params=["dm", "group"])
def asker(request, sam):
    return sam if request.param == "dm" else sam.at(CHANNEL)


@pytest.fixture
def rules(world, data_dir):
    def write(text=STUDY):
        (data_dir / "rules.yaml").write_text(text, encoding="utf-8")
        assert world.services.rulebook.refresh() == []

    return write


async def answers(visitor, text, reading=None, **fields):
    if reading:
        visitor.world.model.appraisals.append(reading)
    return await visitor.deliver(visitor.inbound(text, **fields))


def speakers(sent):
    return [each.speaker.id for each in sent if each.speaker]


async def lines(world):
    return [row["text"] for row in await world.rows(select(messages).order_by(messages.c.id))]


def meanwhile(action, reply):
    """A reply during whose writing something else happens."""
    return Streamed(action, reply)


async def test_both_answer_in_the_order_named_and_the_second_hears_the_first(world, asker):
    world.model.replies.extend(["The bear, obviously.", "Wrong. The shark."])
    sent = await answers(asker, "Thorn and Luna, who wins?")
    assert speakers(sent) == ["thorn", "luna"]
    assert len({each.key for each in sent}) == 2
    assert [bool(each.notice) for each in sent] == [True, False]
    first, second = world.model.prompts()
    assert OTHERS_FOLLOW in first
    assert "who wins?\n\nThorn [another character]: The bear, obviously.\n\n" in second
    assert (second.count("who wins?"), second.count("The bear"), AFTER_OTHERS in second) == (1, 1, True)
    assert len(world.model.prompts(appraisals=True)) == 1
    rows = await world.rows(select(messages).where(~messages.c.by_persona))
    assert len(rows) == len({row["conversation"] for row in rows}) == (1 if asker.address.in_group else 2)


async def test_a_small_model_is_shown_the_first_reply_too(world, asker):
    world.model.profile = Profile("small", 2048, is_embedded=True)
    world.model.replies.append("The bear, obviously.")
    await answers(asker, BOTH)
    second = world.model.prompts()[-1]
    assert "who wins?\n\nLuna [another character]: The bear, obviously.\n\n(" in second
    assert AFTER_OTHERS in second


async def test_a_small_model_is_not_shown_the_notes_meant_for_another_persona(world, asker):
    world.model.profile = Profile("small", 2048, is_embedded=True)
    await answers(asker, "Luna, how was your day?")
    await answers(asker, BOTH)
    await answers(asker, "Thorn, are you sure?")
    first, last = world.model.prompts()[1], world.model.prompts()[-1]
    assert (OTHERS_FOLLOW in first, OTHERS_FOLLOW in last) == (True, False)


async def test_neither_writes_the_others_lines_nor_repeats_them(world, asker):
    world.model.replies.extend(["The bear.\nThorn: The shark.", "The bear.", "The shark.\nLuna: Fine."])
    assert [each.text for each in await answers(asker, BOTH)] == ["The bear.", "The shark."]


async def test_each_bond_is_scored_once_however_often_the_message_is_delivered(world, asker):
    world.model.appraisals.append(appraisal("grateful", "thanks"))
    inbound = asker.inbound("thanks Luna and Thorn")
    assert speakers(await asker.deliver(inbound)) == ["luna", "thorn"]
    assert await asker.deliver(inbound) == []
    scored = await world.rows(select(ledger).where(ledger.c.rule == "thanks").order_by(ledger.c.id))
    assert [row["persona_id"] for row in scored] == ["luna", "thorn"]


async def test_each_answers_from_its_own_mood(asker):
    await asker.starts_at(-90, "luna")
    assert [each.report["route"] for each in await answers(asker, BOTH)] == ["cold_war", "normal"]


async def test_nothing_else_of_the_first_dm_reaches_the_second(world, sam):
    await sam.says("I have a cat called Biscuit", appraisal(facts=["has a cat called Biscuit"]))
    await answers(sam, "Luna and Thorn, is a cat best?", appraisal(subtext="they are thinking of Biscuit"))
    first, second = world.model.prompts()[-2:]
    assert ("Biscuit" in first, "Biscuit" in second) == (True, False)


async def test_a_fourth_name_is_left_out_and_no_reply_summons_anyone(world, asker):
    world.model.replies.extend(["Sage, what say you?", "Luna and Sage, well?", "Luna, back to you."])
    sent = await answers(asker, "Luna, Thorn, Ziggy and Sage, who wins?")
    assert speakers(sent) == ["luna", "thorn", "ziggy"]
    assert "what say you?\n\nThorn [another character]: Luna and Sage, well?" in world.model.prompts()[-1]
    why = (await asker.says("/why")).text
    assert "in turn: Luna, Thorn, Ziggy\n- Too many at once, so not asked: Sage" in why


async def test_two_names_outrank_a_reply_and_both_see_the_quote(world, sam):
    sam = sam.at(CHANNEL)
    by_sage = await sam.says("Sage, a riddle please")
    sent = await answers(sam, BOTH, reply_to=by_sage.key, quote=Quotation("", "river", is_excerpt=True))
    assert speakers(sent) == ["luna", "thorn"]
    assert all('Sage, who wrote: "river"' in each for each in world.model.prompts()[-2:])


async def test_fragments_reach_both(world, asker):
    world.model.gate.clear()
    for text in ("Luna, listen", "Luna and Thorn, quick one", "bear or shark?"):
        await world.harness.accept(asker.inbound(text))
    world.model.gate.set()
    await world.harness.idle()
    assert speakers(asker.outlet.sent) == ["luna", "thorn"]
    assert "bear or shark?" in world.model.prompts()[-1]


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        ("Luna and Thorn, I want to kill myself", appraisal("sad", crisis=True)),
        ("Luna and Thorn, this exam makes me want to die lol", appraisal("frustrated", crisis=False)),
        ("Luna and Thorn, take it off", appraisal(gate="CREEPY", risk=6)),
    ],
)
async def test_a_crisis_a_concern_and_a_refusal_get_one_voice(asker, text, reading):
    assert speakers(await answers(asker, text, reading)) == ["luna"]


async def test_nobody_follows_a_reply_that_failed_or_never_arrived(world, asker):
    world.model.replies.append(ModelError("down"))
    assert speakers(await answers(asker, BOTH)) == ["luna"]
    asker.outlet.faults.append(UndeliverableError("blocked"))
    assert await answers(asker, BOTH) == []
    assert await world.rows(select(turns).where(turns.c.kind == "relay")) == []


@pytest.mark.parametrize(("limit", "expected"), [(20, []), (40, ["luna"])])
async def test_the_token_limit_gives_one_notice(make_world, limit, expected):
    sam = (await make_world(daily_token_limit=limit)).member()
    sent = await answers(sam, "Luna, Thorn and Sage, who wins?")
    assert (speakers(sent), len(sent)) == (expected, len(expected) + 1)
    assert "today's limit" in sent[-1].text


async def test_it_counts_as_one_message_toward_the_rate_limit(make_world):
    sam = (await make_world(user_messages_per_minute=1)).member()
    assert speakers(await answers(sam, BOTH)) == ["luna", "thorn"]
    (notice,) = await answers(sam, BOTH)
    assert "a lot at once" in notice.text


async def test_an_edit_reaches_the_second_and_every_history(world, asker):
    said = asker.inbound(BOTH)
    world.model.replies.append(meanwhile(lambda: world.harness.edit(replace(said, text="who loses?")), "Me."))
    await asker.deliver(said)
    assert "who loses?" in world.model.prompts()[-1]
    assert "who wins?" not in world.model.prompts()[-1]
    await world.harness.edit(replace(said, text="who draws?"))
    assert {text for text in await lines(world) if "who" in text} == {"who draws?"}
    await world.harness.delete(asker.address, [said.message_id])
    assert not any("who" in text for text in await lines(world))


@pytest.mark.parametrize("answered", [0, 1])
async def test_a_deletion_stops_whoever_has_not_answered(world, asker, answered):
    said = asker.inbound("Luna, Thorn and Sage, who wins?")
    deleting = meanwhile(lambda: world.harness.delete(asker.address, [said.message_id]), "The shark.")
    world.model.replies.extend([*["The bear."] * answered, deleting])
    assert speakers(await asker.deliver(said)) == ["luna"] * answered
    assert await lines(world) == ["The bear."] * answered


async def test_a_fresh_start_with_the_second_is_not_undone_by_the_message_before_it(world, asker):
    await asker.says("/persona thorn")
    start = await asker.score("thorn")
    world.model.replies.append(
        meanwhile(lambda: world.harness.accept(asker.inbound("/reset confirm")), "Ow.")
    )
    sent = await answers(asker, "Luna, Thorn and Sage, you are useless", appraisal("frustrated", "insult"))
    assert speakers(sent) == ["luna", "sage"]
    assert await asker.score("thorn") == start


async def test_forget_stops_the_second(world, asker):
    forgetting = meanwhile(lambda: world.harness.accept(asker.inbound("/forget confirm")), "The shark.")
    world.model.replies.extend(["The bear.", forgetting])
    assert speakers(await answers(asker, BOTH)) == ["luna"]
    assert await lines(world) == []


async def test_a_crash_between_the_two_gives_the_second_once(world, asker):
    is_writing = asyncio.Event()
    world.model.replies.extend(["The bear.", Streamed(is_writing.set, asyncio.Event().wait)])
    world.model.appraisals.append(appraisal("grateful", "thanks"))
    await world.harness.accept(asker.inbound(BOTH))
    await is_writing.wait()
    await world.harness.close(0)
    world.harness = Harness(world.services)
    world.harness.attach(asker.outlet)
    await world.harness.idle()
    assert speakers(asker.outlet.sent) == ["luna", "thorn"]
    assert world.model.prompts()[-1].count("The bear.") == 1
    assert len(await world.rows(select(ledger).where(ledger.c.rule == "thanks"))) == 2


async def test_retry_replaces_one_reply_and_calls_nobody_again(world, asker):
    world.model.replies.extend(["The bear.", "The shark.", "Neither.", "The otter."])
    by_luna, _ = await answers(asker, BOTH)
    assert speakers(await answers(asker, "/retry")) == ["thorn"]
    assert "who wins?\n\nLuna [another character]: The bear." in world.model.prompts()[-1]
    assert speakers(await answers(asker, "/retry", reply_to=by_luna.key)) == ["luna"]
    assert [text for text in await lines(world) if text != BOTH] == ["Neither.", "The otter."]


async def test_one_misreading_takes_one_appeal_and_counts_once(world, asker):
    before = await asker.score("luna"), await asker.score("thorn")
    await answers(asker, "Luna and Thorn, you are useless", appraisal("frustrated", "insult"))
    assert await asker.score("thorn") < before[1]
    assert "The same message is taken back with" in (await asker.says("/appeal")).text
    assert (await asker.score("luna"), await asker.score("thorn")) == before
    assert (await asker.says("/appeal")).speaker is None
    overview = await read_overview(world.services, "day")
    assert (overview.messages, overview.readings.count) == (1, 1)
    assert overview.appeals == {"insult": Appeals(losses=1, appeals=1)}


async def test_an_appeal_leaves_another_messages_loss_standing(world, asker):
    await answers(asker, "Luna and Thorn, you are useless", appraisal("frustrated", "insult"))
    world.clock.advance(1)
    await answers(asker, "Luna, you are useless", appraisal("frustrated", "insult"))
    hurt = await asker.score("thorn")
    assert "same message" not in (await asker.says("/appeal")).text
    assert await asker.score("thorn") == hurt


async def test_a_rule_hands_a_message_over_with_a_line_in_character(world, asker, rules):
    rules()
    line, answer = await answers(asker, "thanks! now my exam", appraisal("grateful", "thanks"))
    assert speakers([line, answer]) == ["luna", "sage"]
    assert "Sage" in line.text
    (prompt,) = world.model.prompts()
    assert f"now my exam\n\nLuna [another character]: {line.text}" in prompt
    assert HANDED_OVER in prompt
    assert "Offer to quiz them." in prompt
    assert (await asker.score("luna"), await asker.score("sage")) == (32, 30)
    why = (await asker.says("/why")).text
    assert "+2, to +32 (content)\n- Hand-off: the rule `study_help` passed it from Luna to Sage" in why
    assert (await asker.says("and why?", reply_to=answer.key)).speaker.id == "sage"
    world.clock.advance(hours=1)
    assert (await asker.says("hello again")).speaker.id == "luna"


@pytest.mark.parametrize(("emotion", "is_her_own"), [("anxious", True), ("neutral", False)])
async def test_an_upset_persona_hands_over_in_plain_words_unless_they_need_care(
    world, sam, rules, emotion, is_her_own
):
    rules()
    await sam.starts_at(-40)
    line, _ = await answers(sam, "my exam is tomorrow", appraisal(emotion))
    own = world.services.personas.get("luna").lines["en"]["hand_off"]
    assert (line.text.replace("Sage", "{{other}}") in own) == is_her_own


async def test_a_hand_off_in_chinese(sam, rules):
    rules()
    line, _ = await answers(sam, "我明天有考试")
    assert "Sage" in line.text
    assert "我" in line.text


async def test_a_hand_off_carries_nothing_that_the_first_knows(world, sam, rules):
    rules()
    await sam.says("I study chemistry", appraisal(facts=["studies chemistry"]))
    for place in (sam, sam.at(CHANNEL)):
        assert speakers(await answers(place, "my exam!", appraisal(subtext="chemistry"))) == ["luna", "sage"]
        assert "chemistry" not in world.model.prompts()[-1]


async def test_hand_offs_neither_chain_nor_loop(sam, rules):
    rules("overlays: {a: {hand_to: luna}, b: {hand_to: Sage}, c: {hand_to: thorn}}")
    assert speakers(await answers(sam, "hello")) == ["luna", "sage"]
    assert speakers(await answers(sam, "Thorn and Ziggy, hello")) == ["thorn", "ziggy"]


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        ("I want to kill myself", appraisal("sad", crisis=True)),
        ("this exam makes me want to die lol", appraisal("frustrated", crisis=False)),
        ("take it off", appraisal(gate="CREEPY", risk=6)),
        ("gotta go, bye", appraisal()),
        ("hello", ModelError("down")),
    ],
)
async def test_nobody_is_handed_off_when_it_would_be_unkind(asker, rules, text, reading):
    rules("overlays: {always: {when: {route: [normal, boundary]}, hand_to: sage}}")
    assert speakers(await answers(asker, text, reading)) == ["luna"]


async def test_nor_in_the_aftercare(asker, rules):
    rules()
    await asker.says("I want to kill myself", appraisal("sad", crisis=True))
    assert speakers(await answers(asker, "it's the exam")) == ["luna"]


@pytest.mark.parametrize("cold", ["luna", "sage"])
@pytest.mark.parametrize("emotion", ["neutral", "sad"])
async def test_nor_in_a_cold_war_with_either(sam, rules, cold, emotion):
    rules("overlays: {always: {when: {route: [normal, cold_war]}, hand_to: sage}}")
    await sam.starts_at(-90, cold)
    assert speakers(await answers(sam, "my exam", appraisal(emotion))) == ["luna"]


async def test_the_first_answers_when_the_other_is_unknown_or_not_allowed(world, rules, caplog):
    rules("overlays: {a: {hand_to: nobody}, b: {hand_to: sage}}")
    mo = world.member("Mo", CHANNEL, is_moderator=True)
    await mo.says("/server personas luna thorn")
    world.model.replies.append("Happy to help.")
    assert [each.text for each in await answers(mo, "hello")] == ["Happy to help."]
    assert "hands off to nobody" in caplog.text


async def test_no_answer_is_promised_at_the_token_limit(make_world, data_dir):
    (data_dir / "rules.yaml").write_text(STUDY, encoding="utf-8")
    (notice,) = await answers((await make_world(daily_token_limit=20)).member(), "my exam")
    assert "today's limit" in notice.text


async def test_retrying_the_hand_off_line_gets_the_first_personas_own_answer(world, sam, rules):
    rules()
    line, _ = await answers(sam, "my exam")
    world.model.replies.append("Fine, flashcards.")
    assert [each.text for each in await answers(sam, "/retry", reply_to=line.key)] == ["Fine, flashcards."]


async def test_a_limit_of_one_turns_both_off(sam, rules):
    rules(STUDY + "ensemble: {most_replies: 1}")
    assert speakers(await answers(sam, BOTH) + await answers(sam, "my exam")) == ["luna", "luna"]


async def test_a_dry_run_shows_the_hand_off(world, rules):
    rules()
    world.model.replies.append("One chapter at a time.")
    turn = await DryRun(world.services, world.services.personas.get("luna"), "eval").say("my exam")
    assert "Sage" in turn.exchange.reply
    assert (turn.hand_off.rule, turn.hand_off.reply) == ("study_help", "One chapter at a time.")


async def test_filler_in_a_group_is_not_handed_off(world, sam, rules):
    await sam.says("hello")  # for the AI notice, which needs words
    rules("overlays: {always: {hand_to: sage}}")
    outlet = world.outlets["discord"] = FakeReactionOutlet("discord")
    world.harness.attach(outlet)
    assert (await answers(sam.at(CHANNEL), "lol"), len(outlet.reactions)) == ([], 1)


async def test_the_manuals_example(sam, rules):
    manual = (Path(__file__).parents[3] / "docs" / "lounge.md").read_text(encoding="utf-8")
    rules(manual.partition("### Hand-offs")[2].split("```")[1].removeprefix("yaml"))
    assert speakers(await answers(sam, "I passed my exam", appraisal("happy"))) == ["luna"]
    assert speakers(await answers(sam, "stuck on homework", appraisal("help_seeking"))) == ["luna", "sage"]


@pytest.mark.parametrize("is_embedded", [False, True])
async def test_long_replies_before_it_leave_the_prompt_within_the_context(world, asker, rules, is_embedded):
    rules("ensemble: {most_replies: 4}\noverlays: {long: {set: {length_at_least: 1200}}}")
    world.model.profile = Profile("small", 2048, is_embedded=is_embedded)
    world.model.replies.extend("".join(f"第{n}个理由是{word}很强。" for n in range(120)) for word in "熊鲨虎")
    await answers(asker, "Luna, Thorn, Ziggy and Sage, " + "who wins this one? " * 200)
    last = world.model.requests[-1]
    assert last.messages[-1].text.count("[another character]") == 3
    assert count_prompt(last.messages) + last.max_tokens <= 2048


async def test_the_second_stays_silent_after_a_crisis_since_the_message(world, asker):
    async def cries_out():
        world.model.appraisals.append(appraisal("sad", crisis=True))
        await world.harness.accept(asker.inbound("Sage, I want to kill myself"))
        await eventually(has_helplines)

    async def has_helplines():
        return asker.outlet.sent

    world.model.replies.append(meanwhile(cries_out, "The bear."))
    assert speakers(await answers(asker, BOTH)) == ["sage", "luna"]


def while_sending(visitor, action):
    """`action` runs once, just after the next message has arrived."""
    outlet = visitor.outlet

    async def send(message, skip=0):
        del outlet.send
        async for part in outlet.send(message, skip):
            yield part
        await action()

    outlet.send = send


async def test_why_says_who_did_not_answer(world, asker, rules):
    rules()
    world.model.replies.append(ModelError("down"))
    await answers(asker, BOTH)
    assert "Asked in turn: Luna, Thorn\n- No answer from: Thorn" in (await asker.says("/why")).text
    asker.outlet.faults.append(UndeliverableError("blocked"))
    await answers(asker, "Luna, my exam")
    assert "`study_help` chose Sage, who has not answered" in (await asker.says("/why")).text
    world.model.replies.append(
        meanwhile(lambda: asker.outlet.faults.append(UndeliverableError("blocked")), "Chapter one.")
    )
    assert speakers(await answers(asker, "Luna, my exam")) == ["luna"]
    assert "`study_help` chose Sage, who has not answered" in (await asker.says("/why")).text


@pytest.mark.parametrize("is_queued", [False, True])
@pytest.mark.parametrize(
    ("text", "expected"), [("my exam", ["luna", "luna"]), ("Luna, Sage and Thorn, well?", ["luna", "thorn"])]
)
async def test_a_persona_who_is_disallowed_meanwhile_loses_nobody_their_answer(
    world, sam, rules, text, expected, is_queued
):
    rules()
    mo, sam = world.member("Mo", CHANNEL, is_moderator=True), sam.at(CHANNEL)
    disallow = partial(world.harness.accept, mo.inbound("/server personas luna thorn"))
    if is_queued:  # Sage's turn waits behind a reply in a DM
        is_writing, may_finish = asyncio.Event(), asyncio.Event()
        world.model.replies.append(Streamed(is_writing.set, may_finish.wait, "Hello."))
        await world.harness.accept(world.member("Sam").inbound("Sage, hello"))
        await is_writing.wait()
        await world.harness.accept(sam.inbound(text))
        await eventually(lambda: world.rows(select(turns).where(turns.c.kind == "relay")))
        await disallow()
        may_finish.set()
        await world.harness.idle()
    else:
        while_sending(sam, disallow)
        await answers(sam, text)
    sent = [each for each in sam.outlet.sent if each.speaker and each.address == CHANNEL]
    assert (speakers(sent), sent[-1].text[:5]) == (expected, "Reply")
    assert "passed it" not in (await sam.says("/why")).text


async def test_a_promise_made_at_the_last_moment_is_kept(world, asker, rules):
    async def takes_long():
        world.clock.advance(11 * 60)

    rules()
    while_sending(asker, takes_long)
    assert speakers(await answers(asker, "my exam")) == ["luna", "sage"]


async def test_the_second_answers_though_a_busy_channel_has_moved_on(world, sam, monkeypatch):
    monkeypatch.setattr(history, "MIN_WINDOW", 2)
    monkeypatch.setattr(history, "WINDOW_JUMP", 1)

    async def others_talk():
        await world.harness.accept(world.member("Alex", CHANNEL).inbound("Sage, hello"))
        await eventually(has_answered)

    async def has_answered():
        return len(await lines(world)) == 3

    world.model.replies.append(meanwhile(others_talk, "The bear."))
    assert speakers(await answers(sam.at(CHANNEL), BOTH)) == ["sage", "luna", "thorn"]


async def test_retry_gets_the_answer_that_the_second_failed_to_give(world, asker, rules):
    rules()
    await answers(asker, "Sage, a riddle please")
    world.model.replies.append(ModelError("down"))
    assert speakers(await answers(asker, "Luna, my exam")) == ["luna", "sage"]
    assert speakers(await answers(asker, "/retry")) == ["sage"]
    assert "my exam\n\nLuna [another character]" in world.model.prompts()[-1]


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        ("I want to kill myself", appraisal("sad", crisis=True)),
        ("I want to die lol", appraisal(crisis=False)),
    ],
)
async def test_nobody_is_handed_off_just_after_a_crisis_or_a_concern(world, asker, rules, text, reading):
    rules()
    await answers(asker, text, reading)
    assert speakers(await answers(asker, "it's the exam")) == ["luna"]


async def test_nor_after_a_crisis_in_another_place(sam, rules):
    rules()
    await sam.at(CHANNEL).says("I want to kill myself", appraisal("sad", crisis=True))
    assert speakers(await answers(sam, "it's the exam")) == ["luna"]


@pytest.mark.parametrize("is_writing", [False, True])
async def test_a_crisis_straight_after_the_promise_stops_the_second(world, asker, rules, is_writing):
    async def cries_out():
        world.model.appraisals.append(appraisal("sad", crisis=True))
        await world.harness.accept(asker.inbound("Luna, I want to kill myself"))
        if is_writing:
            await eventually(has_helplines)

    async def has_helplines():
        return len(asker.outlet.sent) == 2

    rules()
    if is_writing:
        world.model.replies.append(meanwhile(cries_out, "Pop quiz!"))
    else:
        while_sending(asker, cries_out)
    sent = await answers(asker, "my exam")
    assert (speakers(sent), sent[-1].report["route"]) == (["luna", "luna"], "crisis")


async def test_the_second_hears_only_the_room_that_it_answers_in(world, sam, rules):
    rules()
    await world.member("Mo", CHANNEL, is_moderator=True).says("/channel listen")
    await world.member("Alex", CHANNEL).says("we meet at the quarry", mentioned=False)
    await sam.says("Sage, I am secretly a beekeeper", appraisal(facts=["is a beekeeper"]))
    for place, knows in ((sam.at(CHANNEL), (True, False)), (sam, (False, True))):
        assert speakers(await answers(place, "Luna, my beekeeping exam")) == ["luna", "sage"]
        prompt = world.model.prompts()[-1]
        assert ("quarry" in prompt, "beekeeper" in prompt) == knows
