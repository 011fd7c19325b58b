"""Step five: send, and record what arrived. Only delivered replies enter the history."""

import asyncio
import logging
from dataclasses import replace
from functools import partial

from bot.care.alerts import allow_another_alert
from bot.harness.job import LATEST_REPLY, Job, backoff
from bot.harness.records import Reply, load, post_key
from bot.harness.uploads import make_upload
from bot.messages import Outbound, Speaker, TryLaterError, UndeliverableError
from storage import history, people, turns
from storage.database import Connection
from storage.turns import Ending

log = logging.getLogger(__name__)


async def send(job: Job) -> None:
    """In order, and no further than the first that fails: a later one may say that an earlier one arrived."""
    turn = job.turn
    replies = [load(Reply, data) for data in turn.replies or ()]
    progress = [list(parts) for parts in turn.progress or ()]
    for index, reply in enumerate(replies):
        if index + 1 < len(progress):
            continue
        if index == len(progress):
            progress.append([])
        ending = await _deliver(job, await _outbound(job, reply, index), progress)
        if ending != "sent":
            if turn.kind == "alert" and index == 0:
                await job.write(partial(allow_another_alert, inbound=job.inbound))
            return await job.end_unsent(ending)
        await job.write(partial(_record, job, reply, progress, index + 1 == len(replies)))
    if turn.person_id is None:
        await job.services.memories.scrubber.run_if_wanted()
    return None


async def _deliver(job: Job, message: Outbound, progress: list[list[str]]) -> Ending:
    parts, delays = progress[-1], backoff()
    while not job.is_late:
        try:
            async for message_id in job.outlet(message.address.platform).send(message, skip=len(parts)):
                parts.append(message_id)
        except UndeliverableError as error:
            log.warning("Turn %d cannot be delivered. %s", job.turn.id, error)
            return "undeliverable"
        except TryLaterError as error:
            log.info("Turn %d will be sent again. %s", job.turn.id, error)
            # Storing the progress also finds out whether a reset has cancelled the turn meanwhile.
            await asyncio.sleep(min(max(error.seconds, next(delays)), LATEST_REPLY))
            await job.write(partial(turns.advance, turn=job.turn, progress=progress))
        else:
            return "sent"
    return "late"


async def _outbound(job: Job, reply: Reply, index: int) -> Outbound:
    inbound, personas = job.inbound, job.services.personas
    message = Outbound(
        reply.address or inbound.address,
        reply.text,
        key=f"{job.turn.key}{index}",
        recipient=reply.recipient or inbound.sender.id,
        is_notice=reply.is_ai_notice,
        is_private=reply.is_private,
        buttons=reply.buttons,
        upload=await make_upload(job, reply.upload),
        report=reply.report or {},
    )
    if reply.address is None:
        answers = "" if job.turn.kind == "checkin" else inbound.message_id
        message = replace(message, answers=answers, handle=inbound.handle)
    if persona := personas.get(reply.speaker):
        # Only groups show an avatar, and the first look at one decodes a picture.
        avatar = await asyncio.to_thread(personas.avatar, persona.id) if inbound.address.in_group else None
        message = replace(message, speaker=Speaker(persona.id, persona.name, avatar))
    return message


async def _record(job: Job, reply: Reply, progress: list[list[str]], is_last: bool, db: Connection) -> None:
    services, turn, now = job.services, job.turn, job.services.clock()
    is_remembered = await people.lock(db, job.owner.person_id) is not None
    if is_last:
        await turns.end(db, turn, reply.ending, seconds=now - turn.at)
    else:
        await turns.advance(db, turn, progress=[*progress, []])
    if not is_remembered:
        return
    if reply.is_ai_notice:
        await people.mark_noticed(
            db, job.owner.person_id, now, of_alerts=bool(services.settings.crisis_contact)
        )
    if reply.speaker:
        for message_id in progress[-1]:
            await turns.record_post(db, post_key(turn.conversation, message_id), turn.id)
    if reply.for_history:
        if reply.replaces:
            await history.remove_reply(db, job.owner, reply.replaces)
        turn_id = reply.replaces or turn.id
        await job.record_line(
            db, reply.for_history, speaker=job.persona.name, turn_id=turn_id, by_persona=True
        )
