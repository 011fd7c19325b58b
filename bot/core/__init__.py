"""The types that every layer shares, with settings, translations and the clock."""
