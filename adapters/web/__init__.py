"""The admin API, and the dashboard that is built on it."""
