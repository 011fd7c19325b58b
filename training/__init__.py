"""Trains the local reader. It is not part of the installed package."""
