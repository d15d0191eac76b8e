"""The state of the one pretend board: its clock, pins and Wi-Fi, and the faults that a test has chosen."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


class HardReset(BaseException):
    """The watchdog, a brown-out or `machine.reset`. No `except Exception` on the board can stop one."""


class Chip:
    def __init__(self) -> None:
        self.set_up("esp32", {})

    def set_up(self, kind: str, board: dict) -> None:
        from .panel import Panel

        self.kind, self.board = kind, board
        self.link: Any = None  # to the outside, in real time; without one, time is simulated
        self.now_us = 0
        self.agenda: list[tuple[int, Callable[[], object]]] = []
        self.pressed: set[int] = set()
        self.misuses: list[str] = []  # what would go wrong without an error on a real board
        self.on_send: Callable[[bytes, bytes, int], object] | None = None
        self.on_frame: Callable[[bytes, bytes, int], object] | None = None
        self.slept_ms = self.spun_us = self.chirps = self.radio_starts = 0
        self.panel: Any = Panel(board["display"]) if "display" in board else None
        # Faults.
        self.version = (1, 24)  # the oldest that is supported, and the one with the most traps
        self.battery_mv, self.battery_enable_level = 3900, 1
        self.sags = False  # the supply fails when Wi-Fi starts
        self.highest_txpower = board.get("txpower_dbm", 21)
        self.loss = 0.0
        self.unfamiliar_dicts = False
        self.usb_host = False  # a computer is on the chip's own USB
        self.free_memory = 40_000  # outside Python's heap
        self.power_on()

    def power_on(self) -> None:
        """What a hard reset clears, and a soft reset does not."""
        self.levels: dict[int, int] = {}
        self.held: set[int] = set()
        self.pixel = (0, 0, 0)
        self.wake_pins: list[int] = []
        self.watchdog_ms = self.fed_ms = 0
        self.station = self.access_point = self.deaf = False
        self.mac = FACTORY_MAC
        self.reset_wifi_settings()

    def reset_wifi_settings(self) -> None:
        self.channel, self.saves_power, self.txpower = 1, True, 20.0

    def now_ms(self) -> int:
        return self.now_us // 1000

    def later(self, ms: int, action: "Callable[[], object]") -> None:
        self.agenda.append((self.now_us + 1000 * ms, action))
        self.agenda.sort(key=lambda item: item[0])

    def press(self, ms: int, button: int = 0) -> None:
        pin = self.board["buttons"][button]
        self.pressed.add(pin)
        self.later(ms, lambda: self.pressed.discard(pin))

    def pass_time(self, us: int, asleep: bool = False) -> None:
        end = self.now_us + us
        while True:
            stop = min(end, self.agenda[0][0]) if self.agenda else end
            if self.watchdog_ms:
                stop = min(stop, 1000 * (self.fed_ms + self.watchdog_ms + 1))
            self.now_us = self.link.wait(stop, asleep) if self.link else max(stop, self.now_us)
            if self.watchdog_ms and self.now_ms() - self.fed_ms > self.watchdog_ms:
                raise HardReset("watchdog")
            while self.agenda and self.agenda[0][0] <= self.now_us:
                self.agenda.pop(0)[1]()
            if self.now_us >= end or (asleep and any(pin in self.pressed for pin in self.wake_pins)):
                return

    def hear(self, mac: bytes, frame: bytes, rssi: int = -50, channel: int = 0) -> None:
        if self.station and self.on_frame and channel in (0, self.channel) and not self.deaf:
            self.on_frame(mac, frame, rssi)

    def led(self) -> "tuple[int, int, int]":
        led = self.board.get("led")
        if not led or led["neopixel"]:
            return self.pixel
        return (255, 255, 255) if self.levels.get(led["pins"][0]) == (not led["active_low"]) else (0, 0, 0)

    def changed(self) -> None:
        if self.link:
            self.link.changed = True


FACTORY_MAC = b"\x24\x0a\xc4\x12\x34\x56"
chip = Chip()
