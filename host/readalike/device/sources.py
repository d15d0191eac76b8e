"""Where a sync gets its pack, and where it leaves the badge's finds."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from readalike.device.survey import Harvest
from readalike.finds import FindStore
from readalike.pack import PackFiles, read_manifest


class Received(NamedTuple):
    new: int
    kept_apart: Path | None = None


class PackSource(ABC):
    owner: str  # as in the manifests of its packs; "" for badges that anyone may adopt

    def known_crowds(self) -> Sequence[str]:
        """The digests of crowd samples that need not be fetched again."""
        return ()

    @abstractmethod
    def receive(self, harvest: Harvest) -> Received:
        """Store what a badge gathered, for good: the badge forgets it next. It may be offered twice."""

    def receive_anothers(self, harvest: Harvest) -> Received:
        """The same, for a badge that belongs to another library."""
        return keep_apart(harvest)

    @abstractmethod
    def pack(self) -> PackFiles:
        """Called after `receive`."""


class ReadyPack(PackSource):
    """One pack for any number of badges, whose finds are kept apart."""

    def __init__(self, files: PackFiles) -> None:
        self.files = files
        self.owner = read_manifest(files.manifest).owner

    def receive(self, harvest: Harvest) -> Received:
        return keep_apart(harvest)

    def pack(self) -> PackFiles:
        return self.files


def keep_apart(harvest: Harvest) -> Received:
    store = FindStore.apart(harvest.badge)
    return Received(len(store.add(harvest.finds)), store.path if harvest.finds else None)
