"""Discord, through discord.py: events become `Inbound`, and `Outbound` becomes messages."""
