"""Store what arrived, exactly once. A quick command also runs here, in the same transaction."""

from dataclasses import replace
from typing import Any

from bot.care import crisis
from bot.care.notice import with_notice_if_due
from bot.commands.call import Answer, Call, QueuedWork
from bot.commands.characters.own import tell_if_unavailable
from bot.commands.dispatch import dispatch, is_whispered
from bot.commands.top import note_presence
from bot.core.messages import Inbound
from bot.intake import albums, limits
from bot.intake.addressing import Addressed, find_addressee
from bot.intake.buttons import press
from bot.intake.limits import Readings
from bot.perception.phrases import sounds_like_crisis
from bot.perception.story_wording import sounds_like_danger
from bot.state.cast import Cast, who_answers
from bot.state.languages import spoken_language, system_language
from bot.state.own_characters import is_own
from bot.state.queue import enqueue, key_of
from bot.state.records import Offer, Reply
from bot.state.relay import asking
from bot.state.server_settings import load_server
from bot.state.services import Services
from bot.state.steps import TurnContext
from storage import follow_ups, people, turns
from storage.database import Connection
from storage.turns import Turn

FICTION_COMMANDS = ("chat", "note", "edit", "me", "pin", "new")
"""In a story, the words after these commands may be a character's."""


async def admit(
    services: Services,
    db: Connection,
    inbound: Inbound,
    addressed: Addressed,
    readings: Readings,
    *,
    can_whisper: bool,
) -> Turn | None:
    """None for a duplicate, a button press that does nothing, and most of what is past a limit.

    Raises `ReadFirstError` for words past a limit that are not among the `readings`.
    """
    now, sender = services.clock(), inbound.sender
    address, server, persona_id = inbound.address, addressed.server, addressed.persona_id
    if addressed.is_presumed:
        inbound = replace(inbound, is_unaddressed=True)
    if inbound.button:
        if pressed := await press(db, inbound, server, now):
            inbound, offer = pressed
            address, persona_id = offer.address, offer.persona_id
            server = await load_server(db, address)
        elif inbound.text and sounds_like_danger(inbound.text, in_story=True):
            inbound = replace(inbound, button="")  # an edit that is not taken may still be a cry for help
        else:
            return None
    await people.lock_account(db, address.platform, sender.id)
    if await turns.seen(db, key_of(inbound)):  # first, or it would bring back someone who was erased
        return None
    visitor = await people.meet_locked(
        db, address.platform, sender.id, sender.name, address.place.key, now, sender.username
    )
    cast, language = Cast.at(services.personas, address, server), system_language(visitor.person, sender)
    if (cast := await cast.for_visitor(services, db, visitor)).own and not inbound.command:
        addressed = await find_addressee(services, db, inbound, server, cast=cast) or addressed
        persona_id = addressed.persona_id
    if inbound.button and is_own(persona_id) and persona_id not in cast.personas:
        return None  # or "Yes, reset" would fall to another persona
    persona = await who_answers(db, cast, visitor, addressed=persona_id, is_message=not inbound.command)
    call = Call(services, db, inbound, address, visitor, server, cast, persona, language, now, can_whisper)
    await note_presence(call)
    await tell_if_unavailable(call)
    if inbound.command:
        return await _run_command(call, readings)
    return await _queue_message(call, addressed.others, readings)


async def _queue_message(call: Call, others: tuple[str, ...], readings: Readings) -> Turn | None:
    inbound = call.inbound
    if inbound.album and not await albums.is_first_part(call):
        if first := await albums.waiting_part(call):
            owner = replace(call.owner, persona_id=first.persona_id)
            return await enqueue(call.services, call.db, inbound, "message", owner, first.lane)
        if not inbound.text:  # the album has had its answer, and only new words need another
            return None
    return await _queue_turn(call, QueuedWork("message", inbound.text, others=others), readings)


async def _run_command(call: Call, readings: Readings) -> Turn | None:
    typed = " ".join(call.inbound.options.values()) or call.inbound.text
    said = crisis.words_to_check(call.inbound.command, typed)
    if in_crisis := await _holds_a_crisis(call, said):  # the words are not stored, so keep their language
        call.person.language = spoken_language(call.person, call.sender, said)
    allowance = limits.count_command(call)
    await people.save(call.db, call.person)
    if allowance != "within":
        return await limits.turn_away(call, allowance, said if typed or in_crisis else "", readings)
    outcome = await dispatch(call)
    if in_crisis and _would_go_unread(call, outcome):
        outcome = QueuedWork("message", typed if sounds_like_crisis(typed) else said)
    if isinstance(outcome, QueuedWork):
        return await _queue_turn(replace(call, persona=outcome.persona or call.persona), outcome, readings)
    if outcome is None:
        await turns.keep_key(call.db, key_of(call.inbound), call.now)
        return None
    needs_helplines = in_crisis and await crisis.claim_answer(call.db, call.inbound, call.now)
    return await _queue_answer(call, outcome, said if needs_helplines else "", in_crisis=in_crisis)


async def _holds_a_crisis(call: Call, said: str) -> bool:
    """In a story, a command that takes fiction may tell of a character's despair."""
    if not sounds_like_crisis(said):
        return False
    is_fiction = call.inbound.command in FICTION_COMMANDS and (await call.scene()).is_story
    return not is_fiction or sounds_like_danger(said.removeprefix(call.inbound.command), in_story=True)


def _would_go_unread(call: Call, outcome: Answer | QueuedWork | None) -> bool:
    """Words after `/retry`, or after an unknown command that is addressed to the bot."""
    if outcome is None:
        return call.inbound.mentioned and call.server.allows(call.address)
    return isinstance(outcome, QueuedWork) and outcome.kind not in ("message", "edit")


async def _queue_turn(call: Call, work: QueuedWork, readings: Readings) -> Turn | None:
    db, person = call.db, call.person
    lane = turns.lane_of(person.id, call.persona.id)
    allowance = await limits.count_message(call, lane, is_free=work.kind in turns.INSTANT_KINDS)
    if work.kind == "message":
        person.language = spoken_language(person, call.sender, work.text)
    person.talked_at = call.now
    await people.save(db, person)
    if allowance != "within" and not await limits.must_be_read(call, lane):
        forward = call.inbound.forward
        text = forward.text if forward and forward.is_own else work.text
        return await limits.turn_away(call, allowance, text, readings)
    if not call.visitor.has_talked:
        await people.mark_talked(db, person.id, call.place.key)
    if call.address.in_group:
        await follow_ups.expect(db, call.owner, call.address.conversation, call.now)
    stored = replace(call.inbound if work.kind == "message" else call.wordless, text=work.text, options={})
    columns: dict[str, Any] = {"plan": work.plan or asking(work.others)}
    if work.scene is not None:
        columns["scene"] = work.scene
    return await enqueue(call.services, db, stored, work.kind, call.owner, lane, **columns)


async def _queue_answer(call: Call, answer: Answer, crisis_text: str, *, in_crisis: bool) -> Turn | None:
    """What was typed after a command may be private, so even in a crisis it is neither read nor stored."""
    services, db, persona = call.services, call.db, answer.speaker or call.persona
    choices = answer.choices
    if in_crisis:  # a link to the DM would store the words, and raise a second alert there
        choices = tuple(replace(choice, options={}) if choice.opens_dm else choice for choice in choices)
    offer = Offer(call.sender, call.address, call.persona.id, call.inbound.target, choices)
    reply = Reply(
        answer.text,
        speaker=answer.speaker.id if answer.speaker else "",
        is_private=is_whispered(call),
        buttons=offer.buttons(key_of(call.inbound)),
        upload=answer.upload,
        for_history=answer.greeting,
        is_greeting=bool(answer.greeting),
    )
    # Look again, since the command may have linked this account to another person, or forgotten it.
    visitor = await people.find(db, call.address.platform, call.sender.id, call.place.key)
    if visitor and not visitor.person.noticed_at and not crisis_text:  # helplines bring their own
        reply = await with_notice_if_due(
            services, db, call.person, call.inbound.address, call.language, reply
        )
    columns = {"person_id": visitor and visitor.person.id, "offer": offer.stored() if choices else None}
    columns["upload"] = answer.upload or None
    owner = replace(call.owner, persona_id=persona.id)
    lane = turns.crisis_lane_of(call.person.id) if crisis_text else call.command_lane
    announcement = Reply(answer.announcement, call.address, announces_listening=answer.announces_listening)
    replies = [reply, announcement] if announcement.text else [reply]
    turn = await enqueue(services, db, call.wordless, "command", owner, lane, replies, **columns)
    if not (turn and crisis_text):
        return turn
    context = TurnContext(services, turn, call.wordless, persona)
    return await crisis.respond(
        context, db, call.person, crisis_text, replace(reply, text=""), below=answer.text
    )
