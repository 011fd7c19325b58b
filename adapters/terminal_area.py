"""The foot of a terminal, which shows a spinner or a draft and is erased afterwards."""

import logging
import select
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from rich.console import Console, ConsoleOptions, RenderableType, RenderResult
from rich.live import Live
from rich.text import Text

SPARE_LINES = 2


class LiveArea:
    def __init__(self, console: Console) -> None:
        self._console = console
        self._live: Live | None = None
        self._stack = ExitStack()

    def show(self, content: RenderableType) -> None:
        if self._live:
            self._live.update(content, refresh=True)
            return
        self._stack.enter_context(_without_echo())
        stderr = sys.stderr
        live = Live(content, console=self._console, transient=True, redirect_stderr=stderr.isatty())
        self._live = self._stack.enter_context(live)
        # A log line that went round Rich would move the cursor, and part of the area would not be erased.
        for handler in logging.getLogger().handlers:
            if isinstance(handler, logging.StreamHandler) and handler.stream is stderr:
                handler.setStream(sys.stderr)
                self._stack.callback(handler.setStream, stderr)

    def erase(self) -> None:
        self._stack.close()
        self._live = None


class Tail:
    """As much of a text's end as fits on the screen. What has scrolled off could not be erased."""

    def __init__(self, text: Text) -> None:
        self._text = text

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        lines = list(self._text.wrap(console, options.max_width))
        yield from lines[-max(options.size.height - SPARE_LINES, 1) :]


def has_typed_ahead() -> bool:
    """Whether a whole line is waiting, which was typed while the echo was off."""
    return sys.platform != "win32" and bool(select.select([sys.stdin], [], [], 0)[0])


@contextmanager
def _without_echo() -> Iterator[None]:
    """An Enter that is typed ahead would move the cursor too. What is typed is still read."""
    if sys.platform == "win32" or not sys.stdin.isatty():
        yield
        return
    import termios

    before = termios.tcgetattr(sys.stdin)
    termios.tcsetattr(sys.stdin, termios.TCSANOW, [*before[:3], before[3] & ~termios.ECHO, *before[4:]])
    try:
        yield
    finally:
        with suppress(termios.error):  # the terminal has been closed
            termios.tcsetattr(sys.stdin, termios.TCSANOW, before)
