"""The files that a card points to. Only those inside it are read: a link is never fetched."""

import re
from collections.abc import Callable

from personas.cards.values import from_base64

Assets = Callable[[str], bytes | None]
"""Reads a file from the card's PNG or archive, by its path."""

_EMBEDDED = re.compile(r"(?:embedd?ed://|__asset:)/*(.+)", re.IGNORECASE)


def no_assets(path: str) -> None:
    return None


def asset_at(assets: Assets, uri: str) -> bytes | None:
    if path := _EMBEDDED.fullmatch(uri):
        return assets(path[1])
    return from_base64(uri.partition(",")[2]) if uri.startswith("data:") else None
