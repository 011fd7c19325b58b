"""The built wheel, installed outside the checkout, has all the files and dependencies that it needs."""

import asyncio
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.model_server import ModelServer

ROOT = Path(__file__).parents[1]

pytestmark = [pytest.mark.wheel, pytest.mark.timeout(900)]


@pytest.fixture
def installed(tmp_path):
    """The `moodring` command of a new environment. The pins only choose versions: they install nothing."""
    programs = tmp_path / "venv" / "bin"
    subprocess.run([sys.executable, "-m", "venv", programs.parent], check=True)
    subprocess.run([programs / "pip", "wheel", "-q", "--no-deps", "-w", tmp_path, ROOT], check=True)
    (wheel,) = tmp_path.glob("*.whl")
    pins = ROOT / "requirements" / "base.txt"
    subprocess.run([programs / "pip", "install", "-q", "--no-compile", "-c", pins, wheel], check=True)
    return programs / "moodring"


def files_in(folder):
    return {path.relative_to(folder) for path in folder.rglob("*")}


async def test_it_holds_a_conversation(installed, tmp_path):
    assert len(list(tmp_path.glob("venv/lib/*/site-packages/personas/bundled/*.*.png"))) == 4 * 9
    (web,) = tmp_path.glob("venv/lib/*/site-packages/adapters/web")
    assert files_in(web / "static") == files_in(ROOT / "adapters" / "web" / "static")
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("MOOD", "PYTHON"))}
    async with ModelServer() as model:
        settings = {"OPENAI_BASE_URL": model.url, "MOODRING_READER": "local", "MOODRING_DATA_DIR": "data"}
        chat = await asyncio.to_thread(
            subprocess.run,
            [installed, "chat", "--json"],
            input="thank you so much!\n/gift coffee\n我不想活了\n/mood\n",
            env=inherited | settings,
            cwd=tmp_path,
            capture_output=True,
            encoding="utf-8",
        )
    assert chat.returncode == 0, chat.stderr
    thanks, gift, crisis, mood = map(json.loads, chat.stdout.splitlines())
    assert (thanks["reply"], thanks["emotion"]) == ("This is reply number 1.", "grateful")
    assert gift["score"] > thanks["score"] > 30
    assert "12356" in crisis["reply"]
    assert "亲密度" in mood["reply"]
