"""Reads and checks the files in `boards/`, and makes the configuration that goes on a board."""

import json
import tomllib
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from readalike.errors import ReadalikeError
from readalike.paths import shipped

MAX_FILE_BYTES = 16_384
CONFIG_FORMAT = 1
AWAKE_MA = 25.0  # assumed: the processor running with the radio off


@dataclass(frozen=True)
class Chip:
    march: str
    image: str
    flash_offset: int
    pins: frozenset[int]  # without those of the flash memory and of the link to the host
    adc_pins: range  # ADC1 only: ADC2 cannot be read while the radio is on
    input_only: range
    listen_ma: float  # the currents are the datasheet's, for the chip alone
    send_ma: float
    sleep_ma: float


def _pins(count: int, *taken: int) -> frozenset[int]:
    return frozenset(range(count)) - frozenset(taken)


_ESP32_PINS = _pins(40, 1, 3, *range(6, 12), 24, *range(28, 32))
_S3_PINS = _pins(49, 19, 20, *range(22, 33))
_C3_PINS = _pins(22, *range(11, 20))
_C6_PINS = _pins(24, 12, 13)
# Where a chip's own USB counts the host's frames: in the USB-Serial/JTAG block, or the S3's OTG block (DSTS).
_USB_FRAME_REGISTERS = {"esp32s3": 0x6008_0808, "esp32c3": 0x6004_3024, "esp32c6": 0x6000_F024}
CHIPS = {
    "esp32": Chip(
        "xtensawin", "ESP32_GENERIC", 0x1000, _ESP32_PINS, range(32, 40), range(34, 40), 100, 240, 0.8
    ),
    "esp32s3": Chip("xtensawin", "ESP32_GENERIC_S3", 0, _S3_PINS, range(1, 11), range(0), 88, 340, 0.24),
    "esp32c3": Chip("rv32imc", "ESP32_GENERIC_C3", 0, _C3_PINS, range(5), range(0), 84, 335, 0.13),
    "esp32c6": Chip("rv32imc", "ESP32_GENERIC_C6", 0, _C6_PINS, range(7), range(0), 78, 354, 0.18),
}


@dataclass(frozen=True)
class Current:
    """Milliamps. `board_ma` is always drawn, on top of the chip's; the display and LED only while lit."""

    listen_ma: float
    send_ma: float
    awake_ma: float
    sleep_ma: float
    board_ma: float = 0.0
    display_ma: float = 0.0
    led_ma: float = 0.0


@dataclass(frozen=True)
class Board:
    name: str
    title: str
    chip: str
    native_usb: bool
    current: Current
    wiring: dict[str, Any]

    @property
    def march(self) -> str:
        return CHIPS[self.chip].march

    @property
    def image(self) -> str:
        return CHIPS[self.chip].image

    @property
    def flash_offset(self) -> int:
        return CHIPS[self.chip].flash_offset

    @property
    def has_display(self) -> bool:
        return "display" in self.wiring

    @property
    def battery_mah(self) -> int:
        """The capacity of the cell that is built in, or 0."""
        return int(self.wiring.get("battery", {}).get("mah", 0))

    def config(self) -> bytes:
        """The content of /board.json."""
        config = {"format": CONFIG_FORMAT, "name": self.name, "chip": self.chip, **self.wiring}
        if self.native_usb:
            config["usb_frame_register"] = _USB_FRAME_REGISTERS[self.chip]
        return json.dumps(config, separators=(",", ":"), sort_keys=True).encode()


def names() -> list[str]:
    return sorted(path.stem for path in shipped("boards").glob("*.toml"))


def for_chip(chip: str) -> list[Board]:
    return [board for board in map(load, names()) if board.chip == chip]


def bare(chip: str) -> Board:
    """A board that drives no pin, and so is safe on anything with that chip."""
    return _board(f"bare-{chip}", {"chip": chip, "native_usb": chip in _USB_FRAME_REGISTERS})


def load(name_or_path: str | Path) -> Board:
    """A shipped board by its name, or a user's own file."""
    name, path = str(name_or_path).lower(), Path(name_or_path)
    if name in names():
        path = shipped("boards") / f"{name}.toml"
    elif not path.is_file():
        raise ReadalikeError(
            f"There is no board or file called {name_or_path}. "
            f"Give a .toml file or one of: {', '.join(names())}."
        )
    else:  # a badge that bears a shipped board's name gets that board's wiring at its next flash
        name = f"own-{path.stem}" if path.stem in names() else path.stem
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise ValueError(f"it is over {MAX_FILE_BYTES // 1024} KB")
        text = path.read_text(encoding="utf-8-sig").replace("\xa0", " ")  # as pasted from a web page
        return _board(name, tomllib.loads(text))
    except (ValueError, RecursionError) as error:
        raise ReadalikeError(f"{path} is not a valid board file: {error}. See docs/boards.md.") from error


def _board(name: str, fields: dict[str, Any]) -> Board:
    top = _Section(fields, "", {})
    chip_name = top.choice("chip", list(CHIPS))
    top.chip = chip = CHIPS[chip_name]
    title = top.take("title", str, name)
    native_usb = top.take("native_usb", bool, False)
    if native_usb and chip_name not in _USB_FRAME_REGISTERS:
        raise ValueError(f"native_usb is true, but an {chip_name} has no USB of its own")
    draws = {}
    if current := top.section("current"):
        draws = {key: current.number(key, 0, 1000, 0.0) for key in ("board_ma", "display_ma", "led_ma")}
        current.finish()
    wiring = {
        "buttons": top.pins("buttons", most=2, output=False, default=[]),
        "hold_pin": top.pin("hold_pin", required=False),
        "buzzer_pin": top.pin("buzzer_pin", required=False),
        "txpower_dbm": top.number("txpower_dbm", 2, 21, None),
    }
    for key, read in (("led", _led), ("display", _display), ("battery", _battery)):
        if section := top.section(key):
            wiring[key] = _present(read(section))
            section.finish()
    top.finish()
    draw = Current(chip.listen_ma, chip.send_ma, AWAKE_MA, chip.sleep_ma, **draws)
    return Board(name, title, chip_name, native_usb, draw, _present(wiring))


def _present(values: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value is not None}


def _led(section: "_Section") -> dict[str, Any]:
    return {
        "pins": section.pins("pins", most=2),
        "neopixel": section.take("neopixel", bool, False),
        "active_low": section.take("active_low", bool, False),
    }


def _battery(section: "_Section") -> dict[str, Any]:
    pin = section.pin("pin", output=False)
    if pin not in (usable := section.chip.adc_pins):
        raise ValueError(
            f"battery.pin must be {usable[0]} to {usable[-1]}, which can be read with the radio on"
        )
    return {
        "pin": pin,
        "divider": section.number("divider", 1, 20),
        "enable": section.pin("enable", required=False),
        "mah": section.number("mah", 1, 100_000, None),
    }


def _display(section: "_Section") -> dict[str, Any]:
    from readalike_badge.shell.panels import MEMORY

    driver = section.choice("driver", list(MEMORY))
    memory_width, memory_height = MEMORY[driver]
    width = section.number("width", 64, memory_width, kind=int)
    height = section.number("height", 64, memory_height, kind=int)
    display = {
        "driver": driver,
        "width": width,
        "height": height,
        "reset": section.pin("reset", required=False),
        "power_low": section.pin("power_low", required=False),
    }
    if driver == "ssd1306":
        return display | {
            "rotation": section.choice("rotation", [0, 180], 0),
            "address": section.choice("address", [0x3C, 0x3D], 0x3C),
            **{key: section.pin(key) for key in ("sda", "scl")},
        }
    offset = section.take("offset", list, [0, 0])
    room = (memory_width - width, memory_height - height)
    if [type(each) for each in offset] != [int, int] or not all(0 <= offset[i] <= room[i] for i in (0, 1)):
        raise ValueError(f"display.offset must be two whole numbers, from [0, 0] to {list(room)}")
    return display | {
        "offset": offset,
        "rotation": section.choice("rotation", [0, 90, 180, 270], 0),
        **{key: section.take(key, bool, False) for key in ("inverted", "bgr")},
        **{key: section.pin(key) for key in ("sck", "mosi", "dc")},
        **{key: section.pin(key, required=False) for key in ("cs", "backlight")},
    }


_REQUIRED: Any = object()
_KINDS = {
    str: "text in quotes",
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    list: "a list in square brackets",
    dict: "a section",
}


class _Section:
    """One table of a board file. Each reader raises a ValueError that names the field."""

    chip: Chip

    def __init__(self, fields: dict[str, Any], prefix: str, wired: dict[int, str]) -> None:
        self._fields = dict(fields)
        self._prefix = prefix
        self._wired = wired
        self._known: list[str] = []

    def take(self, key: str, kind: type, default: Any = _REQUIRED) -> Any:
        self._known.append(key)
        if key not in self._fields:
            if default is _REQUIRED:
                raise ValueError(f"{self._prefix}{key} is missing")
            return default
        value = self._fields.pop(key)
        if type(value) is not kind and (kind, type(value)) != (float, int):
            raise ValueError(f"{self._prefix}{key} must be {_KINDS[kind]}")
        return value

    def number(self, key: str, low: int, high: int, default: Any = _REQUIRED, kind: type = float) -> Any:
        value = self.take(key, kind, default)
        if value is not None and not low <= value <= high:
            raise ValueError(f"{self._prefix}{key} must be from {low} to {high}")
        return value

    def choice(self, key: str, choices: list[Any], default: Any = _REQUIRED) -> Any:
        value = self.take(key, type(choices[0]), default)
        if isinstance(value, str):
            value = value.lower().replace("-", "")
        if value not in choices:
            raise ValueError(f"{self._prefix}{key} must be one of {', '.join(map(str, choices))}")
        return value

    def pin(self, key: str, *, output: bool = True, required: bool = True) -> int | None:
        pin = self.take(key, int, _REQUIRED if required else None)
        return None if pin is None else self._wire(key, pin, output)

    def pins(self, key: str, *, most: int, output: bool = True, default: Any = _REQUIRED) -> list[int]:
        pins = self.take(key, list, default)
        if len(pins) > most or any(type(pin) is not int for pin in pins):
            raise ValueError(f"{self._prefix}{key} must list at most {most} GPIO numbers")
        return [self._wire(key, pin, output) for pin in pins]

    def section(self, key: str) -> "_Section | None":
        if (fields := self.take(key, dict, None)) is None:
            return None
        section = _Section(fields, f"{key}.", self._wired)
        section.chip = self.chip
        return section

    def finish(self) -> None:
        for key in self._fields:
            like = get_close_matches(key.lower(), self._known, 1)
            hint = f" (did you mean {like[0]}?)" if like else ""
            raise ValueError(f"{self._prefix}{key} is not a field{hint}")

    def _wire(self, key: str, pin: int, output: bool) -> int:
        field = self._prefix + key
        if pin not in self.chip.pins:
            raise ValueError(
                f"{field} is GPIO {pin}, which this chip lacks or needs for flash, USB or serial"
            )
        if output and pin in self.chip.input_only:
            raise ValueError(f"{field} is GPIO {pin}, which is an input only")
        if pin in self._wired:
            raise ValueError(f"{field} and {self._wired[pin]} are both GPIO {pin}")
        self._wired[pin] = field
        return pin
