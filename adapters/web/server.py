"""Run the dashboard inside an event loop that has other work, and its own signal handlers."""

import asyncio
import logging
import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn

from adapters.web.access import check_token
from adapters.web.app import create_app
from bot.core.errors import SetupError
from bot.state.services import Services

log = logging.getLogger(__name__)

SECONDS_TO_FINISH = 2


class _ServerWithoutSignals(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield


async def serve_dashboard(services: Services) -> None:
    """Runs until cancelled."""
    host, port = services.settings.admin_host, services.settings.admin_port
    check_token(services.settings)
    config = uvicorn.Config(
        create_app(services),
        log_config=None,
        access_log=False,  # a URL may hold a name that was searched for
        proxy_headers=False,  # a forged IP would evade the limit on guesses
        server_header=False,
        lifespan="off",
        ws="none",
        timeout_graceful_shutdown=SECONDS_TO_FINISH,
    )
    server = _ServerWithoutSignals(config)
    with _listen(host, port) as listener:
        log.info("The dashboard is at http://%s:%d", f"[{host}]" if ":" in host else host, port)
        serving = asyncio.create_task(server.serve([listener]))
        try:
            await asyncio.shield(serving)
        finally:
            server.should_exit = True
            await serving
            for accepting in getattr(server, "servers", ()):  # left open by a stop during start-up
                accepting.close()


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "Unknown host"
        raise SetupError(
            f"The dashboard cannot listen on {host}, port {port}: {cause}. "
            "Stop whatever uses that port, or change MOODRING_ADMIN_PORT or MOODRING_ADMIN_HOST."
        ) from None
    # asyncio leaves this off for a socket made without a protocol number, which delays each answer by 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
