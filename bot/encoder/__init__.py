"""The local sentence encoder, which memory search and the local reader share."""
