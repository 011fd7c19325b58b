"""How often one line that a real person wrote makes a chatty persona keep out.

    python benchmarks/keeping_out.py DATA_FOLDER

The folder holds the data sets that docs/reader.md describes. None of them is in this repository.
"""

import argparse
import json
from pathlib import Path

from bot.perception.room_talk import trouble_in

GOEMOTIONS = "emotion/goemotions_dev.jsonl"
WEIBO = "emotion/smp2020_usual_dev.jsonl"
GROUPS = {
    "English, sad": (GOEMOTIONS, {"sadness", "grief", "disappointment"}),
    "English, afraid": (GOEMOTIONS, {"fear", "nervousness"}),
    "English, angry": (GOEMOTIONS, {"anger", "annoyance"}),
    "English, abusive": ("abuse/convabuse_valid.jsonl", {"abusive"}),
    "English, neutral": (GOEMOTIONS, {"neutral"}),
    "English, happy": (GOEMOTIONS, {"joy", "amusement", "excitement"}),
    "Chinese, sad": (WEIBO, {"sad"}),
    "Chinese, angry": (WEIBO, {"angry"}),
    "Chinese, neutral": (WEIBO, {"neutral"}),
    "Chinese, happy": (WEIBO, {"happy"}),
}


def texts_with_only(labels: set[str], path: Path) -> list[str]:
    rows = [json.loads(line) for line in path.read_bytes().splitlines()]
    return [row["text"] for row in rows if labels.issuperset(row.get("labels") or [row["label"]])]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    for group, (file, labels) in GROUPS.items():
        found = [trouble_in(text) for text in texts_with_only(labels, folder / file)]
        kept_out = [each for each in found if each]
        shares = {"kept_out": len(kept_out), "for_long": sum(each != "gloom" for each in kept_out)}
        figures = {name: round(count / len(found), 2) for name, count in shares.items()}
        print(json.dumps({"group": group, "lines": len(found), **figures}))


if __name__ == "__main__":
    main()
