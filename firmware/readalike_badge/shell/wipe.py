"""Erases everything of the owner's. While the file `wiping` exists, each start takes the work up again."""

import os

from ..native import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_PERSONAL = ("pack", "data", "staging")
_MOST_BLOCKS = const(
    4096
)  # of 4 KB: the largest flash chip, and a bound where the files are on a computer's disk
_SMALL_FILES = const(64)


def wipe(root: str, feed_watchdog: "Callable[[], object]") -> None:
    for name in _PERSONAL:
        _remove(root + "/" + name)
    # Deleting only forgets where the bytes are, so fill the free flash. Small files lie in their folder's
    # own blocks, which are rewritten once enough has changed there.
    filler, blank = root + "/filler", bytes(4096)
    for _ in range(_SMALL_FILES):
        with open(filler, "wb") as file:
            file.write(blank[:128])
        feed_watchdog()
    # littlefs hands out free blocks in rotation, so three part-fillings reach them all.
    for _ in range(3):
        _remove(filler)
        with open(filler, "wb") as file:
            for _ in range(min(os.statvfs(root + "/")[3], _MOST_BLOCKS) * 2 // 5):
                file.write(blank)
                feed_watchdog()
    _remove(filler)
    _remove(root + "/wiping")


def _remove(path: str) -> None:
    try:
        is_folder = os.stat(path)[0] & 0x4000
    except OSError:
        return
    if is_folder:
        for name in os.listdir(path):
            _remove(path + "/" + name)
        os.rmdir(path)
    else:
        os.remove(path)
