"""Every figure that the model assumes. None was measured on a board."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, fields, replace
from typing import Any

from readalike.errors import ReadalikeError

# 802.11b at 1 Mbit/s, as ESP-NOW uses it. These follow from the standard, so they are not assumptions.
PREAMBLE_S = 192e-6
FRAMING_BYTES = 43
BYTE_S = 8e-6
SLOT_S = 20e-6
DIFS_S = 50e-6
BACKOFF_SLOTS = 32
RING_OVERHEAD_BYTES = 14  # what MicroPython stores beside each received frame
SEAL_BYTES = 20  # the nonce and tag that a group key adds to a frame


def airtime_s(size: int) -> float:
    return PREAMBLE_S + (FRAMING_BYTES + size) * BYTE_S


def _figure(value: float, meaning: str, most: float) -> Any:
    return field(default=value, metadata={"meaning": meaning, "most": most})


@dataclass(frozen=True)
class Assumptions:
    start_ms: float = _figure(50, "to start the radio, at the listening current", 250)
    awake_ma: float = _figure(25, "for the processor with the radio off", 200)
    sleep_ms: float = _figure(3, "of processor to stop the radio, fall asleep and wake", 100)
    pass_ms: float = _figure(0.6, "of processor for one pass of the main loop", 20)
    frame_ms: float = _figure(0.6, "of processor to read or make a frame", 20)
    seal_ms: float = _figure(1.0, "of processor to seal or open a frame, with a group key", 20)
    score_ms: float = _figure(0.3, "of processor to score a summary", 20)
    miss_ms: float = _figure(1.0, "of processor to read a topic's weights from flash", 50)
    alert_ms: float = _figure(150, "of processor to explain an alert", 5000)
    reset_ms: float = _figure(2000, "of processor for a soft reset", 60_000)
    ring_bytes: float = _figure(4096, "in the receive ring", 65535)
    range_m: float = _figure(30, "at which the mean signal is 6 dB above the weakest that can be read", 500)
    path_exponent: float = _figure(3, "the power of distance by which a signal falls", 8)
    fading_db: float = _figure(6, "standard deviation of each frame's strength at each receiver", 30)
    capture_db: float = _figure(10, "by which a frame must beat all that overlap it", 60)
    loss: float = _figure(0.1, "share of readable frames lost to other causes, such as Wi-Fi", 1)
    drift_ppm: float = _figure(500, "the most that a clock runs fast or slow", 50_000)
    walk_m_s: float = _figure(1.2, "mean walking speed", 10)

    def changed(self, settings: Iterable[str]) -> "Assumptions":
        """These assumptions with some replaced, each given as NAME=NUMBER."""
        limits = {figure.name: figure.metadata["most"] for figure in fields(self)}
        changes = {}
        for setting in settings:
            name, _, text = setting.partition("=")
            if name not in limits:
                raise ReadalikeError(f"The model has no figure '{name}'. Use one of: {', '.join(limits)}.")
            try:
                value = float(text)
            except ValueError:
                value = math.nan
            least = 0.1 if name in ("range_m", "path_exponent", "walk_m_s") else 0
            if not least <= value <= limits[name]:
                raise ReadalikeError(f"Give {name}=NUMBER, with a number from {least} to {limits[name]}.")
            changes[name] = value
        return replace(self, **changes)
