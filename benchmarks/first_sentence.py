"""How soon the first sentence shows, beside the time that a bare bot needs for its whole reply.

    python -m benchmarks.first_sentence

Both bots talk to a loopback Telegram, and to a model that takes 400 ms to its first token and then writes
60 a second. Moodring is a real `moodring serve` with default settings. The bots take turns.
"""

import asyncio
import json
import re
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from statistics import median
from typing import Any

from aiohttp import web

from tests.support.model_server import ModelServer, answer, ending, events
from tests.support.telegram_server import TelegramServer

FIRST_TOKEN_SECONDS, TOKENS_PER_SECOND = 0.4, 60
ROUNDS = 5
MOODRING = (str(Path(sys.executable).with_name("moodring")), "serve")
BARE = (sys.executable, str(Path(__file__).with_name("relay.py")), "1")
LAYOUTS: dict[str, dict[str, Any]] = {
    "compact": {"separators": (",", ":")},
    "spaced": {},
    "indented": {"indent": 2},
}
# Model-labelled: the thought, the emotion, the trigger and the facts. No message is a stock phrase.
READINGS = {
    "I moved to Leeds and I know nobody":
        ("Lonely, and wants some company.", "sad", "sharing", ["lives in Leeds"]),
    "I got the job at the library!":
        ("Proud, wants me to celebrate too.", "excited", "sharing", ["works at the library"]),
    "what should I do with my evening?": ("They want an easy idea.", "info_seeking", "none", []),
    "my manager moved the deadline again": ("Fed up with work, needs to vent.", "frustrated", "sharing", []),
}  # fmt: skip
FIRST_SENTENCE = "Oh, that sounds like quite a lot to fit into one short day."
REPLY = (
    f"{FIRST_SENTENCE} I would put the kettle on, find the best chair in the house and let the rest wait for "
    "a while. Then you can tell me how it all began, because I want to hear the whole story from you tonight."
)

# For these texts, this gives the same tokens as Llama 3's tokenizer, without its 17 MB vocabulary.
_PIECE = re.compile(r"[^\n\da-z]?[a-z]+|\d{1,3}| ?[^\s\da-z]+\n*|\s+(?!\S)|\s+", re.IGNORECASE)
_SPLIT_PIECES = """int|uition _th|ought int|ensity cr|isis Lon|ely l|ives P|roud exc|ited _se|eking
fr|ustr|ated ":|[]}"""
_SPLITS = {each.replace("|", ""): each.split("|") for each in (*_SPLIT_PIECES.split(), " []|}")}


def tokens_of(text: str) -> list[str]:
    return [token for piece in _PIECE.findall(text) for token in _SPLITS.get(piece, [piece])]


def reading_of(message: str, keys: Sequence[str], layout: str) -> str:
    """With the fields that the request's schema asks for, in its order."""
    thought, emotion, trigger, facts = READINGS[message]
    labels = {"intuition_thought": thought, "emotion": emotion, "confidence": 0.85, "gate": "NORMAL"}
    fields = labels | {"trigger": trigger, "intensity": 2, "crisis": False, "risk_score": 0}
    fields |= {"facts": facts, "events": []}
    return json.dumps({key: fields[key] for key in keys}, **LAYOUTS[layout])


class Model(ModelServer):
    message, layout = "", ""

    async def _complete(self, request: web.Request) -> web.StreamResponse:
        first_token_at = time.perf_counter() + FIRST_TOKEN_SECONDS
        body, text = await request.json(), REPLY
        if asked := body.get("response_format"):
            text = reading_of(self.message, asked["json_schema"]["schema"]["properties"], self.layout)
        tokens = tokens_of(text)

        def until(index: int) -> Any:
            due = first_token_at + index / TOKENS_PER_SECOND
            return lambda _: asyncio.sleep(due - time.perf_counter())

        if not body.get("stream"):
            await until(len(tokens) - 1)(request)
            return answer(text)
        steps = [step for index, token in enumerate(tokens) for step in (until(index), token)]
        return await events(*steps, *ending())(request)


@asynccontextmanager
async def running(command: Sequence[str], model: Model) -> AsyncIterator[TelegramServer]:
    async with TelegramServer() as telegram:
        with tempfile.TemporaryDirectory() as folder:
            environment = telegram.environment() | {
                "OPENAI_BASE_URL": model.url,
                "OPENAI_API_KEY": "stand-in",
                "MOODRING_MODEL": "m",
                "MOODRING_DATA_DIR": folder,
                "MOODRING_LOG_LEVEL": "warning",
                "MOODRING_PACE_SENDS": "true",
            }
            child = await asyncio.create_subprocess_exec(*command, cwd=folder, env=environment)
            try:
                await asyncio.wait_for(telegram.connected.wait(), 60)
                yield telegram
            finally:
                child.terminate()
                await child.wait()


async def turn(telegram: TelegramServer, person: int, message: str) -> tuple[float, float]:
    """The seconds until the first sentence shows, and until the whole reply has come."""
    telegram.drafts.clear()

    async def first_draft() -> float:
        await telegram.until(lambda: any(FIRST_SENTENCE in each for each in telegram.drafts))
        return time.perf_counter()

    began, draft = time.perf_counter(), asyncio.create_task(first_draft())
    telegram.says(person, message)
    while FIRST_SENTENCE not in (await telegram.heard(person)).text:
        pass
    whole = time.perf_counter()
    shown = whole if draft.cancel() else draft.result()
    return shown - began, whole - began


async def main() -> None:
    sizes = len(tokens_of(REPLY)), len(tokens_of(FIRST_SENTENCE))
    print("The reply has {} tokens, {} in its first sentence.".format(*sizes))
    person = 0  # a new one each time, or the same reply would be refused as a repeat
    async with Model() as model, running(BARE, model) as bare, running(MOODRING, model) as moodring:
        for model.layout in LAYOUTS:
            times = []
            for model.message in [next(iter(READINGS)), *list(READINGS) * ROUNDS]:
                person += 1
                _, bare_whole = await turn(bare, person, model.message)
                times.append((bare_whole, *await turn(moodring, person, model.message)))
            del times[0]  # it opened the connections
            bare_whole, first, whole = map(median, zip(*times, strict=True))
            figures = {
                "bare_whole_s": bare_whole,
                "first_sentence_s": first,
                "ratio": first / bare_whole,
                "slowest_ratio": max(each[1] for each in times) / bare_whole,
                "whole_s": whole,
            }
            print(model.layout, json.dumps({name: round(value, 2) for name, value in figures.items()}))


if __name__ == "__main__":
    asyncio.run(main())
