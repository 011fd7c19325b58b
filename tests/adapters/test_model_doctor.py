import pytest

from adapters.cli.model_doctor import check
from storage import tables
from storage.database import open_database
from tests.support.model_server import ModelServer, failure


async def usage_in(data_dir):
    async with open_database(data_dir, "") as database, database.read() as db:
        [row] = await db.rows(tables.usage.select())
    return row["calls"], row["tokens"]


async def test_each_model_is_tried_by_itself_and_every_call_is_metered(data_dir):
    async with ModelServer() as server:
        findings = await check(
            server.settings(reader_model="quick", fallback_model="spare", data_dir=data_dir)
        )
    assert [body["model"] for body in server.requests] == [*["test-model"] * 2, *["spare"] * 2, "quick"]
    assert findings[0].text == "Model: test-model answers, with a context of 16,000 tokens (assumed)"
    assert await usage_in(data_dir) == (5, 100)


@pytest.mark.parametrize(
    ("broken", "setting"),
    [
        ("test-model", "MOODRING_MODEL"),
        ("spare", "MOODRING_FALLBACK_MODEL"),
        ("quick", "MOODRING_READER_MODEL"),
    ],
)
async def test_no_model_hides_anothers_fault(broken, setting, data_dir):
    async with ModelServer() as server:
        server.refuse = lambda body: failure(404) if body["model"] == broken else None
        findings = await check(
            server.settings(reader_model="quick", fallback_model="spare", data_dir=data_dir)
        )
    [problem] = [each.text for each in findings if each.verdict == "problem"]
    assert setting in problem
    assert (await usage_in(data_dir))[1] > 0


async def test_answers_that_are_of_no_use_are_reported(data_dir):
    async with ModelServer() as server:
        server.appraisal, server.reply = "I would rather not.", "<None>"
        _, reading, reply, _ = await check(server.settings(data_dir=data_dir))
    assert (reading.verdict, reply.verdict) == ("warning", "problem")
