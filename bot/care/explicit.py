"""The check of a reply for sexual content, where a member's own words can direct the model."""

from bot.core.scene import Scene
from bot.perception.sexual_wording import depicts_sex
from bot.state.own_characters import is_own


def is_explicit(reply: str, scene: Scene) -> bool:
    """Everyday talk with the operator's personas is left out, since it may answer a question about health."""
    is_directed = scene.in_story or scene.has_minor or is_own(scene.persona.id)
    return is_directed and depicts_sex(reply, scene.has_minor)
