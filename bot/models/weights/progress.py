"""Telling the person what a slow start is doing. Standard output is kept for the conversation."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


def announce(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[float], None]]:
    """Yields a function that takes the share that is done. A log gets only the finished bar."""
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), redirect_stdout=False, refresh_per_second=2) as bar:
        task = bar.add_task(label, total=1)
        yield lambda share: bar.update(task, completed=share)
