import asyncio
import json
import logging

import jsonschema
import pytest
from aiohttp import web

from bot.core.appraisal import Appraisal
from bot.expression.prompt import reply_prompt
from bot.models.base import (
    ChatMessage,
    ContextOverflowError,
    ModelError,
    PicturesRefusedError,
    Profile,
    Request,
)
from bot.models.hosted.dialect import request_body
from bot.perception.llm_reader import appraisal_request
from tests.support.hosted import KEY, hosted
from tests.support.model_server import answer, cut_short, drop, failure, hang
from tests.support.scenes import decision, exchanges, scene

MESSAGES = [ChatMessage("system", "Be kind."), ChatMessage("user", "my private words")]
PLAIN = Request(MESSAGES, 100, 0.8)
SHAPED = Request(MESSAGES, 100, 0, schema={"type": "object"})
PICTURED = Request([ChatMessage("user", "look", (b"jpeg",))], 100, 0.8)


def formats(server):
    return [body.get("response_format", {}).get("type") for body in server.requests]


async def test_an_answer_comes_with_the_providers_count():
    async with hosted(answer("Hello.")) as (model, server):
        completion = await model.complete(PLAIN)
    assert (completion.text, completion.tokens, completion.is_cut) == ("Hello.", 20, False)
    assert server.keys == [f"Bearer {KEY}"]


async def test_tokens_are_estimated_when_the_server_does_not_count():
    async with hosted(web.json_response({"choices": [{"message": {"content": "Hello."}}]})) as (model, _):
        assert (await model.complete(PLAIN)).tokens > 10


@pytest.mark.parametrize(
    ("complaint", "tries"), [("This response_format type is unavailable now", 1), ("Bad request", 2)]
)
async def test_the_format_steps_down_and_is_remembered(complaint, tries):
    async with hosted() as (model, server):
        server.refuse = lambda body: failure(400, complaint) if "response_format" in body else None
        await model.complete(SHAPED)
        await model.complete(SHAPED)
    assert formats(server) == [*["json_schema"] * tries, "json_object", None, None]


async def test_a_step_down_that_did_not_help_is_forgotten():
    async with hosted(*(failure(400) for _ in range(4))) as (model, server):
        with pytest.raises(ModelError, match="rejected the request"):
            await model.complete(SHAPED)
        await model.complete(SHAPED)
    assert server.requests[-1] == server.requests[0]


async def test_rejected_parameters_are_adapted_and_remembered():
    def refuse(body):
        if "max_tokens" in body:
            return failure(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
        if "temperature" in body:
            return failure(400, "Unsupported value.", param="temperature", code="unsupported_value")
        return failure(400, "System role not supported") if body["messages"][0]["role"] == "system" else None

    async with hosted() as (model, server):
        server.refuse = refuse
        await asyncio.gather(model.complete(SHAPED), model.complete(SHAPED))
        server.requests.clear()
        await model.complete(SHAPED)
    assert formats(server) == ["json_schema"]
    assert server.requests[0]["max_completion_tokens"] == 100
    assert server.requests[0]["messages"] == [{"role": "user", "content": "Be kind.\n\nmy private words"}]


@pytest.mark.parametrize("content", [None, "<think>Let me see"])
async def test_a_reasoning_model_is_given_room_and_both_calls_count(content):
    async with hosted(answer(content, "length"), answer("Hello.")) as (model, server):
        completion = await model.complete(PLAIN)
        await model.complete(PLAIN)
    assert (completion.text, completion.tokens) == ("Hello.", 40)
    assert [body["max_tokens"] for body in server.requests] == [100, 4100, 4100]


async def test_room_for_reasoning_is_given_up_when_the_context_cannot_hold_it():
    async with hosted(answer("Hello.", reasoning="Let me see")) as (model, server):
        server.refuse = lambda body: (
            failure(400, "maximum context length") if body["max_tokens"] > 2000 else None
        )
        await model.complete(PLAIN)
        assert (await model.complete(PLAIN)).text
    assert 100 < server.requests[-1]["max_tokens"] <= 2000


@pytest.mark.parametrize(
    "fault",
    [
        lambda: failure(429),
        lambda: failure(503),
        lambda: failure(200, code=502),
        lambda: web.json_response({"choices": None}),
        lambda: web.json_response({"choices": []}),
        lambda: web.Response(text="<html>Bad gateway</html>", status=502),
        lambda: web.Response(text='{"choices": [{"mess'),
        lambda: cut_short,
    ],
)
async def test_passing_faults_are_retried_twice_and_no_more(fault):
    async with hosted(fault(), fault(), answer("Hello."), fault(), fault(), fault()) as (model, server):
        assert (await model.complete(PLAIN)).text == "Hello."
        with pytest.raises(ModelError):
            await model.complete(PLAIN)
    assert len(server.requests) == 6


async def test_a_short_retry_after_is_honoured_and_a_long_one_fails_at_once():
    script = (failure(429, headers={"Retry-After": "4"}), failure(429, headers={"Retry-After": "600"}))
    async with hosted(*script) as (model, server):
        with pytest.raises(ModelError, match="limiting"):
            await model.complete(PLAIN)
    assert server.waits == [4]


@pytest.mark.parametrize(
    ("status", "message", "fix"),
    [
        (401, "Incorrect API key", "OPENAI_API_KEY"),
        (400, "API key not valid", "OPENAI_API_KEY"),
        (404, "No such model", "MOODRING_MODEL"),
        (429, "insufficient_quota", "out of credit"),
    ],
)
async def test_lasting_faults_name_the_fix_and_never_quote_the_provider(status, message, fix, caplog):
    caplog.set_level(logging.DEBUG)
    async with hosted(failure(status, f"{message}: {KEY}, my private words")) as (model, server):
        with pytest.raises(ModelError, match=fix) as raised:
            await model.complete(SHAPED)
    assert len(server.requests) == 1
    assert raised.value.__context__ is None
    assert KEY not in f"{raised.value}{caplog.text}"
    assert "private" not in f"{raised.value}{caplog.text}"


@pytest.mark.parametrize(
    "response",
    [
        lambda: answer(None),
        lambda: answer(None, refusal="I cannot help with that."),
        lambda: answer("Half of", "content_filter"),
        lambda: failure(400, "Filtered", code="content_filter"),
    ],
)
async def test_refusals_and_null_content_are_empty_answers(response):
    async with hosted(response()) as (model, _):
        assert (await model.complete(PLAIN)).text == ""


async def test_content_in_parts_leaves_out_the_thinking():
    parts = [{"type": "thinking", "text": "hm"}, {"type": "text", "text": "Hello.\ud83d"}]
    async with hosted(answer(parts)) as (model, _):
        assert (await model.complete(PLAIN)).text == "Hello."


@pytest.mark.parametrize(
    ("status", "message"),
    [
        (400, "This model's maximum context length is 4096 tokens"),
        (400, "request (5000 tokens) exceeds the available context size"),
        (200, "prompt is too long"),
        (413, ""),
    ],
)
async def test_overflow_has_its_own_error(status, message):
    async with hosted(failure(status, message)) as (model, _):
        with pytest.raises(ContextOverflowError):
            await model.complete(SHAPED)


@pytest.mark.parametrize(
    ("status", "message", "force_vision", "sees_after"),
    [
        (400, "image_url is only supported by certain models.", False, False),
        (404, "No endpoints found that support image input", False, False),
        (500, "image input is not supported - hint: provide the mmproj", False, False),
        (400, "image_url is only supported by certain models.", True, True),
        (400, "You uploaded an unsupported image.", False, True),
        (400, "Could not process that.", False, True),
    ],
)
async def test_blindness_is_learned_but_not_from_one_bad_picture(status, message, force_vision, sees_after):
    async with hosted(failure(status, message), force_vision=force_vision) as (model, _):
        with pytest.raises(PicturesRefusedError):
            await model.complete(PICTURED)
    assert model.profile.can_see is sees_after


async def test_a_hung_server_times_out():
    async with hosted(hang, seconds=0.05) as (model, _):
        with pytest.raises(ModelError, match="MOODRING_TURN_SECONDS"):
            await model.complete(PLAIN)


async def test_a_cancelled_call_leaves_the_client_usable():
    async with hosted(hang) as (model, server):
        call = asyncio.create_task(model.complete(PLAIN))
        await server.asked.wait()
        call.cancel()
        assert (await model.complete(PLAIN)).text
    assert call.cancelled()


async def test_a_dropped_connection_names_the_setting():
    async with hosted(drop, drop, drop) as (model, _):
        with pytest.raises(ModelError, match=r"Cannot reach.*OPENAI_BASE_URL"):
            await model.complete(PLAIN)


def test_roles_alternate_and_the_user_goes_first():
    roles = ["system", "assistant", "user", "user", "assistant", "assistant", "user"]
    body = request_body("m", Request([ChatMessage(role, role) for role in roles], 10, 0), set())
    assert [each["role"] for each in body["messages"]] == ["system", *["user", "assistant"] * 2, "user"]
    assert body["messages"][3]["content"] == "user\n\nuser"


@pytest.mark.shared
@pytest.mark.parametrize("is_small", [False, True])
@pytest.mark.parametrize("quirks", [set(), {"no_json_schema", "no_max_tokens", "thinks"}, {"no_system"}])
def test_requests_follow_the_openai_specification(shared, quirks, is_small):
    specification = json.loads((shared / "specs" / "openai-openapi.json").read_text(encoding="utf-8"))
    schema = {"$ref": "#/components/schemas/CreateChatCompletionRequest"} | specification
    profile = Profile("m", 4096, is_small, can_see=True)
    given = scene(history=exchanges(2), pictures=(b"jpeg",))
    reply = Request(reply_prompt(profile, given, decision(), Appraisal()), 100, 0.8, on_text=bool)
    for request in (appraisal_request(profile, given), reply):
        body = json.loads(json.dumps(request_body("m", request, quirks)))
        assert [error.message for error in jsonschema.Draft202012Validator(schema).iter_errors(body)] == []
