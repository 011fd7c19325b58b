"""The typing indicator, shared by all the turns in one conversation."""

import asyncio
from collections.abc import Callable
from functools import partial

from bot.core.messages import Address, Outlet


class TypingIndicators:
    def __init__(self) -> None:
        self._shown: dict[Address, tuple[asyncio.Task[None], set[int]]] = {}

    def start(self, outlet: Outlet, address: Address, turn_id: int) -> Callable[[], None]:
        """Returns the function that stops it for this turn, which may be called twice."""
        if address not in self._shown:
            self._shown[address] = asyncio.create_task(outlet.keep_typing(address)), set()
        self._shown[address][1].add(turn_id)
        return partial(self._stop, address, turn_id)

    def _stop(self, address: Address, turn_id: int) -> None:
        if address in self._shown:
            task, turn_ids = self._shown[address]
            turn_ids.discard(turn_id)
            if not turn_ids:
                task.cancel()
                del self._shown[address]
