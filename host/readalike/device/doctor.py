"""Checks of this computer and of a running badge. Nothing is changed."""

import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib import metadata

from readalike import __version__
from readalike.device import firmware, virtual
from readalike.device.console import Console
from readalike.device.wording import describe
from readalike.errors import ReadalikeError, require
from readalike.finds import FindStore
from readalike.library import Library
from readalike.settings import Settings
from readalike.terminal import counted
from readalike_badge.shell import LEAST_FREE_BYTES

SELF_TEST_S = 60.0  # the badge hashes its whole pack
PROBE_S = 11.0  # a badge sends its test frames over ten seconds


@dataclass(frozen=True)
class Check:
    name: str
    ok: bool | None  # None: missing, but only something optional needs it
    detail: str


def check_host() -> Iterator[Check]:
    yield Check("readalike", True, f"{__version__} on Python {sys.version.split()[0]}")
    yield _try("board tools", _tools)
    yield _try("firmware", _firmware)
    yield _try("library", _library)
    yield _try("settings", lambda: f"channel {Settings.load().channel}")
    yield _try("finds", lambda: counted(len(FindStore().read()), "find"))
    found = _try("virtual board", virtual.interpreter)
    yield Check(found.name, found.ok or None, found.detail)


def check_badge(line: Console) -> Iterator[Check]:
    status = line.status()
    yield Check("badge", True, "firmware {version}, MicroPython {micropython}, {board}".format_map(status))
    if status["last_crash"]:
        yield Check("last crash", None, status["last_crash"])
    test = line.ask("selftest", "selftest", patience_s=SELF_TEST_S)
    if status["problem"] or not test["pack_ok"]:
        yield Check("state", False, status["problem"] or "The pack is damaged. Run 'readalike sync'.")
    else:
        shared = counted(status["shared"], "shared document")
        yield Check("pack", True, f"whole, {shared}, table {', '.join(status['tables'])}")
    speed = f"{test['kernel']}, {test['kernel_us']:.1f} microseconds a summary"
    yield Check(
        "kernel",
        test["ok"],
        speed if test["ok"] else "It computes wrongly. Run 'readalike flash --reinstall'.",
    )
    roomy = status["radio_memory"] >= LEAST_FREE_BYTES
    advice = "" if roomy else ". Reception may stop: press the reset button."
    free = f"{status['free_heap'] // 1024:,} KB free, and {status['radio_memory'] // 1024:,} KB for Wi-Fi"
    yield Check("heap", roomy, f"{free}{advice}")
    sends = status["sent"] > 0 or not status["send_errors"]
    counters = (
        "channel {channel}, {sent} sent, {received} received, {dropped} dropped, "
        "{send_errors} send errors, {radio_restarts} restarts"
    )
    advice = "" if sends else ". Nothing goes out: check the battery and the cable."
    yield Check("radio", sends, counters.format_map(status) + advice)


def pretend_neighbour(line: Console) -> Check:
    """The badge makes up a frame to suit its interests, and receives it. Nothing is sent or stored."""
    line.status()
    if (event := line.ask("pretend", "alert", "pretend", "error"))["event"] == "alert":
        return Check("neighbour", True, describe(event))
    return Check(
        "neighbour", False, "The badge has no interest to match. Run 'readalike add FOLDER' and sync."
    )


def check_radio_link(first: Console, second: Console) -> Iterator[Check]:
    """Whether each of two badges hears the other. A weak transmitter shows as a link that works one way."""
    lines = (first, second)
    before = [line.status() for line in lines]
    for line in lines:
        line.ask("probe", "probe")
    deadline, heard = time.monotonic() + PROBE_S, [0, 0]
    while time.monotonic() < deadline and not all(heard):
        time.sleep(0.25)
        heard = [
            line.status()["probes_heard"] - old["probes_heard"]
            for line, old in zip(lines, before, strict=True)
        ]
    for listener, sender in ((0, 1), (1, 0)):
        if heard[listener]:
            detail = "test frames arrive"
        elif before[0]["channel"] != before[1]["channel"]:
            detail = (
                "They are on different channels. Set one with 'readalike settings --channel', and sync both."
            )
        elif before[sender]["listen_only"]:
            detail = "The sender only listens. Run 'readalike settings --listen-only off' and sync it."
        else:
            detail = "Nothing arrives. Check the sender's antenna, or lower txpower_dbm in its board file."
        yield Check(
            f"{lines[sender].port.name} to {lines[listener].port.name}", bool(heard[listener]), detail
        )


def _try(name: str, check: Callable[[], str]) -> Check:
    try:
        return Check(name, True, check())
    except ReadalikeError as error:
        return Check(name, False, str(error))


def _tools() -> str:
    require("serial", "board")
    try:
        return ", ".join(f"{name} {metadata.version(name)}" for name in ("esptool", "mpremote", "mpy-cross"))
    except metadata.PackageNotFoundError as error:
        raise ReadalikeError(f'{error.name} is not installed. Run: pip install ".[board]"') from error


def _firmware() -> str:
    sizes = [sum(map(len, firmware.files(processor).values())) for processor in ("xtensawin", "rv32imc")]
    return f"compiles for both chip families, {max(sizes) // 1024} KB"


def _library() -> str:
    with Library.open(create=False) as library:
        documents, shared = library.counts()
        return f"{counted(documents, 'document')}, {shared:,} shared, table '{library.table().name}'"
