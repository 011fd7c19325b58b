"""Sam talking to Luna, for tests of prompts and replies."""

from dataclasses import replace

from bot.core.scene import Line, Scene
from bot.rules.decision import Decision, Strategy
from personas.schema import Persona

LUNA = Persona(
    id="luna",
    name="Luna",
    tagline="A warm, playful friend.",
    voice="You love wordplay.",
    examples=[{"user": "hello", "reply": "Well, hello to you."}],
    moods={"content": "relaxed", "angry": "hurt and blunt"},
    tones={"professional": "clear and easygoing"},
)
STRATEGY = Strategy("professional", 300, True, False, "casual", True)
DECISION = Decision("normal", STRATEGY, score=30, delta=0, mood="content", intimacy=0)


def scene(text="How are you?", **changes):
    return replace(Scene(LUNA, "Sam", text, now=1_800_000_000), **changes)


def decision(**changes):
    strategy = {name: changes.pop(name) for name in vars(STRATEGY) if name in changes}
    return replace(DECISION, strategy=replace(STRATEGY, **strategy), **changes)


def exchanges(count, padding=""):
    return tuple(
        line
        for number in range(count)
        for line in (Line("Sam", f"question {number}{padding}"), Line("Luna", f"answer {number}", "luna"))
    )


def text_of(messages):
    return "\n".join(message.text for message in messages)
