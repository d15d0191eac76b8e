"""Expected failures, which the command line prints as one line."""

from importlib import import_module
from types import ModuleType


class ReadalikeError(Exception):
    """A failure that the user can mend. The message is one line: the cause, then the next step."""


def require(module: str, extra: str) -> ModuleType:
    """Import an optional library, or name the extra that installs it."""
    try:
        return import_module(module)
    except ImportError as error:
        raise ReadalikeError(
            f'{module} is not installed. In the readalike checkout, run: pip install ".[{extra}]"'
        ) from error
