import socket

import aiohttp
import pytest

from bot.core.errors import SetupError
from storage.errors import StorageError
from tests.support.telegram_server import free_port

SECRET = "a-long-enough-secret"
SIGNED = {"X-Telegram-Bot-Api-Secret-Token": SECRET}


@pytest.fixture
def serve(telegram, start):
    async def serve(**changes):
        port = free_port()
        url = f"http://127.0.0.1:{port}"
        settings = {"url": url + "/telegram", "port": port, "secret": SECRET} | changes
        return url, await start(**{f"telegram_webhook_{name}": value for name, value in settings.items()})

    return serve


async def registered(telegram, times=1):
    await telegram.until(lambda: len(telegram.called("setWebhook")) >= times)


async def test_an_update_gets_its_200_only_once_stored(telegram, recorder, serve):
    async def locked(_):
        raise StorageError("The database is locked.")

    recorder.before_storing = locked
    await serve()
    telegram.says(7, "hello")
    await telegram.until(lambda: "503" in telegram.webhook_error)
    del recorder.before_storing
    await telegram.all_confirmed()
    assert [inbound.text for inbound in recorder.accepted] == ["hello"]
    assert not telegram.called("getUpdates")


async def test_only_a_signed_update_is_read(telegram, recorder, serve):
    update = {"update_id": 1, "message": telegram.says(7, "hello")}
    telegram.unconfirmed.clear()
    url, _ = await serve()
    await registered(telegram)
    async with aiohttp.ClientSession() as http:

        async def status(method, path, **request):
            async with http.request(method, url + path, **request) as response:
                return response.status

        assert await status("POST", "/telegram", json=update) == 403
        assert await status("POST", "/telegram", json=update, headers=dict.fromkeys(SIGNED, "wröng")) == 403
        assert await status("POST", "/telegram", data=b"\xff{", headers=SIGNED) == 400
        assert await status("POST", "/telegram", json=[], headers=SIGNED) == 400
        assert await status("POST", "/telegram", json={"message": 3}, headers=SIGNED) == 200
        assert await status("GET", "/healthz") == 200
        assert recorder.accepted == []
        assert await status("POST", "/", json=update, headers=SIGNED) == 200
        assert len(recorder.accepted) == 1


async def test_one_of_two_servers_can_stop(telegram, recorder, serve):
    (first, listening), (second, _) = await serve(), await serve()
    await registered(telegram, 2)
    telegram.webhook_targets = [first, second]
    for number in range(6):
        if number == 3:
            listening.cancel()
        telegram.says(7, str(number))
        await telegram.all_confirmed()
    assert [inbound.text for inbound in recorder.accepted] == list("012345")
    assert not telegram.called("deleteWebhook")


async def test_registering_outlasts_an_outage(telegram, recorder, serve):
    telegram.drop("setWebhook", times=2)
    await serve()
    telegram.says(7, "hello")
    assert (await recorder.next()).text == "hello"


@pytest.mark.parametrize("secret", ["", "has spaces"])
async def test_a_secret_is_required(serve, secret):
    _, listening = await serve(secret=secret)
    with pytest.raises(SetupError, match="MOODRING_TELEGRAM_WEBHOOK_SECRET"):
        await listening


async def test_a_taken_port_is_a_setup_error(serve):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        _, listening = await serve(port=taken.getsockname()[1])
        with pytest.raises(SetupError, match="MOODRING_TELEGRAM_WEBHOOK_PORT"):
            await listening


async def test_a_refused_address_is_a_setup_error(telegram, serve):
    telegram.fail("setWebhook", 400, "Bad Request: bad webhook: An HTTPS URL must be provided for webhook")
    _, listening = await serve()
    with pytest.raises(SetupError, match="MOODRING_TELEGRAM_WEBHOOK_URL"):
        await listening
