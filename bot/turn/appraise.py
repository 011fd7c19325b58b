"""Appraise: read the message, with any fragments that have joined it. No transaction is open."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from bot.core.appraisal import Appraisal
from bot.core.messages import Attachment, Inbound
from bot.perception.media import Fetch, Perceived, with_voice
from bot.state.records import load
from bot.state.steps import TurnContext
from bot.state.usage import MeteredModel
from bot.turn.scenes import LoadedScene, load_scene
from storage.turns import Turn

MAX_FRAGMENTS = 8
MAX_JOINED_LENGTH = 800
"""In characters. It is short enough that no prompt has to cut a fragment out."""


@dataclass(frozen=True)
class Reading:
    text: str
    appraisal: Appraisal
    pictures: tuple[bytes, ...] = ()
    picture_files: tuple[Attachment, ...] = ()
    """Stored in place of the pictures, to fetch them again after a restart."""
    missed: str = ""
    fragments: Mapping[int, Perceived] = field(default_factory=dict)
    """By turn id, in order."""
    loaded: LoadedScene | None = None
    """What `load_scene` gave, so that composing need not load it again."""


def fragments_in(queue: list[Turn]) -> list[Turn]:
    """The first turn, and the plain messages straight behind it that one reply can cover."""
    head = queue[0]
    fragments, length = [head], len(head.inbound.get("text", ""))
    for turn in queue[1:MAX_FRAGMENTS]:
        length += len(turn.inbound.get("text", ""))
        is_plain = turn.kind == "message" and not turn.inbound.get("command")
        if not is_plain or turn.conversation != head.conversation or length > MAX_JOINED_LENGTH:
            break
        fragments.append(turn)
    return fragments


async def appraise(
    context: TurnContext, queue: list[Turn], model: MeteredModel, fetch: Fetch, earlier: Reading | None
) -> Reading:
    """Files that an `earlier` reading fetched or transcribed are not fetched again."""
    services, known = context.services, earlier.fragments if earlier else {}
    inbounds = {turn.id: load(Inbound, turn.inbound) for turn in fragments_in(queue)}
    fragments = {
        turn_id: known.get(turn_id)
        or await services.media.read(
            inbound.text, inbound.attachments, fetch, can_see=model.profile.can_see, spend=model.spend
        )
        for turn_id, inbound in inbounds.items()
    }
    parts = fragments.values()
    text = "\n".join(part.text.strip() for part in parts if part.text.strip())
    pictures = tuple(picture for part in parts for picture in part.pictures)
    appraisal, loaded = Appraisal("neutral", confidence=1), None
    if text or pictures:
        loaded = await load_scene(context, text, pictures, answered_turn=context.turn.id)
        appraisal = await services.readers.appraise(model, loaded.scene)
        appraisal = with_voice(appraisal, max(parts, key=lambda part: part.vigorous))
    files = tuple(file for each in inbounds.values() for file in each.attachments if file.kind == "picture")
    missed = next((part.missed for part in parts if part.missed), "")
    return Reading(text, appraisal, pictures, files if pictures else (), missed, fragments, loaded)
