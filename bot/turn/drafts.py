"""Drafts: a slow reply, shown sentence by sentence before it is sent. Their text is never stored.

Where a draft is a real message, a turn of the kind `draft` is queued behind the reply's own. It belongs to
no person, so it outlasts a crash, a `/reset` and a `/forget`, and deletes the message unless the reply has
taken its place.
"""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import replace

from bot.core.clock import backoff
from bot.core.messages import (
    DraftOutlet,
    Inbound,
    Member,
    Outbound,
    Outlet,
    TryLaterError,
    UndeliverableError,
)
from bot.state.queue import MAX_REPLY_DELAY, enqueue, post_key
from bot.state.records import Reply
from bot.state.steps import TurnContext
from bot.turn.send import outbound
from bot.turn.send_queue import SendQueue
from storage import turn_log, turns
from storage.engines.statement import Row
from storage.errors import StorageError
from storage.turns import Turn, TurnGoneError

log = logging.getLogger(__name__)

QUICK_SECONDS = 1.0
"""A reply that is whole this soon after its turn began is sent as one message."""
CHECK_SECONDS = 1.0
"""How often to ask whether the turn was cancelled, while no new sentence comes."""
REFRESH_SECONDS = 20
"""Telegram drops a draft after 30 seconds."""
MAX_PREVIEW_WAIT = 1.0


class Drafts:
    """One turn's. A quick turn never gets as far as cleaning a draft or reading the database."""

    def __init__(
        self,
        context: TurnContext,
        outlet: Outlet | None,
        send_queue: SendQueue,
        on_shown: Callable[[], object],
    ) -> None:
        """`on_shown` stops the typing indicator, which an edit would not clear as a new message does."""
        self.is_abandoned = False
        self._on_shown = on_shown
        self._context, self._services, self._any_outlet = context, context.services, outlet
        self._send_queue = send_queue
        self._began = self._services.clock()
        self._offered: Callable[[], Awaitable[str]] | None = None
        self._changed = asyncio.Event()
        self._task: asyncio.Task[None] | None = None
        self._is_writing = self._is_updating = self._is_refused = False
        self._wanted, self._shown, self._shown_at = "", "", 0.0
        self._key = _plan_of(context.turn).get("turn", context.turn.key)
        self._record: Turn | None = None
        self._id = ""

    def resume(self, queue: list[Turn]) -> None:
        """Take over the draft that an earlier attempt left."""
        self._record = next((each for each in queue if _plan_of(each).get("turn") == self._key), None)
        self._id = _plan_of(self._record)["draft"] if self._record else ""

    def offer(self, draft: Callable[[], Awaitable[str]]) -> None:
        self._offered = draft
        self._changed.set()
        if self._task is None and self._is_writing:
            self._task = asyncio.create_task(self._follow())

    @asynccontextmanager
    async def writing(self, decided: TurnContext) -> AsyncIterator[None]:
        """Offers are shown inside this. None arrives after it, so none can overtake the reply."""
        self._context = decided  # a draft wears the reply's face, since an edit cannot change it
        self._is_writing = True
        try:
            yield
            self._is_writing = False
            if self._task and self._is_updating:
                # A message's id must not be lost. A mere preview is not worth holding the reply up for.
                is_message = self._outlet and self._outlet.drafts_are_messages
                await asyncio.wait([self._task], timeout=None if is_message else MAX_PREVIEW_WAIT)
        finally:
            self._is_writing = False
            if self._task:
                self._task.cancel()

    @property
    def is_showing(self) -> bool:
        return bool(self._id)

    def replaced_by(self, message: Outbound) -> Outbound:
        return replace(message, draft=self._id) if self._id and message.speaker else message

    async def clear(self) -> None:
        """Once the turn has ended. If the platform is out of reach, the queued turn tries again."""
        with suppress(TryLaterError):
            await self._clear()

    async def clear_left_over(self) -> None:
        """The whole of a `draft` turn."""
        give_up_at, pauses = self._services.clock() + MAX_REPLY_DELAY, backoff()
        while self._services.clock() < give_up_at:
            try:
                return await self._clear()
            except TryLaterError as error:
                await asyncio.sleep(min(max(error.seconds, next(pauses)), MAX_REPLY_DELAY))
        self._id = ""
        return await self._drop_record()

    @property
    def _outlet(self) -> DraftOutlet | None:
        return self._any_outlet if isinstance(self._any_outlet, DraftOutlet) else None

    @property
    def _replaces_a_message(self) -> bool:
        """As a retry in a story does. The earlier try must stay until the new one is whole."""
        return self._context.in_story and "retries" in (self._context.turn.plan or {})

    async def _follow(self) -> None:
        while (left := self._began + QUICK_SECONDS - self._services.clock()) > 0:  # noqa: ASYNC110
            await asyncio.sleep(min(left, QUICK_SECONDS))
        try:
            outlet, message = self._outlet, await self._message()
            if outlet and outlet.drafts_are_messages and self._replaces_a_message:
                return
            while outlet and outlet.can_draft(message) and self._is_writing and not self.is_abandoned:
                self._changed.clear()
                self._is_updating = True
                pause = await self._update(outlet, message)
                self._is_updating = False
                if self._is_writing:
                    await (asyncio.sleep(pause) if pause else self._next_change())
        except Exception:  # the reply itself can still be sent
            log.exception("The draft of turn %d failed.", self._context.turn.id)

    async def _next_change(self) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(CHECK_SECONDS):
                await self._changed.wait()

    async def _update(self, outlet: DraftOutlet, message: Outbound) -> float:
        """Returns the seconds to wait before trying again, or 0 if it went well."""
        offered, self._offered = self._offered, None
        self._wanted = (offered and await offered()) or self._wanted
        try:
            row = await self._stored_turn()
            if row is None or row["state"] != "decided":
                self.is_abandoned = True
                await self._clear()
            elif self._wanted and self._is_writing and not self._is_refused:
                await self._show(outlet, replace(message, text=self._wanted, draft=self._id))
        except UndeliverableError as error:
            log.debug("Turn %d shows no more drafts. %s", self._context.turn.id, error)
            self._is_refused = True
        except TryLaterError as error:
            return error.seconds or CHECK_SECONDS
        except StorageError:
            return CHECK_SECONDS
        return 0

    async def _show(self, outlet: DraftOutlet, message: Outbound) -> None:
        now = self._services.clock()
        is_fading = not outlet.drafts_are_messages and now - self._shown_at >= REFRESH_SECONDS
        if message.text != self._shown or is_fading:
            with self._send_queue.showing_draft(message):
                self._id = await outlet.show_draft(message)
            self._shown, self._shown_at = message.text, now
            self._on_shown()
        if outlet.drafts_are_messages and self._record is None:
            await self._queue_record()

    async def _queue_record(self) -> None:
        context, plan = self._context, {"turn": self._key, "draft": self._id}
        said, lane = context.inbound, context.turn.lane
        wordless = Inbound(said.address, f"draft {self._key}", Member("", ""), handle=said.handle)
        async with self._services.database.write() as db:
            record = await enqueue(
                self._services, db, wordless, "draft", context.owner, lane, person_id=None, plan=plan
            )
            # So that a reply to the draft finds its persona.
            if row := await turn_log.with_key(db, self._key):
                await turn_log.record_post(
                    db, post_key(row["conversation"], self._id.split(":")[0]), row["id"]
                )
        self._record = record

    async def _clear(self) -> None:
        if self._id and (outlet := self._outlet):
            row = await self._stored_turn()
            if row is None or row["seconds"] is None:  # which only a delivery sets
                try:
                    await outlet.withdraw_draft(replace(await self._message(), draft=self._id))
                except UndeliverableError as error:
                    log.warning("The draft of an unfinished reply cannot be deleted. %s", error)
            self._id = ""
        await self._drop_record()

    async def _drop_record(self) -> None:
        if self._record:
            with suppress(TurnGoneError):
                async with self._services.database.write() as db:
                    await turns.end(db, self._record, "cancelled")
            self._record = None

    async def _stored_turn(self) -> Row | None:
        async with self._services.database.read() as db:
            return await turn_log.with_key(db, self._key)

    async def _message(self) -> Outbound:
        return await outbound(self._context, Reply("", speaker=self._context.persona.id))


def _plan_of(turn: Turn) -> dict[str, str]:
    """The key of the turn that a `draft` turn stands behind, and the id of its draft."""
    return turn.plan if turn.kind == "draft" and turn.plan else {}
