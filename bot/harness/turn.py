"""One turn, from its stored step to its end."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager

from bot.harness.appraising import appraise
from bot.harness.composing import compose
from bot.harness.deciding import decide, prepare_retry, receive_gift
from bot.harness.importing import import_character
from bot.harness.job import Job
from bot.harness.sending import send
from storage.turns import Kind

_ERRANDS: dict[Kind, Callable[[Job], Awaitable[None]]] = {
    "gift": receive_gift,
    "retry": prepare_retry,
    "import": import_character,
}


async def run_turn(job: Job) -> None:
    """Each step stores its result before the next begins, so a crash repeats one step at most."""
    turn = job.turn
    with _typing(job):
        if turn.state == "accepted" and turn.kind in _ERRANDS:
            await _ERRANDS[turn.kind](job)
        while turn.state == "accepted":  # a fragment that arrives meanwhile sends it round again
            reading = await appraise(job)
            await decide(job, reading)
        if turn.state == "decided":
            await compose(job)
    if turn.state == "composed":
        await send(job)


@contextmanager
def _typing(job: Job) -> Iterator[None]:
    outlet = job.outlets.get(job.turn.platform)
    if outlet is None or job.turn.state == "composed" or job.is_late:
        yield
        return
    typing = asyncio.create_task(outlet.keep_typing(job.inbound.address))
    try:
        yield
    finally:
        typing.cancel()
