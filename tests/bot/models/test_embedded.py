import asyncio
import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from types import SimpleNamespace
from unittest.mock import AsyncMock

import gguf
import psutil
import pytest

from adapters.cli.running import new_event_loop
from bot.core.errors import SetupError
from bot.core.settings import Settings
from bot.models.base import ChatMessage, ContextOverflowError, Request
from bot.models.embedded import llama_process
from bot.models.embedded import model as embedded
from bot.models.embedded.llama_process import default_context_tokens
from bot.models.embedded.model import REPLY_SLOT, EmbeddedModel
from bot.models.opening import open_model
from bot.models.weights.chat_model import find_weights

TINY = "HuggingFaceTB/SmolLM2-135M-Instruct"


def question(text="What is the capital of France?", max_tokens=8):
    return Request([ChatMessage("user", text)], max_tokens, temperature=0)


def model_processes():
    children = [each for each in psutil.Process().children() if each.status() != psutil.STATUS_ZOMBIE]
    return [each for each in children if "bot.models.embedded.llama_process" in each.cmdline()]


async def test_a_broken_file_is_explained_and_leaves_no_process(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    (path := tmp_path / "broken.gguf").write_bytes(b"GGUF but not really")
    with pytest.raises(SetupError, match=r"broken\.gguf.*damaged"):
        await open_model(Settings(embedded_model=str(path))).__aenter__()
    assert model_processes() == []


def test_a_crash_while_loading_is_explained_on_the_event_loop_of_the_command_line(tmp_path, monkeypatch):
    spawn = asyncio.create_subprocess_exec
    crashing = (sys.executable, "-c", "input(); import os; os.close(0)")
    monkeypatch.setattr(asyncio, "create_subprocess_exec", lambda *_, **pipes: spawn(*crashing, **pipes))
    (path := tmp_path / "model.gguf").write_bytes(b"GGUF")
    with asyncio.Runner(loop_factory=new_event_loop) as runner, pytest.raises(SetupError, match="crashed"):
        runner.run(open_model(Settings(embedded_model=str(path))).__aenter__())


@pytest.mark.parametrize("stages", [[], ["fetching", "loading"]])
async def test_a_start_that_hangs_is_given_up_and_its_process_ended(monkeypatch, stages):
    spawn, children = asyncio.create_subprocess_exec, []

    async def hanging(*_, **pipes):
        child = await spawn(sys.executable, "-c", "import time; time.sleep(300)", **pipes)
        child.stdout.feed_data(b"".join(b'{"stage": "%s"}\n' % stage.encode() for stage in stages))
        children.append(child)
        return child

    monkeypatch.setattr(asyncio, "create_subprocess_exec", hanging)
    monkeypatch.setattr(embedded, "START_SECONDS", 0.05)
    with pytest.raises(SetupError, match=f"still {(stages or ['starting'])[-1]} after"):
        await EmbeddedModel(TINY, None, 0.05).start()
    assert children[0].returncode is not None


async def test_a_download_has_no_time_limit(monkeypatch):
    limits, wait_for, stream = [], asyncio.wait_for, asyncio.StreamReader()
    monkeypatch.setattr(
        asyncio, "wait_for", lambda read, seconds: limits.append(seconds) or wait_for(read, 9)
    )
    stream.feed_data(b'{"stage": "fetching"}\n{"stage": "loading"}\n{"url": "u"}\n')
    assert await EmbeddedModel(TINY, None, 500)._read_answer(stream) == {"url": "u"}
    assert limits == [500, None, 500]


def test_on_windows_it_waits_for_its_parent_and_not_on_standard_input(monkeypatch):
    calls = []
    winapi = SimpleNamespace(
        SYNCHRONIZE=1,
        INFINITE=-1,
        OpenProcess=lambda _access, _inherit, pid: f"handle of {pid}",
        WaitForSingleObject=lambda *arguments: calls.append(arguments),
    )
    monkeypatch.setitem(sys.modules, "_winapi", winapi)
    monkeypatch.setattr(llama_process, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(llama_process, "os", SimpleNamespace(_exit=calls.append))
    llama_process._exit_with_parent(77)
    assert calls == [("handle of 77", -1), 0]


def test_the_process_ends_when_its_parent_has_gone(tmp_path):
    config = json.dumps({"source": str(tmp_path), "context_tokens": None, "parent": os.getpid()})
    ended = subprocess.run([sys.executable, "-m", llama_process.__name__], input=config, text=True)
    assert ended.returncode == 0


def test_a_machine_with_little_memory_gets_a_smaller_context():
    assert [default_context_tokens(gigabytes * 1e9) for gigabytes in (4, 8)] == [4096, 8192]


@pytest.mark.model
async def test_the_real_server_reports_the_size_of_one_slot():
    async with open_model(Settings(embedded_model=TINY, context_tokens=2560)) as first:
        server = (await first.start()).endpoint.server
        async with open_model(Settings(openai_base_url=server.url, openai_api_key=server.key)) as model:
            assert (model.profile.context_tokens, model.profile.context_source) == (
                2560,
                "reported by the server",
            )


@pytest.mark.model
async def test_the_default_context_is_no_more_than_the_model_was_trained_for(tmp_path):
    path = shutil.copy(find_weights(TINY), tmp_path)
    field = gguf.GGUFReader(path, "r+").fields["llama.context_length"]
    field.parts[field.data[0]][0] = 2048
    async with open_model(Settings(embedded_model=path)) as model:
        assert model.profile.context_tokens == 2048


@pytest.mark.model
async def test_the_real_model_survives_overflow_cancelling_and_a_kill():
    async with open_model(Settings(embedded_model=TINY, context_tokens=2048)) as model:
        assert "Paris" in (await model.complete(question())).text
        with pytest.raises(ContextOverflowError):
            await model.complete(question("word " * 3000))
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(model.complete(question("Tell a very long story.", 1500)), 0.1)
        [process] = model_processes()
        process.kill()
        assert "Paris" in (await model.complete(question())).text
    assert model_processes() == []


@pytest.mark.model
async def test_the_real_model_carries_on_from_a_lead_in_whether_or_not_it_streams():
    seen = []
    begun = replace(question(), lead_in="Well, that would be")
    async with open_model(Settings(embedded_model=TINY, context_tokens=2048)) as model:
        whole = await model.complete(begun)
        streamed = await model.complete(replace(begun, on_text=lambda text: bool(seen.append(text))))
    for text in (whole.text, streamed.text, seen[-1]):
        assert text.startswith("Well, that would be ")


@pytest.mark.model
async def test_a_second_start_restores_the_prefix_that_the_first_one_read(tmp_path, monkeypatch):
    settings = Settings(embedded_model=str(find_weights(TINY)), context_tokens=2048)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(embedded, "read_ahead", read_ahead := AsyncMock(wraps=embedded.read_ahead))
    for _ in range(2):
        async with open_model(settings) as model:
            await model.complete(replace(question(max_tokens=1), is_warm_up=True))
    assert read_ahead.await_count == 1


@pytest.mark.model
def test_the_whole_path_on_a_real_model(tmp_path):
    inherited = {
        name: value for name, value in os.environ.items() if not name.startswith(("MOODRING", "OPENAI"))
    }
    settings = {
        "MOODRING_EMBEDDED_MODEL": TINY,
        "MOODRING_ENCODER": "false",
        "MOODRING_DATA_DIR": str(tmp_path),
    }
    chat = subprocess.run(
        [sys.executable, "-c", "from adapters.cli.main import main; main()", "chat", "--json"],
        input="I got the job today!\n/mood\n",
        env=inherited | settings,
        cwd=tmp_path,
        capture_output=True,
        encoding="utf-8",
    )
    assert chat.returncode == 0, chat.stderr
    message, mood = (json.loads(line) for line in chat.stdout.splitlines())
    assert message["emotion"] != "unknown"
    assert message["reply"].strip()
    assert message["score"] == mood["score"]
    assert "The model" not in chat.stderr


def test_cached_tokens_are_moved_only_within_one_conversation():
    def may_move(*replies):
        talk = Request([ChatMessage("assistant", each) for each in replies], 8, temperature=0)
        return "n_cache_reuse" not in model._extras(REPLY_SLOT, talk)

    model = EmbeddedModel(TINY, None, 1)
    assert not may_move("Hello!", "Poor Pepper.", "Sleep well.")
    assert may_move("Poor Pepper.", "Sleep well.", "Morning!")
    assert not may_move("Morning!", "A new job?", "Well done.")
