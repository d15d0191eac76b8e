"""The weighted topic hierarchy: a dictionary of topics and keywords, and documents compared through it.

After Gelbukh, Sidorov and Guzmán-Arenas, "Document comparison with a weighted topic hierarchy".
"""

from importlib import import_module
from typing import Any

ATTACHMENT = "dictionary"  # its name inside a table file

# Loaded on first use: the focus is read at every sync, and needs none of them.
_HOMES = {"Dictionary": "dictionary", "derive_dictionary": "derive", "dictionary_for": "store"}

__all__ = ["ATTACHMENT", "Dictionary", "derive_dictionary", "dictionary_for"]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(name)
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
