"""Faults around a running `serve` neither stop it nor lose a message."""

import resource
import signal

import pytest

from tests.support.echo_model import tags_in
from tests.support.model_server import failure
from tests.support.processes import API_KEY
from tests.support.telegram_server import TOKEN


async def test_a_provider_error_that_holds_the_key_reaches_neither_chat_nor_log(deployment):
    async def refuse(_request):
        return failure(401, f"Incorrect API key provided: {API_KEY}")

    deployment.model.fault = lambda: refuse
    process = await deployment.serve(MOODRING_LOG_LEVEL="debug")
    deployment.telegram.says(1, "my secret is walrus")
    assert await deployment.reply(1)
    process.signal(signal.SIGTERM)
    await process.ended()

    assert "OPENAI_API_KEY" in process.log
    for secret in (API_KEY, TOKEN, "walrus"):
        assert secret not in process.log + repr(deployment.telegram.calls)


async def outlast(deployment, process, begin, end, complaint):
    """One message is being read when the outage begins, and another arrives during it."""
    appraisal = deployment.model.hold("appraisal", "tag1")
    deployment.telegram.says(1, "thanks tag1")
    await deployment.model.reached("appraisal", "tag1")
    begin()
    appraisal.set()
    update = deployment.telegram.says(2, "thanks tag2")
    await process.logged(complaint)
    assert deployment.telegram.unconfirmed[-1]["message"] == update
    end()

    assert tags_in(await deployment.reply(1)) == ["tag1"]
    assert tags_in(await deployment.reply(2)) == ["tag2"]
    assert await deployment.changes() == ["thanks"] * 2
    assert deployment.model.calls == 4


async def test_a_locked_database(deployment, other_program):
    def lock():
        other_program.execute("BEGIN IMMEDIATE")

    process = await deployment.serve()
    await outlast(deployment, process, lock, other_program.rollback, "is locked by another program")


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="Only Linux can limit a running process.")
async def test_a_database_that_cannot_grow(deployment):
    process = await deployment.serve()
    _, most = usual = resource.prlimit(process.pid, resource.RLIMIT_FSIZE)

    def fill():
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (0, most))

    def free():
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, usual)

    await outlast(deployment, process, fill, free, "Telegram keeps new messages until they can be stored")
    assert "free space" in process.log
