"""The firmware, compiled by mpy-cross for one kind of processor."""

import json
import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from hashlib import sha256
from importlib import metadata
from inspect import getsource
from io import BytesIO
from pathlib import Path
from zipfile import BadZipFile, ZipFile

import readalike_badge
from readalike import paths
from readalike.device import aliases, layout, shrink
from readalike.errors import ReadalikeError, require

MPY_VERSION = (6, 3)
AS_WRITTEN_VARIABLE = "READALIKE_DEBUG_FIRMWARE"  # set: not shrunk, and with line numbers in tracebacks
# The processors in the order that `sys.implementation._mpy` numbers them.
_PROCESSORS = (
    *(None, "x86", "x64", "armv6", "armv6m", "armv7m", "armv7em", "armv7emsp", "armv7emdp"),
    *("xtensa", "xtensawin", "rv32imc", "rv64imc"),
)
_compiling = threading.Lock()


def loads_our_code(mpy: int) -> bool:
    return (mpy & 0xFF, mpy >> 8 & 3) == MPY_VERSION and processor_of(mpy) is not None


def processor_of(mpy: int) -> str | None:
    """The `-march` for a board, or None if its MicroPython runs no native code."""
    number = mpy >> 10 & 0x0F
    return _PROCESSORS[number] if number < len(_PROCESSORS) else None


def files(processor: str | None) -> Mapping[str, bytes]:
    """The content of each of the firmware's files, by its path on the board."""
    with _compiling:  # a hub's boards wait for one compilation
        return _files(processor, bool(os.environ.get(AS_WRITTEN_VARIABLE)))


@cache
def _files(processor: str | None, as_written: bool) -> dict[str, bytes]:
    require("mpy_cross", "board")
    package = Path(readalike_badge.__file__).parent
    scripts = {
        path: paths.shipped(f"firmware{path}").read_text("utf-8") for path in (layout.BOOT, layout.MAIN)
    }
    sources = {
        ".".join(path.relative_to(package.parent).with_suffix("").parts): path.read_text("utf-8")
        for path in sorted(package.rglob("*.py"))
    }
    recipe = [getsource(module) for module in (aliases, shrink, sys.modules[__name__])]
    inputs = json.dumps([scripts, sources, recipe, as_written, metadata.version("mpy-cross")])
    key = sha256(inputs.encode()).hexdigest()
    kept = paths.cache() / "firmware" / f"{processor}.zip"
    if (compiled := _read(kept, key)) is None:
        if not as_written:
            sources = shrink.shrink(sources, scripts[layout.MAIN])
        compiled = dict(_compile(sources, processor, "-O0" if as_written else "-O3"))
        with suppress(OSError):  # the next sync then compiles it again
            _write(kept, key, compiled)
    return {path: text.encode() for path, text in scripts.items()} | compiled


def _compile(sources: Mapping[str, str], processor: str | None, level: str) -> Iterator[tuple[str, bytes]]:
    compiler = require("mpy_cross", "board")
    compiler.fix_perms()
    with tempfile.TemporaryDirectory(prefix="readalike-") as folder:
        options = [level, *([f"-march={processor}"] if processor else []), "-o", "out.mpy", "in.py"]
        for module, text in sources.items():
            Path(folder, "in.py").write_bytes(text.encode())
            name = module.rpartition(".")[2]  # for tracebacks; the board holds this name already
            command = [compiler.mpy_cross, "-s", name, *options]
            outcome = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
            if outcome.returncode:
                cause = outcome.stderr.strip().rpartition("\n")[2]
                raise ReadalikeError(
                    f"mpy-cross cannot compile {module} for {processor or 'this board'}: {cause}. "
                    "Install readalike again, or use another board."
                )
            yield f"/{module.replace('.', '/')}.mpy", Path(folder, "out.mpy").read_bytes()


def _read(kept: Path, key: str) -> dict[str, bytes] | None:
    """What was compiled from the same inputs before, if it is whole."""
    with suppress(OSError, BadZipFile, EOFError, RuntimeError, ValueError), ZipFile(kept) as archive:
        if archive.comment == key.encode():
            return {f"/{name}": archive.read(name) for name in archive.namelist()}
    return None


def _write(kept: Path, key: str, compiled: Mapping[str, bytes]) -> None:
    with ZipFile(data := BytesIO(), "w") as archive:
        archive.comment = key.encode()
        for path, content in compiled.items():
            archive.writestr(path[1:], content)
    kept.parent.mkdir(parents=True, exist_ok=True)
    paths.write_atomically(kept, data.getvalue())
