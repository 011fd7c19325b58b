"""Who a group's admins are. Any bot can list them, but only an admin can be sure of `getChatMember`."""

import asyncio
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

from adapters.telegram.client import Client
from adapters.telegram.retrying import ProblemLog
from bot.core.messages import TryLaterError, UndeliverableError

CALL_SECONDS = 5


@dataclass
class _Lookup:
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    begun: int = 0
    finished: int = 0
    admins: set[str] = field(default_factory=set)


class Admins:
    """A crowd shares its calls, but nobody is judged by a list that is older than their command."""

    def __init__(self, client: Client, problems: ProblemLog) -> None:
        self._client = client
        self._problems = problems
        self._lookups: WeakValueDictionary[str, _Lookup] = WeakValueDictionary()

    async def includes(self, chat: str, user: str) -> bool:
        """False when Telegram does not say."""
        lookup = self._lookups.setdefault(chat, _Lookup())
        wanted = lookup.begun + 1
        async with lookup.lock:
            if lookup.finished < wanted:
                lookup.begun += 1
                lookup.admins = await self._ask(chat)
                lookup.finished = lookup.begun
            return user in lookup.admins

    async def _ask(self, chat: str) -> set[str]:
        try:
            async with asyncio.timeout(CALL_SECONDS):
                with self._client.outlet_errors():
                    return {str(each.user.id) for each in await self._client.get_chat_administrators(chat)}
        except (TryLaterError, UndeliverableError, TimeoutError) as error:
            self._problems.report("Telegram did not say who is a group's admin (%r).", error)
            return set()
