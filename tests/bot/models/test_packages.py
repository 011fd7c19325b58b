"""On a machine for which a package has no wheel."""

import asyncio
import json
import re
import runpy
import sys
from pathlib import Path

import pytest

from bot.memory import terms
from tests.support.model_server import ModelServer

MISSING = ("xllamacpp", "ctranslate2", "sentencepiece", "Stemmer", "fasttext")
WITHOUT_THEM = f"""
import sys
sys.modules.update(dict.fromkeys({MISSING}))
from adapters.cli.main import main
main()
"""


@pytest.fixture
def moodring(data_dir):
    async def run(*arguments, typed=b"", **environment):
        child = await asyncio.create_subprocess_exec(
            *(sys.executable, "-c", WITHOUT_THEM, *arguments),
            cwd=data_dir,
            env={"HOME": str(data_dir), "MOODRING_DATA_DIR": str(data_dir), "HF_HUB_OFFLINE": "1"}
            | environment,
            **dict.fromkeys(("stdin", "stdout", "stderr"), asyncio.subprocess.PIPE),
        )
        out, err = await child.communicate(typed)
        assert b"Traceback" not in err
        return child.returncode, out.decode(), err.decode()

    return run


async def test_a_model_server_needs_none_of_them(moodring):
    async with ModelServer() as model:
        status, out, _ = await moodring("chat", "--json", typed=b"I kept bees", OPENAI_BASE_URL=model.url)
        assert (status, "reply number" in json.loads(out)["reply"]) == (0, True)
        status, out, _ = await moodring("doctor", OPENAI_BASE_URL=model.url, MOODRING_ENCODER="true")
    assert (status, out.count("FAIL"), "ctranslate2 sentencepiece" in out) == (1, 1, True)


@pytest.mark.parametrize("command", ["chat", "doctor", "setup"])
async def test_the_embedded_model_names_what_is_missing_and_downloads_nothing(moodring, command):
    status, out, err = await moodring(command, typed=b"\n\n")
    assert (status, "download" in err) == (1, False)
    assert re.search("The embedded model cannot run.*xllamacpp.*model server", out + err)


def test_both_stemmers_agree_so_an_index_outlives_a_change_of_python(monkeypatch):
    monkeypatch.setitem(sys.modules, "Stemmer", None)
    for name in [name for name in sys.modules if name.startswith("snowballstemmer")]:
        monkeypatch.delitem(sys.modules, name)
    in_python = runpy.run_path(terms.__file__)["terms_of"]
    text = " ".join(page.read_text("utf-8") for page in (Path(__file__).parents[3] / "docs").glob("*.md"))
    words = sorted(set(re.findall("[a-z]+", text)))
    assert [word for word in words if in_python(word) != terms.terms_of(word)] == []
