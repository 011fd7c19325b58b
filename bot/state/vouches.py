"""The wait between one person's vouches. It is kept by account, so that it outlasts `/forget`."""

from bot.core.clock import HOUR
from bot.rules.schema import Tables
from bot.state.queue import digest_of_account
from storage import cooldowns, links
from storage.database import Connection


async def wait_left(db: Connection, person_id: int, tables: Tables, now: float) -> float:
    """In seconds. One that ends too far ahead was set before the clock moved back, and does not count."""
    latest = now + tables.vouching.every_hours * HOUR + cooldowns.MAX_CLOCK_DIFFERENCE
    until = await cooldowns.last_end(db, await _keys(db, person_id), latest)
    return max(0, until - now)


async def start_wait(db: Connection, person_id: int, now: float, seconds: float) -> None:
    for key in await _keys(db, person_id):
        await cooldowns.claim(db, key, now, now + seconds)


async def share_wait(db: Connection, person_id: int, tables: Tables, now: float) -> None:
    """After linking, so that the other account cannot unlink and vouch again."""
    if seconds := await wait_left(db, person_id, tables, now):
        await start_wait(db, person_id, now, seconds)


async def _keys(db: Connection, person_id: int) -> list[str]:
    accounts = await links.accounts_of(db, person_id)
    return [f"vouch {digest_of_account(each['platform'], each['member_id'])}" for each in accounts]
