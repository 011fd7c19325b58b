"""Past a limit there is one notice and then silence, unless the person may be in danger."""

from dataclasses import replace

from bot.care.alerts import queue_alert
from bot.care.notice import notice_if_due
from bot.care.resources import stock_crisis_reply
from bot.commands.call import Call
from bot.harness import limits
from bot.harness.accounting import decision_columns, reading_columns, report_of
from bot.harness.languages import spoken_language
from bot.harness.queueing import enqueue
from bot.harness.records import Plan, Reply
from bot.perception.appraisal import Appraisal
from bot.rules.decide import decide_message
from storage import turns
from storage.turns import Turn


async def turn_away(call: Call, allowance: limits.Allowance, text: str) -> Turn | None:
    if await turns.waiting(call.db, call.command_lane) >= limits.LONGEST_LINE:
        return None
    call = replace(call, inbound=replace(call.inbound, text="", options={}))
    if (appraisal := await call.services.minds.read_without_model(text)).crisis:
        return await _answer_crisis(call, appraisal, spoken_language(call.person, call.sender, text))
    if allowance == "over":
        return None
    reply = Reply(call.text("That's a lot at once. Give me a minute, then send it again."))
    return await enqueue(
        call.services, call.db, call.inbound, "notice", call.owner, call.command_lane, [reply]
    )


async def _answer_crisis(call: Call, appraisal: Appraisal, language: str) -> Turn | None:
    services, lane = call.services, call.command_lane
    situation = services.situation(call.person, call.persona, call.address.place)
    _, decision = decide_message(await call.bond(), appraisal, situation)  # a crisis changes no bond
    plan = Plan(replace(decision, rules=(*decision.rules, "rate_limit")), appraisal)
    words = stock_crisis_reply(services.settings, call.persona, language)
    reply = Reply(words, speaker=call.persona.id, report=report_of(plan))
    replies = [*notice_if_due(services, call.person, language), reply]
    columns = decision_columns(plan) | reading_columns(appraisal, situation.tables)
    turn = await enqueue(services, call.db, call.inbound, "notice", call.owner, lane, replies, **columns)
    await queue_alert(services, call.db, call.inbound, call.owner, lane, language)
    return turn
