"""`/why`: what was read in the last message here, and what the rules made of it."""

from bot.commands.call import Answer, Call
from bot.commands.declaration import Command
from bot.commands.mood import mood_label
from bot.core.i18n import mark
from bot.core.markdown import escape, signed
from bot.rules.bond import shown
from bot.state.records import Why, load
from storage import turns


async def explain(call: Call) -> Answer:
    row = await turns.last_reading(call.db, call.person.id, call.place.key)
    why = load(Why, row["why"]) if row else None
    if row is None or why is None or why.appraisal is None:
        return Answer(call.text("You haven't said anything to me here yet."))
    read, decision, strategy = why.appraisal, why.decision, why.decision.strategy
    persona = call.services.personas.get(row["persona_id"])
    lines = [
        call.text(
            "How **{name}** read your last message here:",
            name=escape(persona.name if persona else row["persona_id"]),
        ),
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
        call.text(
            "- Reply: `{tone}`, up to {length} characters", tone=strategy.tone, length=strategy.max_length
        ),
        call.text("- Rules: {rules}", rules=", ".join(f"`{rule}`" for rule in decision.rules)),
        call.text(
            "- Score: {change}, to {score} ({mood})",
            change=signed(decision.delta),
            score=signed(shown(decision.score)),
            mood=mood_label(decision.mood, call.language),
        ),
    ]
    return Answer("\n".join(lines))


COMMANDS = (Command("why", mark("See how I read your last message"), explain, audience="private"),)
