"""The harness: one turn from message to reply. The model reads and writes; rules decide."""

__all__: list[str] = []
