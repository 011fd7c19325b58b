"""The model server transcribes, and the voice extra is not installed."""

from types import SimpleNamespace

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from bot.models.base import ModelError
from bot.perception.media import Perceived

SIXTY_MILLISECONDS = b"\x18"


def note(seconds):
    """Ogg pages of empty Opus frames, whose own timestamps all claim zero."""

    def page(*packets, flags=0):
        header = b"OggS\0" + bytes([flags]) + bytes(20) + bytes([len(packets)])
        return header + bytes(map(len, packets)) + b"".join(packets)

    sound = page(*[SIXTY_MILLISECONDS] * 50) * (seconds // 3)
    return page(b"OpusHead" + bytes(11), flags=2) + page(b"OpusTags" + bytes(8)) + sound


@pytest.fixture
async def server(monkeypatch):
    monkeypatch.setattr("bot.models.speech.recording.find_spec", lambda _: None)
    monkeypatch.setattr("bot.models.speech.transcribers.RETRY_SECONDS", 0)
    state = SimpleNamespace(requests=[], answers=[(200, {"text": " Hello\n there. "})])

    async def transcribe(request):
        form = await request.post()
        with form["file"].file as file:
            state.requests.append(
                (request.headers["Authorization"], form["model"], form["file"].filename, file.read())
            )
        status, body = state.answers.pop(0) if state.answers[1:] else state.answers[0]
        return web.json_response(body, status=status)

    app = web.Application()
    app.router.add_post("/v1/audio/transcriptions", transcribe)
    async with TestServer(app) as running:
        state.settings = {
            "openai_base_url": str(running.make_url("/v1")),
            "openai_api_key": "sk-secret",
            "transcription_model": "whisper-1",
        }
        yield state


async def test_the_transcript_follows_what_was_typed(send, server):
    assert await send(note(6), kind="voice", text="Listen:", **server.settings) == Perceived(
        "Listen:\nHello there."
    )
    assert server.requests == [("Bearer sk-secret", "whisper-1", "voice.ogg", note(6))]
    assert send.spent == [(90, 90)]


async def test_the_servers_own_count_is_used(send, server):
    server.answers = [(200, {"text": "Hi", "usage": {"type": "tokens", "total_tokens": 41}})]
    await send(note(6), kind="voice", **server.settings)
    assert send.spent == [(90, 41)]


@pytest.mark.parametrize(
    ("words", "is_fast"), [("go " * 14, True), ("go " * 8, False), ("快" * 21, True), ("慢" * 12, False)]
)
async def test_pace_needs_no_decoder(send, server, words, is_fast):
    server.answers = [(200, {"text": words})]
    assert (await send(note(3), kind="voice", **server.settings)).vigorous is is_fast


async def test_a_passing_fault_is_tried_again(send, server):
    server.answers.insert(0, (503, {}))
    assert (await send(note(3), kind="voice", **server.settings)).text == "Hello there."


@pytest.mark.parametrize(
    ("status", "body", "cause"),
    [
        (401, {"error": "bad key sk-secret"}, "OPENAI_API_KEY"),
        (404, {}, "MOODRING_TRANSCRIPTION_MODEL"),
        (400, {"error": "sk-secret"}, "speech model"),
        (500, "sk-secret", "failed"),
        (200, {"text": None}, "not what the OpenAI API sends"),
        (200, ["text"], "not what the OpenAI API sends"),
        (200, {"text": " ... "}, "no speech"),
    ],
)
async def test_a_failure_is_logged_without_the_servers_words(send, server, caplog, status, body, cause):
    server.answers = [(status, body)]
    assert await send(note(3), kind="voice", text="hi", **server.settings) == Perceived(
        "hi", missed="cannot_hear"
    )
    assert cause in caplog.text
    assert "sk-secret" not in caplog.text


UNFIT = {
    "long, whatever it claims": note(123),
    "no sound": note(0),
    "two streams": note(3) + note(3),
    "rubbish between pages": note(3) + b"??" + note(300),
    "cut in a header": note(3) + b"OggS",
    "not Ogg": b"ID3" + bytes(99),
    "empty": b"",
}


@pytest.mark.parametrize("how", UNFIT)
async def test_an_unfit_note_is_not_paid_for(send, server, how):
    perceived = await send(UNFIT[how], kind="voice", claims={"seconds": 2}, **server.settings)
    missed = "voice_too_long" if how.startswith("long") else "cannot_hear"
    assert (perceived.missed, server.requests) == (missed, [])


async def test_past_the_token_limit_nothing_is_sent(send, server):
    async def refuse(estimate, call):
        raise ModelError("The daily limit is reached.")

    send.meter = refuse
    assert (await send(note(3), kind="voice", **server.settings)).missed == "cannot_hear"
    assert not server.requests


async def test_notes_and_transcripts_are_capped(send, server):
    server.answers = [(200, {"text": "a" * 9999})]
    perceived = await send(*[note(3)] * 3, kind="voice", **server.settings)
    assert [len(line) for line in perceived.text.splitlines()] == [4000, 4000]
    assert [each.source for each in perceived.enclosures] == ["more recordings"]
