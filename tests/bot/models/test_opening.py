import subprocess
import sys
from dataclasses import replace

import pytest

from bot.core.errors import SetupError
from bot.core.settings import Settings
from bot.models.base import ChatMessage, ContextOverflowError, ModelError, PicturesRefusedError, Request
from bot.models.hosted.fallback import SWAP_SECONDS, FallbackModel
from bot.models.opening import is_small, open_model
from tests.support.model_server import ModelServer, ScriptedModel, failure, hang

HELLO = Request([ChatMessage("user", "Hello")], 10, 0)


async def test_opening_makes_no_call():
    async with ModelServer() as server, open_model(server.settings()):
        assert server.requests == []


async def test_extra_fields_go_to_every_model_on_their_own_server():
    extras = {"extra_body": '{"top_k": 4, "temperature": null}', "fallback_extra_body": '{"min_p": 1}'}
    async with ModelServer(failure(404), failure(404)) as first, ModelServer() as second:
        settings = first.settings(reader_model="quick", fallback_base_url=second.url, **extras)
        async with open_model(settings) as model:
            await model.complete(HELLO)
            await model.complete(replace(HELLO, schema={"type": "object"}))
        async with open_model(first.settings(fallback_model="spare", **extras)) as model:
            await model.fallback.complete(HELLO)

    def sent(server):
        return [(body["model"], body.keys() & {"top_k", "min_p", "temperature"}) for body in server.requests]

    assert sent(first) == [(name, {"top_k"}) for name in ("test-model", "quick", "spare")]
    assert sent(second) == [("test-model", {"min_p", "temperature"})] * 2


async def test_a_mistake_in_the_extra_fields_names_the_setting():
    async with ModelServer() as server:
        with pytest.raises(SetupError, match="MOODRING_EXTRA_BODY cannot set `messages`"):
            await open_model(server.settings(extra_body='{"messages": []}')).__aenter__()
        server.refuse = lambda body: failure(400, "Unrecognized request argument supplied: top_k")
        async with open_model(server.settings(extra_body='{"top_k": 4}')) as model:
            with pytest.raises(ModelError, match="MOODRING_EXTRA_BODY"):
                await model.complete(HELLO)


@pytest.mark.parametrize(
    ("shown", "settings", "small"),
    [
        ({"details": {"parameter_size": "3.2B"}}, {}, True),
        ({"details": {"parameter_size": "134.52M"}}, {"context_tokens": 8192}, True),
        ({"model_info": {"general.parameter_count": 4_299_915_632}}, {}, True),
        ({"details": {"parameter_size": "8.0B"}}, {}, False),
        ({"details": {"parameter_size": "lots"}}, {}, False),
        ({"details": {"parameter_size": "3.2B"}}, {"small_model": False}, False),
        ({"details": {"parameter_size": "8.0B"}}, {"small_model": True}, True),
        ({}, {"model": "m:3b", "small_model": False}, False),
    ],
)
async def test_smallness_comes_from_the_setting_or_else_from_ollama(shown, settings, small):
    async with ModelServer() as server:
        server.pages = {"/api/ps": {"models": []}, "/api/show": shown}
        async with open_model(server.settings(**{"model": "llama3.2:latest"} | settings)) as model:
            assert model.profile.is_small is small
            assert model.profile.context_tokens == settings.get("context_tokens", 4096)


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
