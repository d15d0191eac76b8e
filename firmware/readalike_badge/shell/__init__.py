"""Everything between the core and a board: radio, drivers, screens, menus and storage.

`records`, `surface`, `screens`, `menu` and the pages do no I/O; with `storage` and `badge` they run on
CPython too. `app` is the loop that `main.py` starts.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:  # MicroPython's `time` has more than the standard library's
    from readalike.standins.hardware import ticks as time
else:
    import time  # noqa: F401

VERSION = "0.1.0"
WATCHDOG_MS = 30_000
LEAST_FREE_BYTES = 12_000  # assumed: Wi-Fi takes 1.6 KB for each frame in hand, and goes deaf without
