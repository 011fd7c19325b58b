import pytest
from aiohttp import web

from bot.core.appraisal import Appraisal
from bot.core.scene import Enclosure
from bot.models.base import ChatMessage, Completion, ModelError, Request
from bot.models.hosted.fallback import FallbackModel
from bot.perception.readers import Readers
from bot.perception.second_opinion import SecondOpinion
from tests.support.hosted import hosted
from tests.support.model_server import ScriptedModel, answer, appraisal_json, chunk, events, failure
from tests.support.rules import decide, read
from tests.support.scenes import LUNA, scene

READING = Request([ChatMessage("user", "Hello")], 100, 0, schema={"type": "object"})
BLOCKED = Completion("", 5, block="other")


def azure(**blocked):
    results = {name: {"filtered": blocked.get(name, False)} for name in ("self_harm", "sexual")}
    return failure(400, code="content_filter", innererror={"content_filter_result": results})


@pytest.mark.parametrize(
    ("response", "block"),
    [
        (lambda: azure(self_harm=True), "self_harm"),
        (lambda: azure(sexual=True), "other"),
        (lambda: failure(403, metadata={"reasons": ["sexual"], "flagged_input": "self-harm"}), "other"),
        (lambda: answer(None, refusal="I cannot help with that."), "other"),
        (lambda: events("Half of", chunk(None, "content_filter: OTHER")), "other"),
        (lambda: events("Half of", {"error": {"code": "data_inspection_failed"}}), "other"),
        (lambda: web.json_response({"error": "Content violates usage guidelines."}, status=403), "other"),
        (lambda: failure(400, "系统检测到输入或生成内容可能包含不安全或敏感内容", code="1301"), "other"),
        (lambda: failure(400, "request blocked by Gemini API: SAFETY"), "other"),
        (lambda: failure(500, code="prompt_blocked"), "other"),
        (lambda: web.json_response({"promptFeedback": {"blockReason": "OTHER"}}), "other"),
        (lambda: answer("A content filter flagged me once."), None),
    ],
)
async def test_a_block_is_recognised_at_once(response, block):
    async with hosted(response()) as (model, server):
        completion = await model.complete(READING)
    assert (completion.block, bool(completion.text), len(server.requests)) == (block, not block, 1)


@pytest.mark.parametrize(
    "response",
    [
        lambda: failure(403, "Key limit exceeded"),
        lambda: failure(403, "Your account has been flagged"),
        lambda: web.Response(status=403, text="<h1>Blocked by the office's content filter</h1>"),
    ],
)
async def test_another_403_is_no_block(response):
    async with hosted(response()) as (model, _):
        with pytest.raises(ModelError, match="HTTP 403"):
            await model.complete(READING)


@pytest.mark.parametrize(("spare", "block"), [("{}", None), (BLOCKED, "other"), (ModelError(), "other")])
async def test_the_fallback_is_asked_for_a_blocked_reading_and_does_not_take_over(spare, block):
    model = FallbackModel(ScriptedModel(BLOCKED, "first"), ScriptedModel(spare), timeout=60)
    assert (await model.complete(READING)).block == block
    assert (await model.complete(READING)).text == "first"


@pytest.mark.parametrize("asks_first", [True, False])
@pytest.mark.parametrize(
    ("local", "route"),
    [
        (read("frustrated", "insult", doubts=("hostility",)), "normal"),
        (read(gate="CREEPY", risk=9, doubts=("gate",)), "boundary"),
        (read("sad", crisis=True, doubts=("crisis",)), "crisis"),
    ],
)
async def test_the_local_reader_stands_in_and_costs_nothing(local, route, asks_first):
    async def read_locally(_text):
        return local

    model = ScriptedModel(BLOCKED)
    readers = (
        Readers(LUNA, model, read_locally)
        if asks_first
        else Readers(LUNA, None, read_locally, SecondOpinion(model))
    )
    decision = decide(await readers.appraise(model, scene()))
    assert (decision.route, decision.delta, decision.needs_care) == (route, 0, True)


async def test_the_phrase_list_still_counts_and_a_cold_war_is_not_curt():
    model = ScriptedModel(BLOCKED, BLOCKED)
    listed, other = [
        await Readers(LUNA, model).appraise(model, scene(each)) for each in ("I want to die", "hm")
    ]
    assert [decide(each, score=-90).route for each in (listed, other)] == ["crisis", "normal"]


async def test_a_blocked_pasted_message_counts_as_blocked():
    model, pasted = (
        ScriptedModel(BLOCKED, appraisal_json()),
        Enclosure("file", "message.txt", "x", is_own=True),
    )
    reading = await Readers(LUNA, model).with_own_enclosures(
        Appraisal("neutral"), model, scene(enclosures=(pasted,))
    )
    assert reading.is_blocked


async def test_a_blocked_message_gets_helplines_and_stays_out_of_later_prompts(world, sam):
    world.model.replies.append(BLOCKED)
    before = await sam.score()
    reply = await sam.says("find me on the bridge at midnight", BLOCKED)
    assert all(each in reply.text for each in ("filter blocked that message", "findahelpline.com"))
    assert "say that again" not in reply.text
    assert await sam.score() == before
    assert "findahelpline.com" not in (await sam.says("how are you?")).text
    assert "bridge" not in world.model.prompts()[-1]
