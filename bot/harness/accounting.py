"""The account that a turn gives of itself: to `/why`, to the dashboard and to `chat --json`."""

from dataclasses import replace
from typing import Any

from bot.harness.records import Plan, Why, dump
from bot.perception.appraisal import Appraisal
from bot.rules.arc import affect_of
from bot.rules.bond import shown
from bot.rules.schema import Tables


def why_of(plan: Plan, reply: str = "") -> Any:
    kept = plan.appraisal and replace(plan.appraisal, thought="", subtext="", facts=())
    return dump(Why(kept, plan.decision, len(reply), asked_question="?" in reply or "？" in reply))


def decision_columns(plan: Plan) -> dict[str, Any]:
    return {"route": plan.decision.route, "tone": plan.decision.strategy.tone, "why": why_of(plan)}


def reading_columns(appraisal: Appraisal, tables: Tables) -> dict[str, Any]:
    labels = {"emotion": appraisal.emotion, "gate": appraisal.gate, "malformed": appraisal.malformed}
    return labels | vars(affect_of(appraisal, tables))


def report_of(plan: Plan) -> dict[str, Any]:
    decision = plan.decision
    report: dict[str, Any] = {
        "score": shown(decision.score),
        "mood": decision.mood,
        "delta": round(decision.delta, 2),
    }
    if plan.appraisal:
        report |= {"emotion": plan.appraisal.emotion, "gate": plan.appraisal.gate}
    return report | {"route": decision.route, "strategy": vars(decision.strategy), "rules": decision.rules}
