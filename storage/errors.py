"""The one error that storage raises."""


class StorageError(Exception):
    """The database cannot be used just now. Its message names the cause and the fix, and holds no data."""
