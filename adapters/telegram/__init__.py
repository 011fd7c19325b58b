"""Telegram: updates in, Bot API calls out."""

import sys

# python-telegram-bot imports httpx, whose optional command line would load Click, Rich and Pygments: 4 MiB.
sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]
