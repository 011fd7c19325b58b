"""Which sentences are read again alone. In a whole message's vector, one dark line gets averaged away."""

import textwrap

from bot.core.sentences import split_sentences
from bot.perception.local.features import DARK, cues
from bot.perception.phrases import plain

MAX_CHARACTERS = 4096
"""The longest message that a platform delivers."""
LONG_BYTES = 200
"""In UTF-8, so that a Chinese message counts as long sooner."""
LONGEST_SENTENCE = 240
MAX_SENTENCES = 8


def sentences_to_reread(text: str) -> list[str]:
    """Those with a dark word. In a long message, then those about the writer, from the last one back."""
    sentences = [
        piece
        for sentence in split_sentences(text[:MAX_CHARACTERS])
        for piece in textwrap.wrap(sentence.strip(), LONGEST_SENTENCE)
    ]
    if len(sentences) < 2:
        return []
    kinds = {sentence: cues(plain(sentence)).keys() for sentence in reversed(sentences)}
    wanted = (*DARK, "me") if len(text.encode()) > LONG_BYTES else DARK
    chosen = dict.fromkeys(sentence for kind in wanted for sentence in kinds if kind in kinds[sentence])
    return list(chosen)[:MAX_SENTENCES]
