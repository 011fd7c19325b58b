import subprocess
import sys

import pytest

from bot.core.errors import SetupError
from bot.core.settings import Settings
from bot.models.base import ChatMessage, ContextOverflowError, ModelError, PicturesRefusedError, Request
from bot.models.hosted.fallback import SWAP_SECONDS, FallbackModel
from bot.models.opening import check_model, is_small, open_model
from tests.support.model_server import ModelServer, ScriptedModel, failure, hang

HELLO = Request([ChatMessage("user", "Hello")], 10, 0)


async def test_opening_makes_no_call_and_checking_makes_one():
    async with ModelServer() as server, open_model(server.settings()) as model:
        assert server.requests == []
        spent = []
        assert (
            await check_model(model, spent.append)
            == "test-model answers, with a context of 16,000 tokens (assumed)"
        )
    assert spent == [20]


async def test_the_only_chat_model_is_found():
    async with ModelServer() as server:
        server.models = ["nomic-embed-text", "llama3.2:3b"]
        async with open_model(server.settings(model="")) as model:
            assert (model.profile.name, model.profile.is_small) == ("llama3.2:3b", True)


@pytest.mark.parametrize(("models", "message"), [([], "no chat model"), (["b", "a"], "such as a, b")])
async def test_an_unclear_model_is_asked_for(models, message):
    async with ModelServer() as server:
        server.models = models
        with pytest.raises(SetupError, match=message) as raised:
            await open_model(server.settings(model="")).__aenter__()
    assert "MOODRING_MODEL" in str(raised.value)


async def test_an_address_without_v1_is_explained():
    async with ModelServer() as server:
        settings = server.settings(openai_base_url=server.url.removesuffix("/v1"), model="")
        with pytest.raises(SetupError, match="ends in /v1"):
            await open_model(settings).__aenter__()


async def test_a_badly_copied_key_is_explained():
    async with ModelServer() as server:
        with pytest.raises(SetupError, match="OPENAI_API_KEY"):
            await open_model(server.settings(openai_api_key="sk-abc…")).__aenter__()


async def test_a_fallback_model_needs_a_server():
    with pytest.raises(SetupError, match="MOODRING_FALLBACK_BASE_URL"):
        await open_model(Settings(fallback_model="spare")).__aenter__()


async def test_the_fallback_never_gets_the_first_servers_key(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-first")
    async with ModelServer(failure(401)) as first, ModelServer() as second:
        settings = first.settings(openai_api_key="sk-first", fallback_base_url=second.url)
        async with open_model(settings) as model:
            assert (await model.complete(HELLO)).text
    assert (first.keys, second.keys) == (["Bearer sk-first"], ["Bearer none"])


async def test_a_fallback_model_alone_shares_the_server():
    async with ModelServer(failure(404)) as server, open_model(server.settings(fallback_model="b")) as model:
        await model.complete(HELLO)
    assert [body["model"] for body in server.requests] == ["test-model", "b"]


async def test_checking_does_not_let_the_fallback_hide_a_fault():
    async with ModelServer(failure(401)) as server, open_model(server.settings(fallback_model="b")) as model:
        with pytest.raises(ModelError, match="OPENAI_API_KEY"):
            await check_model(model)


async def test_a_hung_server_is_given_up_on():
    async with ModelServer(hang) as server, open_model(server.settings()) as hung:
        model = FallbackModel(hung, ScriptedModel("Spare."), timeout=0.05)
        assert (await model.complete(HELLO)).text == "Spare."


async def test_a_failed_server_rests_and_then_returns():
    now = 0
    first, second = ScriptedModel(ModelError("Down."), "first"), ScriptedModel("second", "second")
    model = FallbackModel(first, second, timeout=60, clock=lambda: now)
    texts = [(await model.complete(HELLO)).text for _ in range(2)]
    now += SWAP_SECONDS
    assert [*texts, (await model.complete(HELLO)).text] == ["second", "second", "first"]


async def test_a_resting_server_is_tried_when_the_fallback_fails_too():
    first, second = ScriptedModel(ModelError("Down."), "first"), ScriptedModel("second", ModelError("Down."))
    model = FallbackModel(first, second, timeout=60)
    assert [(await model.complete(HELLO)).text for _ in range(2)] == ["second", "first"]


async def test_an_overflow_is_no_reason_to_change_server():
    model = FallbackModel(ScriptedModel(ContextOverflowError()), ScriptedModel(), timeout=60)
    with pytest.raises(ContextOverflowError):
        await model.complete(HELLO)


async def test_a_blind_fallback_is_sent_no_picture():
    model = FallbackModel(ScriptedModel(ModelError("Down."), can_see=True), ScriptedModel(), timeout=60)
    with pytest.raises(PicturesRefusedError):
        await model.complete(Request([ChatMessage("user", "Look", (b"jpeg",))], 10, 0))
    assert not model.profile.can_see


def test_small_models_are_told_by_name():
    names = [
        "qwen3:1.7b",
        "SmolLM2-135M-Instruct",
        "Qwen3-30B-A3B",
        "llama3.1:8b",
        "gpt-4o-mini",
        "mixtral-8x7b",
    ]
    assert [name for name in names if is_small(name)] == names[:2]


def test_importing_loads_nothing_heavy():
    code = "import sys, bot.models.opening, bot.perception.llm_reader; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert not {"openai", "aiohttp", "numpy", "xllamacpp", "huggingface_hub"} & set(loaded.stdout.split())
