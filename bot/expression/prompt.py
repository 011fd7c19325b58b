"""The reply prompt: character, history, message, direction. What changes least comes first."""

from bot.core.appraisal import Appraisal
from bot.core.scene import Line, Scene
from bot.expression.character import card_text, character_sheet, crisis_sheet, lore_text
from bot.expression.direction import direction
from bot.models.base import ChatMessage, Profile
from bot.models.enclosures import describe_enclosures
from bot.models.tokens import count_prompt, count_tokens
from bot.models.untrusted import attributed, label, passage, quoted
from bot.rules.decision import REFLEX_ROUTES, Decision, Strategy
from personas.lorebook import activate
from personas.schema import Entry

# Divisors of the context size: 5 means a fifth.
REPLY_PART = 5
MESSAGE_PART = 3
LINE_PART = 10
LORE_PART = 6
POST_HISTORY_PART = 20

MIN_MESSAGE_TOKENS = 60
REFLEX_LINES = 2
HISTORY_JUMP = 8


def reply_prompt(
    profile: Profile, scene: Scene, decision: Decision, appraisal: Appraisal
) -> list[ChatMessage]:
    context = profile.context_tokens
    history = scene.history
    notes: list[str]
    if decision.route == "crisis":
        sheet, notes = crisis_sheet(profile, scene), []
    elif decision.route in REFLEX_ROUTES:
        # An embedded model has the full sheet cached, so that is faster than the brief one.
        brief = character_sheet(profile, scene, (), in_brief=True)
        sheet, notes = _static_sheet(profile, scene) if profile.is_embedded else brief, []
        history = history[-REFLEX_LINES:]
    else:
        static, dynamic = _lore(profile, scene)
        sheet = character_sheet(profile, scene, static)
        notes = [lore_text(entry, scene) for entry in dynamic]
        notes.append(card_text(scene.persona.post_history, scene, context // POST_HISTORY_PART))
    notes += direction(profile, scene, decision, appraisal)
    ending = "\n".join(["<direction>", *filter(None, notes), "</direction>"])

    pictures = scene.pictures if profile.can_see else ()
    start = ChatMessage("system", f"{sheet}\n\nThis chat is in {scene.room}." if scene.room else sheet)
    budget = context - reply_tokens(profile, decision.strategy)
    budget -= count_prompt([start, ChatMessage("user", ending, pictures)])
    message_tokens = max(min(context // MESSAGE_PART, budget - 30), MIN_MESSAGE_TOKENS)
    text = scene.text.strip() or ("(a picture)" if scene.pictures else "")
    said = _message(Line(scene.speaker, text), profile, scene, message_tokens).text if text else ""
    enclosed_tokens = min(context // MESSAGE_PART, (budget - count_tokens(said)) * 2 // 3)
    said = "\n".join(filter(None, [*describe_enclosures(scene, enclosed_tokens), said]))
    earlier = [_message(line, profile, scene, context // LINE_PART) for line in history if line.text.strip()]
    last = ChatMessage("user", f"{said}\n\n{ending}".lstrip(), pictures)
    return [start, *_latest_within(earlier, budget - count_tokens(said)), last]


def opening_prompt(profile: Profile, scene: Scene) -> list[ChatMessage]:
    """The start that every full prompt for this persona shares."""
    return [ChatMessage("system", _static_sheet(profile, scene)), ChatMessage("user", "Hello")]


def reply_tokens(profile: Profile, strategy: Strategy) -> int:
    """Enough for the longest reply in a script that takes a token for each character."""
    return min(strategy.max_length + 50, profile.context_tokens // REPLY_PART)


def _static_sheet(profile: Profile, scene: Scene) -> str:
    static, _ = _lore(profile, scene)
    return character_sheet(profile, scene, static)


def _message(line: Line, profile: Profile, scene: Scene, tokens: int) -> ChatMessage:
    if line.persona_id == scene.persona.id:
        return ChatMessage("assistant", passage(line.text, tokens))
    if profile.is_small:
        # Without the name and the marks, a small model loses track of who said what to whom.
        return ChatMessage("user", f"{label(line, scene)} says: {quoted(line.text, tokens)}")
    if scene.in_group or line.persona_id:
        return ChatMessage("user", attributed(line, scene, tokens))
    return ChatMessage("user", passage(line.text, tokens))


def _latest_within(messages: list[ChatMessage], tokens: int) -> list[ChatMessage]:
    """Drops old lines several at a time, so that the prefix cache keeps hitting."""
    while messages and count_prompt(messages) > tokens:
        messages = messages[HISTORY_JUMP if len(messages) >= 2 * HISTORY_JUMP else 1 :]
    return messages


def _lore(profile: Profile, scene: Scene) -> tuple[list[Entry], list[Entry]]:
    """Entries for the cached start, and for the end. The insertion order holds across the two."""
    book = scene.persona.lorebook
    if not book.entries:
        return [], []
    texts = [*(line.text for line in scene.history), scene.text]
    active = activate(book, texts, profile.context_tokens // LORE_PART)
    keyed = [entry.insertion_order for entry in book.entries if entry.enabled and not entry.constant]
    first_keyed = min(keyed, default=float("inf"))

    def is_static(entry: Entry) -> bool:
        return entry.constant and not entry.exclude_keys and entry.insertion_order <= first_keyed

    return [each for each in active if is_static(each)], [each for each in active if not is_static(each)]
