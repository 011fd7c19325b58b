"""The reply prompt for a small or embedded model. It grows only at its end, since reading takes seconds.

Each message keeps the notes that it was first shown with. What seldom changes is told once, and again only
when that message has left the window.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from bot.core.appraisal import Appraisal
from bot.core.scene import Line, Scene
from bot.expression.budget import Budget, reply_tokens
from bot.expression.character import character_sheet, in_room
from bot.expression.cues import cue, is_about
from bot.expression.direction import UPSET, feeling, hunch, knows_them
from bot.expression.knowledge import caution, earlier_talk, recollections, standing_notes, time_now
from bot.expression.lore import cued_lore
from bot.expression.shared_past import recalled_past, shared_past
from bot.expression.transcript import earlier_messages, first_that_fits, latest_message, paragraphs
from bot.models.base import ChatMessage, Profile
from bot.models.tokens import count_prompt, count_tokens
from bot.models.untrusted import plain_name
from bot.rules.decision import REFLEX_ROUTES, Decision

TURNS_KEPT = 4096
CLOCK_SECONDS = 600
"""The time is told again after this long, or when the message is about it."""
UNREAD_TOKENS = 500
"""Of the talk from before a restart. The embedded model would take minutes to read it all again."""


@dataclass(frozen=True)
class _Notes:
    """What one message was shown with."""

    cue: str
    feeling: str = ""
    time: str = ""
    told: tuple[int, ...] = ()
    """The hashes of standing notes. Their words come from each new scene, so whatever is erased drops out."""
    language: str = ""
    at: float = 0

    def around(self, said: str, standing: Mapping[int, str], passing: Sequence[str] = ()) -> str:
        # Each has brackets of its own, so that one can go without changing the tokens of the rest.
        before = [*(standing.get(each, "") for each in self.told), self.feeling, self.time, *passing]
        return paragraphs(*map(_bracketed, before), said, _bracketed(self.cue))


_History = list[tuple[ChatMessage, _Notes | None]]
KeptNotes = tuple[tuple[str, int], _Notes]


class CueLog:
    """Each persona's notes of recent turns. It is kept in memory, like the model's cache that it serves."""

    def __init__(self, kept: Sequence[KeptNotes] = ()) -> None:
        self._notes = dict(kept)

    def kept(self) -> tuple[KeptNotes, ...]:
        return tuple(self._notes.items())

    def clear(self) -> None:
        self._notes.clear()

    def of(self, persona_id: str, turn: int) -> _Notes | None:
        return self._notes.get((persona_id, turn))

    def keep(self, persona_id: str, turn: int, notes: _Notes) -> None:
        if turn:
            self._notes[persona_id, turn] = notes
        if len(self._notes) > TURNS_KEPT:
            self._notes.pop(next(iter(self._notes)), None)


def cued_prompt(
    profile: Profile,
    scene: Scene,
    decision: Decision,
    appraisal: Appraisal,
    log: CueLog,
    hints: Sequence[str],
) -> list[ChatMessage]:
    budget = Budget(profile.context_tokens)
    lore = cued_lore(scene, budget)
    sheet = character_sheet(profile, scene, lore.in_sheet)
    start = ChatMessage("system", paragraphs(sheet.opening, in_room(scene, budget)))
    is_reflex, may_know = decision.route in REFLEX_ROUTES, knows_them(decision)
    personal = [earlier_talk(scene, budget), *standing_notes(scene, budget), *shared_past(scene, decision)]
    recalled = recollections(scene, budget) + recalled_past(scene, decision, budget) if may_know else []
    passing = [*hunch(decision, appraisal), *recalled]
    mood = "" if decision.mood in UPSET else feeling(scene, replace(decision, reason=""))
    time = time_now(scene)
    if scene.in_group:  # what is known of one member is not for another's turn
        passing = [*(personal if may_know else []), mood, time, *passing]
        personal, mood, time = [], "", ""
    elif scene.speaker:
        personal.append(f"You are talking with {plain_name(scene.speaker)}.")
    passing.insert(0, lore.before)
    keyed = {hash(text): text for text in lore.told_once}
    standing = keyed | {hash(text): text for text in personal if text}
    post_history = "" if is_reflex or decision.farewell else sheet.post_history
    last_words = [lore.after, post_history, caution(scene) if may_know else "", *hints]
    ending = _bracketed(" ".join(filter(None, last_words)))
    pictures = scene.pictures if profile.can_see else ()

    # Room is left for every note, as if none had been told before.
    longest = _Notes(
        cue(profile, scene, decision, appraisal, name_language=True), mood, time, tuple(standing)
    )
    room = budget.context - reply_tokens(profile, decision.strategy)
    room -= count_prompt([start, ChatMessage("user", longest.around(ending, standing, passing), pictures)])
    said = latest_message(scene, budget.message, room)
    cued = _earlier(scene, log, standing, budget.line)
    if profile.is_embedded:
        cued = cued[_first_worth_reading(cued) :]
    cued = cued[first_that_fits([message for message, _ in cued], room - count_tokens(said)) :]
    earlier, shown = [message for message, _ in cued], [notes for _, notes in cued if notes]

    told = {each for notes in shown for each in notes.told}
    due = standing if may_know else {} if is_reflex else keyed
    is_on_time = is_about("time", scene.text)
    knows_time = any(notes.time and 0 <= scene.now - notes.at < CLOCK_SECONDS for notes in shown)
    last_feeling = next((notes.feeling for notes in reversed(shown) if notes.feeling), "")
    is_same_language = bool(shown) and shown[-1].language == scene.reply_language
    notes = _Notes(
        cue(profile, scene, decision, appraisal, name_language=not is_same_language),
        "" if mood == last_feeling else mood,
        "" if knows_time and not is_on_time else time,
        tuple(each for each in due if each not in told),
        scene.reply_language,
        scene.now,
    )
    log.keep(scene.persona.id, scene.turn, notes)
    latest = ChatMessage("user", paragraphs(notes.around(said, standing, passing), ending), pictures)
    return [start, *earlier, latest]


def _earlier(scene: Scene, log: CueLog, standing: Mapping[int, str], line_tokens: int) -> _History:
    """The history as the model has read it, each message with the notes that are in it."""
    turns = {line.turn: log.of(scene.persona.id, line.turn) for line in scene.history}
    cued: _History = []
    for line, mark, message in earlier_messages(_from_a_member(scene), scene, line_tokens):
        notes, is_own = turns.pop(line.turn, None), message.role == "assistant"
        # The persona writes first in a check-in, so there the notes stand alone.
        said = paragraphs(mark, "" if is_own else message.text)
        if text := notes.around(said, standing) if notes else said:
            cued.append((ChatMessage("user", text), notes))
        if is_own:
            cued.append((message, None))
    return cued


def _first_worth_reading(cued: _History) -> int:
    """Messages before the first with notes were never in the model's cache. Their last exchange is kept."""
    unread = [message for message, _ in takewhile(lambda each: each[1] is None, cued)]
    if count_prompt(unread) <= UNREAD_TOKENS:
        return 0
    starts = [number for number, message in enumerate(unread) if message.role == "user"] or [0]
    return next((each for each in starts if count_prompt(unread[each:]) <= UNREAD_TOKENS), starts[-1])


def _from_a_member(scene: Scene) -> Sequence[Line]:
    """A window that has moved must not open on a reply: the filler before it would be new to the model."""
    history = scene.history
    has_moved = scene.in_group or scene.lines_exchanged > len(history) + 2
    return history[1:] if has_moved and history and history[0].persona_id == scene.persona.id else history


def _bracketed(note: str) -> str:
    """A small model skips over tags, or answers with tags of its own."""
    return note and f"({note})"
