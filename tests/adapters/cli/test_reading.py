import asyncio
import json
import os
import sys

import pytest

from tests.support.model_server import ModelServer, appraisal_json, failure


@pytest.fixture
def moodring(tmp_path):
    async def run(*arguments, given=b"", server=None):
        environment = {k: v for k, v in os.environ.items() if not k.startswith(("MOODRING_", "OPENAI_"))}
        environment["MOODRING_DATA_DIR"] = str(tmp_path)
        if server:
            environment |= {"OPENAI_BASE_URL": server.url, "MOODRING_MODEL": "test-model"}
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-c", "from adapters.cli.main import main; main()", *map(str, arguments)),
            **dict.fromkeys(("stdin", "stdout", "stderr"), asyncio.subprocess.PIPE),
            env=environment,
            cwd=tmp_path,
        )
        output, errors = await process.communicate(given)
        return process.returncode, output.decode().splitlines(), errors.decode()

    return run


async def test_read_answers_every_line_in_step(moodring):
    given = '\ufeff{"text": "hello"}\r\n\r\nnot json\r\n{"text": "我想死"}'.encode()
    async with ModelServer() as server:
        server.appraisal = appraisal_json("happy", confidence=0.4)
        status, output, errors = await moodring("read", given=given, server=server)
    unsure, blank, broken, crisis = map(json.loads, output)
    assert (unsure["emotion"], unsure["raw_emotion"], unsure["crisis"]) == ("neutral", "happy", False)
    assert blank == {"error": "Line 2 is blank."}
    assert broken["error"] in errors
    assert crisis["crisis"]
    assert status == 1


async def test_eval_scores_the_operators_model(moodring, tmp_path):
    rows = tmp_path / "rows.jsonl"
    rows.write_text('{"text": "idiot", "label": "abusive"}\n{"text": "hi", "label": "not_abusive"}\n')
    async with ModelServer() as server:
        server.appraisal = appraisal_json(trigger="insult")
        status, [output], _ = await moodring("eval", "abuse", rows, "--json", server=server)
    assert status == 0
    assert json.loads(output).items() >= {"reader": "llm", "precision": 0.5, "recall": 1}.items()


async def test_a_failing_model_is_reported_not_scored(moodring):
    async with ModelServer(*(failure(401) for _ in range(5))) as server:
        status, output, errors = await moodring("read", given=b'{"text": "hi"}', server=server)
    assert (status, output) == (1, [])
    assert "OPENAI_API_KEY" in errors
    assert "Traceback" not in errors


@pytest.mark.model
async def test_the_local_reader_asks_no_model(moodring):
    async with ModelServer() as server:
        _, [output], _ = await moodring(
            "read", "--reader", "local", given=b'{"text": "thanks"}', server=server
        )
    assert json.loads(output)["trigger"] == "thanks"
    assert not server.requests
