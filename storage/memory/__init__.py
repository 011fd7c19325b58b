"""What a persona remembers: the search index, facts, summaries and people's own descriptions."""
