"""`/reset`: a fresh start for oneself, or a moderator's for a member."""

import asyncio

from bot.care.erasure import erase_talk, fresh_start
from bot.commands.call import Answer, Call
from bot.commands.declaration import Command, Option
from bot.core.i18n import mark
from bot.core.markdown import escape
from bot.core.messages import Member
from bot.state.bonds import load_bond, set_score
from bot.state.records import Choice
from personas.lifecycle import removed_persona
from storage import bonds, overheard, people, personal_data, scenes, turn_log
from storage.owner import Scope


async def reset(call: Call) -> Answer:
    if call.option("confirm") == "cancel":
        return Answer(call.text("Nothing has changed."))
    target = call.inbound.target
    if target is None or target.id == call.sender.id:
        return await _reset_self(call)
    return await _reset_member(call, target)


async def _reset_self(call: Call) -> Answer:
    name = escape(call.persona.name)
    if not call.option("confirm"):
        question = call.text(
            "Start afresh with {name}? The mood, the intimacy and every memory of you will be erased, "
            "and so will your `/me`.",
            name=name,
        )
        if call.place.is_dm and await scenes.of_kind(call.db, call.chat_key, is_story=True):
            question = call.sentences(
                question,
                call.text("Your story's scenes will go too. `/new` begins a scene and erases nothing."),
            )
        return _asking(call, question)
    leaves_story = call.place.is_dm and (await call.scene()).is_story
    await fresh_start(call.services, call.db, call.person, call.persona)
    await personal_data.erase_overheard(call.db, call.person.id, call.now)
    done = call.text("Done. You and {name} are starting afresh.", name=name)
    if leaves_story:
        done = call.sentences(
            done, call.text("Story mode is off. `/story on` starts a story, in which everything is fiction.")
        )
    return Answer(done)


async def _reset_member(call: Call, member: Member) -> Answer:
    services, db, place, name = call.services, call.db, call.place.key, escape(member.name)
    if not (call.address.in_group and call.server.is_moderator(call.sender)):
        raise call.refusal("Only a moderator can reset someone else.")
    visitor = await people.find(db, call.address.platform, member.id, place, lock=True)
    heard = await overheard.of_member(db, call.address.platform, member.id)
    if not ((visitor and visitor.has_talked) or any(line["place"] == place for line in heard)):
        raise call.refusal("{name} hasn't talked to me here, so there is nothing to reset.", name=name)
    if not call.option("confirm"):
        return _asking(
            call, call.text("Reset {name}? All that they have said to me here will be erased.", name=name)
        )

    await overheard.erase_member(db, call.address.platform, member.id, call.now, place)
    if visitor is None or not visitor.has_talked:
        await call.audit("reset", visitor.person.id if visitor else None)
        return Answer(call.text("Done. What I overheard {name} say here is erased.", name=name))
    person_id = visitor.person.id
    met_here = await turn_log.personas_met(db, person_id, place) or {call.persona.id}
    is_only_here = await people.places_talked_in(db, person_id) == {place}
    await erase_talk(services, db, visitor.person, Scope(person_id, place=place))
    await call.audit("reset", person_id)
    for row in await bonds.of_person(db, person_id):
        persona = services.personas.get(row["persona_id"]) or await asyncio.to_thread(
            removed_persona, services.personas, row["persona_id"]
        )
        if persona is None:
            continue
        baseline = persona.temperament.baseline
        if is_only_here:
            await fresh_start(services, db, visitor.person, persona)
        elif (
            persona.id in met_here
            and (await load_bond(db, person_id, persona, services.tables, call.now)).score < baseline
        ):
            await set_score(services, db, person_id, persona, baseline, "moderator")
    if is_only_here:
        return Answer(call.text("Done. {name} has a fresh start.", name=name))
    return Answer(
        call.text(
            "Done. What {name} said here is erased. Their score also belongs to other places, "
            "so a low one was lifted to the baseline and a higher one was left alone.",
            name=name,
        )
    )


def _asking(call: Call, question: str) -> Answer:
    yes = Choice(call.text("Yes, reset"), "reset", {"confirm": "confirm"})
    no = Choice(call.text("Cancel"), "reset", {"confirm": "cancel"})
    return Answer(f"{question}\n{call.text('`/reset confirm` skips this question.')}", (yes, no))


COMMANDS = (
    Command(
        "reset",
        mark("Start afresh. Moderators can reset a member"),
        reset,
        (
            Option(
                "member",
                mark("Moderators: whom to reset. On Telegram, reply to their message"),
                kind="member",
            ),
            Option("confirm", mark("Skip the question"), choices=("confirm", "cancel")),
        ),
        audience="quiet",
    ),
)
