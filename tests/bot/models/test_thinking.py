import json
from dataclasses import replace

import pytest
from aiohttp import web

from bot.app.startup import open_services
from bot.models.base import ChatMessage, ModelError, Request
from bot.models.opening import open_model
from storage import tables
from tests.support.hosted import hosted
from tests.support.model_server import ModelServer, answer, failure

PLAIN = Request([ChatMessage("user", "Say hello.")], 100, 0.8)
SHAPED = replace(PLAIN, schema={"type": "object", "required": ["emotion"]})
WHOLE = '{"emotion": "sad"}'
SPENT = "Could not finish the message because max_tokens or model output limit was reached."


def sent(server, field):
    return [body.get(field) for body in server.requests]


def fragment(text, **usage):
    choice = {"finish_reason": "length", "message": {"content": text}}
    return web.json_response({"choices": [choice], "usage": usage})


@pytest.mark.parametrize(
    ("accepted", "complaint", "tried"),
    [
        ({"none"}, "", ["none"]),
        ({"minimal", "low"}, "Reasoning is mandatory for this endpoint", ["none", "minimal"]),
        ({"low"}, "Unsupported value: 'reasoning_effort' does not support that", ["none", "minimal", "low"]),
        (set(), "Input should be 'high' at reasoning_effort", ["none", "minimal", "low", None]),
        (set(), "Unrecognized request argument supplied: reasoning_effort", ["none", None]),
        (set(), "Bad request", ["none", None]),
    ],
)
async def test_the_least_reasoning_that_is_accepted_is_found_and_remembered(accepted, complaint, tried):
    async with hosted() as (model, server):
        server.refuse = lambda body: (
            None if body.get("reasoning_effort") in {*accepted, None} else failure(400, complaint)
        )
        await model.complete(SHAPED)
        await model.complete(PLAIN)
    assert sent(server, "reasoning_effort") == [*tried, tried[-1]]
    assert server.requests[-1]["max_tokens"] == (4100 if tried[-1] in ("minimal", "low") else 100)
    assert server.requests[-2]["response_format"]["type"] == "json_schema"


async def test_an_unexplained_refusal_is_looked_into_once_the_model_is_seen_to_think():
    def refuse(body):
        if body.get("reasoning_effort") == "none":
            return failure(400, "Request contains an invalid argument.")
        return None if "reasoning_effort" in body else answer("", "length")

    async with hosted() as (model, server):
        server.refuse = refuse
        assert (await model.complete(PLAIN)).text
    assert sent(server, "reasoning_effort") == ["none", None, "none", "minimal"]


@pytest.mark.parametrize(
    ("status", "complaint", "tried"),
    [
        (500, "upstream error", ["none", "none", None]),
        (403, "reasoning_effort is unsupported", ["none", None]),
    ],
)
async def test_a_server_that_refuses_the_field_with_another_status_still_works(status, complaint, tried):
    async with hosted() as (model, server):
        server.refuse = lambda body: failure(status, complaint) if "reasoning_effort" in body else None
        await model.complete(PLAIN)
        await model.complete(PLAIN)
    assert sent(server, "reasoning_effort") == [*tried, None]


async def test_a_request_that_is_quoted_in_an_error_is_not_read_as_its_cause():
    def refuse(body):
        detail = [{"loc": ["body"], "msg": "Unknown field reasoning_effort", "input": body}]
        return web.json_response({"detail": detail}, status=422) if "reasoning_effort" in body else None

    async with hosted() as (model, server):
        server.refuse = refuse
        said = ChatMessage("user", "My message was flagged. What is your context size?")
        assert (await model.complete(replace(SHAPED, messages=[said]))).text
    assert model.adjustments == ["leaves out reasoning_effort"]


async def test_a_level_that_has_worked_is_not_blamed_for_a_later_refusal():
    async with hosted(answer("Hi."), failure(400)) as (model, server):
        await model.complete(PLAIN)
        await model.complete(SHAPED)
    assert sent(server, "reasoning_effort") == ["none"] * 3


@pytest.mark.parametrize(
    "complaint", ["The value of the enable_thinking parameter is restricted to True.", "Bad request"]
)
async def test_switches_that_are_refused_are_left_out(complaint):
    async with hosted(answer("Hi.", reasoning_content="Hm.")) as (model, server):
        server.refuse = lambda body: failure(400, complaint) if "enable_thinking" in body else None
        for _ in range(3):
            await model.complete(PLAIN)
    assert sent(server, "enable_thinking") == [None, False, None, None]
    assert sent(server, "reasoning_effort") == ["none"] * 4


@pytest.mark.parametrize(
    "extra", [{"reasoning": {"effort": "high"}}, {"extra_body": {"google": {"thinking_config": {}}}}]
)
async def test_the_operators_choice_of_reasoning_is_not_contradicted(extra):
    async with (
        ModelServer(answer("Hi.", reasoning="Hm.")) as server,
        open_model(server.settings(extra_body=json.dumps(extra))) as model,
    ):
        await model.complete(PLAIN)
        await model.complete(PLAIN)
    assert server.requests[1].keys() == {"model", "messages", "max_tokens", "temperature", *extra}


@pytest.mark.parametrize("request_", [PLAIN, SHAPED])
@pytest.mark.parametrize(
    "first",
    [
        lambda: fragment('{"emo', prompt_tokens=10, completion_tokens=3, total_tokens=110),
        lambda: fragment("Oh, that", prompt_tokens=10, completion_tokens=100, total_tokens=110),
        lambda: fragment("Oh, that"),
        lambda: answer(None, reasoning_content="Hm."),
        lambda: answer("analysisThey want", "length"),
        lambda: failure(400, SPENT),
    ],
)
async def test_an_answer_lost_to_reasoning_is_tried_again_with_room(first, request_):
    async with hosted(first(), answer(WHOLE)) as (model, server):
        completion = await model.complete(request_)
    assert (completion.text, sent(server, "max_tokens")) == (WHOLE, [100, 4100])
    assert completion.tokens > 20


async def test_a_cut_reading_gets_more_room_and_a_reply_that_ran_long_does_not():
    async with hosted(fragment("Well. " * 70), fragment("Well. " * 70), answer(WHOLE)) as (model, server):
        assert (await model.complete(PLAIN)).is_cut
        assert (await model.complete(SHAPED)).text == WHOLE
        await model.complete(PLAIN)
    assert sent(server, "max_tokens") == [100, 100, 400, 100]


async def test_room_is_given_up_when_it_passes_the_servers_ceiling():
    async with hosted(answer("", "length"), answer("", "length")) as (model, server):
        server.refuse = lambda body: (
            failure(400, "Range of max_tokens should be [1, 2048]") if body["max_tokens"] > 2048 else None
        )
        assert (await model.complete(PLAIN)).text
    assert sent(server, "max_tokens") == [100, 4100, 12100, 4100, 1100]


async def test_endless_reasoning_is_named_and_metered(data_dir):
    async with ModelServer() as server, open_services(server.settings(data_dir=data_dir)) as services:
        server.refuse = lambda _: failure(400, SPENT)
        async with services.meter.open("eval") as model:
            with pytest.raises(ModelError, match=r"output limit.*MOODRING_EXTRA_BODY"):
                await model.complete(PLAIN)
        async with services.database.read() as db:
            [row] = await db.rows(tables.usage.select())
    assert sent(server, "max_tokens") == [100, 4100, 12100]
    assert row["tokens"] > 16_300


async def test_blank_json_is_asked_for_again_in_the_prompt_alone_but_only_that_once():
    script = failure(400, "This response_format type is unavailable now"), answer("   "), answer(WHOLE)
    async with hosted(*script) as (model, server):
        assert (await model.complete(SHAPED)).text == WHOLE
        await model.complete(SHAPED)
    assert sent(server, "response_format")[1:] == [{"type": "json_object"}, None, {"type": "json_object"}]


async def test_a_printed_list_of_parts_is_unpacked_for_a_reading_too():
    async with hosted(answer(str([{"type": "text", "text": WHOLE}]))) as (model, _):
        assert (await model.complete(SHAPED)).text == WHOLE
