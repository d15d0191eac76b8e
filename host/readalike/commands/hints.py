"""Commands that are printed for the user to paste."""

import os
import shlex
import subprocess


def command(*words: object) -> str:
    """A readalike command, quoted for this system's shell."""
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    return join(["readalike", *map(str, words)])
