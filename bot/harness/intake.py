"""Step one: store what arrived, once. A quick command is also run here, in the same transaction."""

from dataclasses import replace
from typing import Any

from bot.care.notice import notice_if_due
from bot.care.resources import crisis_resources
from bot.clock import MINUTE
from bot.commands.call import Answer, Call, Speak
from bot.commands.dispatch import dispatch
from bot.harness import limits
from bot.harness.addressing import Addressed
from bot.harness.buttons import buttons_for, press
from bot.harness.casting import Cast
from bot.harness.languages import spoken_language, system_language
from bot.harness.queueing import enqueue
from bot.harness.records import Offer, Reply, dump, key_of
from bot.harness.turning_away import turn_away
from bot.messages import Inbound
from bot.perception.crisis_phrases import sounds_like_crisis
from bot.server_settings import load_server
from bot.services import Services
from storage import cooldowns, people, turns
from storage.database import Connection
from storage.turns import Turn


async def admit(
    services: Services, db: Connection, inbound: Inbound, meant: Addressed, *, can_whisper: bool
) -> Turn | None:
    """None for a duplicate, a press that does nothing, and what is past a limit."""
    if (call := await _open_call(services, db, inbound, meant)) is None:
        return None
    if not call.inbound.command:
        return await _take_talk(call, Speak("message", inbound.text))
    return await _take_command(call, can_whisper)


async def _open_call(services: Services, db: Connection, inbound: Inbound, meant: Addressed) -> Call | None:
    now, address, server, persona_id = services.clock(), inbound.address, meant.server, meant.persona_id
    sender = inbound.sender
    if inbound.button:
        if (pressed := await press(db, inbound, server, now)) is None:
            return None
        inbound, offer = pressed
        address, persona_id = offer.address, offer.persona_id
        server = await load_server(db, address)
    visitor = await people.meet(db, address.platform, sender.id, sender.name, address.place, now)
    if await turns.seen(db, key_of(inbound)):
        return None
    if not (persona_id or inbound.command):  # "Thorn, listen" and "I got the job" are one thought
        persona_id = await turns.undecided_persona(db, visitor.person.id, address.conversation)
    cast = Cast.at(services.personas, address, server)
    persona = cast.first_of(persona_id, visitor.chosen_persona)
    language = system_language(visitor.person, sender)
    return Call(services, db, inbound, address, visitor, server, cast, persona, language, now)


async def _take_command(call: Call, can_whisper: bool) -> Turn | None:
    allowance = limits.count_command(call.person, call.services.settings.user_messages_per_minute, call.now)
    await people.save(call.db, call.person)
    typed = " ".join(call.inbound.options.values()) or call.inbound.text
    if allowance != "within":
        return await turn_away(call, allowance, typed)
    outcome, is_private = await dispatch(call, can_whisper=can_whisper)
    is_cry = _cries_for_help(call.inbound.command, typed)
    if is_cry and _would_go_unread(call, outcome):
        outcome = Speak("message", typed)
    if isinstance(outcome, Speak):
        return await _take_talk(replace(call, persona=outcome.persona or call.persona), outcome)
    if outcome is None:
        return None
    if is_cry:
        # Only the helplines are added: what was typed may be private, so it is neither read nor kept.
        resources = crisis_resources(call.services.settings, spoken_language(call.person, call.sender, typed))
        outcome = replace(outcome, text=f"{resources}\n\n{outcome.text}")
    return await _take_answer(call, outcome, is_private)


def _cries_for_help(command: str, typed: str) -> bool:
    """As in `/help I want to die`. Someone who deletes such a memory is not saying it again."""
    return sounds_like_crisis(f"{command} {typed}") and not typed.lower().startswith("delete ")


def _would_go_unread(call: Call, outcome: Answer | Speak | None) -> bool:
    """Words after `/retry`, or after an unknown command that is addressed to the bot."""
    if outcome is None:
        return call.inbound.mentioned and call.server.allows(call.address)
    return isinstance(outcome, Speak) and outcome.kind != "message"


async def _take_talk(call: Call, speak: Speak) -> Turn | None:
    db, person = call.db, call.person
    allowance = limits.count_message(person, call.services.settings.user_messages_per_minute, call.now)
    lane = turns.lane_of(person.id, call.persona.id)
    if allowance == "within" and await turns.waiting(db, lane) >= limits.LONGEST_LINE:
        is_first = await cooldowns.claim(db, f"full {lane}", call.now, call.now + MINUTE)
        allowance = "just_over" if is_first else "over"
    if speak.kind == "message":
        person.language = spoken_language(person, call.sender, speak.text)
    person.talked_at = call.now
    await people.save(db, person)
    if allowance != "within":
        return await turn_away(call, allowance, speak.text)
    if not call.visitor.has_talked:
        await people.mark_talked(db, person.id, call.address.place)
    inbound = replace(call.inbound, text=speak.text, options={})
    return await enqueue(call.services, db, inbound, speak.kind, call.owner, lane)


async def _take_answer(call: Call, answer: Answer, is_private: bool) -> Turn | None:
    inbound, persona = call.inbound, answer.speaker or call.persona
    reply = Reply(
        answer.text,
        speaker=answer.speaker.id if answer.speaker else "",
        is_private=is_private,
        buttons=buttons_for(key_of(inbound), answer.choices),
        upload=answer.upload,
        for_history=answer.text if answer.joins_history else "",
    )
    offer = Offer(call.sender, call.address, call.persona.id, inbound.target, answer.choices)
    # The command may have linked this account to another person, or forgotten it.
    visitor = await people.find(call.db, call.address.platform, call.sender.id, call.address.place)
    is_first_contact = visitor is not None and not visitor.person.noticed_at
    notice = notice_if_due(call.services, call.person, call.language) if is_first_contact else []
    replies = [*(replace(each, is_private=is_private) for each in notice), reply]
    more: dict[str, Any] = {"person_id": visitor and visitor.person.id}
    if answer.choices:
        more["offer"] = dump(offer)
    lane, owner = call.command_lane, replace(call.owner, persona_id=persona.id)
    wordless = replace(inbound, text="", options={})
    return await enqueue(call.services, call.db, wordless, "command", owner, lane, replies, **more)
