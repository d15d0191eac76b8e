"""The owner's documents in SQLite, their digests under each table, and which of them are shared.

`store` is what the rest of readalike uses. `adding`, `selecting` and `sharing` are the work of the commands.
"""

from readalike.library.store import Library, Record

__all__ = ["Library", "Record"]
