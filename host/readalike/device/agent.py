"""What runs on the board during a sync. It is sent each time and needs nothing of the firmware.

A step is a list of calls to the functions below. It is carried out only if its checksum holds, so a
damaged byte can change nothing. Each reply is one line with a checksum of its own.
"""

# MicroPython has no pathlib.
# ruff: noqa: PTH102, PTH104, PTH106, PTH107, PTH116, PTH123, PTH208

import binascii
import gc
import hashlib
import io
import json
import os
import sys

import deflate
import machine
import micropython

_WATCHDOG_MS = 120_000  # ample for any step; a badge whose sync is abandoned then restarts by itself
_DIRECTORY = 0x4000

_buffer = bytearray(768)
_held: dict = {}  # the open file, the watchdog, and the data of the step under way


def step(text: bytes) -> None:
    sealed = binascii.a2b_base64(text)
    stream = io.BytesIO(sealed)
    if hashlib.sha256(memoryview(sealed)[8:]).digest()[:8] != stream.read(8):
        raise ValueError("damaged step")
    if "watchdog" in _held:
        _held["watchdog"].feed()
    _held["data"] = deflate.DeflateIO(stream, deflate.RAW, 12)
    _held["replies"] = 0
    for call in json.loads(_held["data"].readline()):
        globals()[call[0]](*call[1:])
    del _held["data"], stream, sealed
    gc.collect()  # or the next step's text may find no gap large enough
    _reply("done", _held["replies"])


def begin(firmware: str, serial: str) -> None:
    if _mode(firmware):  # a badge's watchdog outlives the soft reset, and can only be lengthened
        _held["watchdog"] = machine.WDT(timeout=_WATCHDOG_MS)
    if serial not in ("", _serial()):
        raise ValueError("another board")


def describe() -> None:
    flash = os.statvfs("/")
    build = sys.implementation
    _reply("board", build._machine, build.version[:3], build._mpy, _serial(), flash[0], flash[3])
    try:
        __import__("espnow")
        _reply("radio")
    except ImportError:
        pass
    for name in os.listdir("/"):
        if os.statvfs("/" + name)[:3] == flash[:3]:  # a mounted card is not the board's to erase
            _reply("name", "/" + name)


def list_files(path: str) -> None:
    if _mode(path) & _DIRECTORY:
        for name in os.listdir(path):
            list_files(path + "/" + name)
    elif _mode(path):
        _reply("file", path, os.stat(path)[6], _digest(path))


def read(start: str, known: list) -> None:
    """Send the files of a folder whose paths start so, but for those whose digests the host knows."""
    folder = start[: start.rfind("/") + 1]
    listed = folder[:-1] or "/"
    for name in os.listdir(listed) if _mode(listed) & _DIRECTORY else ():
        path = folder + name
        if path.startswith(start) and not _mode(path) & _DIRECTORY and _digest(path) not in known:
            with open(path, "rb") as file:
                while chunk := file.read(len(_buffer)):
                    _reply("data", path, binascii.b2a_base64(chunk).decode().strip())


def create(path: str) -> None:
    _make_folders(path)
    _held["file"] = open(path, "wb")  # noqa: SIM115 (it stays open from step to step)


def write(count: int) -> None:
    while count:
        part = _held["data"].read(min(count, len(_buffer)))
        _held["file"].write(part)
        count -= len(part) or count


def verify(path: str, digest: str) -> None:
    """Close the file, and read it back from the flash."""
    _held.pop("file").close()
    if _digest(path) != digest:
        raise ValueError("damaged file")


def move(source: str, target: str) -> None:
    micropython.kbd_intr(-1)  # until the step ends: Ctrl-C must not leave half a firmware in place
    _make_folders(target)
    os.rename(source, target)


def remove(path: str) -> None:
    if _mode(path) & _DIRECTORY:
        for name in os.listdir(path):
            remove(path + "/" + name)
        os.rmdir(path)
    elif _mode(path):
        os.remove(path)


def _make_folders(path: str) -> None:
    folder = path[: path.rfind("/")]
    if folder and not _mode(folder):
        _make_folders(folder)
        os.mkdir(folder)


def _mode(path: str) -> int:
    try:
        return os.stat(path)[0]
    except OSError:
        return 0


def _digest(path: str) -> str:
    digest = hashlib.sha256()
    with open(path, "rb") as file:
        while count := file.readinto(_buffer):
            digest.update(memoryview(_buffer)[:count])
    return _hex(digest.digest())


def _serial() -> str:
    return _hex(hashlib.sha256(machine.unique_id()).digest())


def _hex(digest: bytes) -> str:
    return binascii.hexlify(digest[:8]).decode()


def _reply(*values: object) -> None:
    text = json.dumps(values)
    _held["replies"] += 1
    print("~" + _hex(hashlib.sha256(text.encode()).digest())[:8] + text)
