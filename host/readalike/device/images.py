"""MicroPython images: downloaded once or given as a file, and checked before anything is erased."""

import hashlib
import os
import re
import struct
import threading
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urljoin

from readalike import boards, paths, web
from readalike.errors import ReadalikeError

SITE = "https://micropython.org"
SITE_VARIABLE = "READALIKE_MICROPYTHON_SITE"
OLDEST, NEWEST = (1, 24), (1, 29)  # the releases that the firmware is written for
_OLDEST_DOWNLOAD = (1, 26)  # before this, an S3's image assumes 8 MB of flash
_MAX_BYTES = 16 << 20
_PARTITIONS_AT, _PROGRAM_AT = 0x8000, 0x10000
_HEADER_BYTES = 24
_downloading = threading.Lock()


@dataclass(frozen=True)
class Chip:
    name: str  # as esptool spells it
    number: int  # in an image's header
    offset: int  # of the bootloader in the flash
    build: str  # on the download site

    @property
    def title(self) -> str:
        return self.name.upper().replace("32", "32-").rstrip("-")


CHIPS = {
    name: Chip(name, number, boards.CHIPS[name].flash_offset, boards.CHIPS[name].image)
    for name, number in {"esp32": 0, "esp32s3": 9, "esp32c3": 5, "esp32c6": 13}.items()
}


def chip_in(description: str) -> Chip:
    """The chip in a description from esptool or MicroPython, such as "ESP32C3 module with ESP32C3"."""
    named = description.rpartition(" with ")[2]
    found = re.search(r"esp32[-_ ]?([cehps]\d+)?", named, re.IGNORECASE)
    if found and (chip := CHIPS.get("esp32" + (found[1] or "").lower())):
        return chip
    titles = ", ".join(chip.title for chip in CHIPS.values())
    raise ReadalikeError(f"This board's chip is {named}. Use a board with one of: {titles}.")


def checked(path: Path, chip: Chip) -> Path:
    """The path, if the file is a whole MicroPython image for this chip."""
    if not path.is_file():
        raise ReadalikeError(f"There is no image file {path}. Check the path, or leave out --image.")
    with path.open("rb") as file:
        if fault := _fault(file.read(_MAX_BYTES), chip):
            raise ReadalikeError(f"{path} {fault}. Take the .bin file from {_page(chip)}")
    return path


def obtain(chip: Chip) -> Path:
    """The image in the cache, which is downloaded first if there is none."""
    folder = paths.cache() / "micropython"
    with _downloading:  # a hub's boards wait for one download
        for name in _newest_first(" ".join(path.name for path in folder.glob("*.bin")), chip):
            if not _fault((folder / name).read_bytes(), chip):
                return folder / name
        name, data = _download(chip)
        folder.mkdir(parents=True, exist_ok=True)
        paths.write_atomically(folder / name, data)
    return folder / name


def _download(chip: Chip) -> tuple[str, bytes]:
    # A file's name holds its date as well as its version, so only the board's page can tell it.
    try:
        names = _newest_first(web.fetch(_page(chip), _MAX_BYTES).decode(errors="replace"), chip)
        if not names:
            raise web.Unavailable("the page lists no release from 1.26 to 1.29")
        data = web.fetch(urljoin(_page(chip), f"../../resources/firmware/{names[0]}"), _MAX_BYTES)
        if fault := _fault(data, chip):
            raise web.Unavailable(f"{names[0]} {fault}")
    except web.Unavailable as error:
        raise ReadalikeError(
            f"Could not download MicroPython: {error}. "
            f"Fetch the .bin file from {_page(chip)} and pass it with --image."
        ) from error
    return names[0], data


def _page(chip: Chip) -> str:
    return f"{(os.environ.get(SITE_VARIABLE) or SITE).rstrip('/')}/download/{chip.build}/"


def _newest_first(text: str, chip: Chip) -> list[str]:
    """The names of the usable releases in a text: no variant, preview or partial image."""
    releases = {
        found[0]: tuple(map(int, found[1].split(".")))
        for found in re.finditer(chip.build + r"-\d{8}-v(\d{1,3}\.\d{1,3}\.\d{1,3})\.bin\b", text)
    }
    usable = [name for name, version in releases.items() if _OLDEST_DOWNLOAD <= version[:2] <= NEWEST]
    return sorted(usable, key=releases.__getitem__, reverse=True)


def _fault(image: bytes, chip: Chip) -> str:
    """What is wrong with an image, if anything. esptool would write any bytes at all."""
    if len(image) < _HEADER_BYTES or image[0] != 0xE9:
        return "is not an ESP32 image"
    if (number := struct.unpack_from("<H", image, 12)[0]) != chip.number:
        meant = next((other.title for other in CHIPS.values() if other.number == number), None)
        return f"is for {f'an {meant}' if meant else 'another chip'}, and this board has an {chip.title}"
    if not image.startswith(b"\xaa\x50", _PARTITIONS_AT - chip.offset):
        return "has no bootloader or partition table, like an .app-bin file"
    program = image[_PROGRAM_AT - chip.offset :]
    if not _is_whole(program):
        return "is cut short or damaged"
    if b"MicroPython" not in program:
        return "is not MicroPython"
    banner = re.search(rb"MicroPython v(\d+)\.(\d+)", program)
    if banner and tuple(map(int, banner.groups())) < OLDEST:
        return "is older than MicroPython 1.24"
    return ""


def _is_whole(program: bytes) -> bool:
    """Segments, a checksum byte that ends a 16-byte line, then their SHA-256 if the header says so."""
    if len(program) < _HEADER_BYTES or program[0] != 0xE9:
        return False
    end = _HEADER_BYTES
    for _segment in range(program[1]):
        end += 8 + int.from_bytes(program[end + 4 : end + 8], "little")
    end += 16 - end % 16
    if not program[23]:
        return end <= len(program)
    return hashlib.sha256(program[:end]).digest() == program[end : end + 32]
