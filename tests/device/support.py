"""A board in this process, for speed: the real agent and the real badge, on a folder, behind a bad cable."""

import builtins
import errno
import hashlib
import io
import os
import random
import struct
import zlib
from pathlib import Path
from types import SimpleNamespace

import numpy as np

from readalike.device.link import Link
from readalike.device.ports import Port, PortGone
from readalike.device.sources import ReadyPack, Received
from readalike.finds import FindStore
from readalike.interests import Interests, pack_rows
from readalike.pack import SharedDocument, TablePart, build_pack
from readalike.table import BadgeTable, Digest
from readalike_badge.shell.badge import Badge

BLOCK = 4096
STOCK_BOOT = b"# Runs at every boot.\n#import esp\n"
TEXTS = {
    "birds": "The hawk and the owl spread a wing over the nest, and each feather and talon shone at dusk.",
    "ships": "The hull and the keel left the harbour, and each mast, anchor and sail creaked in the storm.",
    "bread": "The yeast and the flour rose in the oven, and each crust, loaf and crumb cooled by morning.",
}
MPY_C3 = 6 | 3 << 8 | 11 << 10


class PowerCut(BaseException):
    pass


class FolderBoard:
    """As on littlefs, a file's content is there only once it is closed."""

    def __init__(self, root, *, blocks=512, version=(1, 29, 0), machine="ESP32C3 module with ESP32C3"):
        self.root, self.blocks, self.version, self.machine = Path(root), blocks, version, machine
        self.chip_number = os.urandom(6)
        self.watchdog_ms = None
        self.changes_until_power_cut = None
        self.changes = 0
        if not self.root.exists():
            self.root.mkdir()
            (self.root / "boot.py").write_bytes(STOCK_BOOT)

    def boot(self):
        badge = Badge(str(self.root), 0, None)
        badge.start()
        return badge

    def find(self, topic="Ornithology", **more):
        """Have the badge store an alert, and return its id."""
        find = {"kind": "alert", "topic": topic, "keywords": ["hawk"], **more}
        assert self.boot().inbox.add(find)
        return find["id"]

    def files(self):
        return {
            path.relative_to(self.root).as_posix(): path.read_bytes()
            for path in self.root.rglob("*")
            if path.is_file()
        }

    def session(self):
        """A fresh interpreter: a function from a script to what it prints, and whether it succeeded."""
        printed = io.StringIO()
        modules = self._modules()
        names = vars(builtins) | {
            "open": self._open,
            "print": lambda text: printed.write(text + "\r\n"),
            "__import__": lambda name, *rest: modules.get(name) or __import__(name, *rest),
            "exec": lambda code, scope: exec(code, scope.__ior__({"__builtins__": names})),
        }
        scope = {"__builtins__": names}

        def execute(script):
            printed.seek(printed.truncate(0))
            try:
                exec(script, scope)
            except Exception as error:
                cause = error.errno if isinstance(error, OSError) else error
                name = "OSError" if isinstance(error, OSError) else type(error).__name__
                name = name.replace("ModuleNotFound", "Import")  # as MicroPython calls it
                return f"{printed.getvalue()}Traceback\r\n{name}: {cause}\r\n".encode(), False
            return printed.getvalue().encode(), True

        return execute

    def _modules(self):
        def changing(action):
            def change(*paths):
                self._change()
                action(*map(self._path, paths))

            return change

        def watchdog(timeout):
            self.watchdog_ms = timeout
            return SimpleNamespace(feed=lambda: None)

        build = SimpleNamespace(_machine=self.machine, version=self.version, _mpy=MPY_C3)
        return {
            "os": SimpleNamespace(
                listdir=lambda path: sorted(entry.name for entry in self._path(path).iterdir()),
                stat=lambda path: self._path(path).stat(),
                statvfs=self._statvfs,
                rename=changing(os.replace),
                **{name: changing(getattr(os, name)) for name in ("mkdir", "remove", "rmdir")},
            ),
            "micropython": SimpleNamespace(kbd_intr=lambda _key: None),
            "espnow": SimpleNamespace(),
            "gc": SimpleNamespace(collect=lambda: None, threshold=lambda _bytes: None),
            "sys": SimpleNamespace(implementation=build),
            "machine": SimpleNamespace(WDT=watchdog, unique_id=lambda: self.chip_number),
            "deflate": SimpleNamespace(
                RAW=1, DeflateIO=lambda stream, _, bits: io.BytesIO(zlib.decompress(stream.read(), -bits))
            ),
        }

    def _statvfs(self, path):
        if path == "/sd":
            return BLOCK, BLOCK, 1 << 20, 1 << 19
        return BLOCK, BLOCK, self.blocks, self._free_blocks() if path == "/" else 0

    def _free_blocks(self):
        sizes = (
            Path(folder, name).stat().st_size for folder, _, names in os.walk(self.root) for name in names
        )
        return self.blocks - sum(-(-size // BLOCK) for size in sizes)

    def _path(self, path):
        assert path.startswith("/") and ".." not in path
        return self.root / path[1:]

    def _change(self):
        if self.changes == self.changes_until_power_cut:
            self.changes_until_power_cut = None
            raise PowerCut
        self.changes += 1

    def _open(self, path, mode):
        if mode == "rb":
            return self._path(path).open("rb")
        self._change()
        self._path(path).write_bytes(b"")
        unsaved = io.BytesIO()

        def close():
            self._change()
            self._store(self._path(path), unsaved.getvalue())

        return SimpleNamespace(write=unsaved.write, close=close)

    def _store(self, path, data):
        if self.blocks < 512 and len(data) > self._free_blocks() * BLOCK:
            raise OSError(errno.ENOSPC, "full")
        path.write_bytes(data)


class FolderLink(Link):
    """`fault` is "cut", "flip" or "drop", at the byte numbered `at` of all that crosses the cable."""

    def __init__(self, board, fault=None, at=0, between_sessions=lambda: None):
        super().__init__(Port("the-port", "unused"))
        self.board, self.fault, self.at, self.between_sessions = board, fault, at, between_sessions
        self.crossed = 0
        self.plugged = True
        self.starts = 0

    def knock(self, patience_s=None, *, after_reset=False):
        return self.plugged

    reconnect = knock

    def run(self, scripts, advance):
        execute, output = self.board.session(), b""
        for script in scripts:
            arrived = self._carry(script)
            if not self.plugged:
                break
            try:
                printed, succeeded = execute(arrived)
            except PowerCut:
                self.plugged = False
                break
            output += self._carry(printed)
            if not (succeeded and self.plugged):
                break
        self.between_sessions()
        return output

    def start(self, patience_s=None):
        if not self.plugged:
            raise PortGone("unplugged")
        self.stopped = False
        self.starts += 1
        badge = self.board.boot()
        pack = badge.pack
        return {"pack": pack and pack.id.hex(), "shared": pack and pack.shared, "problem": badge.problem}

    def release(self):
        self.starts += self.stopped and self.plugged
        self.stopped = False

    def _carry(self, data):
        at = self.at - self.crossed
        self.crossed += len(data)
        if not self.fault or not 0 <= at < len(data):
            return data
        if self.fault == "cut":
            self.plugged = False
            return data[:at]
        changed = bytes([data[at] ^ 1 << self.at % 8]) if self.fault == "flip" else b""
        return data[:at] + changed + data[at + 1 :]


class Owner(ReadyPack):
    """A ready pack whose finds go to the owner's inbox."""

    def receive(self, harvest):
        return Received(len(FindStore().add(harvest.finds)))


def small_pack(documents, *, owner="a1", topics=40, contact=""):
    """A pack whose interests and pages all depend on the number of documents."""
    chance = np.random.default_rng(documents)
    table = BadgeTable(
        b"smalltab",
        "small",
        4,
        [f"topic {n}" for n in range(topics)],
        ["hawk", "owl"],
        [[0, 1]] * topics,
        bytes(52),
    )
    rows = pack_rows(np.zeros(topics), np.full(topics, 256), chance.integers(16, size=(topics, 208)), 4)
    interests = Interests(table.id, 4, 4, rows, bytes(2 * topics), (900, 1000, 1100))
    shared = [
        SharedDocument(f"Title {n}", "", [Digest(bytes(4) + random.Random(n).randbytes(26), (0,))])
        for n in range(documents)
    ]
    return build_pack([TablePart(table, interests)], shared, {"contact": contact}, owner=owner)


def image(number, offset=0, banner=b"MicroPython v1.29.0 on 2026-08-24"):
    """A file laid out as a MicroPython image is: bootloader, partition table, program."""

    def program(body):
        body = body.ljust(-(-len(body) // 4) * 4, b"\0")
        data = struct.pack("<BBBBI4xH9xB", 0xE9, 1, 2, 0x2F, 0x40380000, number, 1)
        data += struct.pack("<II", 0x3FC80000, len(body)) + body
        checksum = 0xEF ^ int(np.bitwise_xor.reduce(np.frombuffer(body, np.uint8)))
        data += bytes(15 - len(data) % 16) + bytes([checksum])
        return data + hashlib.sha256(data).digest()

    start = program(b"bootloader").ljust(0x8000 - offset, b"\xff")
    return start + b"\xaa\x50".ljust(0x8000, b"\xff") + program(banner + random.Random(0).randbytes(20_000))
