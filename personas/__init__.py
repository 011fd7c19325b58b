"""What a character is: its schema, card import and export, lorebooks, and the bundled four."""

__all__: list[str] = []
