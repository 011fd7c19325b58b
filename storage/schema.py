"""Every table. Import `metadata` from here to walk all of them."""

from storage.memory.tables import facts, link_codes, message_index
from storage.tables import metadata

__all__ = ["facts", "link_codes", "message_index", "metadata"]
