"""Setting a reminder, and asking until its time is clear."""

import asyncio
from dataclasses import dataclass, replace

from bot.commands.call import Answer, Call
from bot.commands.time_zones import find_zone, zone_label
from bot.core.clock import date_at
from bot.core.i18n import mark, translate
from bot.core.markdown import escape
from bot.core.messages import TERMINAL
from bot.core.times import clock_in_words, distance_in_words, moment_in_words, rhythm_in_words
from bot.rules import reminders as rules
from bot.rules.reminder_wording import bare_answer, in_order, means
from bot.rules.reminders import Fault, Question, Repeats, Schedule, schedule_of, settle
from bot.rules.time_phrases import Fields
from bot.rules.when import read_answer, when_of
from bot.state.queue import written_at
from bot.state.records import Choice, dump, load
from storage import reminders
from storage.reminders import Reminder

MAX_ANSWER_LENGTH = 80
NEVER_MIND = "never mind"
OFFERED_HOURS = (9, 12, 18, 21)
OFFERED_ZONES = ("America/Los_Angeles", "America/New_York", "Europe/London", "Asia/Shanghai")
FAULTS: dict[Fault, str] = {
    "no_such_time": mark("There is no such date or time, so I haven't set a reminder."),
    "past": mark("That time has passed, so I haven't set a reminder."),
    "too_far": mark("That is too far off. The most days ahead that I can keep a reminder: {days}."),
    "rhythm": mark("I can repeat a reminder daily, weekly or monthly, but not like that."),
}


@dataclass(frozen=True)
class Outcome:
    answer: Answer
    rule: str = rules.ANSWERED


async def begin(call: Call, words: str, known: Fields) -> Outcome:
    """It replaces any question that is open here."""
    call.check_length(words, rules.MAX_LENGTH)
    # After downtime, "in 20 minutes" still counts from when they wrote it.
    now, zone = written_at(call.inbound, call.now), call.preferences.time_zone
    settled = await asyncio.to_thread(settle, known, now, zone, _days_ahead(call))
    if isinstance(settled, str):
        raise call.refusal(FAULTS[settled], days=_days_ahead(call))
    is_same = isinstance(settled, Schedule) and await _has_already(call, words, settled)
    if not is_same:
        await _check_limits(call, repeats="every" in known)
    await reminders.close_question(call.db, call.person.id, call.address.conversation)
    values = {"text": words, "language": call.language, "at": call.now}
    if isinstance(settled, Question):
        waiting = await reminders.add(
            call.db, call.owner, call.address.conversation, question=dump(settled), **values
        )
        return _ask(call, waiting, settled)
    if not is_same:
        values |= {"due_at": settled.due_at, "repeats": settled.repeats and dump(settled.repeats)}
        await reminders.add(call.db, call.owner, call.address.conversation, **values)
    return Outcome(Answer(_receipt(call, words, _in_words(call, settled, known))), rules.SET)


async def answer_by_button(call: Call, reminder_id: int, text: str) -> Outcome:
    waiting = await reminders.get(call.db, call.person.id, reminder_id)
    if waiting and waiting.question and (outcome := await take_answer(call, waiting, text)):
        return outcome
    raise call.refusal("That question is closed. `/remind` lists your reminders.")


async def take_answer(call: Call, waiting: Reminder, text: str) -> Outcome | None:
    """None if `text` is no answer to the question, or comes too late."""
    if len(text) > MAX_ANSWER_LENGTH or call.now - waiting.at > rules.QUESTION_SECONDS:
        return None
    if means("never mind", text):
        await reminders.remove(call.db, waiting)
        return Outcome(Answer(call.text("All right, no reminder.")))
    question, bare = load(Question, waiting.question), bare_answer(text, call.cast.names)
    if question.missing == "zone" and (zone := find_zone(bare)):
        await call.save_preferences(call.preferences.model_copy(update={"time_zone": zone}))
        return await begin(call, waiting.text, question.known)
    if said := await asyncio.to_thread(read_answer, bare, in_order(call.language)):
        return await begin(call, waiting.text, question.answered(said))
    if question.missing == "yes" and means("yes", text):
        return await begin(call, waiting.text, question.known | {"sure": "yes"})
    if question.missing == "yes" and means("no", text):
        return await begin(call, waiting.text, {})
    return None


async def nudge(call: Call, waiting: Reminder) -> Outcome | None:
    """After a message that was no answer, ask once more. After a second, let the question go."""
    question = load(Question, waiting.question)
    if question.is_nudged or call.now - waiting.at > rules.QUESTION_SECONDS:
        await reminders.remove(call.db, waiting)
        return None
    await reminders.change(call.db, waiting, question=dump(replace(question, is_nudged=True)))
    lead = call.text("Your reminder “{words}” isn't set yet.", words=escape(waiting.text, 60))
    asked = _ask(call, waiting.id, question).answer
    return Outcome(replace(asked, text=f"{lead}\n{asked.text}"), rules.ASKED_AGAIN)


async def follow_zone(call: Call) -> str:
    """Repeating reminders keep their time on the new clock. Gives a warning if others do not."""
    zone, theirs = call.preferences.time_zone, await reminders.set_by(call.db, call.person.id)
    for reminder in theirs:
        if reminder.repeats and (reminder.due_at or 0) > call.now:
            repeats = replace(load(Repeats, reminder.repeats), set_in=zone)
            due_at = repeats.next_after(call.now, zone)
            await reminders.change(call.db, reminder, due_at=due_at, repeats=dump(repeats))
    if all(each.repeats for each in theirs) or call.address.in_group:
        return ""
    return call.text("One-off reminders have not moved. `/remind` shows their times on your new clock.")


def _days_ahead(call: Call) -> int:
    return min(call.services.settings.retention_days or rules.MAX_DAYS_AHEAD, rules.MAX_DAYS_AHEAD)


async def _has_already(call: Call, words: str, schedule: Schedule) -> bool:
    return any(
        (each.text, each.conversation, each.due_at) == (words, call.address.conversation, schedule.due_at)
        and (each.repeats and load(Repeats, each.repeats)) == schedule.repeats
        for each in await reminders.set_by(call.db, call.person.id)
    )


async def _check_limits(call: Call, *, repeats: bool) -> None:
    theirs, in_group = await reminders.set_by(call.db, call.person.id), call.address.in_group
    if in_group and repeats and not call.server.is_moderator(call.sender):
        raise call.refusal("Only a moderator can set a repeating reminder in a group. Ask me in a DM.")
    here = sum(each.place == call.place.key for each in theirs)
    if in_group and here >= rules.MAX_IN_A_GROUP:
        raise call.refusal(
            "You have as many reminders here as a group allows ({most}). Cancel one, or ask me in a DM.",
            most=rules.MAX_IN_A_GROUP,
        )
    if len(theirs) >= rules.MAX_REMINDERS:
        raise call.refusal(
            "You have as many reminders as I can keep ({most}). Send `/remind` in a DM to cancel one.",
            most=rules.MAX_REMINDERS,
        )


def _in_words(call: Call, schedule: Schedule, known: Fields) -> str:
    """A group is not told which time zone someone lives in."""
    zone = known.get("zone", call.preferences.time_zone)
    when = moment_in_words(schedule.due_at, call.now, zone, call.language)
    if repeats := schedule.repeats:
        rhythm = rhythm_in_words(repeats.weekdays, repeats.day_of_month, repeats.clock, call.language)
        when = call.text("{rhythm}, starting {first}", rhythm=rhythm, first=when)
    if zone and (zone != call.preferences.time_zone or not call.address.in_group):
        when += f" ({escape(zone_label(zone))})"
    return when


def _receipt(call: Call, words: str, when: str) -> str:
    lines = [
        call.text("⏰ Reminder set, {when}: “{words}”", when=when, words=escape(words, rules.MAX_LENGTH))
    ]
    if call.address.in_group:
        lines.append(call.text("I'll post it here."))
    elif call.address.platform == TERMINAL:
        lines.append(call.text("If this chat is closed by then, you'll get it when you next open it."))
    return "\n".join(lines)


def _ask(call: Call, reminder_id: int, question: Question) -> Outcome:
    """A button stands for a typed answer, in English."""
    if question.missing == "zone":
        text = call.text(
            "What is your time zone? Pick one, or tell me a large city in it, or an offset such as UTC+2."
        )
        answers = {zone: zone for zone in OFFERED_ZONES}
    elif question.missing == "which":
        text, answers = call.text("Which do you mean?"), _options(call, question.known)
    elif question.missing == "yes":
        schedule = schedule_of(when_of(question.known, call.now, call.preferences.time_zone))
        text = call.text(
            "I may have misread the time. Shall I set it for this: {when}? If not, tell me when.",
            when=_in_words(call, schedule, question.known),
        )
        answers = {"yes": call.text("Yes, set it")}
    elif question.missing == "hour":
        text, answers = call.text("At what time? Pick one, or tell me."), _hours(call, question.known)
    else:
        text = call.text("When? Pick one, or tell me, as in “tomorrow at 9am”.")
        answers = {f"in {n} minutes": distance_in_words(60 * n, call.language) for n in (20, 60, 180)}
    answers[NEVER_MIND] = translate("Never mind", call.language)
    choices = tuple(
        Choice(label[:1].upper() + label[1:], "remind", {"question": str(reminder_id), "what": answer})
        for answer, label in answers.items()
    )
    return Outcome(Answer(f"⏰ {text}", choices), rules.ASKED)


def _options(call: Call, known: Fields) -> dict[str, str]:
    when, options = when_of(known, call.now, call.preferences.time_zone), {}
    for moment, clock in zip(when.moments, when.clocks, strict=True):
        if when.repeats_on:
            options[f"at {clock:%H%M}"] = clock_in_words(clock, call.language)
        else:
            day = date_at(moment, when.zone)
            options[f"{day} at {clock:%H%M}"] = moment_in_words(moment, call.now, when.zone, call.language)
    return options


def _hours(call: Call, known: Fields) -> dict[str, str]:
    zone = call.preferences.time_zone
    times = (when_of(known | {"hour": str(hour), "exact": "yes"}, call.now, zone) for hour in OFFERED_HOURS)
    clocks = (when.clocks[0] for when in times if when.moments[0] > call.now)
    return {f"at {clock:%H%M}": clock_in_words(clock, call.language) for clock in clocks}
