"""Stands in for `machine`."""

# ruff: noqa: UP031 (this runs on MicroPython)

from .chip import FACTORY_MAC, HardReset, chip

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

PWRON_RESET = 1
_PINS = {"esp32": 40, "esp32s3": 49, "esp32c3": 22, "esp32c6": 31}
_USB_FRAME_REGISTER = {"esp32s3": 0x60080808, "esp32c3": 0x60043024, "esp32c6": 0x6000F024}
_DEFAULT_MISO = {"esp32": 12, "esp32s3": 13, "esp32c3": 2, "esp32c6": 2}


class Pin:
    IN, OUT, PULL_UP = 1, 3, 2

    def __init__(
        self,
        number: int,
        mode: int = 0,
        pull: int = 0,
        *,
        value: "int | None" = None,
        hold: "bool | None" = None,
    ) -> None:
        if not 0 <= number < _PINS[chip.kind]:
            raise ValueError("invalid pin")
        if mode == Pin.OUT and chip.kind == "esp32" and number >= 34:
            raise ValueError("pin can only be input")
        self.number, self._pulled_up = number, pull == Pin.PULL_UP
        if hold is not None:
            chip.held.discard(number)
        if value is not None:
            self.value(value)
        if hold:
            chip.held.add(number)

    def value(self, level: "int | None" = None) -> int:
        if level is not None and self.number not in chip.held:
            chip.levels[self.number] = int(bool(level))
            if chip.panel:
                chip.panel.pin_changed(self.number)
            chip.changed()
        return chip.levels.get(self.number, self._pulled_up and self.number not in chip.pressed) + 0


class ADC:
    ATTN_11DB = 3

    def __init__(self, pin: Pin, *, atten: int = 0) -> None:
        self._pin, self._top_uv = pin.number, 3_100_000 if atten == ADC.ATTN_11DB else 950_000

    def read_uv(self) -> int:
        if chip.kind == "esp32" and self._pin < 32 and chip.station:
            raise OSError(116)  # ADC2 belongs to Wi-Fi
        battery = chip.board.get("battery", {})
        connected = "enable" not in battery or chip.levels.get(battery["enable"]) == chip.battery_enable_level
        if self._pin != battery.get("pin") or not connected:
            return 0
        return min(int(1000 * chip.battery_mv / battery["divider"]), self._top_uv)


class PWM:
    def __init__(self, pin: Pin, *, freq: int, duty_u16: int) -> None:
        chip.chirps += pin.number == chip.board.get("buzzer_pin") and pin.number not in chip.held

    def deinit(self) -> None:
        pass


class SPI:
    def __init__(self, bus: int, *, baudrate: int, sck: Pin, mosi: Pin, miso: "Any" = ...) -> None:
        if bus != 1 and (bus != 2 or chip.kind in ("esp32c3", "esp32c6")):
            raise ValueError("SPI(%d) doesn't exist" % bus)
        if miso is ...:
            chip.misuses.append("SPI took pin %d for MISO" % (19 if bus == 2 else _DEFAULT_MISO[chip.kind]))
        display = chip.board.get("display", {})
        self._wired = (sck.number, mosi.number) == (display.get("sck"), display.get("mosi"))
        self._baudrate = baudrate

    def write(self, data: bytes) -> None:
        if self._wired and chip.panel:
            chip.panel.spi(data)
        if not chip.link:
            chip.pass_time(len(data) * 8_000_000 // self._baudrate)


class I2C:
    def __init__(self, bus: int, *, sda: Pin, scl: Pin, freq: int) -> None:
        self._pins, self._freq = (sda.number, scl.number), freq

    def writevto(self, address: int, parts: "Sequence[bytes]") -> None:
        if not (chip.panel and chip.panel.answers(self._pins, address)):
            raise OSError(19)
        data = b"".join(bytes(part) for part in parts)
        chip.panel.i2c(data)
        chip.pass_time(len(data) * 9_000_000 // self._freq)


class WDT:
    """It cannot be stopped, and outlives a soft reset. Making another changes its period."""

    def __init__(self, id: int = 0, timeout: int = 5000) -> None:
        chip.watchdog_ms = timeout
        self.feed()
        if chip.link:
            chip.link.publish_watchdog()

    def feed(self) -> None:
        chip.fed_ms = chip.link.now_us() // 1000 if chip.link else chip.now_ms()
        if chip.link:
            chip.link.fed()


class _Registers:
    def __getitem__(self, address: int) -> int:
        if address != _USB_FRAME_REGISTER.get(chip.kind):
            raise HardReset("load fault")
        return chip.now_ms() & 0x7FF if chip.usb_host else 0


mem32 = _Registers()


def lightsleep(ms: int) -> None:
    chip.usb_host = False  # native USB is cut until the next reset
    if chip.station or chip.access_point:
        chip.misuses.append("light sleep with Wi-Fi on")
    for pin in chip.levels:
        if pin not in chip.held:
            chip.misuses.append("pin %d floats in light sleep" % pin)
    if "hold_pin" in chip.board and not chip.levels.get(chip.board["hold_pin"]):
        chip.misuses.append("the hold pin is not high")
    del chip.misuses[20:]
    before = chip.now_ms()
    chip.pass_time(1000 * ms, asleep=True)
    chip.slept_ms += chip.now_ms() - before


def reset() -> None:
    if chip.link:
        chip.link.end("hard")
    raise HardReset("reset")


def soft_reset() -> None:
    raise SystemExit


def reset_cause() -> int:
    return PWRON_RESET  # also after a brown-out


def unique_id() -> bytes:
    return chip.link.unique_id if chip.link else FACTORY_MAC


def freq() -> int:
    return 160_000_000
