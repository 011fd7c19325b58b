"""Long polling that confirms an update only once it is stored. The library's own confirms on arrival."""

import asyncio
import logging
from typing import Any

from adapters.telegram.client import Client, ConflictError, RevokedError
from adapters.telegram.intake import Intake
from adapters.telegram.retrying import ProblemLog, pauses
from bot.core.messages import TryLaterError, UndeliverableError

log = logging.getLogger(__name__)

_MIN_WAIT = 0.05
_MAX_WAIT = 1.0


class Poller:
    """Telegram repeats every update from the offset on, so the offset stays at the oldest not yet stored.

    A slow update does not block later ones, up to the 100 that one response holds.
    """

    def __init__(self, client: Client, intake: Intake, problems: ProblemLog) -> None:
        self._client = client
        self._intake = intake
        self._problems = problems
        self._unconfirmed: dict[int, asyncio.Task[bool]] = {}
        self._may_remove_webhook = True

    async def run(self) -> None:
        wait = _MIN_WAIT
        try:
            while True:
                has_unseen = self._take(await self._fetch(self._offset()))
                wait = _MIN_WAIT if has_unseen else min(wait * 2, _MAX_WAIT)
                # Polling now would return the same updates at once.
                if storing := [task for task in self._unconfirmed.values() if not task.done()]:
                    await asyncio.wait(storing, timeout=wait)
        finally:
            for task in self._unconfirmed.values():
                task.cancel()
            await asyncio.gather(*self._unconfirmed.values(), return_exceptions=True)

    def _offset(self) -> int | None:
        """None when nothing is left to confirm: after a quiet week, ids start again from anywhere."""
        if not self._unconfirmed:
            return None
        storing = (number for number, task in self._unconfirmed.items() if not task.done())
        return min(storing, default=max(self._unconfirmed) + 1)

    def _take(self, updates: list[dict[str, Any]]) -> bool:
        unseen = [update for update in updates if update["update_id"] not in self._unconfirmed]
        for update in unseen:
            storing = self._intake.take(update, wait_for_storage=True)
            self._unconfirmed[update["update_id"]] = asyncio.create_task(storing)
        return bool(unseen)

    async def _fetch(self, offset: int | None) -> list[dict[str, Any]]:
        waits = pauses()
        while True:
            try:
                with self._client.outlet_errors():
                    updates = await self._client.raw_updates(offset)
            except RevokedError:
                raise self._client.token_refused() from None
            except ConflictError as error:
                await self._handle_conflict(error)
                await asyncio.sleep(next(waits))
            except (TryLaterError, UndeliverableError) as error:
                self._problems.unreachable(error)
                await asyncio.sleep(max(next(waits), getattr(error, "seconds", 0)))
            else:
                self._may_remove_webhook, self._problems.fault = False, None
                kept = self._unconfirmed.items()
                self._unconfirmed = {number: task for number, task in kept if number >= (offset or 0)}
                return updates

    async def _handle_conflict(self, error: ConflictError) -> None:
        # A webhook found at the start is left over. One set later belongs to a newer process.
        if self._may_remove_webhook and "webhook is active" in str(error):
            try:
                with self._client.outlet_errors():
                    await self._client.delete_webhook()
                log.info("Removed the Telegram webhook, since MOODRING_TELEGRAM_WEBHOOK_URL is not set.")
            except (TryLaterError, UndeliverableError) as failure:
                self._problems.unreachable(failure)
        else:
            self._problems.fault = "token_in_use"
            self._problems.report(
                "Another program is receiving this Telegram bot's messages. "
                "Stop it, or give each its own token. Still trying."
            )
