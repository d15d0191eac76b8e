"""Runs at every reset, also while a host copies files. It is short because USB appears only after it."""

import json

import machine

try:
    with open("/board.json") as file:
        hold_pin = json.load(file).get("hold_pin")
except (OSError, ValueError):
    hold_pin = None
if hold_pin is not None:
    # On battery, some boards switch off unless this pin is high. Latched, it also outlasts a reset.
    machine.Pin(hold_pin, machine.Pin.OUT, value=1, hold=True)
