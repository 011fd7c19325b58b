"""Telegram: updates in, Bot API calls out."""

import sys

# python-telegram-bot imports httpx, which loads Rich and Pygments for its own command line unless
# that module is missing. Marking it missing saves about 5 MiB and 70 ms at every start.
sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]
