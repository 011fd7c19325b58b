"""The picture that comes with `/top`."""
