"""Starts the badge, and starts it again if it fails. Ctrl-C leaves it stopped, at the REPL."""

import gc
import sys
import time

import machine

try:
    # Garbage that piles up scatters what lasts. The gaps are then too small to use, and the heap grows into
    # the memory that Wi-Fi needs.
    gc.threshold(4096)  # type: ignore[attr-defined]
    from readalike_badge.shell.app import App

    app = App()
    app.run()
except KeyboardInterrupt:
    machine.WDT(timeout=1_800_000)  # it cannot be stopped, and must not bite while files are copied
    raise
except Exception as error:
    sys.print_exception(error)  # type: ignore[attr-defined]
    machine.WDT(timeout=1_800_000)
    try:
        from readalike_badge.shell.starts import Starts

        Starts("").crashed(error)
    except Exception:  # the firmware itself may be what is broken
        pass
    time.sleep(5)  # for a host to get in
    machine.reset()
