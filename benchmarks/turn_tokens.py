"""The tokens that a turn costs with a hosted model, measured through `moodring chat --json`.

    python benchmarks/turn_tokens.py

A loopback server notes every prompt of a long conversation. A prefix cache can reuse what a prompt shares,
from its start, with an earlier one. Tokens are counted by Moodring's own estimate.
"""

import asyncio
import json
import os
import sys
import tempfile
from collections.abc import Sequence
from statistics import fmean
from typing import Any

from aiohttp import web

from bot.models.tokens import count_tokens

TURNS = 60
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


async def chat(messages: Sequence[str], settings: dict[str, str]) -> None:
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
            process.stdin.write(f"{message}\n".encode())
            if not await process.stdout.readline():
                sys.exit("moodring chat stopped early.")
        process.stdin.close()
        await process.wait()


async def measure() -> dict[str, Any]:
    calls: dict[str, list[tuple[str, str]]] = {"appraisal": [], "reply": []}

    async def complete(request: web.Request) -> web.Response:
        body = await request.json()
        kind = "appraisal" if "response_format" in body else "reply"
        answer = (
            json.dumps(APPRAISAL, separators=(",", ":"))
            if kind == "appraisal"
            else REPLY.format(len(calls[kind]))
        )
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
    messages = [f"{number}. {MESSAGES[number % len(MESSAGES)]}" for number in range(TURNS)]
    await chat(messages, settings)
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


if __name__ == "__main__":
    print(json.dumps(asyncio.run(measure()), indent=2))
