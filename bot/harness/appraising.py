"""Step two: read the message, with any fragments that have joined it. No transaction is open."""

from dataclasses import dataclass

from bot.harness.job import Job
from bot.harness.records import load
from bot.harness.scenes import scene_for
from bot.messages import Attachment, Inbound
from bot.perception.appraisal import Appraisal
from bot.perception.media.senses import Perceived, with_voice
from storage.turns import Turn

MOST_FRAGMENTS = 8
LONGEST_JOINED = 800
"""Characters. It is short enough that no prompt cuts a fragment out."""
SHARE_OF_DEADLINE = 2 / 3


@dataclass(frozen=True)
class Reading:
    fragments: list[Turn]
    text: str
    appraisal: Appraisal
    pictures: tuple[Attachment, ...]
    missed: str


def fragments_in(queue: list[Turn]) -> list[Turn]:
    """The first turn, and the plain messages straight behind it that one reply can cover."""
    head = queue[0]
    fragments, length = [head], len(head.inbound.get("text", ""))
    for turn in queue[1:MOST_FRAGMENTS]:
        length += len(turn.inbound.get("text", ""))
        is_plain = turn.kind == "message" and not turn.inbound.get("command")
        if not is_plain or turn.conversation != head.conversation or length > LONGEST_JOINED:
            break
        fragments.append(turn)
    return fragments


async def appraise(job: Job) -> Reading:
    fragments = fragments_in(job.queue)
    inbounds = [load(Inbound, turn.inbound) for turn in fragments]
    heard = [await _perceive(job, turn, inbound) for turn, inbound in zip(fragments, inbounds, strict=True)]
    text = "\n".join(each.text.strip() for each in heard if each.text.strip())
    pictures = tuple(picture for each in heard for picture in each.pictures)
    if text or pictures:
        job.allow_model(SHARE_OF_DEADLINE, afresh=True)
        appraisal = await job.services.minds.appraise(
            job.tab, await scene_for(job, text, job.turn.id, pictures)
        )
        appraisal = with_voice(appraisal, max(heard, key=lambda each: each.vigorous))
    else:
        appraisal = Appraisal("neutral", confidence=1)
    shown = tuple(file for inbound in inbounds for file in inbound.attachments if file.kind == "picture")
    missed = next((each.missed for each in heard if each.missed), "")
    return Reading(fragments, text, appraisal, shown if pictures else (), missed)


async def _perceive(job: Job, turn: Turn, inbound: Inbound) -> Perceived:
    if turn.id not in job.perceived:
        job.allow_model(afresh=True)  # for the server's audio route
        job.perceived[turn.id] = await job.services.senses.perceive(
            inbound.text, inbound.attachments, job.fetch, can_see=job.tab.profile.can_see, meter=job.tab.spend
        )
    return job.perceived[turn.id]
