"""Voice notes and pictures, turned into what the usual path can read."""
