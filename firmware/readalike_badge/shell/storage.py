"""Files that survive a power cut at any write: each is appended to, or replaced by one rename."""

import os
from binascii import hexlify

from . import records

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

# Some 400 alerts. The last part is kept for swapped cards, which cannot be had again.
ALERTS_BYTES = 160 * 1024
INBOX_BYTES = 192 * 1024


class Folder:
    def __init__(self, path: str) -> None:
        self.path = path + "/"
        self._open: list = []
        try:
            os.mkdir(path)
        except OSError:  # it exists, or the first write will report why it cannot
            pass

    def size(self, name: str) -> int:
        try:
            return os.stat(self.path + name)[6]
        except OSError:
            return 0

    def read(self, name: str, offset: int = 0, count: int = -1) -> bytes:
        try:
            with open(self.path + name, "rb") as file:
                file.seek(offset)
                return file.read(self.size(name) if count < 0 else count)
        except OSError:
            return b""

    def readinto(self, name: str, offset: int, buffer: bytearray) -> int:
        """For the pack. Opening a file costs more than reading it, so the last one stays open."""
        if not self._open or self._open[0] != name:
            self.close()
            self._open = [name, open(self.path + name, "rb")]  # noqa: SIM115
        self._open[1].seek(offset)
        return self._open[1].readinto(buffer)

    def close(self) -> None:
        if self._open:
            self._open.pop().close()
            self._open = []

    def replace(self, name: str, data: bytes) -> None:
        self.replace_with(name, (data,))

    def replace_with(self, name: str, parts: "Iterable[bytes | bytearray]") -> None:
        draft = self.path + "draft"
        with open(draft, "wb") as file:
            for part in parts:
                file.write(part)
        getattr(os, "replace", os.rename)(draft, self.path + name)

    def load(self, name: str) -> dict:
        return records.read_record(self.read(name)) or {}

    def store(self, name: str, value: dict) -> None:
        line = records.inbox_line(value)
        if line != self.read(name):
            self.replace(name, line)

    def store_crowd(self, table_id: bytes, slots: "list[tuple[int, bytes]]") -> None:
        """littlefs commits all the changes to a file together, when it is closed."""
        name = "crowd-" + hexlify(table_id).decode()
        if not self.size(name):
            self.replace(name, records.CROWD_HEADER)
        end = self.size(name)
        with open(self.path + name, "r+b") as file:
            for slot, summary in sorted(slots):  # each step backwards would copy the file's tail again
                offset = len(records.CROWD_HEADER) + slot * len(summary)
                file.seek(min(offset, end))
                while end < offset:
                    end += file.write(bytes(len(summary)))
                end = max(end, offset + file.write(summary))


class Inbox:
    """A log of finds with rising numbers. The host acknowledges a number, and never edits the log."""

    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._acknowledged = records.read_acknowledgement(folder.read("acked"))
        self.end = folder.size("inbox")
        newest = self.before(self.end)
        self._last = newest[0]["n"] if newest else self._acknowledged
        if self.end and not newest:
            os.remove(folder.path + "inbox")
            self.end = 0

    def __len__(self) -> int:
        return self._last - self._acknowledged

    def add(self, find: dict) -> bool:
        """Number a find and store it. False if there is no room."""
        find["n"] = self._last + 1
        find["id"] = hexlify(os.urandom(8)).decode()
        line = records.inbox_line(find)
        if self.end + len(line) > (INBOX_BYTES if find["kind"] == "swap" else ALERTS_BYTES):
            return False
        with open(self._folder.path + "inbox", "ab") as file:
            file.write(line)
        self._last += 1
        self.end = self._folder.size("inbox")
        return True

    def before(self, offset: int) -> "tuple[dict, int] | None":
        """The newest unacknowledged find that ends by `offset`, and where it starts."""
        tail = b""
        while offset > 0:
            step = min(offset, 256)
            chunk = self._folder.read("inbox", offset - step, step)
            if len(chunk) < step:
                raise OSError("the inbox cannot be read")  # which must not pass for an empty one
            cut = chunk.rfind(b"\n")
            offset -= step - max(cut, 0)
            tail = (chunk[max(cut, 0) :] + tail)[:4096]
            if cut >= 0:
                find, tail = records.read_record(tail), b""
                if find:
                    return (find, offset) if find["n"] > self._acknowledged else None
        return None
