"""What the bot owes to people: saying that it is an AI, help in a crisis, check-ins and erasure."""
