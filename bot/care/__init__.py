"""What the bot owes to people: saying that it is an AI, and help in a crisis."""
