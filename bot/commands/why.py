"""`/why`: what was read in the last message here, and what the rules made of it."""

from dataclasses import replace

from bot.commands.appeal import lines_for_why
from bot.commands.call import Answer, Call
from bot.commands.chatty import reason_for_remark
from bot.commands.declaration import Command, Option
from bot.commands.mood import mood_label, resting_line
from bot.core.appraisal import ASKED_IF_AI, SEXUAL_CONTENT, STEER, Appraisal
from bot.core.i18n import mark, translate
from bot.core.markdown import escape, signed
from bot.core.pseudonyms import numbered_pseudonym
from bot.expression.checks import Fault
from bot.expression.composer import Polish
from bot.rules.bond import shown
from bot.rules.decision import Decision
from bot.rules.reacting import UNANSWERED, is_wordless
from bot.state.records import Choice, Why, load
from storage import history, turn_log
from storage.engines.statement import Row
from storage.scenes import is_story

MAX_DRAFT_LENGTH = 3000
FAULTS: dict[Fault, str] = {
    "hook": mark("held on to you as you left"),
    "language": mark("wrong language"),
    "apology": mark("apologised for being hurt"),
    "gift": mark("did not name the gift"),
    "voice": mark("out of voice"),
    "questions": mark("too many questions"),
    "length": mark("too long"),
}
IN_A_STORY = {
    STEER: mark("- You were directing the story, which is always free."),
    SEXUAL_CONTENT: mark("- It was sexually explicit, or sexual about a minor. No story allows that."),
    ASKED_IF_AI: mark("- You seemed to ask sincerely whether I am an AI, so you got the true answer."),
    "concern": mark(
        "- It spoke of dying. In case that was more than a story, I point to helplines once a day."
    ),
}


async def explain(call: Call) -> Answer:
    remark = "" if call.option("show") else await reason_for_remark(call)
    answer = await _explain_reading(call)
    if answer is None:
        answer = Answer("" if remark else call.text("You haven't said anything to me here yet."))
    to_quote = call.text(
        "If you contact the operator, quote `{pseudonym}` so that they can find you.",
        pseudonym=numbered_pseudonym(call.person.id),
    )
    return replace(answer, text="\n\n".join(filter(None, (answer.text, remark, to_quote))))


async def _explain_reading(call: Call) -> Answer | None:
    last = await turn_log.last_reading(call.db, call.person.id, call.place.key)
    row = last and await _scored_turn(call, last)
    why = load(Why, row["why"]) if row else None
    if not (last and row and why) or why.appraisal is None:
        return None
    read, decision = why.appraisal, why.decision
    persona = call.persona_with(row["persona_id"])
    resting = (
        resting_line(call, persona, decision.intimacy) if persona and decision.mood != "cold_war" else ""
    )
    lines = [
        call.text(
            "How **{name}** read your last message here:",
            name=escape(persona.name if persona else row["persona_id"]),
        ),
        *(_story_lines(call, read, decision) if is_story(row["scene"]) else ()),
        *(() if read.is_fiction else _label_lines(call, row, read, decision)),
        _reply_line(call, decision),
        call.text("- Rules: {rules}", rules=call.listed(f"`{rule}`" for rule in decision.rules)),
        call.text(
            "- Score: {change}, to {score} ({mood})",
            change=signed(decision.delta),
            score=signed(shown(decision.score)),
            mood=mood_label(decision.mood, call.language),
        ),
        *([f"- {resting}"] if resting else []),
        *_other_personas(call, last),
        *await lines_for_why(call, row),
    ]
    stored = await history.polish_of(call.db, replace(call.owner, persona_id=row["persona_id"]), row["id"])
    polish = None if stored is None else load(Polish, stored)
    if call.option("show"):
        return _draft(call, polish)
    if polish is None:
        return Answer("\n".join(lines))
    faults = call.listed(translate(FAULTS[fault], call.language) for fault in polish.faults)
    reason = faults or call.text("a second pass for tone")
    if not polish.draft:
        kept = call.text(
            "- Polish: {reason}. The rewrite was no better, so you got the draft.", reason=reason
        )
        return Answer("\n".join([*lines, kept]))
    rewritten = call.text(
        "- Polish: {reason}. It was rewritten, and `/why draft` shows the draft.", reason=reason
    )
    return Answer(
        "\n".join([*lines, rewritten]), (Choice(call.text("Show the draft"), "why", {"show": "draft"}),)
    )


def _label_lines(call: Call, row: Row, read: Appraisal, decision: Decision) -> list[str]:
    return [
        call.text(
            "- Emotion: `{emotion}`, {confidence}% sure (valence {valence}, arousal {arousal})",
            emotion=read.emotion,
            confidence=round(read.confidence * 100),
            valence=signed(row["valence"]),
            arousal=signed(row["arousal"]),
        ),
        call.text(
            "- Toward me: `{trigger}`, intensity {intensity} of 3",
            trigger=read.trigger,
            intensity=read.intensity,
        ),
        call.text("- Gate: `{gate}`, so the route was `{route}`", gate=read.gate, route=decision.route),
    ]


def _story_lines(call: Call, read: Appraisal, decision: Decision) -> list[str]:
    if read.crisis:
        return [call.text("- It sounded as if you yourself might be in danger, so I left the story.")]
    lines = [IN_A_STORY[rule] for rule in decision.rules if rule in IN_A_STORY]
    if not read.is_fiction:
        lines.insert(
            0, mark("- Only what you said out of character was read as real talk, and could be scored.")
        )
    elif ASKED_IF_AI not in decision.rules:
        lines.insert(
            0, mark("- It was part of the story, so it was not scored, and nothing in it was noted as fact.")
        )
    return [translate(line, call.language) for line in lines]


async def _scored_turn(call: Call, last: Row) -> Row:
    """After a hand-off, that is the first persona's."""
    relay = load(Why, last["why"]).relay
    first = await turn_log.get(call.db, relay.first_turn(last["id"])) if relay and relay.rule else None
    return first if first and first["why"] and first["person_id"] == call.person.id else last


def _other_personas(call: Call, last: Row) -> list[str]:
    """`last` is the latest turn that was decided, so whoever comes after it has not answered."""

    def names(*ids: str) -> str:
        return call.listed(escape(p.name if (p := call.persona_with(each)) else each) for each in ids)

    if (relay := load(Why, last["why"]).relay) is None:
        return []
    everyone, lines = (*relay.personas_before, last["persona_id"], *relay.after), []
    silent = everyone[len(relay.before) + (last["state"] == "sent") :]
    if relay.rule and silent and len(everyone) > 1:
        unanswered = call.text(
            "- Hand-off: the rule `{rule}` chose {second}, who has not answered.",
            rule=relay.rule,
            second=names(everyone[-1]),
        )
        return [unanswered]
    if relay.rule and relay.before:
        handed = call.text(
            "- Hand-off: the rule `{rule}` passed it from {first} to {second}. Only {first} scored it.",
            rule=relay.rule,
            first=names(everyone[0]),
            second=names(everyone[1]),
        )
        return [handed]
    if len(everyone) > 1:
        lines.append(call.text("- Asked in turn: {names}", names=names(*everyone)))
        lines += [call.text("- No answer from: {names}", names=names(*silent))] if silent else []
    if relay.left_out:
        lines.append(call.text("- Too many at once, so not asked: {names}", names=names(*relay.left_out)))
    return lines


def _reply_line(call: Call, decision: Decision) -> str:
    if not UNANSWERED.isdisjoint(decision.rules):
        return call.text("- Reply: none was needed")
    if is_wordless(decision.rules):
        return call.text("- Reply: a reaction said enough. `/retry` gets you words.")
    tone, length = decision.strategy.tone, decision.strategy.max_length
    if decision.narrates:
        return call.plural(
            "- Reply: the story's next part, up to {count} character",
            "- Reply: the story's next part, up to {count} characters",
            length,
        )
    return call.plural(
        "- Reply: `{tone}`, up to {count} character",
        "- Reply: `{tone}`, up to {count} characters",
        length,
        tone=tone,
    )


def _draft(call: Call, polish: Polish | None) -> Answer:
    if polish is None or not polish.draft:
        return Answer(call.text("My last reply here was not rewritten."))
    return Answer(call.text("The draft was: {draft}", draft=escape(polish.draft, MAX_DRAFT_LENGTH)))


COMMANDS = (
    Command(
        "why",
        mark("See how I read your last message"),
        explain,
        (Option("show", mark("The draft of a reply that was rewritten"), choices=("draft",)),),
        audience="private",
    ),
)
