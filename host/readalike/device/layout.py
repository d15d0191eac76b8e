"""Where things are on a board."""

import re

FIRMWARE = "/readalike_badge"
BOOT = "/boot.py"
MAIN = "/main.py"
BOARD = "/board.json"
PACK = "/pack"
MANIFEST = "/pack/manifest"
DATA = "/data"
INBOX = "/data/inbox"
ACKNOWLEDGED = "/data/acked"
CROWD = "/data/crowd"  # the start of each sample's path
STAGING = "/staging"
WIPING = "/wiping"

OURS = (FIRMWARE, BOOT, MAIN, BOARD, PACK, DATA, STAGING, WIPING)


def crowd_table(path: str) -> str | None:
    """The id of the table whose crowd sample this path holds, if it holds one."""
    found = re.fullmatch(CROWD + r"\W([0-9a-f]{16})", path)
    return found[1] if found else None
