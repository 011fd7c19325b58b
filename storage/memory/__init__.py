"""What a persona remembers: the search index over messages, and lasting facts."""
