"""How long the embedded model takes over a long talk, through Moodring and through a bare prompt.

    python benchmarks/embedded_talk.py [--turns 100] [--transcript]

Each message follows the last reply at once, so the model gets no idle time. The bare prompt is that of
`moodring eval persona --bare`. Both sides start with the persona already read. Tokens are llama.cpp's count.
"""

import argparse
import asyncio
import json
import sys
import tempfile
import time
from collections.abc import AsyncIterator
from dataclasses import dataclass
from pathlib import Path
from statistics import median, quantiles
from typing import Any
from unittest.mock import patch

from bot.app.evaluation.playing import play_bare
from bot.app.evaluation.script import Conversation, ScriptedTurn
from bot.app.harness import Harness
from bot.app.jobs import scheduled_jobs
from bot.app.startup import open_services
from bot.core.messages import Address, Attachment, Inbound, Member, Outbound, UndeliverableError
from bot.core.settings import Settings, load_settings
from bot.models.hosted.answers import dig
from bot.models.hosted.endpoint import Answer, Endpoint
from bot.models.hosted.stream import Stream
from bot.state.services import DEFAULT_PERSONA, Services

MESSAGES = Path(__file__).with_name("long_talk.txt").read_text(encoding="utf-8").splitlines()
"""Model-written."""


@dataclass(frozen=True)
class Turn:
    seconds: float
    read: int
    written: int


class Outlet:
    platform = "benchmark"
    can_whisper = False
    last = ""

    async def send(self, message: Outbound, skip: int = 0) -> AsyncIterator[str]:
        self.last = message.text
        yield message.key

    async def keep_typing(self, address: Address) -> None:
        pass

    async def fetch(self, attachment: Attachment, max_bytes: int) -> bytes:
        raise UndeliverableError("The talk has no attachments.")


async def through_moodring(services: Services, messages: list[str]) -> AsyncIterator[str]:
    harness, outlet = Harness(services), Outlet()
    harness.attach(outlet)
    async with scheduled_jobs(harness):
        for number, text in enumerate(messages):
            await harness.accept(
                Inbound(Address(outlet.platform, "dm"), str(number), Member("1", "Robin"), text)
            )
            await harness.idle()
            yield outlet.last
    await harness.close(0)


async def through_a_bare_prompt(services: Services, messages: list[str]) -> AsyncIterator[str]:
    talk = Conversation(turns=tuple(ScriptedTurn(text=text) for text in messages))
    async for played in play_bare(services, services.personas.find(DEFAULT_PERSONA), talk):
        yield played.reply or ""


async def timed(replies: AsyncIterator[str], messages: list[str], *, transcript: bool) -> list[Turn]:
    counts: list[Any] = []
    add, ask = Stream.add, Endpoint.ask

    def count_stream(stream: Stream, chunk: Any) -> bool:
        counts.append(dig(chunk, "timings"))
        return add(stream, chunk)

    async def count_answer(endpoint: Endpoint, *arguments: Any) -> Answer:
        answer = await ask(endpoint, *arguments)
        counts.append(dig(answer.body, "timings"))
        return answer

    turns, began = [], time.perf_counter()
    with patch.object(Stream, "add", count_stream), patch.object(Endpoint, "ask", count_answer):
        async for reply in replies:
            read, written = (
                sum(dig(each, name) or 0 for each in counts) for name in ("prompt_n", "predicted_n")
            )
            turns.append(Turn(round(time.perf_counter() - began, 2), read, written))
            if transcript:
                print(f"> {messages[len(turns) - 1]}\n{reply}\n  {turns[-1]}", file=sys.stderr)
            counts.clear()
            began = time.perf_counter()
    return turns[1:]  # on the first, the bare prompt reads its persona


def figures(turns: list[Turn]) -> dict[str, float]:
    seconds = [turn.seconds for turn in turns]
    return {
        "median_s": round(median(seconds), 2),
        "p95_s": round(quantiles(seconds, n=20, method="inclusive")[-1], 2),
        "slowest_s": max(seconds),
        "median_tokens_read": median(turn.read for turn in turns),
        "median_tokens_written": median(turn.written for turn in turns),
    }


async def main(turns: int, *, transcript: bool) -> None:
    messages, results = MESSAGES[:turns], {}
    with tempfile.TemporaryDirectory() as folder:
        model = load_settings().embedded_model
        settings = Settings(data_dir=Path(folder), embedded_model=model, user_messages_per_minute=0)
        async with open_services(settings) as services:
            for name, talk in (("moodring", through_moodring), ("bare", through_a_bare_prompt)):
                results[name] = figures(
                    await timed(talk(services, messages), messages, transcript=transcript)
                )
    ratios = {key: round(results["moodring"][key] / results["bare"][key], 2) for key in ("median_s", "p95_s")}
    print(json.dumps(results | {"ratio": ratios}, indent=2))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--turns", type=int, default=len(MESSAGES), choices=range(3, len(MESSAGES) + 1), metavar="N"
    )
    parser.add_argument("--transcript", action="store_true", help="Print each turn to standard error.")
    options = parser.parse_args()
    asyncio.run(main(options.turns, transcript=options.transcript))
