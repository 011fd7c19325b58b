"""All that a board may show, so that nothing else can leak into one."""

from dataclasses import dataclass

from bot.rules.board import Friend


@dataclass(frozen=True)
class Board:
    persona_name: str
    server_name: str
    """Empty when the platform does not give it."""
    portrait: bytes | None
    friends: tuple[Friend, ...]
    """Closest first."""
    language: str
