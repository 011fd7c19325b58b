"""Importing a card: find its earlier import, plan what would change, and carry that out."""
