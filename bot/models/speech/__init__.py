"""Voice notes: measuring a recording, and turning it into words."""
