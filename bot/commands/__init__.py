"""The chat commands. Each is declared once, and every menu comes from that table."""
