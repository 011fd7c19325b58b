"""How well a name that is spoken to is told from one that is only spoken of.

python -m benchmarks.addressing [--mistakes]
"""

import sys
from pathlib import Path

from bot.core.word_lists import read_lists
from bot.rules.names import called

NAMES = {
    "Luna": "luna", "Sage": "sage", "Thorn": "thorn", "Ziggy": "ziggy", "Captain Vega": "vega", "Cap": "vega",
    "小月": "xiaoyue", "Мира": "mira", "ミク": "miku",
}  # fmt: skip


def examples(name: str) -> list[tuple[str, tuple[str, ...]]]:
    """Each message, with the personas that it addresses."""
    lists = read_lists(Path(__file__).with_name("addressing") / f"{name}.txt")
    return [
        (text.replace(r"\n", "\n"), () if label == "nobody" else tuple(label.split()))
        for label, texts in lists.items()
        for text in texts
    ]


def addressees(text: str) -> tuple[str, ...]:
    return called(text, {name.lower(): owner for name, owner in NAMES.items()})


def report(name: str) -> None:
    """An answer is right if the persona who answers first was addressed."""
    results = [(text, wanted, addressees(text)) for text, wanted in examples(name)]
    right = sum(bool(found) and found[0] in wanted for _, wanted, found in results)
    answered, addressed = (sum(bool(result[column]) for result in results) for column in (2, 1))
    print(
        f"{name} ({len(results)}): precision {right}/{answered} ({right / answered:.0%}), "
        f"recall {right}/{addressed} ({right / addressed:.0%})"
    )
    if "--mistakes" in sys.argv:
        for text, wanted, found in results:
            if found != wanted:
                print(f"    {text!r}: {found}, not {wanted}")


if __name__ == "__main__":
    for each in ("tuning", "held_out"):
        report(each)
