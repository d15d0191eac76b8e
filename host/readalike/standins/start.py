"""The script that MicroPython runs for a `Bench`."""

import sys

if __name__ == "__main__":
    from hardware import esp32, espnow, machine, neopixel, network, panel, polling, start  # noqa: F401

    # All of them are loaded by now: once the board's files are mounted, this folder is out of reach.
    start.start(sys.argv[1], sys.argv[2], sys.argv[3], sys.argv[4] == "main")
