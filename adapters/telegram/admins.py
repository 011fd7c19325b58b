"""Who a group's admins are. Any bot can list them, but only an admin can be sure of `getChatMember`."""

import asyncio
import time
from collections import OrderedDict
from weakref import WeakValueDictionary

from adapters.telegram.client import Client
from adapters.telegram.retrying import ProblemLog
from bot.core.clock import Clock
from bot.core.messages import TryLaterError, UndeliverableError

TRUST_YES_SECONDS = 15
"""The longest that a demoted admin keeps their power."""
TRUST_NO_SECONDS = 3
"""The longest that a new admin waits, and the shortest time between two calls about one group."""
CALL_SECONDS = 5


class Admins:
    def __init__(self, client: Client, problems: ProblemLog, clock: Clock = time.monotonic) -> None:
        self._client = client
        self._problems = problems
        self._clock = clock
        self._lists: OrderedDict[str, tuple[float, set[str]]] = OrderedDict()
        """By group, oldest first: when Telegram answered, and the admins' ids."""
        self._asking: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def includes(self, chat: str, user: str) -> bool:
        """False when Telegram does not say."""
        if (known := self._known(chat, user)) is not None:
            return known
        async with self._asking.setdefault(chat, asyncio.Lock()):
            if (known := self._known(chat, user)) is not None:
                return known
            admins = await self._ask(chat)
            self._remember(chat, admins)
            return user in admins

    def _known(self, chat: str, user: str) -> bool | None:
        if chat not in self._lists:
            return None
        answered_at, admins = self._lists[chat]
        is_admin = user in admins
        is_fresh = self._clock() - answered_at < (TRUST_YES_SECONDS if is_admin else TRUST_NO_SECONDS)
        return is_admin if is_fresh else None

    def _remember(self, chat: str, admins: set[str]) -> None:
        now = self._clock()
        self._lists[chat] = now, admins
        self._lists.move_to_end(chat)
        while now - next(iter(self._lists.values()))[0] > TRUST_YES_SECONDS:
            self._lists.popitem(last=False)

    async def _ask(self, chat: str) -> set[str]:
        try:
            async with asyncio.timeout(CALL_SECONDS):
                with self._client.outlet_errors():
                    return {str(each.user.id) for each in await self._client.get_chat_administrators(chat)}
        except (TryLaterError, UndeliverableError, TimeoutError) as error:
            self._problems.report("Telegram did not say who is a group's admin (%r).", error)
            return set()
