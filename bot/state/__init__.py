"""What the rules read and write: bonds, the queue of turns, token usage and servers' settings."""
