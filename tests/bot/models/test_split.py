import pytest

from bot.app.startup import open_readers, open_services
from bot.core.errors import SetupError
from bot.core.settings import Settings
from bot.models.opening import open_model
from bot.perception.llm_reader import SMALL_INSTRUCTIONS
from bot.turn.dry_run import DryRun
from storage import tables
from tests.support.model_server import ModelServer, appraisal_json, failure


def models_asked(server):
    return [body["model"] for body in server.requests]


async def test_a_small_model_reads_with_its_own_prompt_and_both_are_metered(data_dir):
    async with (
        ModelServer() as server,
        open_services(server.settings(reader_model="quick:3b", data_dir=data_dir)) as services,
    ):
        await DryRun(services, services.personas.find("luna"), "eval").say("I had a long day")
        async with services.database.read() as db:
            [row] = await db.rows(tables.usage.select())
    assert models_asked(server) == ["quick:3b", "test-model"]
    assert server.requests[0]["messages"][0]["content"] == SMALL_INSTRUCTIONS
    assert (row["calls"], row["tokens"]) == (2, 40)


async def test_the_writer_reads_while_the_reader_fails(data_dir):
    async with (
        ModelServer(failure(404)) as server,
        open_readers(server.settings(reader_model="quick", data_dir=data_dir)) as readers,
    ):
        server.appraisal = appraisal_json("sad")
        assert (await readers.read("I had a long day")).emotion == "sad"
    assert models_asked(server) == ["quick", "test-model"]


async def test_a_reader_model_needs_a_server():
    with pytest.raises(SetupError, match="OPENAI_BASE_URL"):
        await open_model(Settings(reader_model="quick")).__aenter__()
