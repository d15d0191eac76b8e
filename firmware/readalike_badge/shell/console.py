"""The line protocol on the serial port, by which a host watches and tests a badge that keeps running."""

import gc
import json
import sys
from binascii import hexlify, unhexlify

import machine

from ..native import NATIVE, const
from . import VERSION, WATCHDOG_MS, time
from .records import LINE_PREFIX

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .app import App

PROTOCOL = 1
_KERNEL = "viper" if NATIVE else "plain"
_SERIAL_NEIGHBOUR = b"\x02serial"[:6]
_KERNEL_ROUNDS = const(200)
_VERIFY_MS = const(120_000)  # the largest pack is 1.7 MB


def say(event: str, fields: dict) -> None:
    print(LINE_PREFIX + json.dumps(dict(fields, event=event)))


def obey(app: "App", line: bytes) -> bool:
    """Carry out one line. False if it is no command, as when light sleep has cut off its start."""
    command, _, argument = line.partition(b" ")
    core = app.badge.core
    try:
        if command == b"status":
            say("status", status(app))
        elif command == b"selftest":
            say("selftest", _self_test(app))
        elif command == b"press" and argument in (b"short", b"long"):
            app.press(argument == b"long")
        elif command not in (b"pretend", b"hear", b"probe"):
            say("error", {"text": "unknown command"})
            return False
        elif not core:
            say("error", {"text": app.badge.problem})
        elif command == b"pretend":
            if not core.pretend(unhexlify(argument) or None):
                say("pretend", {"alert": False})
        elif command == b"hear":
            frame = unhexlify(argument)
            core.receive(app.badge.now, _SERIAL_NEIGHBOUR, frame, len(frame), -50)
            say("heard", {})
        else:
            say("probe", {"sending": app.probe()})
    except ValueError as error:
        say("error", {"text": str(error) or "the argument must be hex, and fit a frame"})
    return True


def status(app: "App") -> dict:
    badge = app.badge
    core, pack = badge.core, badge.pack
    gc.collect()
    return dict(
        app.counters(),
        version=VERSION,
        protocol=PROTOCOL,
        micropython="%d.%d.%d" % tuple(sys.implementation.version[:3]),
        board=app.board.get("name"),
        pack=hexlify(pack.id).decode() if pack else None,
        tables=[hexlify(table.id).decode() for table in pack.tables] if pack else [],
        shared=pack.shared if pack else 0,
        talks=pack.talks if pack else 0,
        can_pick=bool(badge.menu.surface and app.board.get("buttons")),
        neighbours=core.neighbours() if core else 0,
        core=core.counters if core else {},
        inbox=len(badge.inbox),
        battery=badge.battery,
        free_heap=gc.mem_free(),  # type: ignore[attr-defined]
        uptime_s=badge.uptime_ms // 1000,
        kernel=_KERNEL,
        strictness=badge.setting("strictness"),
        listen_only=badge.setting("listen_only"),
        muted=bool(core and core.muted_s()),
        problem=badge.problem or None,
        last_crash=app.starts.crash or None,
    )


def _self_test(app: "App") -> dict:
    """The kernel against plain Python, its time for a summary of four planes, and the pack's hashes."""
    from ..kernel import PLANE_BYTES, self_test, weigh

    planes = bytearray(4 * PLANE_BYTES)
    started = time.ticks_us()
    for _ in range(_KERNEL_ROUNDS):
        weigh(planes, 0, planes, 0, 4)
    kernel_us = time.ticks_diff(time.ticks_us(), started) / _KERNEL_ROUNDS
    pack_ok = bool(app.badge.pack)
    machine.WDT(timeout=_VERIFY_MS)
    try:
        if pack_ok:
            app.badge.pack.verify()
    except ValueError:
        pack_ok = False
    machine.WDT(timeout=WATCHDOG_MS)
    return {"ok": self_test(), "kernel": _KERNEL, "kernel_us": kernel_us, "pack_ok": pack_ok}
