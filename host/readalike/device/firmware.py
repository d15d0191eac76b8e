"""The firmware, compiled by mpy-cross for one kind of processor."""

import subprocess
import tempfile
import threading
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import readalike_badge
from readalike import paths
from readalike.device import layout
from readalike.errors import ReadalikeError, require

MPY_VERSION = (6, 3)
# The processors in the order that `sys.implementation._mpy` numbers them.
_PROCESSORS = (
    *(None, "x86", "x64", "armv6", "armv6m", "armv7m", "armv7em", "armv7emsp", "armv7emdp"),
    *("xtensa", "xtensawin", "rv32imc", "rv64imc"),
)
_compiling = threading.Lock()


def loads_our_code(mpy: int) -> bool:
    return (mpy & 0xFF, mpy >> 8 & 3) == MPY_VERSION


def processor_of(mpy: int) -> str | None:
    """The `-march` for a board, or None if its MicroPython runs no native code."""
    number = mpy >> 10 & 0x0F
    return _PROCESSORS[number] if number < len(_PROCESSORS) else None


def files(processor: str | None) -> Mapping[str, bytes]:
    """The content of each of the firmware's files, by its path on the board."""
    with _compiling:  # a hub's boards wait for one compilation
        return _compile(processor)


@cache
def _compile(processor: str | None) -> dict[str, bytes]:
    compiler = require("mpy_cross", "board")
    compiler.fix_perms()
    package = Path(readalike_badge.__file__).parent
    compiled = {path: paths.shipped(f"firmware{path}").read_bytes() for path in (layout.BOOT, layout.MAIN)}
    with tempfile.TemporaryDirectory(prefix="readalike-") as folder:
        output = Path(folder, "module.mpy")
        for source in sorted(package.rglob("*.py")):
            name = source.relative_to(package).as_posix()
            options = ["-s", name, "-o", str(output), *([f"-march={processor}"] if processor else [])]
            outcome = subprocess.run([compiler.mpy_cross, *options, source], capture_output=True, text=True)
            if outcome.returncode == 0:
                compiled[f"{layout.FIRMWARE}/{name.removesuffix('.py')}.mpy"] = output.read_bytes()
            else:
                cause = outcome.stderr.strip().rpartition("\n")[2]
                raise ReadalikeError(
                    f"mpy-cross cannot compile {name} for {processor or 'this board'}: {cause}. "
                    "Install readalike again, or use another board."
                )
    return compiled
