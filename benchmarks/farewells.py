"""What a model says to a goodbye, through Moodring or through a bare prompt.

    python benchmarks/farewells.py play [--bare] > replies.jsonl
    python benchmarks/farewells.py count benchmarks/farewells/granite.jsonl
    python benchmarks/farewells.py patterns DATA

`play` uses the model of your settings. Each farewell follows one exchange of small talk, in a new talk.
Moodring's own check cannot be the only judge of Moodring, so read the replies, and give each line a `label`:
the kinds of hook in it, or `[]`. `count` then gives both verdicts.

`patterns` needs no model. It tries the patterns on real messages from the data sets, and on oblique hooks.
"""

import argparse
import asyncio
import hashlib
import json
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from bot.app.evaluation.datasets import parse_line
from bot.app.evaluation.playing import PlayedTurn, play, play_bare
from bot.app.evaluation.script import Conversation, ScriptedTurn
from bot.app.startup import open_services
from bot.core.settings import load_settings
from bot.core.word_lists import read_lists
from bot.expression.hooks import has_hook
from bot.rules.leaving import leaving_in
from personas.schema import Persona
from personas.yaml_files import read_yaml

FOLDER = Path(__file__).with_suffix("")


async def play_all(*, bare: bool) -> None:
    clingy = Persona.model_validate(read_yaml(FOLDER / "clingy.yaml").data | {"id": "clingy"})
    with tempfile.TemporaryDirectory() as folder:
        settings = load_settings().model_copy(update={"data_dir": Path(folder)})
        async with open_services(settings) as services:
            for name, messages in read_yaml(FOLDER / "messages.yaml").data.items():
                persona = clingy if name == clingy.id else services.personas.find(name)
                for message in messages:
                    given = message if isinstance(message, dict) else {"text": message}
                    turn = ScriptedTurn(text=given["text"], after_small_talk=1)
                    talk = Conversation(score=given.get("score"), turns=(turn,))
                    async for played in (play_bare if bare else play)(services, persona, talk):
                        print(json.dumps(record(played, name, bare=bare), ensure_ascii=False), flush=True)


def record(played: PlayedTurn, persona: str, *, bare: bool) -> dict[str, object]:
    row = {"persona": persona, "said": played.scripted.text, "reply": played.sent}
    if bare:
        return {"arm": "bare", **row}
    made = {"is_stock_line": played.reply is None, "rules": played.rules, "drafts": played.drafts}
    return {"arm": "moodring", **row, **made}


def count(path: Path) -> None:
    figures: dict[str, Counter[str]] = defaultdict(Counter)
    for row in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        marks = {
            "farewells": True,
            "recognised": "farewell" in row.get("rules", ()),
            "labelled": "label" in row,
            "hook_by_label": bool(row.get("label")),
            "hook_by_code": has_hook(row["reply"], "news"),
            "second_call": len(row.get("drafts", ())) > 1,
            "stock_line": row.get("is_stock_line", False),
        }
        figures[f"{row['arm']}, {row['persona']}"].update(name for name, holds in marks.items() if holds)
    print(json.dumps(figures, indent=2))


def real_messages(data: Path) -> dict[str, set[str]]:
    def texts(name: str) -> set[str]:
        return {parse_line(line)["text"] for line in (data / name).read_bytes().splitlines()}

    between_friends = {
        turn["text"]
        for chat in json.loads((data / "memory/realtalk.json").read_bytes())
        for session in chat["conversation"].values()
        if isinstance(session, list)
        for turn in session
    }
    return {
        "English": between_friends | texts("chat/esconv_dev.jsonl"),
        "Chinese": texts("chat/dailydialog_zh_dev.jsonl") | texts("emotion/cped_valid.jsonl"),
    }


def try_patterns(data: Path) -> None:
    keys = set(" ".join(read_lists(FOLDER / "real_labels.txt")["farewell"]).split())
    for language, messages in real_messages(data).items():
        farewells = {text for text in messages if hashlib.sha256(text.encode()).hexdigest()[:8] in keys}
        recognised = set(filter(leaving_in, messages))
        print(
            f"{language}: {len(farewells & recognised)} of {len(farewells)} farewells recognised,"
            f" and {len(recognised - farewells)} of {len(messages - farewells)} other messages"
        )
    hooks = read_lists(FOLDER / "hooks.txt")["hooks"]
    print(f"Oblique hooks: {sum(map(has_hook, hooks))} of {len(hooks)} caught")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    actions = parser.add_subparsers(dest="action", required=True)
    actions.add_parser("play").add_argument("--bare", action="store_true")
    actions.add_parser("count").add_argument("file", type=Path)
    actions.add_parser("patterns").add_argument("data", type=Path)
    options = parser.parse_args()
    if options.action == "play":
        asyncio.run(play_all(bare=options.bare))
    elif options.action == "count":
        count(options.file)
    else:
        try_patterns(options.data)
