"""Markdown, read once into styled runs of text and written out for each platform."""
