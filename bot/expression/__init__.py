"""Writing a reply: the prompt, and the cleaning of what comes back."""
