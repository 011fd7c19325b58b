"""The reply prompt: character, background, history, message, direction. What changes least comes first."""

from collections.abc import Sequence

from bot.core.appraisal import Appraisal
from bot.core.scene import Line, Scene
from bot.expression.budget import Budget
from bot.expression.character import background, character_sheet, crisis_sheet
from bot.expression.direction import briefing, direction
from bot.expression.knowledge import earlier_talk, gap_mark
from bot.models.base import ChatMessage, Profile
from bot.models.enclosures import describe_enclosures
from bot.models.tokens import count_prompt, count_tokens
from bot.models.untrusted import attributed, passage
from bot.rules.decision import REFLEX_ROUTES, Decision, Strategy
from personas.lorebook import activate
from personas.schema import Entry

MIN_MESSAGE_TOKENS = 60
MAX_EMBEDDED_REPLY_TOKENS = 600
"""What two cores can write before the call times out. `/continue` gives the rest."""
REFLEX_LINES = 2
HISTORY_JUMP = 8


def reply_prompt(
    profile: Profile, scene: Scene, decision: Decision, appraisal: Appraisal
) -> list[ChatMessage]:
    budget = Budget(profile.context_tokens)
    history, preface, post_history = scene.history, "", ""
    if decision.route == "crisis":
        opening = crisis_sheet(profile, scene).opening
    elif decision.route in REFLEX_ROUTES and not profile.is_embedded:
        # An embedded model has the full prompt cached, so for it the short one would be slower.
        opening = character_sheet(profile, scene, (), in_brief=True).opening
        history = history[-REFLEX_LINES:]
    else:
        constant, keyed = _lore(scene, budget)
        sheet = character_sheet(profile, scene, constant)
        opening, changing = sheet.opening, ""
        if decision.route not in REFLEX_ROUTES:
            notes = earlier_talk(scene, budget) if decision.route == "normal" else ""
            changing, post_history = _paragraphs(notes, background(keyed, scene)), sheet.post_history
        if profile.is_embedded:  # a change before the history would have it read all of that again
            preface = changing
        else:
            opening = _paragraphs(opening, changing)
    known, asked = (
        briefing(profile, scene, decision, appraisal),
        direction(profile, scene, decision, appraisal),
    )
    if profile.is_small:  # it loses sight of a message that stands far from the end
        preface, known = _paragraphs(preface, _from_the_app(known, profile)), []
    ending = _from_the_app([post_history, *known, *asked], profile)

    pictures = scene.pictures if profile.can_see else ()
    start = ChatMessage("system", _paragraphs(opening, scene.room and f"This chat is in {scene.room}."))
    room = budget.context - reply_tokens(profile, decision.strategy)
    room -= count_prompt([start, ChatMessage("user", preface + ending, pictures)])
    said = _latest(scene, budget.message, room)
    earlier = _latest_within(_earlier(history, scene, budget.line), room - count_tokens(said))
    return [start, *earlier, ChatMessage("user", _paragraphs(preface, said, ending), pictures)]


def opening_prompt(profile: Profile, scene: Scene) -> list[ChatMessage]:
    """The start that every full prompt for this persona shares."""
    constant, _ = _lore(scene, Budget(profile.context_tokens))
    return [
        ChatMessage("system", character_sheet(profile, scene, constant).opening),
        ChatMessage("user", "Hello"),
    ]


def reply_tokens(profile: Profile, strategy: Strategy) -> int:
    """Enough for the longest reply in a script that takes a token for each character."""
    tokens = min(strategy.max_length + 50, Budget(profile.context_tokens).reply)
    return min(tokens, MAX_EMBEDDED_REPLY_TOKENS) if profile.is_embedded else tokens


def _from_the_app(lines: Sequence[str], profile: Profile) -> str:
    if profile.is_small:  # it skips over tags, or answers with tags of its own
        return "({})".format("\n".join(filter(None, lines)))
    return "\n".join(["<direction>", *filter(None, lines), "</direction>"])


def _paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))


def _latest(scene: Scene, most: int, room: int) -> str:
    """Their words and their enclosures may each take `most` tokens, if there is `room`."""
    tokens = max(min(most, room - 30), MIN_MESSAGE_TOKENS)
    text = scene.text.strip() or ("(a picture)" if scene.pictures else "")
    said = _message(Line(scene.speaker, text), scene, tokens).text if text else ""
    enclosed = describe_enclosures(scene, min(most, (room - count_tokens(said)) * 2 // 3))
    return _paragraphs(gap_mark(scene.silence), "\n".join([*enclosed, said]).rstrip())


def _earlier(history: Sequence[Line], scene: Scene, tokens: int) -> list[ChatMessage]:
    messages, last_at = [], 0.0
    for line in (line for line in history if line.text.strip()):
        if last_at and (mark := gap_mark(line.at - last_at)):
            messages.append(ChatMessage("user", mark))
        messages.append(_message(line, scene, tokens))
        last_at = line.at
    return messages


def _message(line: Line, scene: Scene, tokens: int) -> ChatMessage:
    if line.persona_id == scene.persona.id:
        return ChatMessage("assistant", passage(line.text, tokens))
    if scene.in_group or line.persona_id:
        return ChatMessage("user", attributed(line, scene, tokens))
    return ChatMessage("user", passage(line.text, tokens))


def _latest_within(messages: list[ChatMessage], tokens: int) -> list[ChatMessage]:
    """Makes room for an unusually long turn. Drops several lines at a time, to keep the prefix cache."""
    while messages and count_prompt(messages) > tokens:
        messages = messages[HISTORY_JUMP if len(messages) >= 2 * HISTORY_JUMP else 1 :]
    return messages


def _lore(scene: Scene, budget: Budget) -> tuple[list[Entry], list[Entry]]:
    """Entries that are always there, and those that come and go. The insertion order holds across the two."""
    book = scene.persona.lorebook
    if not book.entries:
        return [], []
    texts = [*(line.text for line in scene.history), scene.text]
    active = activate(book, texts, budget.lore)
    keyed = [entry.insertion_order for entry in book.entries if entry.enabled and not entry.constant]
    first_keyed = min(keyed, default=float("inf"))

    def is_static(entry: Entry) -> bool:
        return entry.constant and not entry.exclude_keys and entry.insertion_order <= first_keyed

    return [each for each in active if is_static(each)], [each for each in active if not is_static(each)]
