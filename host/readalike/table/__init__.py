"""Tables: what both methods have in common, and the file that holds one."""

from readalike.table.base import SHIPPED, BadgeTable, Digest, Skipped, Table

__all__ = ["SHIPPED", "BadgeTable", "Digest", "Skipped", "Table"]
