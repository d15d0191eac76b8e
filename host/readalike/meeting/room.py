"""From people's documents to their badges' alerts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from readalike.documents import Document, Reading, Unread
from readalike.documents.reader import read_files
from readalike.documents.walk import walk
from readalike.errors import ReadalikeError
from readalike.meeting import runtimes
from readalike.pack import MAX_SHARED, SharedDocument, TablePart, build_pack
from readalike.table import Digest, Table
from readalike_badge.wire import padded

RUNTIMES = {"python": runtimes.in_process, "micropython": runtimes.on_micropython}


@dataclass(frozen=True)
class Person:
    name: str
    documents: Sequence[Document]


@dataclass(frozen=True)
class Reader:
    """A person whose documents a table has judged."""

    name: str
    digests: Sequence[tuple[str, Digest]]  # each with its document's name
    skipped: Sequence[tuple[str, str]]  # names, and why they have no summary

    @staticmethod
    def of(person: Person, table: Table, advance: Callable[[int], None] | None = None) -> "Reader":
        results = table.digest([document.full_text for document in person.documents], advance)
        named = list(zip((document.name for document in person.documents), results, strict=True))
        return Reader(
            person.name,
            [(name, result) for name, result in named if isinstance(result, Digest)],
            [(name, result.reason) for name, result in named if not isinstance(result, Digest)],
        )


@dataclass(frozen=True)
class Alert:
    owner: str
    sender: str
    topic: str
    keywords: tuple[str, ...]
    own_document: str | None
    their_document: str  # known here, where all folders are at hand; a badge hears only its summary
    score: int
    margin: int  # over the threshold


def people_in(folders: Sequence[Path]) -> list[Person]:
    """One person a folder, under the folder's name, or its whole path if two names are the same."""
    names = [folder.resolve().name for folder in folders]
    if len({folder.resolve() for folder in folders}) < len(folders):
        raise ReadalikeError("One folder is named twice. Give each person's folder once.")
    trees, people = [walk([folder]) for folder in folders], []
    contents = dict(read_files(file for tree in trees for file in tree.files))  # the workers start only once
    for folder, name, tree in zip(folders, names, trees, strict=True):
        found = [each for file in tree.files for each in contents[file]]
        unread = tree.unread + [each for each in found if isinstance(each, Unread)]
        documents = Reading(
            [each for each in found if isinstance(each, Document)], unread, (str(folder),)
        ).require()
        if len(documents) > MAX_SHARED:
            raise ReadalikeError(
                f"{folder} has {len(documents):,} documents, and a badge shares at most {MAX_SHARED:,}. "
                "Use a smaller folder."
            )
        people.append(Person(name if names.count(name) == 1 else str(folder), documents))
    return people


def meet(
    readers: Sequence[Reader], table: Table, runtime: str = "python", strictness: str = "normal"
) -> list[Alert]:
    """Every match of every badge, before the hourly budget: by owner, and the strongest first."""
    badge_table, packs = table.for_badge(), []
    for reader in readers:
        interests = table.compile([digest for _, digest in reader.digests], strictness)
        shared = [SharedDocument(name, "", [digest]) for name, digest in reader.digests]
        packs.append(build_pack([TablePart(badge_table, interests)], shared))
    names = [{padded(digest.summary).hex(): name for name, digest in reader.digests} for reader in readers]
    return [
        Alert(
            reader.name,
            readers[sender].name,
            find["topic"],
            tuple(find["keywords"]),
            find["own"],
            names[sender][find["summary"]],
            find["score"],
            find["margin"],
        )
        for reader, finds in zip(readers, RUNTIMES[runtime](packs), strict=True)
        for sender, find in sorted(finds, key=lambda found: (-found[1]["margin"], found[0], found[1]["id"]))
    ]
