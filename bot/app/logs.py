"""Logs go to standard error, and hold no secret and no message text."""

import logging
import os
import traceback
from collections.abc import Iterable
from typing import Any

from bot.core.clock import MINUTE
from bot.core.proxies import proxy_passwords
from bot.core.settings import Settings

OUR_PACKAGES = ("adapters", "bot", "personas", "storage")
MIN_SECRET_LENGTH = 6


class RedactingFormatter(logging.Formatter):
    def __init__(self, secrets: Iterable[str], layout: str = "%(message)s") -> None:
        super().__init__(layout, "%Y-%m-%d %H:%M:%S")
        self._secrets = [secret for secret in secrets if len(secret) >= MIN_SECRET_LENGTH]

    def format(self, record: logging.LogRecord) -> str:
        record.exc_text = None
        line = super().format(record)
        for secret in self._secrets:
            line = line.replace(secret, "[secret]")
        return line

    def formatException(self, ei: Any) -> str:  # noqa: N802
        """The traceback without the error's text, which may quote a message."""
        kind, _, frames = ei
        return "".join(traceback.format_tb(frames)) + getattr(kind, "__name__", "")


class RepeatFilter(logging.Filter):
    """Logs each warning once a minute, since in an outage every turn repeats it."""

    def __init__(self) -> None:
        super().__init__()
        self._minute = 0.0
        self._seen: set[str] = set()

    def filter(self, record: logging.LogRecord) -> bool:
        if record.levelno != logging.WARNING:
            return True
        if (minute := record.created // MINUTE) != self._minute:
            self._minute, self._seen = minute, set()
        is_new = (message := record.getMessage()) not in self._seen
        self._seen.add(message)
        return is_new


def start_logging(settings: Settings, *, as_service: bool) -> None:
    handler = logging.StreamHandler()
    layout = "%(asctime)s %(levelname)s %(message)s" if as_service else "%(message)s"
    secrets = (*settings.secrets, *proxy_passwords(), os.environ.get("HF_TOKEN", ""))
    handler.setFormatter(RedactingFormatter(secrets, layout))
    handler.addFilter(RepeatFilter())
    # Below warnings, the libraries log whole requests.
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    level = settings.log_level if as_service or settings.log_level != "info" else "warning"
    for package in OUR_PACKAGES:
        logging.getLogger(package).setLevel(level.upper())
