"""Stands in for a display controller: it follows the bytes on the bus, and keeps what was last drawn."""

_SSD1306_ARGUMENTS = {0x20: 1, 0x21: 2, 0x22: 2, 0x81: 1, 0x8D: 1, 0xA8: 1, 0xD3: 1, 0xD5: 1}
_SSD1306_ARGUMENTS.update({0xD9: 1, 0xDA: 1, 0xDB: 1})
_SETTLE_MS = 120


class Panel:
    def __init__(self, config: dict) -> None:
        self._config = config
        self.pixels = bytearray(2 * config["width"] * config["height"])
        self._reset()
        self._was_reset = "reset" not in config
        self._settled_ms = 0

    def _reset(self) -> None:
        self.registers: dict[int, bytes] = {}
        self.filled = 0
        self.on = self.awake = self.inverted = False
        self._command = 0

    def pin_changed(self, pin: int) -> None:
        from .chip import chip

        if pin == self._config.get("reset"):
            self._reset()
            self._was_reset, self._settled_ms = chip.levels[pin] == 1, chip.now_ms() + _SETTLE_MS

    def _powered(self) -> bool:
        from .chip import chip

        return (
            self._was_reset
            and chip.levels.get(self._config.get("power_low", -1), "power_low" in self._config) == 0
        )

    def answers(self, pins: "tuple[int, int]", address: int) -> bool:
        config = self._config
        return self._powered() and (pins, address) == ((config["sda"], config["scl"]), config["address"])

    def i2c(self, data: bytes) -> None:
        from .chip import chip

        chip.changed()
        if data[0] == 0x40:
            self.filled = 0
            self._store(data[1:])
            return
        at = 1
        while at < len(data):
            command, count = data[at], _SSD1306_ARGUMENTS.get(data[at], 0)
            if command in (0xAE, 0xAF):
                self.on = command == 0xAF
            elif command & 0xFE == 0xA0 or command & 0xF7 == 0xC0:  # which way columns and rows run
                self.registers[command & 0xF0] = bytes((command & 15,))
            else:
                self.registers[command] = data[at + 1 : at + 1 + count]
            at += 1 + count
        self.awake = self.registers.get(0x8D) == b"\x14" and self.registers.get(0x20) == b"\x00"

    def spi(self, data: bytes) -> None:
        from .chip import chip

        config = self._config
        if not self._powered() or chip.levels.get(config.get("cs", -1), "cs" in config):
            return
        if chip.levels.get(config["dc"]):
            if self._command == 0x2C:
                self._store(data)
            else:
                self.registers[self._command] = bytes(data)
            return
        self._command = command = data[0]
        if command in (0x10, 0x11):
            if chip.now_ms() < self._settled_ms:
                chip.misuses.append("the display had no time to settle")
                return
            self.awake, self._settled_ms = command == 0x11, chip.now_ms() + _SETTLE_MS
        elif command in (0x20, 0x21):
            self.inverted = command == 0x21
        elif command in (0x28, 0x29):
            self.on = command == 0x29
        elif command == 0x2C:
            self.filled = 0
        else:
            self.registers[command] = b""
        chip.changed()

    def _store(self, data: bytes) -> None:
        self.pixels[self.filled : self.filled + len(data)] = data
        self.filled += len(data)

    def lit(self) -> bool:
        from .chip import chip

        config = self._config
        unlocked = config["driver"] != "gc9107" or (0xFE in self.registers and 0xEF in self.registers)
        backlit = "backlight" not in config or chip.levels.get(config["backlight"]) == 1
        return self.on and self.awake and unlocked and backlit

    def dump(self) -> bytes:
        """What `standins.picture.read_dump` turns into a picture."""
        import json

        registers = {str(command): list(data) for command, data in self.registers.items()}
        state = {
            "display": self._config,
            "lit": self.lit(),
            "inverted": self.inverted,
            "registers": registers,
        }
        return json.dumps(state).encode() + b"\n" + self.pixels[: self.filled]
