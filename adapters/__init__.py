"""Ways in and out: the command line, the terminal, Discord, Telegram and the dashboard."""

__all__: list[str] = []
