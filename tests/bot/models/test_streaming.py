import asyncio
import json
from dataclasses import replace

import pytest
from aiohttp import web
from hypothesis import given
from hypothesis import strategies as st

from bot.models.base import ChatMessage, ModelError, Request
from bot.models.hosted import endpoint
from bot.models.reasoning import ReasoningFilter, without_reasoning
from tests.support.hosted import hosted
from tests.support.model_server import answer, chunk, drop, ending, events, failure, hang, tokens_of

PLAIN = Request([ChatMessage("user", "Say hello.")], 100, 0.8)
SHAPED = replace(PLAIN, schema={"type": "object"})


async def listen(model, request=PLAIN, *, stop_at=None):
    """The completion, and every text that the callback was given."""
    seen = []

    def on_text(text):
        seen.append(text)
        return stop_at is not None and stop_at in text

    return await model.complete(replace(request, on_text=on_text)), seen


async def test_the_callback_sees_the_answer_grow_and_the_count_is_the_providers():
    script = events(b": keep-alive\n\n", chunk(role="assistant"), "Hel", "lo ", "你好", *ending("length"))
    async with hosted(script) as (model, server):
        completion, seen = await listen(model)
        await model.complete(PLAIN)
    assert seen == ["Hel", "Hello ", "Hello 你好"]
    assert (completion.text, completion.tokens, completion.is_cut) == ("Hello 你好", 20, True)
    assert server.requests[0]["stream_options"] == {"include_usage": True}
    assert "stream" not in server.requests[1]


async def test_stopping_hangs_up_and_estimates_the_tokens():
    hung_up = asyncio.Event()

    async def write_on(request):
        try:
            await hang(request)
        finally:
            hung_up.set()

    async with hosted(events("One. ", "Two. ", write_on)) as (model, _):
        completion, _ = await listen(model, stop_at="Two")
        await hung_up.wait()
    assert (completion.text, completion.is_stopped, completion.is_cut) == ("One. Two. ", True, False)
    assert completion.tokens > 8


@pytest.mark.parametrize("first", [" be", "Do not be"])
async def test_a_lead_in_is_part_of_the_answer_whether_or_not_the_stream_repeats_it(first):
    begun = replace(PLAIN, messages=[*PLAIN.messages, ChatMessage("assistant", "Do not")], lead_in="Do not")
    async with hosted(events(first, " rude.", *ending())) as (model, _):
        completion, seen = await listen(model, begun)
    assert (completion.text, seen[0]) == ("Do not be rude.", "Do not be")


async def test_a_server_may_ignore_the_stream_or_send_one_unasked():
    async with hosted(answer("Whole."), events("In ", "parts.", *ending())) as (model, _):
        completion, seen = await listen(model)
        assert (completion.text, seen) == ("Whole.", [])
        assert (await model.complete(PLAIN)).text == "In parts."


@pytest.mark.parametrize("is_explained", [True, False])
@pytest.mark.parametrize("field", ["stream_options", "stream"])
async def test_a_refused_field_is_left_out_from_then_on(field, is_explained):
    complaint = f"Unknown parameter: '{field}'" if is_explained else "Bad request"
    async with hosted() as (model, server):
        server.refuse = lambda body: failure(400, complaint) if field in body else None
        await listen(model)
        server.requests.clear()
        _, seen = await listen(model, SHAPED)
    assert [body["response_format"]["type"] for body in server.requests] == ["json_schema"]
    assert bool(seen) == (field == "stream_options")


@pytest.mark.parametrize("complaint", ["Bad request", "response_format does not support streaming"])
async def test_trouble_with_json_does_not_stop_replies_from_streaming(complaint):
    async with hosted() as (model, server):
        server.refuse = lambda body: (
            failure(400, complaint) if "response_format" in body and body.get("stream") else None
        )
        await listen(model, SHAPED)
        assert (await listen(model))[1]


async def test_an_unexplained_refusal_of_the_format_is_not_blamed_on_the_stream():
    async with hosted() as (model, server):
        server.refuse = lambda body: failure(400) if "response_format" in body else None
        assert (await listen(model, SHAPED))[1]
    assert "stream_options" in server.requests[-1]


@pytest.mark.parametrize("end", [(), (drop,), (b'data: {"choi',), ({"error": {"code": 502}},)])
async def test_a_cut_stream_is_retried_from_the_start_and_then_fails(end):
    cut = events("Half a", *end)
    async with hosted(cut, events("Whole.", *ending()), cut, cut, cut) as (model, _):
        completion, seen = await listen(model)
        with pytest.raises(ModelError):
            await listen(model)
    assert (completion.text, seen[-1]) == ("Whole.", "Whole.")


async def test_what_a_cut_stream_wrote_is_counted():
    async with hosted(events("Half a"), events("Whole.", *ending())) as (model, _):
        assert (await listen(model))[0].tokens > 20


async def test_a_stalled_stream_times_out():
    async with hosted(events("Half a", hang), seconds=0.05) as (model, _):
        with pytest.raises(ModelError, match="MOODRING_TURN_SECONDS"):
            await listen(model)


@pytest.mark.parametrize("end", [(chunk(None, "stop"),), (b"data: [DONE]\n\n",), (chunk(None, "stop"), hang)])
async def test_either_mark_of_the_end_makes_a_stream_whole(end, monkeypatch):
    monkeypatch.setattr(endpoint, "TRAILER_SECONDS", 0)
    async with hosted(events("Whole.", *end)) as (model, _):
        assert (await listen(model))[0].text == "Whole."


@pytest.mark.parametrize(
    ("name", "thinking"),
    [
        ("m", (chunk(reasoning_content="Secret."),)),
        ("m", ("<th", "ink>Sec", "ret.</th", "ink>")),
        ("m", ("<|channel|>", "anal", "ysis<|message|>Secret.", "<|channel|>final", "<|message|>")),
        ("m", ("analysisThey are sad.", " Secret.assistant", "final")),
        ("deepseek-r1", ("Secret.", "</think>")),
        ("deepseek-r1", (chunk(reasoning="Secret."),)),
    ],
)
async def test_reasoning_never_reaches_the_callback(name, thinking):
    async with hosted(events(*thinking, "Hi", " there.", *ending()), name=name) as (model, _):
        assert (await listen(model))[1] == ["Hi", "Hi there."]


async def test_reasoning_without_an_opening_tag_is_learned_from_any_answer():
    script = answer("Secret.</think>{}"), events("Secret.", "</think>", "Hi.", *ending())
    async with hosted(*script) as (model, _):
        await model.complete(SHAPED)
        assert (await listen(model))[1] == ["Hi."]


@given(
    st.lists(st.sampled_from(["<think>a</think>", "[THINK]b[/THINK]", "</think>", "Hi. ", "1 < 2", "[x]"])),
    st.integers(1, 9),
)
def test_the_filter_ends_as_the_whole_text_would_however_it_is_split(parts, size):
    text, kept = "".join(parts) + ".", ReasoningFilter()
    answers = [kept.add(text[start : start + size]) for start in range(0, len(text), size)]
    assert answers[-1] == without_reasoning(text)
    assert not any("think" in each.lower() for each in answers)


@pytest.mark.parametrize(
    "opening", ["Okay, the user says hello.", "We need to answer as Luna.", "嗯，用户在打招呼。"]
)
async def test_reasoning_without_an_opening_tag_is_not_stopped_as_if_it_were_the_reply(opening):
    script = events(*tokens_of(opening), " Hmm.", " Far too long.", "</think>", "Hi.", *ending())
    async with hosted(script) as (model, _):
        completion, seen = await listen(model, stop_at="too long")
    assert without_reasoning(completion.text) == "Hi."
    assert not any(opening in each for each in seen)


async def test_a_reply_that_only_sounds_like_reasoning_arrives_whole():
    async with hosted(events("Read the user", " guide.", " Then ask.", *ending())) as (model, _):
        assert (await listen(model))[0].text == "Read the user guide. Then ask."


async def test_an_appraisal_may_speak_of_the_user():
    async with hosted(events('{"intuition_thought":"The user is glad', *ending())) as (model, _):
        assert (await listen(model, SHAPED))[1]


@pytest.mark.parametrize("content_type", ["text/plain", "application/json"])
@pytest.mark.parametrize("choice", [{"delta": {"content": "Hi."}}, {"message": {"content": "Hi."}}])
async def test_a_relay_may_always_stream_under_another_content_type(content_type, choice):
    text = f": ping\r\n\r\ndata: {json.dumps({'choices': [choice]})}\r\n\r\ndata: [DONE]\r\n\r\n"
    async with hosted() as (model, server):
        server.refuse = lambda _: web.Response(text=text, content_type=content_type)
        assert [(await listen(model))[0].text, (await model.complete(PLAIN)).text] == ["Hi.", "Hi."]
    assert len(server.requests) == 2


@pytest.mark.parametrize(
    "complaint",
    ["This model only support stream mode, please enable the stream parameter", "Stream must be set to true"],
)
async def test_a_server_that_demands_a_stream_gets_one_from_then_on(complaint):
    async with hosted() as (model, server):
        server.refuse = lambda body: None if body.get("stream") else failure(400, complaint)
        assert (await model.complete(PLAIN)).text
        assert (await model.complete(SHAPED)).text
    assert [body.get("stream") for body in server.requests] == [None, True, True]
