"""The talk itself, as the messages of a prompt."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.core.scene import Line, Scene
from bot.expression.budget import Budget
from bot.expression.knowledge import gap_mark
from bot.models.base import ChatMessage
from bot.models.enclosures import describe_enclosures
from bot.models.tokens import count_prompt, count_tokens
from bot.models.untrusted import attributed, passage

MIN_MESSAGE_TOKENS = 60
HISTORY_JUMP = 8


def paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))


def with_talk(
    start: ChatMessage,
    history: Sequence[Line],
    scene: Scene,
    ending: ChatMessage,
    budget: Budget,
    tokens: int,
    inserts: Sequence[tuple[int, ChatMessage]] = (),
) -> list[ChatMessage]:
    """A whole prompt of at most `tokens`. The latest message and then the history get what is left.

    Each of the `inserts` has a depth: how many messages follow it, the latest included.
    """
    room = tokens - count_prompt([start, ending, *(message for _, message in inserts)])
    said = latest_message(scene, budget.message, room)
    earlier: list[ChatMessage] = []
    starts: list[int] = []
    for _, mark, message in earlier_messages(history, scene, budget.line):
        starts.append(len(earlier))
        earlier += [ChatMessage("user", mark), message] if mark else [message]
    first = first_that_fits(earlier, room - count_tokens(said))
    starts.append(len(earlier))
    for depth, message in reversed(inserts):
        if depth:
            earlier.insert(max(starts[-min(depth, len(starts))], first), message)
    last = [message.text for depth, message in inserts if not depth]
    return [start, *earlier[first:], replace(ending, text=paragraphs(said, *last, ending.text))]


def latest_message(scene: Scene, most: int, room: int) -> str:
    """Their words, enclosures and other personas' answers each get `most` tokens, if there is `room`."""
    share = max(min(most, room // 3) // max(len(scene.answers), 1), MIN_MESSAGE_TOKENS)
    answers = [attributed(line, scene, share) for line in scene.answers]
    room -= sum(map(count_tokens, answers))
    tokens = max(min(most, room - 30), MIN_MESSAGE_TOKENS)
    text = scene.text.strip() or scene.gesture or ("(a picture)" if scene.pictures else "")
    said = _message(Line(scene.speaker, text), scene, tokens).text if text else ""
    enclosed = describe_enclosures(scene, min(most, (room - count_tokens(said)) * 2 // 3))
    return paragraphs(_gap(scene.silence, scene), "\n".join([*enclosed, said]).rstrip(), *answers)


def earlier_messages(
    history: Sequence[Line], scene: Scene, tokens: int
) -> Iterator[tuple[Line, str, ChatMessage]]:
    """Each line, the mark of any long silence before it, and its message."""
    last_at = 0.0
    for line in (line for line in history if line.text.strip()):
        yield line, _gap(line.at - last_at, scene) if last_at else "", _message(line, scene, tokens)
        last_at = line.at


def first_that_fits(messages: Sequence[ChatMessage], tokens: int) -> int:
    """Makes room for an unusually long turn. Skips several lines at a time, to keep the prefix cache."""
    first = 0
    while (left := messages[first:]) and count_prompt(left) > tokens:
        first += HISTORY_JUMP if len(left) >= 2 * HISTORY_JUMP else 1
    return first


def _gap(seconds: float, scene: Scene) -> str:
    """A story's time stands still while its players are away."""
    return "" if scene.in_story else gap_mark(seconds)


def _message(line: Line, scene: Scene, tokens: int) -> ChatMessage:
    if line.persona_id == scene.persona.id:
        return ChatMessage("assistant", passage(line.text, tokens))
    if scene.in_group or line.persona_id:
        return ChatMessage("user", attributed(line, scene, tokens))
    return ChatMessage("user", passage(line.text, tokens))
