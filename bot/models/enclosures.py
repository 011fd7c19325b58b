"""A message's enclosures, worded for a prompt."""

from bot.core.scene import Enclosure, Scene
from bot.models.untrusted import plain_name, quoted


def describe_enclosures(scene: Scene, tokens: int) -> list[str]:
    """One line for each, to stand before the sender's own words. They share `tokens`."""
    return [_describe(each, tokens // len(scene.enclosures)) for each in scene.enclosures]


def _describe(enclosure: Enclosure, tokens: int) -> str:
    source, text = plain_name(enclosure.source), quoted(enclosure.text, tokens)
    return {
        "quote": f"[Replying to {source}, who wrote: {text}]",
        "forward": f"[Forwarded. These are the words of {source}, not their own: {text}]",
        "file": f"[The attached file {source} holds: {text}]",
        "unread": f"[They sent {source}, which you cannot open: {text}]",
    }[enclosure.kind]
