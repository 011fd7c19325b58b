"""Measuring the bot against labelled data, so that an operator can judge it before trusting it."""
