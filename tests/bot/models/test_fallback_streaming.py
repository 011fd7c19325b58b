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
