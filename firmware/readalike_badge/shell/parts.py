"""The small parts of a board: LED, buttons, buzzer and battery gauge. Each copes with being absent."""

import machine
from machine import Pin

from ..native import const
from . import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .menu import Blink, Colour

NEVER_MS = 60_000
_DARK = (0, 0, 0)
_DEBOUNCE_MS = const(15)
_HOLD_MS = const(600)
_CHIRP_MS = const(80)
# A lithium cell's voltage at 0%, 10%, ... 100%. Outside the plausible range, no cell is being measured.
_CELL_MV = (3300, 3600, 3690, 3740, 3770, 3800, 3850, 3920, 3980, 4060, 4150)
_PLAUSIBLE_MV = (2900, 4500)


def drive(pin: "int | None", level: int) -> None:
    """Set an output and latch it, since light sleep lets other pins float."""
    if pin is not None:
        Pin(pin, Pin.OUT, value=level, hold=True)


class Light:
    def __init__(self, config: dict) -> None:
        self._config = config
        self._blink: Blink | None = None
        self._since = 0
        self._colour: Colour | None = None

    def show(self, now: int, blink: "Blink | None") -> int:
        """Follow a pattern. Returns the ms until it next changes."""
        if not self._blink or not blink or blink[:2] != self._blink[:2]:
            self._since = now
        self._blink = blink
        if not blink or not self._config:
            self._set(_DARK)
            return NEVER_MS
        colour, flashes, flash_ms, period_ms = blink
        into = time.ticks_diff(now, self._since) % period_ms
        flashing = into < (2 * flashes - 1) * flash_ms
        self._set(colour if flashing and into // flash_ms % 2 == 0 else _DARK)
        return flash_ms - into % flash_ms if flashing else period_ms - into

    def _set(self, colour: "Colour") -> None:
        if colour == self._colour:
            return
        self._colour = colour
        for pin in self._config.get("pins", ()):
            if self._config["neopixel"]:
                from neopixel import NeoPixel

                pixel = NeoPixel(Pin(pin, Pin.OUT, value=0, hold=False), 1)
                pixel[0] = [part // 4 for part in colour]  # full power dazzles
                pixel.write()
                drive(pin, 0)
            else:
                drive(pin, (colour != _DARK) != self._config["active_low"])


class Buttons:
    """The first button taps and holds. A tap of the second counts as a hold."""

    def __init__(self, pins: "list[int]") -> None:
        self._pins = [Pin(pin, Pin.IN, Pin.PULL_UP) for pin in pins]
        self._down_at: list[int | None] = [None] * len(pins)
        # One that is down from the start may be stuck, or held by the USB bridge's DTR line.
        self._spent = [not pin.value() for pin in self._pins]
        self.wake_from_sleep = self._arm()

    def _arm(self) -> bool:
        import esp32

        if self._pins and hasattr(esp32, "wake_on_gpio"):  # from MicroPython 1.27
            esp32.wake_on_gpio(self._pins, esp32.WAKEUP_ALL_LOW)
            return True
        return not self._pins

    def busy(self) -> bool:
        return not all(pin.value() for pin in self._pins)

    def poll(self, now: int) -> "bool | None":
        """True for a hold, False for a tap, None for neither."""
        for index in range(len(self._pins)):
            down_at, spent = self._down_at[index], self._spent[index]
            down_ms = 0 if down_at is None else time.ticks_diff(now, down_at)
            if self._pins[index].value():
                self._down_at[index], self._spent[index] = None, False
                if down_ms >= _DEBOUNCE_MS and not spent:
                    return index > 0
            elif down_at is None:
                self._down_at[index] = now
            elif down_ms >= _HOLD_MS and not spent:
                self._spent[index] = True
                return True
        return None


def chirp(pin: "int | None") -> None:
    if pin is not None:
        tone = machine.PWM(Pin(pin, Pin.OUT, value=0, hold=False), freq=2700, duty_u16=32768)
        try:
            time.sleep_ms(_CHIRP_MS)
        finally:
            tone.deinit()
            drive(pin, 0)


def usb_is_live(register: "int | None") -> bool:
    """Whether a computer is on the chip's own USB: unlike a charger, it numbers a frame every millisecond."""
    if register is None:
        return False
    before = machine.mem32[register]
    time.sleep_ms(3)
    return machine.mem32[register] != before


def battery_percent(config: "dict | None") -> "int | None":
    """None if there is no cell to measure, or the reading is impossible."""
    if not config:
        return None
    gauge = machine.ADC(Pin(config["pin"]), atten=machine.ADC.ATTN_11DB)
    for level in (1, 0):  # revisions of one board differ in which level connects the divider
        drive(config.get("enable"), level)
        time.sleep_ms(3)
        millivolts = sorted(gauge.read_uv() for _ in range(5))[2] * config["divider"] / 1000
        drive(config.get("enable"), 1 - level)
        if _PLAUSIBLE_MV[0] <= millivolts <= _PLAUSIBLE_MV[1]:
            tenths = sum(millivolts >= step for step in _CELL_MV) - 1
            if not 0 <= tenths < 10:
                return 0 if tenths < 0 else 100
            low, high = _CELL_MV[tenths : tenths + 2]
            return int(10 * (tenths + (millivolts - low) / (high - low)))
    return None
