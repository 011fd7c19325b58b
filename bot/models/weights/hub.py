"""Fetch a model's files from the Hugging Face hub, once, into the user's cache."""

import logging
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import platformdirs

from bot.core.errors import SetupError
from bot.models.weights.progress import announce

LOOKUP_SECONDS = 10


def cache_dir() -> Path:
    return platformdirs.user_cache_path("moodring", appauthor=False)


def folder_of(repo: str) -> Path:
    """Where `download` keeps the files of `repo`."""
    return cache_dir() / "hub" / repo.replace("/", "--")


def download(repo: str, filenames: Sequence[str], *, quietly: bool = False) -> Path:
    """The folder that holds these files. It blocks, and uses the network only for files that are missing."""
    folder = folder_of(repo)
    if not (missing := _missing(repo, filenames)):
        return folder
    size = bytes_to_fetch(repo, missing)
    with _asking(repo):
        from huggingface_hub import hf_hub_download

        folder.mkdir(parents=True, exist_ok=True)
        if shutil.disk_usage(folder).free < size:
            raise SetupError(f"{repo} needs {in_words(size)} in {cache_dir()}. Free some disk space.")
        if not quietly:
            announce(f"Downloading {repo} ({in_words(size)}) to {cache_dir()}. This happens once.")
        for name in missing:
            hf_hub_download(repo, name, local_dir=folder)
    return folder


def bytes_to_fetch(repo: str, filenames: Sequence[str]) -> int:
    if not (missing := _missing(repo, filenames)):
        return 0
    with _asking(repo):
        from huggingface_hub import get_hf_file_metadata, hf_hub_url

        urls = [hf_hub_url(repo, name) for name in missing]
        return sum(get_hf_file_metadata(url, timeout=LOOKUP_SECONDS).size or 0 for url in urls)


def list_files(repo: str) -> list[str]:
    with _asking(repo):
        from huggingface_hub import HfApi

        return [each.rfilename for each in HfApi().model_info(repo, timeout=LOOKUP_SECONDS).siblings or ()]


def in_words(size: int) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{max(size / 1e6, 1):.0f} MB"


def _missing(repo: str, filenames: Sequence[str]) -> list[str]:
    return [name for name in filenames if not (folder_of(repo) / name).is_file()]


@contextmanager
def _asking(repo: str) -> Iterator[None]:
    try:
        from bot.models.weights import hub_client
    except ValueError:  # The library reads its numbers as it is imported.
        raise SetupError("An HF_ variable that should be a whole number is not. Correct it.") from None
    # The client's warnings are about retries and tokens. A failure gets one message of ours.
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    hub_client.prepare()
    try:
        yield
    except SetupError:
        raise
    except Exception as error:  # It lets several HTTP libraries' errors through.
        if problem := hub_client.proxy_problem(error):
            raise SetupError(f"Cannot download {repo}. {problem}") from None
        raise SetupError(_explain(repo, error)) from None


def _explain(repo: str, error: Exception) -> str:
    status = getattr(getattr(error, "response", None), "status_code", None)
    if status in (401, 403, 404):
        reason = f"the model hub refused it (HTTP {status}). Check the name; a gated model needs HF_TOKEN"
    elif status:
        reason = f"the model hub answered HTTP {status}. Try again later"
    elif isinstance(error, OSError) and error.strerror and not isinstance(error, ConnectionError):
        reason = f"{error.strerror}. Check the space and permissions of {cache_dir()}"
    elif isinstance(error, ValueError):
        reason = "that is not a model's name. Write it as owner/model"
    else:
        reason = (
            "the model hub is out of reach. Check the connection, "
            "or set HF_ENDPOINT to a mirror or HTTPS_PROXY to a proxy"
        )
    return f"Cannot download {repo}: {reason}."
