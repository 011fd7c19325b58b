"""Accepting a message: whether it is for the bot, whether it is within the limits, and storing it once."""
