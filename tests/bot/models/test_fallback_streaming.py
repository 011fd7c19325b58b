import asyncio

from bot.models.base import ChatMessage, ModelError, Request
from bot.models.hosted.answers import estimate_tokens
from bot.models.hosted.fallback import FallbackModel
from tests.support.fakes import FakeModel, Streamed


async def test_a_stream_that_the_fallback_takes_over_from_is_counted():
    primary, fallback, seen = FakeModel(), FakeModel(), []
    primary.replies.append(Streamed("Half of", ModelError("It was cut.")))
    fallback.replies.append(Streamed("Whole."))
    request = Request([ChatMessage("user", "Say hello.")], 100, 0.8, on_text=seen.append)
    completion = await FallbackModel(primary, fallback, timeout=5).complete(request)
    assert seen == ["Half of", "Whole."]
    assert completion.tokens == 20 + estimate_tokens(request, "Half of")


async def test_a_long_reply_that_keeps_arriving_is_not_given_up_on(monkeypatch):
    loop, primary, waited = asyncio.get_running_loop(), FakeModel(), 0
    real_time = loop.time
    monkeypatch.setattr(loop, "time", lambda: real_time() + waited)

    async def half_a_minute():
        nonlocal waited
        waited += 30
        for _ in range(3):
            await asyncio.sleep(0)

    primary.replies.append(Streamed("Once ", half_a_minute, "upon ", half_a_minute, "a time."))
    request = Request([ChatMessage("user", "Go on")], 10, 0, on_text=lambda text: False)
    completion = await FallbackModel(primary, FakeModel(), timeout=45).complete(request)
    assert completion.text == "Once upon a time."
