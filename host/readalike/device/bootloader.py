"""A chip's own bootloader, through esptool: what the chip is, and writing MicroPython to it."""

import re
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from readalike.device import images, ports, programs
from readalike.device.ports import BAUD, Port
from readalike.errors import ReadalikeError

CONNECT_S = 30.0
_ERASE_S = 150.0  # esptool allows a whole chip 120 s, and prints nothing meanwhile
_RETURN_S = 5.0
_CONNECTED = re.compile(r"^Connected to (\S+) on", re.MULTILINE)
_FAST_BAUD = 460_800
_MIN_FLASH_MB = 4
_START_BYTES = 0x11000  # the bootloader, the partition table and the first block of any program
# The chip stays in its bootloader between commands: a blank one would restart for ever, and take its
# native USB port away each time.
_STAY = ("--no-stub", "--after", "no-reset")


@dataclass(frozen=True)
class Found:
    chip: images.Chip
    blank: bool
    usb: str  # "USB-Serial/JTAG", "USB-OTG", or "" behind a bridge


def identify(port: Port) -> Found:
    succeeded, text = _esptool(port, *_STAY, "flash-id")
    if not _CONNECTED.search(text) and port.vendor == ports.ESPRESSIF:
        # The reset took away the port that MicroPython makes on an S3, and the bootloader brings its own.
        ports.close(port.open_when_back(0, time.monotonic() + _RETURN_S))
        succeeded, text = _esptool(port, *_STAY, "flash-id")
    if not (named := _CONNECTED.search(text)):
        raise _no_bootloader(port)
    chip = images.chip_in(named[1])
    if not succeeded:
        raise _failure(port, text)
    size = re.search(r"Detected flash size: (\d+)([KM])B", text)
    if size and (size[2] == "K" or int(size[1]) < _MIN_FLASH_MB):
        raise ReadalikeError(
            f"The board on {port.name} has {size[1]} {size[2]}B of flash. "
            f"Use one with {_MIN_FLASH_MB} MB or more."
        )
    usb = re.search(r"^USB mode: +(\S+)", text, re.MULTILINE)
    with programs.scratch() as folder:
        erased = folder / "erased.bin"
        erased.write_bytes(b"\xff" * _START_BYTES)
        blank, _ = _esptool(port, "--chip", chip.name, *_STAY, "verify-flash", "0", str(erased))
    return Found(chip, blank, usb[1] if usb else "")


def reset(port: Port) -> None:
    """Leave the bootloader, and run what the flash holds."""
    _esptool(port, "--no-stub", "--after", "hard-reset", "read-mac")


def install(port: Port, found: Found, image: Path, advance: Callable[[int], None]) -> None:
    """Erase the whole flash and write an image. `advance` is told of each further percent."""
    done = 0

    def count(line: bytes) -> None:
        nonlocal done
        if share := re.search(rb"Writing at.* (\d+)(\.\d+)?%", line):
            advance(max(int(share[1]) - done, 0))
            done = max(done, int(share[1]))

    # Over native USB, a chip that was put in download mode by hand leaves it only by its watchdog.
    after = "watchdog-reset" if found.usb else "hard-reset"
    for baud in (_FAST_BAUD, BAUD):
        options = ("--chip", found.chip.name, "--baud", str(baud), "--after", after)
        command = ("write-flash", "--erase-all", hex(found.chip.offset), str(image.resolve()))
        _, text = _esptool(port, *options, *command, quiet_s=_ERASE_S, on_line=count)
        if "Hash of data verified" in text:  # the exit status also fails when the reset takes the port away
            return
    raise _failure(port, text)


def _esptool(
    port: Port, *arguments: str, quiet_s: float = 0, on_line: Callable[[bytes], None] = lambda _line: None
) -> tuple[bool, str]:
    port.find_again()
    command = ["--port", port.device, *arguments]
    outcome = programs.run("esptool", command, quiet_s=quiet_s or CONNECT_S, on_line=on_line)
    return outcome.succeeded, outcome.output.decode(errors="replace")


def _no_bootloader(port: Port) -> ReadalikeError:
    return ReadalikeError(
        f"Nothing answers on {port.name}. Hold the board's BOOT button, press and release RESET, "
        "let go of BOOT, and run this again."
    )


def _failure(port: Port, text: str) -> ReadalikeError:
    cause = re.search(r"error occurred: *([^\r\n]{1,120})", text)
    return ReadalikeError(
        f"esptool failed on {port.name}: {cause[1].rstrip('. ') if cause else 'no answer'}. "
        "Try another cable or USB port, and run this again."
    )
