"""Small JSON files that carry their format and version, and that only their owner can read."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from readalike import paths
from readalike.errors import ReadalikeError

Value = TypeVar("Value")


@dataclass(frozen=True)
class StoredFormat(Generic[Value]):
    name: str
    version: int
    parse: Callable[[dict[str, Any]], Value]  # given no fields for a file that does not exist yet

    def load(self, path: Path) -> Value:
        try:
            fields = json.loads(path.read_bytes())
            if fields.pop("format") != f"readalike-{self.name}":
                raise ValueError("another format")
            if (version := fields.pop("version")) != self.version:
                raise ReadalikeError(
                    f"{path} is in format {version}, and this readalike reads format {self.version}. "
                    "Upgrade readalike."
                )
            return self.parse(fields)
        except FileNotFoundError:
            return self.parse({})
        except (AttributeError, LookupError, RecursionError, TypeError, ValueError) as error:
            raise ReadalikeError(
                f"{path} is damaged or is not a readalike {self.name} file. Restore it, or move it away."
            ) from error

    def save(self, path: Path, fields: dict[str, Any]) -> None:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        content = {"format": f"readalike-{self.name}", "version": self.version, **fields}
        paths.write_atomically(path, json.dumps(content, indent=1).encode() + b"\n", private=True)


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Hold this from loading a file to saving it, so that two commands lose none of each other's changes."""
    from filelock import FileLock

    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(path.with_name(f".{path.name}.lock")):
        yield
