"""One person's timelines, taken through the real rules under one set of tables."""

import heapq
from collections.abc import Sequence
from dataclasses import replace

from bot.app.admin.replay.timeline import Adjustment, Timeline, Turn
from bot.core.appraisal import FICTION, Appraisal
from bot.core.clock import date_at, day_of
from bot.rules import appeals, vouching
from bot.rules.bond import Bond, Entry
from bot.rules.decay import decayed
from bot.rules.decide import decide_gift, decide_message, with_trend
from bot.rules.decision import Decision
from bot.rules.gifts import Purse
from bot.rules.preferences import Preferences
from bot.rules.reasons import VOUCH, VOUCHED_FOR
from bot.rules.schema import Tables
from bot.rules.scoring import MAYBE_FOR_OTHERS
from bot.rules.situation import Recalled, Situation
from bot.turn.ensemble import decide_following

SET_FROM_OUTSIDE = ("operator", "moderator", "link", "unlink", "reset")
WORKED_OUT = ("start", "thaw")


class Rerun:
    """A person's bonds run together, since they share the day's first gift and the week's appeals.

    `in_use` are today's tables, which say what keywords a rule that fired stands for.
    """

    def __init__(self, timelines: Sequence[Timeline], tables: Tables, in_use: Tables, now: float) -> None:
        self._tables, self._in_use = tables, in_use
        self._ledgers: dict[str, list[Entry]] = {each.persona.id: [] for each in timelines}
        self._appeals: list[tuple[float, str]] = []
        self._last_gift_day = -1
        self.decisions: dict[int, Decision | None] = {}
        """By turn. None is a gift that is not on sale."""
        self.bonds = {each.persona.id: each.start for each in timelines}
        """By persona, as they would stand now."""

        steps = ([(event, timeline) for event in timeline.events] for timeline in timelines)
        for event, timeline in heapq.merge(*steps, key=lambda step: step[0].at):
            self._take(event, timeline)
        for persona in (each.persona for each in timelines):
            self.bonds[persona.id] = decayed(self.bonds[persona.id], persona.temperament, tables, now)

    def _take(self, event: Turn | Adjustment, timeline: Timeline) -> None:
        persona = timeline.persona
        situation = Situation(self._tables, persona, event.at, event.place, preferences=timeline.preferences)
        bond = decayed(self.bonds[persona.id], persona.temperament, self._tables, event.at)
        if isinstance(event, Adjustment):
            bond = self._adjusted(bond, event, situation)
        else:
            bond, self.decisions[event.id] = self._decided(bond, event, situation)
        self._ledgers[persona.id] += [entry for entry in bond.entries if entry.rule != "decay"]
        self.bonds[persona.id] = replace(bond, entries=())

    def _decided(self, bond: Bond, turn: Turn, situation: Situation) -> tuple[Bond, Decision | None]:
        appraisal, fired = turn.why.appraisal, turn.why.decision.rules
        situation = replace(
            with_trend(situation, turn.recent),
            preferences=_as_then(situation.preferences, turn.why.decision),
            after_crisis=turn.after_crisis,
            in_story=turn.in_story,
            is_unaddressed=MAYBE_FOR_OTHERS in fired,
            romance="romance_off" not in fired,
            recalled=self._recalled(appraisal, turn.why.decision) if appraisal else None,
        )
        if appraisal is None:
            return self._given(bond, turn, situation)
        if turn.is_relay and turn.why.relay:
            after, decision = decide_following(bond, appraisal, situation, turn.why.relay)
            return after or bond, decision
        return decide_message(bond, appraisal, situation)

    def _recalled(self, appraisal: Appraisal, real: Decision) -> Recalled:
        """The words are known only by the overlays that they set off, which are followed by name."""
        were_met = [each.when for name in real.rules if (each := self._in_use.overlays.get(name))]
        are_met = [each.when for name in real.rules if (each := self._tables.overlays.get(name))]
        is_long = "long_request" in real.rules or any(when.asks_for_much for when in were_met)
        keywords = frozenset(word for when in were_met for word in when.keywords)
        if keywords:
            keywords |= {word for when in are_met for word in when.keywords}
        has_aside = FICTION not in appraisal.checks
        return Recalled(real.farewell, is_long, keywords, has_aside, has_aside and real.story == "both")

    def _given(self, bond: Bond, turn: Turn, situation: Situation) -> tuple[Bond, Decision | None]:
        """They are taken to have had the coins."""
        gift, day = self._tables.gifts.get(turn.gift_id), day_of(turn.at)
        if gift is None or (gift.season and date_at(turn.at) not in gift.season):
            return bond, None
        is_later = day == self._last_gift_day or "later_gift" in turn.why.decision.rules
        purse = Purse(gift.price, day, gifts_today=int(is_later))
        bond, paid, decision = decide_gift(bond, purse, turn.gift_id, situation)
        if paid != purse:
            self._last_gift_day = day
        return bond, decision

    def _adjusted(self, bond: Bond, row: Adjustment, situation: Situation) -> Bond:
        if row.rule in WORKED_OUT:
            return bond
        if row.rule in SET_FROM_OUTSIDE:
            return bond.set_by(row.rule, row.score, row.at)
        if row.rule in (VOUCH, VOUCHED_FOR) and not self._tables.vouching.enabled:
            return bond
        if row.rule == VOUCH:
            return vouching.paid(bond, situation)
        if row.rule == VOUCHED_FOR:
            return vouching.vouched_for(bond, situation) or bond
        if row.rule == appeals.APPEAL:
            return self._appealed(bond, row, situation)
        return bond.moved(row.rule, bond.score + row.change, row.at)  # its turn has been erased

    def _appealed(self, bond: Bond, row: Adjustment, situation: Situation) -> Bond:
        persona_id, ledger = situation.persona.id, self._ledgers[situation.persona.id]
        # One appeal takes a message back with every persona that it hurt.
        granted = [at for at, whose in self._appeals if at != row.at or whose == persona_id]
        falls = [n for n, each in enumerate(ledger) if each.change < 0 and each.rule in appeals.LOSS_RULES]
        since_loss = ledger[falls[-appeals.falls_to_replay(bond) :][0] :] if falls else []
        case = appeals.Case(bond, since_loss, "", granted)
        if row.is_for_earlier_loss and appeals.appeals_left(granted, situation):
            after = bond.moved(row.rule, bond.score + row.change, row.at)
        elif appeals.refusal_of(case, situation):
            return bond
        else:
            after = appeals.taken_back(case, situation)
        if len(granted) == len(self._appeals):
            self._appeals.append((row.at, persona_id))
        return after


def _as_then(preferences: Preferences, real: Decision) -> Preferences:
    is_from_earlier_release = "learned_length" in real.rules and not real.length_lean
    if is_from_earlier_release or real.length_lean == preferences.length_lean:
        return preferences
    return preferences.model_copy(update={"length_lean": real.length_lean})
