"""Starts the pretend board in real time. `standins.Bench.command` gives its arguments."""

# ruff: noqa: PTH123 (this runs on MicroPython)

import json
import os
import sys

import vfs

from . import install, run
from .chip import HardReset, chip
from .link import Link


def start(folder: str, air: str, kind: str, with_main: bool) -> None:
    vfs.umount("/")
    vfs.mount(vfs.VfsPosix(folder + "/flash"), "/")
    os.chdir("/")
    sys.path[:] = ["", ".frozen", "/lib"]
    try:
        with open("/board.json") as file:
            board = json.load(file)
    except (OSError, ValueError):
        board = {}
    chip.set_up(kind, board)
    chip.version = (1, 29)
    chip.link = Link(folder, air)
    sys.atexit(chip.link.close)  # type: ignore[attr-defined]
    install()
    try:
        run("boot.py", {})
        if with_main:
            run("main.py", {})
    except HardReset:
        chip.link.end("hard")
