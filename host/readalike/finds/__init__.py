"""What badges brought back: finds, their exports, and what was heard of the crowd and of other tables."""

from readalike.finds.store import Find, FindStore

__all__ = ["Find", "FindStore"]
