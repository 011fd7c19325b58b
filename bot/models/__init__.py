"""Clients for the chat model, the sentence encoder and speech recognition."""
