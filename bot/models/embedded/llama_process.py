"""The program that fetches the embedded model and serves it on loopback.

It has a process of its own so that the bot survives a crash in native code, and can stop it at any moment.
It reads one line of JSON, and answers with one as it begins each stage and one at the end. It lives no
longer than its parent.
"""

import json
import os
import secrets
import sys
import threading
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

from bot.core.errors import SetupError
from bot.models.embedded.prefixes import prefix_folder
from bot.models.weights import hub
from bot.models.weights.chat_model import find_weights
from bot.models.weights.templates import template_for

SLOTS = 2
"""One each for appraisals and replies, so that neither pushes the other's prefix out of the cache."""
SPARE_CACHE_MIB = 1024
CONTEXT_TOKENS, LOW_MEMORY_CONTEXT_TOKENS = 8192, 4096
LOW_MEMORY_BYTES = 7e9


def main() -> None:
    config = json.loads(sys.stdin.readline())
    threading.Thread(target=_exit_with_parent, args=[config["parent"]], daemon=True).start()
    # Native code prints too, so the answer gets a descriptor to itself.
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    _silence(sys.stdout.fileno())
    key = secrets.token_urlsafe()
    try:
        load_runtime()  # first, so that nothing is downloaded for a machine that cannot run it
        print(json.dumps({"stage": "fetching"}), file=answers, flush=True)
        path = find_weights(config["source"])
        print(json.dumps({"stage": "loading"}), file=answers, flush=True)
        # llama.cpp's log can quote a prompt.
        _silence(sys.stderr.fileno())
        tokens = config["context_tokens"] or default_context_tokens(allowed_memory())
        server = _serve(path, tokens, key)
        stamp = f"{path} {path.stat().st_mtime_ns} {version('xllamacpp')}"
        url = f"{server.listening_address}/v1"
        answer = {"url": url, "key": key, "bytes": path.stat().st_size, "stamp": stamp, "tokens": tokens}
    except SetupError as error:
        answer = {"error": str(error)}
    except OSError as error:
        answer = {"error": f"Cannot store the model: {error.strerror}. Check {hub.cache_dir()}."}
    print(json.dumps(answer), file=answers, flush=True)
    threading.Event().wait()


def default_context_tokens(memory_bytes: float) -> int:
    """The whole context's memory is taken at the start, whether it is used or not."""
    return LOW_MEMORY_CONTEXT_TOKENS if memory_bytes < LOW_MEMORY_BYTES else CONTEXT_TOKENS


def load_runtime() -> Any:
    # By default a waiting thread spins for so long that a busy machine gets almost no work done.
    os.environ.setdefault("GOMP_SPINCOUNT", "5000")
    try:
        import xllamacpp
    except ImportError:
        raise SetupError("xllamacpp does not load. On Linux, install libgomp1.") from None
    return xllamacpp


def _serve(path: Path, context_tokens: int, key: str) -> Any:
    xllamacpp = load_runtime()
    params = xllamacpp.CommonParams()
    params.model.path = str(path)
    params.n_parallel = SLOTS
    params.n_ctx = context_tokens * SLOTS
    params.cache_ram_mib = SPARE_CACHE_MIB
    params.cache_idle_slots = False
    # When the oldest lines leave the history, the rest are moved in the cache and not read again.
    params.n_cache_reuse = 32 if _can_move_cache(path) else 0
    if cores := _allowed_cores():
        params.cpuparams.n_threads = params.cpuparams_batch.n_threads = cores
    # On a CPU, flash attention is the slower way to write tokens.
    params.flash_attn_type = xllamacpp.llama_flash_attn_type.LLAMA_FLASH_ATTN_TYPE_DISABLED
    # A cancelled call ends with its batch.
    params.n_batch = params.n_ubatch = 128
    with suppress(OSError):
        prefix_folder().mkdir(parents=True, exist_ok=True)
        params.slot_save_path = f"{prefix_folder()}{os.sep}"
    # A small model soon ends every reply alike. This makes it costly to repeat more than a few tokens.
    params.sampling.dry_multiplier, params.sampling.dry_allowed_length = 0.8, 4
    params.sampling.dry_penalty_last_n = 1024
    params.chat_template = template_for(path.name)
    params.enable_reasoning = 0
    params.default_template_kwargs = {"enable_thinking": "false"}
    # Without a key, any web page open on this machine could use the port.
    params.api_keys = [key]
    params.ui = False
    params.endpoint_slots = False
    try:
        return xllamacpp.Server(params)
    except RuntimeError:
        raise SetupError(
            f"Cannot load {path}: it is damaged, or too big for this machine. Delete it, or use another."
        ) from None


def _can_move_cache(path: Path) -> bool:
    """Moving re-encodes positions in every layer, which garbles the layers of SmolLM3 that have none."""
    with path.open("rb") as file:
        return b"smollm3" not in file.read(128)  # a GGUF file names its architecture first


def _allowed_cores() -> int | None:
    """A container's limit, if any. llama.cpp counts the host's cores, and crawls with too many threads."""
    cores = everything = os.cpu_count() or 1
    if hasattr(os, "sched_getaffinity"):
        cores = len(os.sched_getaffinity(0))
    with suppress(OSError, ValueError):
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        cores = min(cores, max(quota // period, 1))
    return cores if cores < everything else None


def allowed_memory() -> float:
    """The machine's memory in bytes, or a container's limit. Windows is taken to have enough."""
    memory = float("inf")
    if sys.platform != "win32":
        memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    with suppress(OSError, ValueError):
        memory = min(memory, int(Path("/sys/fs/cgroup/memory.max").read_text()))
    return memory


def _silence(descriptor: int) -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)


def _exit_with_parent(parent: int) -> None:
    if sys.platform == "win32":
        # There, a thread that is blocked on a piped standard input can hang the import of a native module.
        import _winapi

        with suppress(OSError):  # it has already gone
            _winapi.WaitForSingleObject(
                _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, parent), _winapi.INFINITE
            )
    else:
        os.read(sys.stdin.fileno(), 1)
    os._exit(0)


if __name__ == "__main__":
    main()
