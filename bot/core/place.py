"""The privacy boundary: what is said in one place stays out of the others."""

from dataclasses import dataclass
from typing import Self

_DM_KEY = "dm"


@dataclass(frozen=True)
class Place:
    """One Discord server or Telegram group, or else all of a person's DMs together."""

    platform: str = ""
    server: str = ""

    @property
    def is_dm(self) -> bool:
        return not self.server

    @property
    def key(self) -> str:
        """How the database and a persona's file name it."""
        return _DM_KEY if self.is_dm else f"{self.platform}:{self.server}"

    @classmethod
    def from_key(cls, key: str) -> Self:
        return cls() if key == _DM_KEY else cls(*key.split(":", 1))


DM = Place()
