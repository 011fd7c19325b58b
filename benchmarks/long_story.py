"""How many early details of a long story are in the prompt when the player asks for them at the end.

    python benchmarks/long_story.py [--context TOKENS] [--cued] [--encoder] [--seeds N] [--show] [STORY ...]

A scripted story is played through the real harness. Its ten details are planted in the first 20 turns, half
by the narrator, inside prose drawn from templates. Distractors that share the details' words, but not their
answers, are scattered through it. Nothing is pinned, and the stand-in model's summary keeps nothing.
"""

import argparse
import asyncio
import json
import re
import tempfile
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

import yaml

from bot.app.harness import Harness
from bot.app.startup import open_services
from bot.core.messages import Address, Attachment, Inbound, Member, Outbound, UndeliverableError
from bot.core.settings import Settings
from bot.models.base import Completion, Profile, Request
from bot.models.tokens import count_prompt

STORIES = Path(__file__).with_name("stories")
DM, PLAYER = Address("discord", "dm"), Member("sam", "Sam")
TURNS, PLANTING_TURNS = 150, 20
TIMES_EACH_DISTRACTOR = 2
APPRAISAL = {"emotion": "neutral", "confidence": 0.8, "gate": "NORMAL", "trigger": "none", "intensity": 1}
EMPTY_SUMMARY = "Things happened. " * 200


@dataclass(frozen=True)
class Detail:
    by: str
    """`player` or `narrator`."""
    planted: str
    asked: str
    answer: str
    distractors: Sequence[str]


@dataclass(frozen=True)
class Script:
    exchanges: list[tuple[str, str]]
    """The story, and then one exchange for each detail, which asks for it."""
    details: list[Detail]


def write_script(name: str, seed: int, turns: int = TURNS, first: int = 0) -> Script:
    """The details are planted from turn `first` on."""
    story, random = _read(name), Random(seed)
    prose, details = _read(story["prose"]), [Detail(**each) for each in story["details"]]
    slots = prose["slots"] | {"who": prose["slots"]["who"] + story["cast"]}
    extras: list[dict[str, list[str]]] = [{"player": [], "narrator": []} for _ in range(turns + len(details))]
    for detail, turn in zip(details, random.sample(range(PLANTING_TURNS), len(details)), strict=True):
        extras[first + turn][detail.by].append(detail.planted)
        for distractor in [*detail.distractors] * TIMES_EACH_DISTRACTOR:
            extras[random.randrange(turns)]["narrator"].append(distractor)

    def sentence(side: str) -> str:
        text = re.sub(r"\{(\w+)\}", lambda slot: random.choice(slots[slot[1]]), random.choice(prose[side]))
        return re.sub(r"(^|[.!?] )([*\"]*)([a-z])", lambda start: start[0].upper(), text)

    def line(side: str, sentences: list[str]) -> str:
        least = random.randint(*prose["reply_characters"]) if side == "narrator" else 0
        count = 0 if least else random.randint(1, 3)
        while len(sentences) < count or sum(map(len, sentences)) < least:
            sentences.append(sentence(side))
        random.shuffle(sentences)
        return str(prose["space"]).join(sentences)

    said = [line("player", each["player"]) for each in extras[:turns]] + [each.asked for each in details]
    exchanges = list(zip(said, (line("narrator", each["narrator"]) for each in extras), strict=True))
    for detail in details:
        if sum(text.count(detail.answer) for exchange in exchanges for text in exchange) != 1:
            raise SystemExit(f"“{detail.answer}” must be in the story exactly once.")
    return Script(exchanges, details)


def _read(name: str) -> Any:
    return yaml.safe_load((STORIES / f"{name}.yaml").read_text(encoding="utf-8"))


@dataclass
class Stage:
    """The clock, the model and the platform."""

    profile: Profile
    now: float = 1.8e9
    reply: str = ""
    prompt: str = ""
    summaries: int = 0
    platform: str = DM.platform
    can_whisper: bool = True

    async def complete(self, request: Request) -> Completion:
        if count_prompt(request.messages) + request.max_tokens > self.profile.context_tokens:
            raise SystemExit("A prompt did not fit the context.")
        if request.schema:
            return Completion(json.dumps(APPRAISAL))
        if request.is_background:
            self.summaries += 1
            return Completion(EMPTY_SUMMARY)
        self.prompt = "\n\n".join(f"[{message.role}] {message.text}" for message in request.messages)
        return Completion(self.reply)

    async def send(self, message: Outbound, skip: int = 0) -> AsyncIterator[str]:
        yield message.key

    async def keep_typing(self, address: Address) -> None:
        pass

    async def fetch(self, attachment: Attachment, max_bytes: int) -> bytes:
        raise UndeliverableError("The story has no files.")


async def play(script: Script, stage: Stage, *, encoder: bool = False) -> list[tuple[Detail, str]]:
    """Each detail, with the prompt of the turn that asked for it."""
    prompts = []
    with tempfile.TemporaryDirectory() as folder:
        # Built without the environment, so that no setting of this machine's changes the figures.
        settings = Settings.model_construct(
            data_dir=Path(folder), encoder=encoder, pace_sends=False, reader="llm"
        )
        async with open_services(settings, clock=lambda: stage.now, model=stage) as services:
            harness = Harness(services)
            harness.attach(stage)
            await harness.accept(Inbound(DM, "0", PLAYER, "on", command="story"))
            for number, (said, stage.reply) in enumerate(script.exchanges, 1):
                stage.now += 90
                await harness.accept(Inbound(DM, str(number), PLAYER, said))
                await harness.idle()
                await harness.lanes.settle()
                await services.memories.catch_up()
                prompts.append(stage.prompt)
            await harness.close(0)
    return list(zip(script.details, prompts[-len(script.details) :], strict=True))


async def measure(name: str, options: argparse.Namespace) -> dict[str, Any]:
    found, missed = [], []
    for seed in range(options.seeds):
        stage = Stage(Profile("stand-in", options.context, is_small=options.cued))
        script = write_script(name, seed, first=options.first_turn)
        asked = await play(script, stage, encoder=options.encoder)
        found.append(sum(detail.answer in prompt for detail, prompt in asked))
        missed += [detail.answer for detail, prompt in asked if detail.answer not in prompt]
        for detail, prompt in asked if options.show else ():
            print(f"===== {detail.answer}: {'found' if detail.answer in prompt else 'MISSED'}\n{prompt}\n")
    return {"story": name, "found_of_ten": found, "missed": sorted(missed), "summary_calls": stage.summaries}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    names = sorted(each.stem for each in STORIES.glob("*.yaml") if not each.stem.endswith("prose"))
    parser.add_argument("stories", nargs="*", default=names)
    parser.add_argument("--context", type=int, default=4096)
    parser.add_argument("--cued", action="store_true", help="prompt as for a small model")
    parser.add_argument("--encoder", action="store_true")
    parser.add_argument("--seeds", type=int, choices=range(1, 21), metavar="N", default=3)
    parser.add_argument(
        "--first-turn",
        type=int,
        choices=range(TURNS - PLANTING_TURNS),
        metavar="TURN",
        default=0,
        help="plant the details later in the story",
    )
    parser.add_argument("--show", action="store_true", help="print the prompts that ask for the details")
    options = parser.parse_args()
    for name in options.stories:
        print(json.dumps(asyncio.run(measure(name, options)), ensure_ascii=False), flush=True)


if __name__ == "__main__":
    main()
