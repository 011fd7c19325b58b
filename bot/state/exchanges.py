"""A history's latest exchange, which is all that `/undo`, `/edit` and a story's `/retry` may change."""

from dataclasses import dataclass

from bot.core.appraisal import ASKED_IF_AI
from bot.perception.readers import WITH_HELPLINES
from bot.state.records import Posted, Redraw, Tries, Try, Why, load
from storage import history, turn_log
from storage.database import Connection
from storage.engines.statement import Row

MAX_LINES_BACK = 40
"""In a group, other people's lines may stand between a line and its reply."""


@dataclass(frozen=True)
class Exchange:
    lines: list[Row]
    """A person's line and the replies to it, oldest first. Either may be missing."""
    turn: Row | None
    """That of the last line, unless it is too old to be on record."""

    @property
    def last(self) -> Row:
        return self.lines[-1]

    @property
    def said(self) -> Row | None:
        return next((line for line in self.lines if not line["by_persona"]), None)

    @property
    def posted(self) -> Posted:
        return posted_at(self.last)

    @property
    def tries(self) -> Tries:
        """Empty if the persona has not answered, or only with a line that stays out of the history."""
        if self.last["tries"]:
            return load(Tries, self.last["tries"])
        return Tries((Try(self.last["text"]),) if self.last["by_persona"] else ())

    @property
    def is_greeting(self) -> bool:
        return self.said is None and (self.turn is None or self.turn["kind"] == "command")

    @property
    def must_stay(self) -> bool:
        why = _why_of(self.turn)
        return why is not None and must_stay(why.decision.route, why.decision.rules)

    def redrawn(self, tries: Tries) -> Redraw:
        return Redraw(self.last["id"], self.posted, tries)


async def latest_exchange(db: Connection, history_key: str) -> Exchange | None:
    if not (lines := await history.last_lines(db, history_key, MAX_LINES_BACK)):
        return None
    last = lines[-1]
    why = _why_of(turn := await turn_log.get(db, last["turn_id"]))
    its_turns = {last["turn_id"], *(why.relay.turns_before if why and why.relay else ())}
    return Exchange([line for line in lines if line["turn_id"] in its_turns], turn)


def posted_at(line: Row) -> Posted:
    return load(Posted, line["posted"] or {})


def must_stay(route: str | None, rules: tuple[str, ...]) -> bool:
    """Whether the reply gives helplines, or answers a sincere "are you an AI?"."""
    return route == "crisis" or ASKED_IF_AI in rules or not WITH_HELPLINES.isdisjoint(rules)


def _why_of(turn: Row | None) -> Why | None:
    return load(Why, turn["why"]) if turn and turn["why"] else None
