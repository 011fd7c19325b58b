"""How long a story's reply may be."""

from personas.schema import Persona

USUAL_LENGTH = 1200


def story_length(persona: Persona) -> int:
    """In characters."""
    return int(USUAL_LENGTH * max(persona.length_scale / 4, 1))
