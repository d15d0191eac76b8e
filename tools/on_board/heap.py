"""On MicroPython: measures the heap that the firmware's names take for good, then plays `day`.

Names go in pools of doubling size, so this script comes first and brings few of its own.
"""

import gc
import os
import sys


class Anything:
    def __getattr__(self, name: str) -> None:
        return None


def load_all() -> int:
    """Load and drop the modules named after the day's arguments. Returns the heap in use before."""
    before = dict(sys.modules)
    for name in ("machine", "espnow", "network", "esp32", "cryptolib"):
        sys.modules[name] = Anything()  # type: ignore[assignment]
    gc.collect()
    start = gc.mem_alloc()  # type: ignore[attr-defined]
    for name in sys.argv[5:]:
        __import__(name)
    for name in list(sys.modules):
        if name not in before:
            sys.modules.pop(name)
    return start


os.chdir(sys.argv[1])  # each module's path is a name too, and must be as long as on a board
sys.path.insert(0, "")
start = load_all()
gc.collect()
names = gc.mem_alloc() - start  # type: ignore[attr-defined]
sys.path.pop(0)
__import__("day").run(names)
