"""The typing indicator, shared by all the turns in one conversation."""

import asyncio

from bot.core.messages import Address, Outlet


class TypingIndicators:
    def __init__(self) -> None:
        self._shown: dict[Address, tuple[asyncio.Task[None], set[int]]] = {}

    def start(self, outlet: Outlet, address: Address, turn_id: int) -> None:
        """Calling this or `stop` twice for one turn does no harm."""
        if address not in self._shown:
            self._shown[address] = asyncio.create_task(outlet.keep_typing(address)), set()
        self._shown[address][1].add(turn_id)

    def stop(self, address: Address, turn_id: int) -> None:
        if address in self._shown:
            task, turn_ids = self._shown[address]
            turn_ids.discard(turn_id)
            if not turn_ids:
                task.cancel()
                del self._shown[address]
