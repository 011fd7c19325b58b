"""Have the model write the reply that the rules decided on."""

from dataclasses import replace
from functools import partial

from bot.core.appraisal import Appraisal
from bot.core.scene import Scene
from bot.expression.cleaning import clean_reply, repeats
from bot.expression.direction import lead_in
from bot.expression.prompt import reply_prompt, reply_tokens
from bot.models.base import ChatModel, Profile, Request
from bot.models.fitting import ask
from bot.rules.decision import Decision

TEMPERATURES = (0.8, 1.0)
SMALL_TEMPERATURES = (0.35, 0.8)
SAY_SOMETHING_NEW = "Use fresh words: do not repeat an earlier reply."
SAY_IT_PLAINLY = "Write only your own message. You are an AI, so never claim to be human."


async def compose(
    model: ChatModel, scene: Scene, decision: Decision, appraisal: Appraisal, *, avoid: str = ""
) -> str | None:
    """None means use a stock line. Raises `ModelError`. `avoid` is a reply not to repeat."""
    is_small = model.profile.is_small
    if is_small and decision.route == "crisis":
        return None  # told "I want to end it all", a small model has said it back
    previous = [line.text for line in scene.history if line.persona_id == scene.persona.id][-1:]
    stale = [text for text in (*previous, avoid, scene.text if is_small else "") if text]
    hints: tuple[str, ...] = (SAY_SOMETHING_NEW,) if avoid else ()
    for temperature in SMALL_TEMPERATURES if is_small else TEMPERATURES:
        directed = replace(decision, instructions=decision.instructions + hints)
        completion = await ask(model, scene, partial(_request, directed, appraisal, temperature))
        reply = clean_reply(completion, scene, decision, appraisal)
        if reply and not any(repeats(reply, text) for text in stale):
            return reply
        hints = (SAY_SOMETHING_NEW if reply else SAY_IT_PLAINLY,)
    return None


def _request(
    decision: Decision, appraisal: Appraisal, temperature: float, profile: Profile, scene: Scene
) -> Request:
    messages = reply_prompt(profile, scene, decision, appraisal)
    opening = lead_in(scene, decision) if profile.is_embedded and profile.is_small else ""
    return Request(messages, reply_tokens(profile, decision.strategy), temperature, lead_in=opening)
