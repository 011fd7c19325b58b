"""What a persona remembers: earlier talk and lasting facts."""
