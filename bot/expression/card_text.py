"""A card's text as a prompt holds it: macros filled in, escaped, and cut to size."""

from bot.core.clock import in_words
from bot.core.scene import Scene
from bot.models.untrusted import passage, plain_name
from personas.macros import expand


def card_text(text: str, scene: Scene, tokens: int, original: str = "") -> str:
    if not text:
        return ""
    # A name here would change the start of the prompt with each speaker in a group.
    user = "the user" if scene.in_group else plain_name(scene.speaker)
    char = plain_name(scene.persona.char)
    expanded = expand(
        text[: tokens * 20],
        char=char,
        user=user,
        seed=scene.persona.id,
        original=expand(original, char=char, user=user),
        now=scene.local(scene.now),
        idle=in_words(scene.silence) if scene.silence else "",
    )
    return passage(expanded, tokens)
