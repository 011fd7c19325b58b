"""Whether a reply sounds like its persona, by the encoder."""

from typing import TYPE_CHECKING

from bot.core.sentences import split_sentences
from personas.macros import expand
from personas.schema import Persona

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from bot.models.encoder import Encoder

MAX_OWN_LINES = 12
MAX_SENTENCES = 4
MAX_PERSONAS_CACHED = 64
MARGIN = 0.25
CLEAR_LIKENESS = 0.7

# How a chat model sounds when it drops the character. These lines are model-written.
HELP_DESK = (
    "How can I assist you today?",
    "Is there anything else I can help you with?",
    "Please let me know if you have any other questions.",
    "I apologize for any inconvenience this may have caused.",
    "I apologize for the confusion in my previous response.",
    "As an AI language model, I don't have personal opinions or feelings.",
    "I'm here to provide information and assistance.",
    "I'm sorry, but I cannot fulfill that request.",
    "Thank you for your feedback, I will strive to improve.",
)


class VoiceCheck:
    """The encoder mostly measures what a text is about, so a low likeness to the examples alone means little.

    A reply is out of voice when a sentence of it is far nearer to a help desk than to the persona's examples.
    """

    def __init__(self, encoder: "Encoder") -> None:
        self._encoder = encoder
        self._vectors: dict[tuple[str, ...], NDArray[np.float32]] = {}

    async def is_out_of_voice(self, reply: str, persona: Persona) -> bool:
        own = tuple(
            expand(each.reply, char=persona.char, user="you") for each in persona.examples[:MAX_OWN_LINES]
        )
        sentences = split_sentences(reply)
        if not own or not sentences:
            return False
        ends = dict.fromkeys([*sentences[: MAX_SENTENCES // 2], *sentences[-MAX_SENTENCES // 2 :]])
        vectors = await self._encoder.encode(list(ends))
        to_own, to_desk = [(vectors @ (await self._of(lines)).T).max(axis=1) for lines in (own, HELP_DESK)]
        return bool(((to_desk >= CLEAR_LIKENESS) & (to_desk - to_own >= MARGIN)).any())

    async def _of(self, lines: tuple[str, ...]) -> "NDArray[np.float32]":
        if (vectors := self._vectors.get(lines)) is None:
            if len(self._vectors) > MAX_PERSONAS_CACHED:
                self._vectors.clear()
            vectors = self._vectors[lines] = await self._encoder.encode(lines)
        return vectors
