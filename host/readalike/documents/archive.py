"""The ZIP archives and the XML that DOCX, ODT and EPUB are made of, read within bounds."""

import zipfile
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from readalike.documents.model import UnreadableError

MAX_UNPACKED_BYTES = 100 << 20  # of the parts that hold text; pictures are never unpacked
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"


class Archive(zipfile.ZipFile):
    def __init__(self, path: Path) -> None:
        self._unpacked = 0
        try:
            super().__init__(path)
        except zipfile.BadZipFile as error:
            with path.open("rb") as stream:
                if stream.read(4) == _COMPOUND_FILE:
                    raise UnreadableError(
                        "it needs a password or is an old Word file. Save a copy as DOCX, without a password."
                    ) from error
            raise UnreadableError("it is damaged or cut short. Download or export it again.") from error

    def has(self, name: str) -> bool:
        return name in self.NameToInfo

    def part(self, name: str) -> bytes:
        if not self.has(name):
            raise UnreadableError(f"it is damaged: {name} is missing. Download or export it again.")
        entry = self.getinfo(name)
        self._unpacked += entry.file_size
        if self._unpacked > MAX_UNPACKED_BYTES:
            raise UnreadableError(f"it unpacks to more than {MAX_UNPACKED_BYTES >> 20} MB of text.")
        if entry.flag_bits & 1:
            raise UnreadableError("it needs a password. Save a copy without one, and add that.")
        with self.open(entry) as stream:
            return stream.read(entry.file_size)  # with no size, zipfile inflates before it checks

    def xml(self, name: str) -> Element:
        return parse_xml(self.part(name))


def parse_xml(source: bytes | str) -> Element:
    try:
        root: Element = ElementTree.fromstring(source.lstrip())
    except ParseError as error:
        raise UnreadableError(f"its XML is damaged ({error}). Export it again.") from error
    except DefusedXmlException as error:
        raise UnreadableError("its XML defines entities, which can expand without limit.") from error
    return root


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2]
