"""The chat model that runs on this machine when no server is set."""
