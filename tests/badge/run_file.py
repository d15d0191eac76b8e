"""Runs on MicroPython: calls every test function of one module, and exits non-zero if any fails."""

import sys

module = __import__(sys.argv[1], None, None, ["_"])
names = sorted(name for name in dir(module) if name.startswith("test_"))
failures = 0
for name in names:
    try:
        getattr(module, name)()
    except Exception as error:
        failures += 1
        print("FAILED", name)
        sys.print_exception(error)
sys.exit(1 if failures or not names else 0)
