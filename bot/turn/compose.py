"""Compose: have the model write the reply, and use a stock line if it cannot. No transaction is open."""

import logging
from dataclasses import replace

from bot.care import crisis
from bot.core.appraisal import Appraisal
from bot.core.i18n import language_of_text, translate
from bot.core.scene import Scene
from bot.core.sentences import cut_to
from bot.expression import composer
from bot.expression.cleaning import max_reply_length
from bot.models.base import ChatModel, ModelError, TokenLimitError
from bot.perception.media import Fetch
from bot.state.records import Plan, Reply, load
from bot.state.steps import Composed, TurnContext
from bot.state.usage import MeteredModel
from bot.turn.appraise import Reading
from bot.turn.scenes import load_scene
from personas.stock_lines import stock_line

log = logging.getLogger(__name__)

SAID_NOTHING = "They called you without saying anything. Greet them in one short line."
MIN_REPLY_LENGTH = 50
"""The characters left for the persona's own words, however much code adds to them."""


async def compose(
    context: TurnContext, reading: Reading | None, model: MeteredModel, fetch: Fetch
) -> Composed:
    services, plan = context.services, load(Plan, context.turn.plan)
    if reading and reading.scene:
        scene, rows = reading.scene
    else:  # a gift, a retry or a check-in, or a turn that was resumed after a restart
        media = await services.media.read("", plan.pictures, fetch, can_see=True, spend=model.spend)
        answered_turn = plan.retries or context.turn.id
        scene, rows = await load_scene(context, plan.text, media.pictures, answered_turn=answered_turn)
    if plan.text and plan.decision.route == "normal" and plan.decision.strategy.use_memory:
        in_view = [row["id"] for row in rows]
        # A reading's rows were loaded before its own message was stored, as the latest line.
        memories = await services.memories.recall(
            context.owner, plan.text, in_view=in_view, skip_latest=bool(reading)
        )
        scene = replace(scene, memories=memories)
    replaced = next((row["text"] for row in rows if row["turn_id"] == plan.retries and row["by_persona"]), "")
    return await write_reply(model, scene, plan, seed=context.turn.id, avoid=replaced)


async def write_reply(model: ChatModel, scene: Scene, plan: Plan, *, seed: int, avoid: str = "") -> Composed:
    """`seed` picks among the stock lines. `avoid` is a reply not to give again."""
    words = None
    try:
        words = await _ask_model(model, scene, plan, avoid)
    except TokenLimitError:
        if plan.appraisal and plan.decision.route != "crisis":
            text = translate(
                "I've reached today's limit, sorry. I can talk again after midnight UTC.", scene.language
            )
            return Composed(Reply(text, report=plan.report()), is_stock_line=True, is_limit_notice=True)
    except ModelError as error:
        log.warning("%s", error)
    if scene.pictures and not model.profile.can_see:  # which the call may only just have shown
        scene, plan = replace(scene, pictures=()), replace(plan, missed="cannot_see")
    reply = _assemble(words, scene, plan, seed)
    return Composed(reply, plan.why(reply.for_history), is_stock_line=words is None)


def give_up(context: TurnContext) -> Composed:
    """A turn that keeps failing gets a stock line and is set aside, so that it blocks nobody."""
    log.error("Turn %d keeps failing, and is set aside.", context.turn.id)
    language = language_of_text(context.text) or "en"
    # In a crisis, the responder supplies the words.
    text = "" if crisis.is_in_turn(context) else stock_line(context.persona, "fallback", language)
    return Composed(Reply(text, speaker=context.persona.id, ending="set_aside"), is_stock_line=True)


async def _ask_model(model: ChatModel, scene: Scene, plan: Plan, avoid: str) -> str | None:
    decision = plan.decision
    if plan.appraisal and not (scene.text or scene.pictures):
        if plan.missed:
            return None
        decision = replace(decision, instructions=(*decision.instructions, SAID_NOTHING))
    return await composer.compose(model, scene, decision, plan.appraisal or Appraisal(), avoid=avoid)


def _assemble(words: str | None, scene: Scene, plan: Plan, seed: int) -> Reply:
    """The persona's words, then any apology for an unread attachment, then any footnote."""
    decision = plan.decision

    def line(occasion: str) -> str:
        return stock_line(scene.persona, occasion, scene.language, user=scene.speaker, seed=seed)

    nothing_was_read = bool(plan.missed) and not (plan.text or scene.pictures)
    # A model that read "could you say that again?" in its history would start to say it.
    stays_out_of_history = nothing_was_read or (words is None and decision.stock_line == "fallback")
    words = line(plan.missed) if nothing_was_read else words or line(decision.stock_line)
    apology = f" {line(plan.missed)}" if plan.missed and not nothing_was_read else ""
    footnote = _footnote(plan, scene.language)
    if decision.route != "crisis":
        words = cut_to(
            words, max(max_reply_length(decision.strategy) - len(apology + footnote), MIN_REPLY_LENGTH)
        )
    return Reply(
        words + apology + footnote,
        speaker=scene.persona.id,
        for_history="" if stays_out_of_history else words + apology,
        replaces=plan.retries,
        report=plan.report(),
    )


def _footnote(plan: Plan, language: str) -> str:
    decision, text = plan.decision, plan.footnote
    is_apology = plan.appraisal is not None and plan.appraisal.trigger == "apology"
    if is_apology and decision.mood == "cold_war" and decision.route != "crisis":
        text = translate("`/gift apology_letter` would mean more.", language)
    return text and f"\n\n{text}"
