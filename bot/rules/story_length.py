"""How long a story's reply may be."""

from statistics import median

from personas.reply_length import asked_length
from personas.schema import Persona

MIN_LENGTH = 600
"""A card that asks for one line may still get three, and those are better sent than cut."""
USUAL_LENGTH = 1800
MAX_LENGTH = 8000
OVER_ITS_SAMPLES = 1.25


def story_length(persona: Persona, note: str = "") -> int:
    """In characters: what the card or the author's note asks for, or else room to write as the card does."""
    if asked := asked_length(persona, note):
        return min(max(asked, MIN_LENGTH), MAX_LENGTH)
    samples = ([len(each.reply) for each in persona.examples], [len(each) for each in persona.greetings])
    written = max(median(lengths or [0]) for lengths in samples)
    return min(max(int(written * OVER_ITS_SAMPLES), USUAL_LENGTH), MAX_LENGTH)
