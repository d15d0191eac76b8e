"""The badge's firmware. It runs on MicroPython, and its core also runs on CPython."""
