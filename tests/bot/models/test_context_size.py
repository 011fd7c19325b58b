"""The pages here have the shapes that each server's documentation gives."""

import pytest
from aiohttp import web

from bot.core.settings import load_settings
from bot.models.base import ChatMessage, ContextOverflowError, ModelError, Profile, Request
from bot.models.fitting import ask
from bot.models.hosted import context_size
from bot.models.hosted.endpoint import Endpoint, Server
from bot.models.hosted.fallback import FallbackModel
from bot.models.hosted.model import HostedModel
from bot.models.opening import open_model
from tests.support.model_server import ModelServer, ScriptedModel, cut_short, failure, hang
from tests.support.scenes import scene

HELLO = Request([ChatMessage("user", "Hello")], 10, 0)
REPORTED = "reported by the server"
UNLOADED = "assumed until the server loads the model"


def listing(name="m", **fields):
    return {"/v1/models": {"data": [{"id": "other", "max_model_len": 999}, {"id": name} | fields]}}


def llama_cpp(per_slot, **meta):
    props = {"default_generation_settings": {"n_ctx": per_slot}, "total_slots": 4}
    return {"/props": props} | listing(meta={"n_ctx_train": 131072} | meta)


def ollama(*running, parameters='stop    "<|eot_id|>"', **more):
    info = {"general.architecture": "llama", "llama.context_length": 32768}
    shown = {"parameters": parameters, "model_info": info} | more
    return {
        "/api/ps": {"models": [{"name": "other:latest", "context_length": 999}, *running]},
        "/api/show": shown,
    }


def lm_studio(**fields):
    return {"/api/v0/models": {"data": [{"id": "m", "max_context_length": 131072} | fields]}}


def size_of(model):
    return model.profile.context_tokens, model.profile.context_source


def long_request(tokens):
    return Request([ChatMessage("user", "a word " * (tokens // 2))], 10, 0)


@pytest.mark.parametrize(
    ("pages", "expected"),
    [
        (llama_cpp(8192), (8192, REPORTED)),
        (llama_cpp(0, n_ctx=6144), (6144, REPORTED)),
        (llama_cpp(0), (16000, "assumed")),
        (listing(max_model_len=32768), (32768, REPORTED)),
        (listing(context_length=131072, top_provider={"context_length": 8192}), (8192, REPORTED)),
        (listing(context_length=1048576, top_provider={"context_length": None}), (1048576, REPORTED)),
        (ollama({"name": "m:latest", "context_length": 8192}), (8192, REPORTED)),
        (ollama({"name": "m:latest"}), (4096, "assumed from Ollama's default")),
        (ollama(), (4096, UNLOADED)),
        (ollama(parameters="top_k   40\nnum_ctx   12288\nseed   1"), (12288, REPORTED)),
        (ollama(parameters="num_ctx   65536"), (32768, REPORTED)),
        (ollama(remote_host="https://cloud.example"), (16000, "assumed")),
        (lm_studio(state="loaded", loaded_context_length=20000), (20000, REPORTED)),
        (lm_studio(state="not-loaded"), (4096, UNLOADED)),
        ({}, (16000, "assumed")),
        *((listing(max_model_len=junk), (16000, "assumed")) for junk in (True, -1, "big", [], 1e400, 10**30)),
        ({"/props": [], "/api/ps": "text", "/v1/models": {"data": [None, 3]}}, (16000, "assumed")),
        ({"/props": cut_short} | listing(max_model_len=5000), (5000, REPORTED)),
    ],
)
async def test_each_server_is_understood(pages, expected):
    async with ModelServer() as server:
        server.pages = pages
        async with open_model(server.settings(model="m")) as model:
            assert size_of(model) == expected


@pytest.mark.parametrize(("name", "tokens"), [("a/b:nitro", 64000), ("a/b:free", 8000)])
async def test_a_variant_has_its_own_size_or_else_its_models(name, tokens):
    models = [{"id": "a/b", "context_length": 64000}, {"id": "a/b:free", "context_length": 8000}]
    async with ModelServer() as server:
        server.pages = {"/v1/models": {"data": models}}
        async with open_model(server.settings(model=name)) as model:
            assert model.profile.context_tokens == tokens


async def test_the_setting_wins_even_at_its_old_default(tmp_path):
    async with ModelServer() as server:
        server.pages = llama_cpp(8192)
        given = {"OPENAI_BASE_URL": server.url, "MOODRING_MODEL": "m", "MOODRING_CONTEXT_TOKENS": "4096"}
        async with open_model(load_settings(given, tmp_path / ".env")) as model:
            await model.complete(HELLO)
            assert size_of(model) == (4096, "set by MOODRING_CONTEXT_TOKENS")


async def test_ollama_is_asked_again_once_it_has_loaded_the_model():
    async with ModelServer() as server:
        server.pages = ollama()
        async with open_model(server.settings(model="m")) as model:
            server.pages = ollama({"name": "m:latest", "context_length": 32768})
            await model.complete(HELLO)
            assert size_of(model) == (32768, REPORTED)


async def test_a_server_that_hangs_at_the_start_is_asked_after_its_first_answer(monkeypatch):
    async with ModelServer() as server:
        server.pages = dict.fromkeys(llama_cpp(8192), hang)
        monkeypatch.setattr(context_size, "REQUEST_SECONDS", 0.05)
        async with open_model(server.settings()) as model:
            monkeypatch.undo()
            assert size_of(model) == (16000, "assumed")
            server.pages = llama_cpp(8192)
            await model.complete(HELLO)
            assert size_of(model) == (8192, REPORTED)


@pytest.mark.parametrize(("pages", "times"), [({}, [1, 2, 2, 3, 4, 4]), (llama_cpp(8192), [1] * 6)])
async def test_a_server_is_asked_only_a_few_times(pages, times):
    now, counts = 0, []
    async with ModelServer() as server:
        server.pages = pages
        endpoint = Endpoint(Server(server.url, "", "m"), 60)
        model = HostedModel(endpoint, Profile("m", 16000), clock=lambda: now)
        await model.ask_context_size()
        for wait in (0, 1, 60, 600, 10**6, 0):
            counts.append(sum(each.path == "/props" for each in server.lookups))
            now += wait
            await model.complete(HELLO)
        await endpoint.close()
    assert counts == times


async def test_an_answer_that_is_too_large_is_ignored(monkeypatch):
    monkeypatch.setattr(context_size, "MAX_ANSWER_BYTES", 1000)
    async with ModelServer() as server:
        server.pages = listing(max_model_len=8192, description="long " * 1000)
        async with open_model(server.settings(model="m")) as model:
            assert size_of(model) == (16000, "assumed")


async def test_the_key_goes_to_its_own_server_and_follows_no_redirect():
    async def redirect(_request):
        raise web.HTTPTemporaryRedirect(f"{elsewhere.url}/models")

    async with ModelServer() as server, ModelServer() as elsewhere:
        server.pages = {"/props": redirect}
        async with open_model(server.settings(openai_api_key="sk-mine")):
            assert {each.headers["Authorization"] for each in server.lookups} == {"Bearer sk-mine"}
    assert elsewhere.lookups == []


async def test_the_fallback_has_its_own_size_and_key():
    async with ModelServer(failure(401)) as first, ModelServer() as second:
        first.pages, second.pages = llama_cpp(32768), llama_cpp(6144)
        settings = first.settings(openai_api_key="sk-first", fallback_base_url=second.url, fallback_model="b")
        async with open_model(settings) as model:
            assert model.profile.context_tokens == 32768
            await model.complete(HELLO)
            assert model.profile.context_tokens == 6144
    assert {each.headers.get("Authorization") for each in second.lookups} == {None}


async def test_a_prompt_is_rebuilt_for_a_smaller_fallback():
    first, second = ScriptedModel(ModelError("Down."), context_tokens=100_000), ScriptedModel("Spare.")
    model = FallbackModel(first, second, timeout=60)
    await ask(model, scene(), lambda profile, _scene: long_request(profile.context_tokens - 100))
    assert second.requests == [long_request(4096 - 100)]


@pytest.mark.parametrize(
    ("given", "lowest", "highest"), [({}, 5900, 6100), ({"context_tokens": 16000}, 16000, 16000)]
)
async def test_only_an_assumed_size_is_lowered_by_an_overflow(given, lowest, highest):
    overflow = failure(400, "This exceeds the maximum context length.")
    async with ModelServer(overflow) as server, open_model(server.settings(**given)) as model:
        with pytest.raises(ContextOverflowError):
            await model.complete(long_request(8000))
        await model.complete(HELLO)
        assert lowest <= model.profile.context_tokens <= highest
