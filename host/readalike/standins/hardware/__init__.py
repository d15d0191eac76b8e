"""MicroPython source: the modules of an ESP32, for the unix port. They fail in the ways that a board does."""

# ruff: noqa: PTH123 (this runs on MicroPython)

import sys


def install() -> None:
    """Put the stand-ins in place of the real modules, with all that a reset forgets forgotten."""
    from . import esp32, espnow, machine, neopixel, network, polling, ticks

    espnow.forget()
    modules = {"esp32": esp32, "espnow": espnow, "machine": machine, "neopixel": neopixel}
    sys.modules.update(modules, network=network, select=polling, time=ticks)


def run(name: str, scope: dict) -> None:
    """Run boot.py or main.py, if the board has it."""
    try:
        with open("/" + name) as file:
            source = file.read()
    except OSError:
        return
    exec(compile(source, name, "exec"), scope)
