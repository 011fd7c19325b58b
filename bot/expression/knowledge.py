"""What a reply prompt tells the persona that it knows: the time, and who it is talking to."""

from collections.abc import Iterable, Iterator, Sequence

from bot.core.clock import DAY, HOUR, in_words
from bot.core.scene import Memory, Scene
from bot.expression.budget import Budget
from bot.models.tokens import count_tokens, shares
from bot.models.untrusted import plain_name, quoted

NOTABLE_GAP = 2 * HOUR
MEMORY_TOKENS = 150
DESCRIPTION_TOKENS = 750
PIN_LABEL_TOKENS = 6


def time_now(scene: Scene) -> str:
    now = scene.local(scene.now)
    when = f"{now:%A} {now.day} {now:%B %Y, %H:%M}"
    is_reunion = scene.silence >= DAY and not scene.in_group
    apart = f" You last talked {in_words(scene.silence)} ago." if is_reunion else ""
    if scene.zone:
        return f"Their local time: {when}.{apart}"
    return f"Now: {when} UTC. Their time zone is unknown, so their own time may differ.{apart}"


def gap_mark(seconds: float) -> str:
    """To stand before a line that follows a long silence."""
    return f"[{in_words(seconds)} later]" if seconds >= NOTABLE_GAP else ""


def earlier_talk(scene: Scene, budget: Budget) -> str:
    if not scene.summary:
        return ""
    if scene.in_story:
        return f"The story so far: {quoted(scene.summary, budget.story_summary)}"
    return f"Your notes on the talk before these messages: {quoted(scene.summary, budget.summary)}"


def pin_tokens(texts: Iterable[str]) -> int:
    return sum(count_tokens(text) + PIN_LABEL_TOKENS for text in texts)


def about_them(scene: Scene, budget: Budget) -> list[str]:
    """The standing profile, then whatever else the search found."""
    lines, facts = _description(scene, budget), _facts(scene, budget)
    if facts:
        lines.append(f"What you know about {plain_name(scene.speaker)}: {', '.join(facts)}")
    return lines + recollections(scene, budget, scene.standing_facts[: len(facts)])


def standing_notes(scene: Scene, budget: Budget) -> list[str]:
    """The standing profile in parts, so that a new fact can be told without the old ones."""
    name = plain_name(scene.speaker)
    return [*_description(scene, budget), *(f"About {name}: {fact}" for fact in _facts(scene, budget))]


def recollections(scene: Scene, budget: Budget, known: Sequence[Memory] = ()) -> list[str]:
    shown = {each.text for each in known}
    real = (each for each in scene.memories if not each.speaker and not (each.is_fact and each.text in shown))
    room = budget.story_recalled // 3 if scene.in_story else budget.recalled
    recalled = list(_within(room, (_dated(each, scene) for each in real)))
    heading = "From real life, outside the story:" if scene.in_story else "You remember, in case it matters:"
    events = _earlier_events(scene, budget.story_recalled - sum(map(count_tokens, recalled)))
    return [*events, "\n".join([heading, *recalled])] if recalled else events


def caution(scene: Scene) -> str:
    """A small model overlooks an allergy that bears on the message, unless it is the last thing it reads."""
    vital = next((each.text for each in scene.memories if each.is_vital), "")
    name = plain_name(scene.speaker)
    return vital and f"Keep in mind that {name} {quoted(vital, MEMORY_TOKENS)}."


def pinned_lines(scene: Scene, budget: Budget) -> str:
    """`/pin` sees to it that they fit, but an edit or a smaller model may leave them too long."""
    sizes = [count_tokens(line.text) for line in scene.pins]
    given = shares(sizes, budget.pins - PIN_LABEL_TOKENS * len(sizes))
    lines = [_told(line.speaker, line.text, tokens) for line, tokens in zip(scene.pins, given, strict=True)]
    return "\n".join(["Key moments of the story, to keep in mind:", *lines]) if lines else ""


def _earlier_events(scene: Scene, tokens: int) -> list[str]:
    """The best passages that fit, in the story's order. A story has its own time, so none has a date."""
    told = {each: _told(each.speaker, each.text, MEMORY_TOKENS) for each in scene.memories if each.speaker}
    fitting = list(told)[: len(list(_within(tokens, told.values())))]
    lines = [told[each] for each in sorted(fitting, key=lambda each: each.order)]
    return ["\n".join(["Earlier in the story, in order, in case it matters:", *lines])] if lines else []


def _told(speaker: str, text: str, tokens: int) -> str:
    return f"- {plain_name(speaker)}: {quoted(text, tokens)}"


def _description(scene: Scene, budget: Budget) -> list[str]:
    if not scene.description:
        return []
    words = quoted(scene.description, min(DESCRIPTION_TOKENS, budget.line))
    return [f"{plain_name(scene.speaker)}, in their own words: {words}"]


def _facts(scene: Scene, budget: Budget) -> list[str]:
    texts = (quoted(each.text, MEMORY_TOKENS) for each in scene.standing_facts)
    return list(_within(budget.standing_facts, texts))


def _within(tokens: int, texts: Iterable[str]) -> Iterator[str]:
    for text in texts:
        if (tokens := tokens - count_tokens(text)) < 0:
            return
        yield text


def _dated(memory: Memory, scene: Scene) -> str:
    day, today = scene.local(memory.at).date(), scene.local(scene.now).date()
    days = (today - day).days
    ago = "today" if days < 1 else "yesterday" if days == 1 else f"{in_words(days * DAY)} ago"
    name = plain_name(scene.speaker) or "they"
    source = "about them" if memory.is_fact else "you said" if memory.by_persona else f"{name} told you"
    return f"- {day:%a %Y-%m-%d} ({ago}), {source}: {quoted(memory.text, MEMORY_TOKENS)}"
