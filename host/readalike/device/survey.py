"""Reading a board: what it is, what it holds, and what it has found. Nothing is changed."""

import json
import re
from base64 import b64decode
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple

from readalike.device import firmware, images, layout
from readalike.device.link import Link
from readalike.device.steps import Step
from readalike.errors import ReadalikeError
from readalike.finds import Find
from readalike.pack import Manifest, read_manifest
from readalike_badge.shell import records

_FETCHED = (layout.MANIFEST, layout.INBOX, layout.ACKNOWLEDGED, layout.BOARD, layout.BOOT)


class Stored(NamedTuple):
    size: int
    digest: str


@dataclass(frozen=True)
class Harvest:
    """What a badge has gathered."""

    badge: str
    finds: list[Find]
    unknown_tables: list[str]
    crowds: dict[str, list[bytes]]  # by table id; only those that the host does not have yet
    crowd_digests: list[str]
    last_number: int  # of the inbox's last entry, or 0


@dataclass(frozen=True)
class Survey:
    machine: str
    version: tuple[int, ...]
    mpy: int
    serial: str  # a hash of the chip's own number
    block_bytes: int
    free_blocks: int
    has_espnow: bool
    names: list[str]  # at the top of the file system
    files: dict[str, Stored]  # those in the places that a badge uses
    contents: dict[str, bytes]

    @property
    def is_badge(self) -> bool:
        return layout.FIRMWARE in self.names

    @property
    def runs_our_code(self) -> bool:
        has_root = self.block_bytes > 0  # makers' builds, such as UIFlow, mount their files elsewhere
        return (
            self.has_espnow
            and has_root
            and self.version[:2] >= images.OLDEST
            and firmware.loads_our_code(self.mpy)
        )

    @property
    def extra_names(self) -> list[str]:
        """All that readalike did not put there."""
        return sorted(set(self.names) - set(layout.OURS)) if self.is_badge else self.foreign_names

    @property
    def foreign_names(self) -> list[str]:
        """What someone else has put on a board that is not a badge."""
        if self.is_badge:
            return []
        ours = set(layout.OURS if layout.STAGING in self.names else ())  # a first flash was cut short
        if not re.search(rb"^\s*[^#\s]", self.contents.get(layout.BOOT, b""), re.MULTILINE):
            ours.add(layout.BOOT)  # MicroPython's own is only comments
        return sorted(set(self.names) - ours)

    @property
    def manifest(self) -> Manifest | None:
        """None if the badge has no pack that can be read."""
        try:
            return read_manifest(self.contents[layout.MANIFEST])
        except (KeyError, ReadalikeError):
            return None

    @property
    def owner(self) -> str | None:
        """The id of its library, "" for nobody's badge, or None if that cannot be told."""
        if manifest := self.manifest:
            return manifest.owner
        return None if layout.MANIFEST in self.files else ""

    @property
    def wiring(self) -> dict[str, Any]:
        """The board's configuration, or nothing if it is missing or damaged."""
        try:
            return dict(json.loads(self.contents[layout.BOARD]))
        except (KeyError, TypeError, ValueError):
            return {}

    def harvest(self) -> Harvest:
        try:
            return self._harvest()
        except records.NewerFormat as error:
            raise ReadalikeError(str(error)) from error

    def _harvest(self) -> Harvest:
        entries = records.read_inbox(self.contents.get(layout.INBOX, b"")) if self.is_badge else []
        # Those that a sync has fetched before may be an earlier owner's.
        fetched = records.read_acknowledgement(self.contents.get(layout.ACKNOWLEDGED, b""))
        entries = [entry for entry in entries if entry["n"] > fetched]
        today = date.today().isoformat()
        samples = {path: table for path in self.files if (table := layout.crowd_table(path))}
        return Harvest(
            self.serial,
            [Find.from_badge(entry, today) for entry in entries if entry["kind"] in ("alert", "swap")],
            [entry["table"] for entry in entries if entry["kind"] == "table"],
            {
                table: records.read_crowd(self.contents[path])
                for path, table in samples.items()
                if path in self.contents
            },
            [self.files[path].digest for path in samples],
            max((entry["n"] for entry in entries), default=0),
        )


def take(link: Link, known_crowds: Sequence[str] = ()) -> Survey:
    calls = [
        ("describe",),
        *(("list_files", path) for path in layout.OURS),
        *(("read", path, []) for path in _FETCHED),
        ("read", layout.CROWD, list(known_crowds)),
    ]
    said = defaultdict(list)
    for kind, *values in link.call([Step(calls)]):
        said[kind].append(values)
    parts = defaultdict(list)
    for path, text in said["data"]:
        parts[path].append(b64decode(text))
    machine, version, mpy, serial, block_bytes, free_blocks = said["board"][0]
    return Survey(
        *(machine, tuple(version), mpy, serial, block_bytes, free_blocks),
        has_espnow="radio" in said,
        names=[name for (name,) in said["name"]],
        files={path: Stored(size, digest) for path, size, digest in said["file"]},
        contents={path: b"".join(chunks) for path, chunks in parts.items()},
    )
