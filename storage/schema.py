"""Names that were released under this path. The schema itself is in `storage.tables`."""

from storage.tables import facts, link_codes, message_index, metadata

__all__ = ["facts", "link_codes", "message_index", "metadata"]
