"""The lifecycle that every chat platform follows."""

from dataclasses import dataclass
from typing import Literal, Protocol


@dataclass(frozen=True)
class Finding:
    """One line of `moodring doctor`."""

    verdict: Literal["ok", "warning", "problem"]
    text: str


class Platform(Protocol):
    """Built from the settings and the harness. It raises `SetupError` for what an operator must fix."""

    async def listen(self) -> None:
        """Connect, attach an outlet to the harness, and pass messages in until cancelled.

        The outlet keeps working after that, so that turns in flight can finish.
        """

    async def close(self) -> None:
        """Safe to call even if `listen` never connected."""
