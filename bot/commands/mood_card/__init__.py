"""The picture that comes with `/mood`."""
