"""Summarise documents in 30 bytes, and match summaries against a library as a badge does."""

TYPE_CHECKING = False  # importing typing would slow every command's start
if TYPE_CHECKING:
    from readalike.errors import ReadalikeError
    from readalike.interests import Interests
    from readalike.table import Table

__all__ = ["Interests", "ReadalikeError", "Table"]
__version__ = "0.1.0"

_MODULES = {"Interests": "interests", "ReadalikeError": "errors", "Table": "table"}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'readalike' has no attribute {name!r}")
    from importlib import import_module

    return getattr(import_module(f"readalike.{_MODULES[name]}"), name)
