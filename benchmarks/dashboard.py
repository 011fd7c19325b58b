"""How long the dashboard's pages and the mood card take, with 100,000 bonds and 300,000 turns.

    python benchmarks/dashboard.py [--postgres URL_OF_AN_EMPTY_DATABASE]

The data is generated. No sweep runs, so every score in a list or a filter has its decay worked out.
Pages are fetched over loopback, and nothing is cached between requests.
"""

import argparse
import asyncio
import json
import math
import random
import secrets
import socket
import tempfile
import time
from collections.abc import Awaitable, Callable, Iterable, Iterator
from functools import partial
from itertools import islice, product
from pathlib import Path
from statistics import median
from typing import Any, get_args

import aiohttp
from sqlalchemy import text

from adapters.web.server import serve_dashboard
from bot.app.startup import open_services
from bot.commands.mood_card.card import MoodCard, Point
from bot.commands.mood_card.drawing import draw
from bot.core.appraisal import Appraisal, Emotion, Gate, Trigger
from bot.core.clock import DAY, HOUR, day_of
from bot.core.settings import Settings
from bot.models.base import Completion, ModelError, Profile, Request
from bot.rules.bond import Bond
from bot.rules.decide import decide_gift, decide_message
from bot.rules.gifts import Purse
from bot.rules.situation import Situation
from bot.state.records import Why, dump
from bot.state.services import Services

PEOPLE, TURNS, MAX_LEDGER_ROWS = 50_000, 300_000, 5000
PERSONAS = ("luna", "thorn", "sage", "ziggy")
RUNS = 15
REPLAYED = (500, 5000)
PROPOSED_RULES = "scoring: {triggers: {insult: [-3, -5, -8], thanks: [2, 3, 4]}}"
PAGES = (
    "/",
    "/?period=month",
    "/relationships",
    "/relationships?after=100:luna",
    "/relationships?mood=cold_war&persona_id=thorn",
    "/relationships?mood=furious&q=amber+heron",
    "/relationships?mood=loving&persona_id=thorn&after=40000:luna",
    "/relationships?q=nobody",
    "/relationships?q=Coral+Lynx+%232",
    "/relationships?mood=happy",
    "/relationships?sort=talked",
    "/relationships?sort=intimacy&order=asc",
    "/relationships?sort=score",
    "/relationships?sort=score&mood=happy",
    "/relationships/1/luna",
    "/personas",
    "/personas/luna",
    "/rules",
    "/playground",
    "/api/v1/admin/emotions?limit=500",
    "/metrics",
)
EMOTION_WEIGHTS = (26, 15, 6, 7, 10, 7, 5, 6, 3, 5, 8, 2, 0.3)
GATE_WEIGHTS = (91, 1, 1.5, 2, 4.5)
MOST_TOKENS = {"replies": 32_000, "reading": 20_000, "summaries": 4000, "pictures": 3000, "speech": 1000}
FAULTS = (
    *product(("provider_limit", "timeout", "fallback"), ("replies", "reading")),
    *product(("send_refused", "no_permission"), ("discord",)),
    *product(("rate_limit", "late"), ("messages",)),
)

Row = dict[str, Any]


class NoModel:
    profile = Profile("none", 4096)

    async def complete(self, request: Request) -> Completion:
        raise ModelError("The benchmark calls no model.")


def generated_bonds(dice: random.Random, now: float) -> Iterator[Row]:
    for person in range(1, PEOPLE + 1):
        for persona in ("luna", dice.choice(PERSONAS[1:])):
            score, at = max(-100, min(100, dice.gauss(35, 45))), now - dice.expovariate(1 / (2 * DAY))
            yield {
                "person_id": person,
                "persona_id": persona,
                "score": score,
                "scored_at": at,
                "in_cold_war": score <= -75,
                "offended_at": at,
                "talked_at": at,
                "friendly_days": int(dice.expovariate(1 / 14)),
                "times_angered": int(dice.expovariate(1)),
                "times_hurt": int(dice.expovariate(0.5)),
            }


def generated_whys(services: Services, now: float) -> dict[str, list[str]]:
    """Real decisions as JSON, by the message's emotion, or under `gift`."""
    bond, situation = Bond(30, now), Situation(services.tables, services.personas.all()[0], now)
    whys = {"gift": [Why(None, decide_gift(bond, Purse(30, 0), "tea", situation)[2])]}
    for emotion in get_args(Emotion):
        readings = (Appraisal(emotion, 0.9, trigger=trigger) for trigger in get_args(Trigger))
        whys[emotion] = [Why(each, decide_message(bond, each, situation)[1]) for each in readings]
    return {name: [json.dumps(dump(why)) for why in each] for name, each in whys.items()}


def generated_turns(dice: random.Random, now: float, services: Services) -> Iterator[Row]:
    """Over thirty days, with busy evenings. One in fifty is the first person's."""
    evening = math.tau * 19 / 24
    moments = (now - dice.uniform(0, 30 * DAY) for _ in range(TURNS * 3))
    kept = (at for at in moments if dice.random() < 0.6 + 0.4 * math.cos(at / DAY * math.tau - evening))
    whys = generated_whys(services, now)
    for number, at in enumerate(sorted(islice(kept, TURNS))):
        (emotion,) = dice.choices(get_args(Emotion), EMOTION_WEIGHTS)
        (kind,) = dice.choices(("message", "gift", "appeal"), (97, 2.7, 0.3))
        yield {
            "key": f"turn {number}",
            "kind": kind,
            "state": "sent" if dice.random() < 0.999 else "undeliverable",
            "at": at,
            "platform": "discord",
            "person_id": 1 if number % 50 == 0 else dice.randint(2, PEOPLE),
            "persona_id": "luna",
            "place": "dm",
            "conversation": "dm",
            "why": dice.choice(whys["gift" if kind == "gift" else emotion]),
            "emotion": emotion,
            "gate": dice.choices(get_args(Gate), GATE_WEIGHTS)[0],
            "route": "normal" if dice.random() < 0.9995 else "crisis",
            "tone": services.tables.strategies["neutral" if emotion == "unknown" else emotion].tone,
            "valence": dice.uniform(-1, 1),
            "arousal": dice.uniform(-1, 1),
            "plutchik": "",
            "malformed": emotion == "unknown",
            "feedback": dice.choices((None, 1, -1, -2), (95, 3.8, 0.5, 0.7))[0],
            "seconds": dice.lognormvariate(0.5, 0.4),
        }


def generated_usage(dice: random.Random, now: float) -> Iterator[Row]:
    for back in range(30):
        for place in ("dm", "dashboard", *(f"discord:{server}" for server in range(100))):
            spent = {purpose: dice.randint(0, most) for purpose, most in MOST_TOKENS.items()}
            yield {"day": day_of(now) - back, "place": place, "tokens": sum(spent.values()), **spent}


def generated_faults(dice: random.Random, now: float) -> Iterator[Row]:
    """A bad month: each fault comes in half of all hours, and those of the last hour are not over."""
    for back in range(30 * 24):
        hour = (now // HOUR - back) * HOUR
        for code, part in dice.sample(FAULTS, len(FAULTS) // 2):
            counts = {"times": dice.randint(1, 9), "last_at": hour if back else now, "is_over": back > 0}
            yield {"hour": hour, "code": code, "part": part, **counts}


async def fill(services: Services) -> None:
    dice, now, everyone = random.Random(0), services.clock(), range(1, PEOPLE + 1)
    entry = {"persona_id": "luna", "rule": "thanks", "change": 1.0, "score": 30.0}
    owners = [*everyone, *[1] * MAX_LEDGER_ROWS]
    tables: dict[str, Iterable[Row]] = {
        "people": ({"created_at": now, "talked_at": now - dice.expovariate(0.1) * DAY} for _ in everyone),
        "accounts": (
            {
                "person_id": n,
                "platform": "discord",
                "member_id": str(n),
                "name": f"Member {n}",
                "username": f"m{n}",
            }
            for n in everyone
        ),
        "bonds": generated_bonds(dice, now),
        "ledger": (entry | {"person_id": person, "at": now - HOUR} for person in owners),
        "turns": generated_turns(dice, now, services),
        "usage": generated_usage(dice, now),
        "faults": generated_faults(dice, now),
        "connections": [{"worker": 1, "platform": "discord", "state": "connected", "at": now + HOUR}],
    }
    for table, rows in tables.items():
        await insert_all(services, table, iter(rows))
    if services.database.is_postgres:
        async with services.database.read() as db:
            await db.run(text("VACUUM ANALYZE"))  # as autovacuum would have


async def insert_all(services: Services, table: str, rows: Iterator[Row]) -> None:
    """As literal SQL, which is many times quicker than a statement for each row. No value holds a quote."""
    async with services.database.write() as db:
        while batch := list(islice(rows, 2000)):
            values = ",".join(str(tuple(row.values())).replace(",)", ")") for row in batch)
            sql = f"INSERT INTO {table} ({','.join(batch[0])}) VALUES {values.replace('None', 'NULL')}"
            await db.run(text(sql))


async def measure(name: str, action: Callable[[], Awaitable[object]]) -> None:
    """Processor time is this process's, so it leaves PostgreSQL out. Other programs hardly change it."""
    waits, working = [], time.process_time()
    for _ in range(RUNS):
        began = time.perf_counter()
        await action()
        waits.append(time.perf_counter() - began)
    figures = (median(waits), max(waits), (time.process_time() - working) / RUNS)
    print(*(f"{seconds * 1000:9.0f}" for seconds in figures), "", name)


async def fetch(client: aiohttp.ClientSession, page: str) -> bytes:
    async with client.get(page, raise_for_status=True) as response:
        return await response.read()


async def replay(client: aiohttp.ClientSession, limit: int) -> bytes:
    asked = {"text": PROPOSED_RULES, "limit": limit}
    async with client.post("/api/v1/admin/rules/replay", json=asked, raise_for_status=True) as response:
        return await response.read()


async def time_pages(
    services: Services, pages: Iterable[str], note: str = "", replays: Iterable[int] = ()
) -> None:
    settings = services.settings
    serving = asyncio.create_task(serve_dashboard(services))
    await asyncio.sleep(0.1)
    headers = {"Authorization": f"Bearer {settings.admin_token.get_secret_value()}"}
    async with aiohttp.ClientSession(f"http://127.0.0.1:{settings.admin_port}", headers=headers) as client:
        for page in pages:
            await measure(page + note, partial(fetch, client, page))
        for limit in replays:
            await measure(f"replay of {limit:,} turns", partial(replay, client, limit))
    serving.cancel()
    await asyncio.wait([serving])


async def time_card(avatar: bytes | None) -> None:
    points = tuple(Point(n * HOUR, 80 * math.sin(n / 9), "" if n % 7 else "gift") for n in range(200))
    card = MoodCard(
        "Luna",
        "王小明 🌙 with a name too long to fit the card",
        avatar,
        "happy",
        "happy",
        60,
        3,
        points,
        "en",
    )
    await measure("mood card, 200 points", lambda: asyncio.to_thread(draw, card))


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


async def main(folder: Path, postgres: str) -> None:
    given = {"data_dir": folder, "database_url": postgres, "encoder": False, "admin_port": free_port()}
    settings = Settings.model_validate(given | {"admin_token": secrets.token_urlsafe()})
    async with open_services(settings, model=NoModel()) as services:
        await fill(services)
        print("   median   slowest processor  (ms)")
        await time_card(services.personas.avatar("luna"))
        await time_pages(services, PAGES, replays=REPLAYED)
    async with open_services(
        settings.model_copy(update={"admin_shows_people": True}), model=NoModel()
    ) as services:
        searches = [f"/relationships?q={words}" for words in ("member", "@m4000", "nobody")]
        await time_pages(services, searches, ", people shown")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--postgres", default="", metavar="URL")
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(main(Path(scratch), parser.parse_args().postgres))
