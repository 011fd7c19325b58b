"""Clients for chat models, hosted and embedded."""
