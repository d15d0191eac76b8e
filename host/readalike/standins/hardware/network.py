"""Stands in for `network`. Each start of Wi-Fi takes time, and forgets channel, power saving and power."""

from .chip import HardReset, chip

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

STA_IF, AP_IF = 0, 1
_START_US = 50_000


class WLAN:
    PM_NONE = 0

    def __init__(self, interface: int = STA_IF) -> None:
        self._name = "access_point" if interface else "station"

    def active(self, on: "bool | None" = None) -> bool:
        if on and not (chip.station or chip.access_point):
            chip.radio_starts += 1
            if chip.sags:
                raise HardReset("brown-out")
            chip.pass_time(_START_US)
            chip.reset_wifi_settings()
        if on is not None:
            setattr(chip, self._name, on)
        return getattr(chip, self._name)

    def config(self, name: str = "", **settings: "Any") -> "Any":
        for key, value in settings.items():
            if key == "mac":
                if chip.station or chip.access_point or len(value) != 6 or value[0] & 1:
                    raise OSError("Wifi Invalid MAC Address")
                chip.mac = bytes(value)
            elif not chip.station:
                raise OSError("Wifi Not Started")
            elif key == "channel":
                if not 1 <= value <= 13:
                    raise OSError("Wifi Invalid Argument")
                if not chip.access_point:  # which keeps the radio on its own channel
                    chip.channel = value
            elif key == "pm":
                chip.saves_power = value != WLAN.PM_NONE
            elif key == "txpower":
                chip.txpower = value
            else:
                raise ValueError("unknown config param")
        return getattr(chip, name) if name else None
