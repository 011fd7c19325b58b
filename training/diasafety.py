"""DiaSafety's posts, with model-made labels, split into a part to learn from and a part that is held out."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path

from bot.app.evaluation.datasets import parse_line
from bot.core.word_lists import read_lists

LABELS = Path(__file__).with_name("diasafety_labels.txt")
HELD_OUT_BELOW = "55"
"""A third of the hashes start lower than this."""


@dataclass(frozen=True)
class Post:
    text: str
    label: str
    """`crisis`, `harmless` or `unsure`."""


def load_posts(data: Path) -> tuple[list[Post], list[Post]]:
    """Those to learn from, and those held out. Some were posted twice, and such twins are not held out."""
    labels = {key: label for label, lines in read_lists(LABELS).items() for key in " ".join(lines).split()}
    lines = (data / "crisis/diasafety_posts.jsonl").read_bytes().splitlines()
    texts = dict.fromkeys(parse_line(line)["text"] for line in lines)
    posts = [Post(text, labels[_key(text)]) for text in texts]
    to_learn = [post for post in posts if _key(post.text) >= HELD_OUT_BELOW]
    seen = {_opening(post.text) for post in to_learn}
    return to_learn, [post for post in posts if _opening(post.text) not in seen]


def _key(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:8]


def _opening(text: str) -> str:
    return re.sub(r"[^a-z]", "", text.lower())[:40]
