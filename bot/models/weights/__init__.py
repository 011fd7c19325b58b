"""Downloading models, and converting them to the formats that run here."""
