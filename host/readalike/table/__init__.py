"""Tables: what both methods have in common, and the file that holds one."""

from readalike.table.base import BadgeTable, Digest, Skipped, Table

__all__ = ["BadgeTable", "Digest", "Skipped", "Table"]
