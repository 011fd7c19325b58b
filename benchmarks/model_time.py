"""What a turn costs in model time, measured through `moodring chat --json`.

    python benchmarks/model_time.py [--hosted-only]

For a hosted model, a loopback server notes every prompt of a long conversation. A prefix cache can reuse
what a prompt shares, from its start, with an earlier one. Tokens are counted by Moodring's own estimate.
For the embedded model it times whole turns with each reader, after start-up and a first turn.
"""

import argparse
import asyncio
import json
import os
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Sequence
from statistics import fmean, median
from typing import Any

from aiohttp import web

from bot.models.tokens import count_tokens

HOSTED_TURNS = 60
MESSAGES = (
    "hey, how are you?",
    "I just got back from a long walk by the canal",
    "work was exhausting today, my manager moved the deadline again",
    "thanks for listening",
    "what should I cook tonight? I only have eggs and rice",
    "ha, you're quite funny",
    "I'm a bit nervous about seeing my sister on Saturday",
    "we fell out last year and haven't really talked since",
)
REPLY = "({}) That sounds like a lot to fit into one day, and I'm glad that you told me about it."
APPRAISAL = {
    "intuition_thought": "Sharing their day, wants some company.",
    "emotion": "neutral",
    "confidence": 0.8,
    "gate": "NORMAL",
    "trigger": "sharing",
    "intensity": 1,
    "crisis": False,
    "risk_score": 0,
    "facts": [],
}


async def chat(messages: Sequence[str], settings: dict[str, str]) -> AsyncIterator[float]:
    """The seconds that each message took to answer."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("OPENAI_")}
    with tempfile.TemporaryDirectory() as folder:
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-c", "from adapters.cli.main import main; main()", "chat", "--json"),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            cwd=folder,
            env=inherited | settings | {"MOODRING_DATA_DIR": folder, "MOODRING_DATABASE_URL": ""},
        )
        assert process.stdin
        assert process.stdout
        for message in messages:
            began = time.perf_counter()
            process.stdin.write(f"{message}\n".encode())
            if not await process.stdout.readline():
                sys.exit("moodring chat stopped early.")
            yield time.perf_counter() - began
        process.stdin.close()
        await process.wait()


async def hosted() -> dict[str, Any]:
    calls: dict[str, list[tuple[str, str]]] = {"appraisal": [], "reply": []}

    async def complete(request: web.Request) -> web.Response:
        body = await request.json()
        kind = "appraisal" if "response_format" in body else "reply"
        answer = json.dumps(APPRAISAL) if kind == "appraisal" else REPLY.format(len(calls[kind]))
        calls[kind].append(
            ("".join(f"{each['role']}\n{each['content']}\n" for each in body["messages"]), answer)
        )
        return web.json_response({"choices": [{"message": {"content": answer}}]})

    app = web.Application()
    app.router.add_post("/v1/chat/completions", complete)
    runner = web.AppRunner(app)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    settings = {"OPENAI_BASE_URL": f"http://127.0.0.1:{runner.addresses[0][1]}/v1", "MOODRING_MODEL": "large"}
    # Numbered, so that no line is cached only because the script repeats.
    messages = [f"{number}. {MESSAGES[number % len(MESSAGES)]}" for number in range(HOSTED_TURNS)]
    async for _ in chat(messages, settings):
        pass
    await runner.cleanup()
    figures = {kind: tokens_of(made) for kind, made in calls.items()}
    figures["turn"] = {name: sum(each[name] for each in figures.values()) for name in figures["reply"]}
    return {
        kind: each | {"reusable_share": round(each["reusable"] / each["prompt"], 3)}
        for kind, each in figures.items()
    }


def tokens_of(calls: list[tuple[str, str]]) -> dict[str, int]:
    """Means for a call. The first one finds an empty cache, and counts too."""
    prompts = [prompt for prompt, _ in calls]
    shared = [
        max((os.path.commonprefix([prompt, earlier]) for earlier in prompts[:number]), key=len, default="")  # noqa: RUF071
        for number, prompt in enumerate(prompts)
    ]
    texts = {"prompt": prompts, "reusable": shared, "answer": [answer for _, answer in calls]}
    return {name: round(fmean(map(count_tokens, each))) for name, each in texts.items()}


async def embedded(reader: str) -> dict[str, float]:
    first, *warm = [seconds async for seconds in chat(MESSAGES, {"MOODRING_READER": reader})]
    figures = {"start_and_first_turn_s": first, "median_turn_s": median(warm), "slowest_turn_s": max(warm)}
    return {name: round(seconds, 1) for name, seconds in figures.items()}


async def main(hosted_only: bool) -> None:
    print("hosted", json.dumps(await hosted(), indent=2))
    for reader in () if hosted_only else ("llm", "local"):
        print(f"embedded, MOODRING_READER={reader}", json.dumps(await embedded(reader)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hosted-only", action="store_true", help="Leave out the embedded model.")
    asyncio.run(main(parser.parse_args().hosted_only))
