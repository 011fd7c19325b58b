"""Compose: have the model write the reply, and use a stock line if it cannot. No transaction is open."""

import asyncio
import logging
from dataclasses import replace

from bot.care import crisis
from bot.core.appraisal import Appraisal
from bot.core.i18n import translate
from bot.core.language_detection import asks_for_a_language, language_of_text
from bot.core.languages import ENGLISH
from bot.core.scene import Scene
from bot.expression.cleaning import max_reply_length
from bot.expression.composer import Composer, Written
from bot.expression.cutting import cut, end_at_sentence
from bot.expression.stock_replies import line_for, stock_reply
from bot.expression.story_replies import as_aside, is_aside
from bot.expression.streaming import DraftSink
from bot.memory.events import mentions
from bot.models.base import ChatModel, ModelError, TokenLimitError
from bot.perception.media import Fetch
from bot.perception.readers import WITH_HELPLINES
from bot.rules.leaving import leaving_in
from bot.rules.reminders import ASKED
from bot.rules.story_length import story_length
from bot.rules.topics import without_footnote
from bot.state.records import Plan, Reply, load
from bot.state.steps import Composed, TurnContext
from bot.state.usage import MeteredModel
from bot.turn.appraise import Reading
from bot.turn.ensemble import hand_off_line, with_company
from bot.turn.lore_timers import with_lore_timers
from bot.turn.lounge import with_lounge
from bot.turn.reacting import as_reaction
from bot.turn.recall import with_memories
from bot.turn.reminders import MODEL_SECONDS, with_receipt_or_reminder
from bot.turn.scenes import load_scene
from bot.turn.truth import truth_alone, truth_owed
from personas.stock_lines import stock_line, without_own_lines

log = logging.getLogger(__name__)

SAID_NOTHING = "They called you without saying anything. Greet them in one short line."
WAITS_FOR_MORE = "They wait to see what happens next."
MIN_REPLY_LENGTH = 50
"""The characters left for the persona's own words, however much code adds to them."""


async def compose(
    context: TurnContext,
    reading: Reading | None,
    model: MeteredModel,
    fetch: Fetch,
    sink: DraftSink | None = None,
) -> Composed:
    services, plan = context.services, load(Plan, context.turn.plan)
    if plan.reaction:
        return as_reaction(context, plan, plan.reaction.emoji[0])
    if reading and reading.loaded:
        loaded = reading.loaded
    else:  # a gift, a retry or a check-in, or a turn that was resumed after a restart
        media = await services.media.read("", plan.pictures, fetch, can_see=True, spend=model.spend)
        answered_turn = plan.retries or context.turn.id
        loaded = await load_scene(
            context, plan.text, media.pictures, plan.enclosures, answered_turn=answered_turn
        )
    if plan.hands_to and (other := services.personas.get(plan.hands_to)) and not await model.is_at_limit():
        return hand_off_line(loaded.scene, plan, other, context.turn.id)
    if plan.decision.route != "crisis":
        loaded = await with_lounge(context, loaded)
    scene, rows = await with_company(context, loaded.scene, plan.relay), loaded.rows
    if plan.text and plan.decision.may_use_memory:
        # A reading's rows were loaded before its own message was stored, as the latest line.
        scene = await with_memories(context, loaded, scene, plan.decision, skip_latest=bool(reading))
    replaced = next((row["text"] for row in rows if row["turn_id"] == plan.retries and row["by_persona"]), "")
    if context.turn.kind in ("checkin", "reminder") or WITH_HELPLINES.intersection(plan.decision.rules):
        sink = None  # nobody waits for the one, and the other comes with helplines
    if context.turn.kind == "relay" and context.inbound.handle:
        sink = None  # a slash command has one message to draft in, and the first reply has taken it
    scene = await with_lore_timers(context, scene)
    composed = await write_reply(
        services.composer, model, scene, plan, seed=context.turn.id, avoid=replaced, sink=sink
    )
    if not (sink and sink.is_abandoned):
        model.outcomes.replied(is_stock_line=composed.reply.is_stock_line)
    return replace(with_receipt_or_reminder(context, composed), may_need_summary=loaded.may_need_summary)


async def write_reply(
    composer: Composer,
    model: ChatModel,
    scene: Scene,
    plan: Plan,
    *,
    seed: int,
    avoid: str = "",
    sink: DraftSink | None = None,
) -> Composed:
    """`seed` picks among the stock lines. `avoid` is a reply not to give again."""
    if truth := truth_alone(scene, plan):
        return truth
    written = None
    if plan.decision.narrates:
        scene, plan = _as_the_author_asks(scene, plan)
    try:
        async with asyncio.timeout(MODEL_SECONDS if plan.due else None):
            written = await _ask_model(composer, model, scene, plan, avoid, sink)
    except TimeoutError:
        log.warning("The model is slow, so a reminder goes with a stock line.")
    except TokenLimitError:
        if plan.appraisal and plan.decision.route != "crisis":
            text = translate(
                "I've reached today's limit, sorry. I can talk again after midnight UTC.", scene.language
            )
            return Composed(
                Reply(text, is_stock_line=True, report=plan.report()),
                is_limit_notice=True,
            )
    except ModelError as error:
        log.warning("%s", error)
    if scene.pictures and not model.profile.can_see:  # which the call may only just have shown
        scene, plan = replace(scene, pictures=()), replace(plan, missed="cannot_see")
    if written and plan.subject and not mentions(written.words.text, plan.subject):
        written = None  # out of the blue, "how did it go?" means nothing, and the stock line names it
    reply = _assemble(written, scene, plan, seed)
    if written and scene.lore_turn and plan.decision.story != "aside":
        reply = replace(reply, lore_timers=scene.lore_turn.timers_after)
    return Composed(reply, plan.why(reply.for_history))


def give_up(context: TurnContext) -> Composed:
    """A turn that keeps failing gets a stock line and is set aside, so that it blocks nobody."""
    log.error("Turn %d keeps failing, and is set aside.", context.turn.id)
    language = language_of_text(context.text) or ENGLISH
    if crisis.is_in_turn(context):
        text = ""  # the responder supplies the words
    elif leaving_in(context.text, [context.persona.name]):
        text = stock_line(without_own_lines(context.persona), "farewell", language)
    else:
        text = stock_line(context.persona, "fallback", language)
    reply = Reply(text, speaker=context.persona.id, is_stock_line=True, ending="set_aside")
    return with_receipt_or_reminder(context, Composed(reply))


def _as_the_author_asks(scene: Scene, plan: Plan) -> tuple[Scene, Plan]:
    """The note may ask for longer replies, and the note or the card for another language."""
    persona, decision = scene.persona, plan.decision
    if any(map(asks_for_a_language, (persona.system_prompt, persona.post_history, scene.note))):
        scene = replace(scene, reply_language="")
    if (length := story_length(persona, scene.note)) > story_length(persona):
        decision = replace(decision, strategy=replace(decision.strategy, max_length=length))
    return scene, replace(plan, decision=decision)


async def _ask_model(
    composer: Composer, model: ChatModel, scene: Scene, plan: Plan, avoid: str, sink: DraftSink | None
) -> Written | None:
    decision = without_footnote(plan.decision, plan.topic)
    if plan.appraisal and not (scene.text or scene.pictures or scene.enclosures):
        if plan.missed:
            return None
        prompt = WAITS_FOR_MORE if decision.narrates else SAID_NOTHING
        decision = replace(decision, instructions=(*decision.instructions, prompt))
    if ASKED in decision.rules and model.profile.is_cued and not decision.needs_care:
        return None  # a small model promises the reminder anyway, so code's question goes alone
    if plan.topic:
        decision = replace(decision, instructions=(*decision.instructions, plan.topic.instruction))
    return await composer.compose(
        model, scene, decision, plan.appraisal or Appraisal(), avoid=avoid, sink=sink
    )


def _assemble(written: Written | None, scene: Scene, plan: Plan, seed: int) -> Reply:
    """The persona's words, then any apology for an unread attachment, then any footnote."""
    decision = plan.decision
    nothing_was_read = bool(plan.missed) and not (plan.text or scene.pictures or scene.enclosures)
    # A model that read "could you say that again?" in its history would start to say it.
    is_filler = written is None and (decision.stock_line == "fallback" or decision.narrates)
    stays_out_of_history = nothing_was_read or is_filler
    apology = f" {line_for(plan.missed, scene, decision, seed)}" if plan.missed else ""
    if nothing_was_read:
        words, apology, written = apology.lstrip(), "", None
    else:
        words = (
            written.words.text
            if written
            else stock_reply(scene, decision, plan.appraisal, seed, plan.subject)
        )
    topic = plan.topic if written or not plan.appraisal else None  # only a check-in's stock line brings it up
    footnote = _footnote(plan, scene.language) + (f"\n\n{topic.footnote}" if topic and topic.footnote else "")
    room = max_reply_length(decision.strategy) - len(apology + footnote)
    is_unfinished = bool(written and written.words.is_unfinished)
    if written and written.words.is_stopped and not is_unfinished:
        words = end_at_sentence(words, max(room, MIN_REPLY_LENGTH))
    is_bracketed = is_aside(scene, decision) or (decision.narrates and not written)
    # At a farewell, the offer of more would be a teaser.
    if is_bracketed or (decision.farewell and not decision.is_long and not decision.narrates):
        words, is_unfinished = end_at_sentence(words, max(room, MIN_REPLY_LENGTH)), False
    elif written and decision.route == "normal" and not footnote and (is_unfinished or len(words) > room):
        footnote = f" {translate('(`/continue` for more)', scene.language)}"
        room -= len(footnote)
    words = cut(words, max(room, MIN_REPLY_LENGTH), is_unfinished=is_unfinished)
    if is_bracketed:
        words, apology = as_aside(words + apology), ""
    elif apology and decision.narrates:
        apology, footnote = "", f"\n\n{as_aside(apology.lstrip())}{footnote}"
    return Reply(
        words + apology + footnote,
        speaker=scene.persona.id,
        for_history="" if stays_out_of_history else words + apology,
        is_first=not any(line.persona_id for line in scene.history),
        polish=written.polish if written else None,
        replaces=plan.retries,
        report=plan.report(),
        is_stock_line=written is None,
        topic=topic,
    )


def _footnote(plan: Plan, language: str) -> str:
    decision, text = plan.decision, plan.footnote
    is_apology = plan.appraisal is not None and plan.appraisal.trigger == "apology"
    if is_apology and decision.mood == "cold_war" and decision.route != "crisis" and not decision.story:
        text = translate("`/gift apology_letter` would mean more.", language)
    text = truth_owed(plan, language) or text
    return text and f"\n\n{text}"
