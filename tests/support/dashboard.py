"""What the dashboard's tests share."""

import asyncio
import socket
from contextlib import asynccontextmanager

from adapters.web.server import serve_dashboard

TOKEN = "a-token-for-tests-0123456789"
API = "/api/v1/admin"
MARKUP = '<img src=x onerror="document.title=1">'


def refused_field(response):
    assert response.status_code == 422, response.text
    return response.json()["detail"][0]["loc"][-1]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@asynccontextmanager
async def running_dashboard(services):
    serving = asyncio.create_task(serve_dashboard(services))
    await asyncio.sleep(0)  # it listens before it first waits
    try:
        yield f"http://127.0.0.1:{services.settings.admin_port}"
    finally:
        serving.cancel()
        await asyncio.wait([serving])
    assert serving.cancelled()
