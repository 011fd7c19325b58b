"""Discord draws a run of posts by one name under the first one's avatar. A new face needs a new run."""

from collections import OrderedDict
from dataclasses import dataclass

from adapters.discord.parts import MAX_NAME_LENGTH
from bot.core.messages import Outbound

MAX_RUNS_KEPT = 1024
# Invisible endings that Discord does not trim from a name. With three, one post can fail or be deleted.
ENDINGS = ("", "\u200a\u17b5", "\u200a\u200a\u17b5")


@dataclass
class Run:
    avatar_url: str | None
    ending: int = 0
    last_id: int | None = None
    """None while the latest post is on its way."""

    def name(self, plain: str) -> str:
        ending = ENDINGS[self.ending]
        return plain[: MAX_NAME_LENGTH - len(ending)] + ending


class Runs:
    def __init__(self) -> None:
        self._latest: OrderedDict[tuple[int, str], Run] = OrderedDict()

    def next(self, webhook_id: int, message: Outbound, avatar_url: str | None) -> Run:
        """The run that this post belongs to. Call it just before posting, and then set `last_id`."""
        key, run = (webhook_id, message.address.thread), Run(avatar_url)
        if (last := self._latest.pop(key, None)) and not _has_ended(last, message):
            run.ending = (last.ending + (last.avatar_url != avatar_url)) % len(ENDINGS)
        self._latest[key] = run
        if len(self._latest) > MAX_RUNS_KEPT:
            self._latest.popitem(last=False)
        return run


def _has_ended(run: Run, message: Outbound) -> bool:
    """The message being answered came after it. Discord's ids grow with time."""
    return run.last_id is not None and message.answers.isdecimal() and int(message.answers) > run.last_id
