"""Endless retries, with rate-limited logging."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Iterator

from adapters.telegram.client import BadProxyError
from bot.core.clock import MINUTE, Clock, backoff
from bot.core.faults import ConnectionFault
from bot.core.messages import TryLaterError

log = logging.getLogger(__name__)

FIRST_PAUSE = 0.25
MAX_PAUSE = 8.0
_REPEAT_AFTER = 10 * MINUTE


def pauses() -> Iterator[float]:
    return backoff(FIRST_PAUSE, MAX_PAUSE)


class ProblemLog:
    """Logs each kind of problem once, and again if it is still there ten minutes later."""

    def __init__(self, clock: Clock = time.monotonic) -> None:
        self._clock = clock
        self._quiet_until: dict[str, float] = {}
        self.fault: ConnectionFault | None = None
        """What keeps updates from arriving now."""

    def report(self, template: str, *details: object) -> None:
        if self._clock() >= self._quiet_until.get(template, 0):
            self._quiet_until[template] = self._clock() + _REPEAT_AFTER
            log.warning(template, *details)

    def unreachable(self, error: Exception) -> None:
        self.fault = "disconnected"
        if isinstance(error, BadProxyError):
            self.report("Cannot reach Telegram; still trying. %s", error)
            return
        self.report(
            "Cannot reach Telegram (%s). Still trying; if this lasts, check the network, "
            "HTTPS_PROXY and MOODRING_TELEGRAM_API_URL.",
            error,
        )

    async def retry(self, attempt: Callable[[], Awaitable[object]]) -> None:
        for pause in pauses():
            try:
                await attempt()
            except TryLaterError as error:
                if not error.seconds:
                    self.unreachable(error)
                await asyncio.sleep(max(pause, error.seconds))
            else:
                self.fault = None
                return
