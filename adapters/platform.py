"""The lifecycle that every chat platform follows."""

from dataclasses import dataclass
from typing import Literal, Protocol

from bot.core.faults import ConnectionFault


@dataclass(frozen=True)
class Finding:
    """One line of `moodring doctor`."""

    verdict: Literal["ok", "warning", "problem"]
    text: str


class Platform(Protocol):
    """Built from the settings and the harness. It raises `SetupError` for what an operator must fix."""

    @property
    def fault(self) -> ConnectionFault | None:
        """What keeps it from receiving now, while it goes on trying."""

    async def listen(self) -> None:
        """Connect, attach an outlet to the harness, and pass messages in until cancelled.

        The outlet keeps working after that, so that turns in flight can finish.
        """

    async def close(self) -> None:
        """Safe to call even if `listen` never connected."""
