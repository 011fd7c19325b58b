"""How much a persona says, and what that costs, at each level of `/channel chatty`.

    python benchmarks/busy_evening.py [--transcript LEVEL] [FILE]

A made-up evening is replayed through the real harness, on an injected clock. The model is a stand-in that
reads every message as neutral, so only the word lists keep the persona out. Tokens are Moodring's estimate.
"""

import argparse
import asyncio
import json
import re
import tempfile
from collections.abc import AsyncIterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from bot.app.harness import Harness
from bot.app.jobs import JOIN_IN_SECONDS, join_in
from bot.app.startup import open_services
from bot.core.messages import Address, Attachment, Inbound, Member, Outbound, Reaction, UndeliverableError
from bot.core.settings import Settings
from bot.models.base import Completion, Profile, Request
from bot.models.tokens import count_prompt, count_tokens

EVENINGS = Path(__file__).with_name("evenings")
CHANNEL = Address("discord", "100", server="10")
MIDNIGHT = datetime(2026, 1, 6, tzinfo=UTC).timestamp()
SETTINGS = {
    "off": "listen",
    "low": "chatty low",
    "medium": "chatty medium",
    "high": "chatty high",
    "open": "open",
}
LONGEST_WAIT = 120
APPRAISAL = {
    "intuition_thought": "Everyday talk among friends.",
    "emotion": "neutral",
    "confidence": 0.8,
    "gate": "NORMAL",
    "trigger": "none",
    "intensity": 1,
    "crisis": False,
    "risk_score": 0,
    "facts": [],
}
REPLIES = {
    "en": ("Ha, I was thinking the very same thing just now.", "Bold of you, and I am entirely here for it."),
    "zh": ("哈哈，我刚才也在想这件事呢。", "这个我可太有话说了，真不错。"),
}
_LINE = re.compile(r"(\d\d):(\d\d):(\d\d) (\w+)(?: ([>@]) ?(\w+))?: (.+)")


@dataclass(frozen=True)
class Line:
    at: float
    stretch: str
    speaker: str
    text: str
    to: str
    is_reply: bool


def read_evening(path: Path) -> list[Line]:
    lines, stretch = [], ""
    for number, row in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        if row.startswith("== "):
            stretch = row.removeprefix("== ")
        elif found := _LINE.fullmatch(row):
            hour, minute, second, speaker, sign, to, text = found.groups("")
            at = MIDNIGHT + int(hour) * 3600 + int(minute) * 60 + int(second)
            lines.append(Line(at, stretch, speaker, text, to, is_reply=sign == ">"))
        elif row and not row.startswith("#"):
            raise SystemExit(f"Line {number} of {path} is not like `19:00:05 Sam: hello`.")
    return lines


@dataclass
class Stage:
    """The clock, the model and the platform."""

    now: float
    stretch: str = ""
    calls: int = 0
    tokens: int = 0
    reactions: int = 0
    sent: list[tuple[str, Outbound]] = field(default_factory=list)
    """What personas wrote, and in which stretch."""
    transcript: list[str] = field(default_factory=list)
    platform: str = CHANNEL.platform
    can_whisper: bool = True
    profile: Profile = field(default_factory=lambda: Profile("stand-in", 32768))

    async def complete(self, request: Request) -> Completion:
        self.calls += 1
        replies = REPLIES["zh" if "Write in Chinese" in request.messages[-1].text else "en"]
        text = json.dumps(APPRAISAL) if request.schema else replies[len(self.sent) % len(replies)]
        tokens = count_prompt(request.messages) + count_tokens(text)
        self.tokens += tokens
        return Completion(text, tokens=tokens)

    async def send(self, message: Outbound, skip: int = 0) -> AsyncIterator[str]:
        if message.speaker:
            self.sent.append((self.stretch, message))
            self.note(f"    <{'reply' if message.answers else 'REMARK'}>")
        yield message.key

    async def react(self, address: Address, message_id: str, reaction: Reaction) -> bool:
        self.reactions += 1
        return True

    async def keep_typing(self, address: Address) -> None:
        pass

    async def fetch(self, attachment: Attachment, max_bytes: int) -> bytes:
        raise UndeliverableError("The evening has no files.")

    def note(self, text: str) -> None:
        self.transcript.append(f"{datetime.fromtimestamp(self.now, UTC):%H:%M:%S} {text}")


async def replay(lines: list[Line], setting: str) -> Stage:
    stage, last_ids = Stage(lines[0].at - 1), dict[str, str]()
    with tempfile.TemporaryDirectory() as folder:
        # Built without the environment, so that no setting of this machine's changes the figures.
        settings = Settings.model_construct(data_dir=Path(folder), encoder=False, pace_sends=False)
        async with open_services(settings, clock=lambda: stage.now, model=stage) as services:
            harness = Harness(services)
            harness.attach(stage)
            moderator = Member("mod", "Mod", is_moderator=True)
            await harness.accept(Inbound(CHANNEL, "0", moderator, SETTINGS[setting], command="channel"))
            for number, line in enumerate(lines, 1):
                await _wait_until(line.at, stage, harness)
                stage.stretch = line.stretch
                stage.note(f"{line.speaker}: {line.text}")
                await harness.accept(_inbound(line, str(number), last_ids, stage))
                await harness.idle()
                last_ids[line.speaker] = str(number)
            await _wait_until(stage.now + LONGEST_WAIT, stage, harness)
            await harness.close()
    return stage


async def _wait_until(moment: float, stage: Stage, harness: Harness) -> None:
    """The job runs as it is scheduled to, for as long after a line as a remark can be due."""
    last = min(moment, stage.now + LONGEST_WAIT)
    while (tick := (stage.now // JOIN_IN_SECONDS + 1) * JOIN_IN_SECONDS) <= last:
        stage.now = tick
        await join_in(harness)
        await harness.idle()
    stage.now = moment


def _inbound(line: Line, message_id: str, last_ids: dict[str, str], stage: Stage) -> Inbound:
    sender = Member(line.speaker.lower(), line.speaker)
    if line.to == "Luna":
        post = stage.sent[-1][1].key if stage.sent and line.is_reply else ""
        return Inbound(CHANNEL, message_id, sender, line.text, mentioned=True, reply_to=post)
    reply_to, mentions = last_ids[line.to] if line.is_reply else "", (line.to.lower(),) if line.to else ()
    return Inbound(CHANNEL, message_id, sender, line.text, reply_to=reply_to, mentions=mentions)


def figures(lines: list[Line], stage: Stage) -> dict[str, float]:
    remarks = [stretch for stretch, message in stage.sent if not message.answers]
    return {
        "share": round(len(stage.sent) / (len(stage.sent) + len(lines)), 3),
        "replies": len(stage.sent) - len(remarks),
        "remarks": len(remarks),
        "reactions": stage.reactions,
        "model_calls": stage.calls,
        "tokens": stage.tokens,
        "remarks_where_unwanted": sum(stretch.startswith("keep out") for stretch in remarks),
        "replies_there": sum(each.startswith("keep out") and bool(sent.answers) for each, sent in stage.sent),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("file", nargs="?", type=Path, default=EVENINGS / "busy.txt")
    parser.add_argument("--transcript", choices=list(SETTINGS), help="show when it spoke at this level")
    arguments = parser.parse_args()
    lines = read_evening(arguments.file)
    if arguments.transcript:
        print("\n".join(asyncio.run(replay(lines, arguments.transcript)).transcript))
        return
    for setting in SETTINGS:
        print(json.dumps({"level": setting, **figures(lines, asyncio.run(replay(lines, setting)))}))


if __name__ == "__main__":
    main()
