"""A card's text as a prompt holds it: macros filled in, escaped, and cut to size."""

from bot.core.clock import in_words
from bot.core.scene import Scene
from bot.models.untrusted import passage, plain_name
from personas.macros import Macros


def card_text(text: str, scene: Scene, tokens: int, original: str = "", *, is_fresh: bool = False) -> str:
    if not text:
        return ""
    return passage(macros_of(scene).fill(text[: tokens * 20], original=original, is_fresh=is_fresh), tokens)


def macros_of(scene: Scene) -> Macros:
    return Macros(
        char=plain_name(scene.persona.char),
        # A name here would change the start of the prompt with each speaker in a group.
        user="the user" if scene.in_group else plain_name(scene.speaker),
        seed=scene.persona.id,
        turn=f"{scene.persona.id} {scene.turn or (len(scene.history), scene.text[:200])}",
        now=scene.local(scene.now),
        idle=in_words(scene.silence) if scene.silence else "",
    )
