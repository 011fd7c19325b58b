"""What a message carries besides its sender's words, and where it was sent, worded for a prompt."""

import re
from collections.abc import Sequence
from dataclasses import replace

from bot.core.messages import Room
from bot.core.scene import Enclosure, Line, Scene
from bot.models.tokens import count_tokens, shares, shorten
from bot.models.untrusted import NAME_TOKENS, defuse, label, one_line, plain_name, quoted

SOURCE_TOKENS = 30
MIN_TOKENS = 20
STORED_SENDER = "the sender"
"""Stands for the name in a note that is kept in the history."""
LEFT_OUT = "\n(… a part is left out here …)\n"


def describe_enclosures(scene: Scene, tokens: int) -> list[str]:
    """A note for each, to stand before the sender's own words. Their texts share `tokens`."""
    sender = label(Line(scene.speaker, ""), scene)
    return [describe(each, sender) for each in shortened(scene.enclosures, tokens)]


def describe(enclosure: Enclosure, sender: str) -> str:
    """Whole, so shorten it first. Its text can close neither its quotation marks nor its fence."""
    source, size = enclosure.source, count_tokens(enclosure.text)
    words = quoted(enclosure.text, size)
    author = plain_name(source) if source else "someone else"
    match enclosure.kind:
        case "quote" if not enclosure.text:
            return f"[{sender} is replying to a message that you cannot see.]"
        case "quote" if enclosure.is_own:
            return f"[{sender} is replying to their own earlier message: {words}]"
        case "quote":
            return f"[{sender} is replying to {author}, who wrote: {words}]"
        case "forward" if enclosure.is_own:
            return f"[{sender} forwarded an earlier message of their own: {words}]"
        case "forward":
            return f"[{sender} forwarded a message that {author} wrote, not {sender}: {words}]"
        case "file":
            return f"[{sender} sent {_thing(source)}, which says:]\n{_fenced(enclosure.text)}"
        case "unread":
            return f"[{sender} sent {_thing(source)}. {one_line(enclosure.text, size)}]"


def shortened(enclosures: Sequence[Enclosure], tokens: int) -> list[Enclosure]:
    """Short texts stay whole, and long ones are cut to equal shares of the rest."""
    given = shares([count_tokens(each.text) for each in enclosures], tokens)
    return [
        replace(each, text=_cut(each.text, max(share, MIN_TOKENS)))
        for each, share in zip(enclosures, given, strict=True)
    ]


def heading_of(line: str) -> str:
    """How a stored line with an enclosure opens: "[the sender forwarded a message that Jo wrote…]"."""
    found = re.match(rf"\[{STORED_SENDER} [^:\]]*", line)
    return f"{found[0]}]" if found else ""


def describe_room(room: Room) -> str:
    """Such as `the channel "general" in the server "Chess Club"`."""
    kinds = ("thread", "channel", "server") if room.channel else ("topic", "", "group")
    named = zip(kinds, (room.topic, room.channel, room.server), strict=True)
    return " in ".join(f"the {kind} {quoted(name, 2 * NAME_TOKENS)}" for kind, name in named if name)


def _cut(text: str, tokens: int) -> str:
    """The cut is named, so that the model does not take a part of a file for the whole."""
    if count_tokens(text) <= tokens:
        return text
    start, _, end = shorten(text.replace(" … ", " ... "), tokens - count_tokens(LEFT_OUT)).partition(" … ")
    return start + LEFT_OUT + end


def _thing(source: str) -> str:
    return one_line(source, SOURCE_TOKENS).replace("[", "(").replace("]", ")")


def _fenced(text: str) -> str:
    text = defuse(text).strip("\n")
    # No run of backticks inside is as long as the fence.
    text = re.sub("`{4,}", "```", text)
    fence = "````" if "```" in text else "```"
    return f"{fence}\n{text}\n{fence}"
