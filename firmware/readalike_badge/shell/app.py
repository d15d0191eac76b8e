"""The loop that joins a badge to its board. No step of a pass blocks for long, and each has a cap."""

import gc
import json
import os
import select
import sys

import machine

from ..native import const
from ..ticks import MASK
from . import WATCHDOG_MS, parts, time
from .radio import Radio, free_memory
from .starts import Starts
from .storage import Folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_AWAKE_AT_START_MS = const(20_000)  # light sleep cuts native USB, so a host needs this time to get in
_AWAKE_FOR_HOST_MS = const(30_000)
_AWAKE_WITH_PROBLEM_MS = const(600_000)
_TRIAL_MS = const(10_000)
_CHORES_MS = const(30_000)
_TICK_MS = const(10)  # of the operating system
_BUTTON_SLEEP_MS = const(50)  # where a button cannot end light sleep, shorter than a tap
_LONGEST_SLEEP_MS = const(5000)
_READING_MS = const(50)  # of a pass, so that a flood cannot keep the buttons waiting
_LONGEST_LINE = const(600)
_FEW_PEERS = const(24)  # past this, the driver's list of senders is emptied
# If it cannot be, a reset frees it. A flood of invented senders must not wear the flash, so between resets
# a badge with a full list stops reading.
_MOST_PEERS = const(300)
_PEERS_SPARE = const(40)  # to hear with, while the reset waits for the wearer to finish
_BETWEEN_RESETS_MS = const(120_000)
_SILENCES_TO_RESET = const(3)
_WEAK_TXPOWER_DBM = 8.5
_PROBE = b"ra-probe"
_PROBES = const(20)
_PROBE_EVERY_MS = const(400)
_ON_DEMAND = ("explain", "notices", "pretend", "state", "shell.settings_pages")
_FOR_TALKS = ("talks.pages", "talks.build", "talks.finds", "talks.qr")
_RESTING = "The battery is weak, or the badge keeps restarting. Charge it."


class App:
    """Its times are the badge's `uptime_ms`, which does not wrap."""

    def __init__(self, root: str = "") -> None:
        self._root = root
        self.watchdog = machine.WDT(timeout=WATCHDOG_MS)
        files = Folder(root)
        if "wiping" in os.listdir(root + "/"):
            from .wipe import wipe

            wipe(root, self.watchdog.feed)
        self.board = json.loads(files.read("board.json") or b"{}")
        self.starts = Starts(root)
        self._began = self._chores_at = began = self.starts.resumed_ms
        self._rest_until = began + self.starts.rest_ms()
        self._awake_until = began + (0 if began else _AWAKE_AT_START_MS)
        self._trial_ends = self._host_until = self._probe_at = 0
        self._may_be_plugged_in = True  # on native USB, which light sleep would cut
        self._probes_left = self._probes_heard = self._low_readings = 0
        self._line = bytearray()
        self._serial = select.poll()
        self._serial.register(sys.stdin, select.POLLIN)
        self._light = parts.Light(self.board.get("led", {}))
        self._buttons = parts.Buttons(self.board.get("buttons", []))
        self.radio: Any = None
        if not self.starts.rest_ms():
            self._power_radio()  # first, since the heap grows out of the memory that Wi-Fi needs
        self.display, display_problem = _open_display(self.board.get("display"))

        from .badge import Badge

        self.badge = badge = Badge(root, time.ticks_ms(), self.display and self.display.surface)
        badge.session, badge.uptime_ms, badge.counters = self.starts.session, began, self.counters
        badge.battery = parts.battery_percent(self.board.get("battery"))
        badge.feed = self.watchdog.feed
        badge.start()
        if not badge.core:
            self._awake_until = began + _AWAKE_WITH_PROBLEM_MS
        elif self.starts.rest_ms() or display_problem:
            badge.warn(display_problem or _RESTING)
        if not began:
            from . import console

            badge.menu.wake(badge.now)
            console.say("status", console.status(self))

    def run(self) -> None:
        _drop_constructors(self)
        try:
            while True:
                self.step()
        except KeyboardInterrupt:
            self._shut_down(0)
            raise

    def step(self) -> None:
        self.watchdog.feed()
        badge, now = self.badge, time.ticks_ms()
        hold = self._buttons.poll(now)
        try:
            if hold is not None:
                self.press(hold)
            self._read_serial()
            busy = self._exchange()
        except ValueError as error:
            if not isinstance(error, sys.modules["readalike_badge.pack"].PackError):
                raise
            badge.fail(str(error))
            busy = True
        self._present()
        if badge.uptime_ms >= self._chores_at or badge.wiping:
            self._chores()
        if self.radio and self.radio.peers() > _FEW_PEERS:
            self.radio.forget_peers()
            if self.radio.peers() >= _MOST_PEERS - _PEERS_SPARE:
                self._reset_when_idle(urgent=self.radio.peers() >= _MOST_PEERS)
        wait_ms = self._light.show(time.ticks_ms(), badge.blink())
        if not busy:
            self._wait(min(wait_ms, badge.core.wait_ms) if badge.core else wait_ms)

    def press(self, long: bool) -> None:
        self._awake_until = max(self._awake_until, self.badge.uptime_ms + _AWAKE_AT_START_MS)
        self._may_be_plugged_in = True
        self.badge.menu.press(time.ticks_ms(), long)

    def obey(self, line: bytes) -> None:
        from . import console

        badge = self.badge
        if console.obey(self, line):
            badge.report, self._host_until = console.say, badge.uptime_ms + _AWAKE_FOR_HOST_MS

    def probe(self) -> bool:
        """Listen for another badge's test frames, and send some unless listen-only. They say nothing."""
        core = self.badge.core
        core.schedule.hold(self.badge.now, 10_000, True)
        self._probes_left = 0 if core.listen_only else _PROBES
        return bool(self._probes_left)

    def counters(self) -> dict:
        radio = self.radio
        counts = {name: getattr(radio, name, 0) for name in ("sent", "received", "send_errors")}
        counts["channel"] = self._channel()
        counts["radio_restarts"] = radio.restarts if radio else 0
        counts["dropped"], counts["peers"] = (radio.dropped(), radio.peers()) if radio else (0, 0)
        counts["probes_heard"], counts["radio_memory"] = self._probes_heard, free_memory()
        return counts

    def _channel(self) -> int:
        return self.badge.pack.settings.get("channel", 1) if self.badge.pack else 1

    def _power_radio(self) -> None:
        self.starts.trying()
        txpower_dbm = self.board.get("txpower_dbm")
        if self.starts.rest_ms():  # sending draws the highest current
            txpower_dbm = min(txpower_dbm or _WEAK_TXPOWER_DBM, _WEAK_TXPOWER_DBM)
        self.radio = Radio(txpower_dbm)
        self.radio.start(b"\x02" + os.urandom(5), 1)
        self.radio.stop()
        self._trial_ends = self._rest_until + _TRIAL_MS

    def _exchange(self) -> bool:
        """Frames to the core and from it, and the radio as it asks. True if there is more to do at once."""
        badge, radio = self.badge, self.radio
        core = badge.core
        unread = self._read_frames() if core and radio and radio.on else False
        frames = badge.tick(time.ticks_ms())
        if self.starts.on_trial and badge.uptime_ms >= self._trial_ends:
            self.starts.succeeded()
        resting = badge.uptime_ms < self._rest_until
        if not resting and badge.problem is _RESTING:
            badge.problem = ""
        wanted = core and core.radio_on and not resting
        if radio and radio.on:
            for frame in frames:
                if not radio.send(frame):  # that may have taken two seconds, and so would the next
                    break
            if self._probes_left and badge.uptime_ms >= self._probe_at and not core.listen_only:
                self._probes_left, self._probe_at = self._probes_left - 1, badge.uptime_ms + _PROBE_EVERY_MS
                radio.send(_PROBE)
            if not (wanted or unread) or (wanted and (core.address != radio.address or radio.stale())):
                radio.stop()
        if wanted and not (radio and radio.on):
            if not radio:
                self._power_radio()
            self.radio.start(core.address, self._channel())
            return True
        return unread

    def _read_frames(self) -> bool:
        radio, core, started = self.radio, self.badge.core, time.ticks_ms()
        frame, waiting = radio.frame, radio.waiting()
        for _ in range(min(waiting, core.FRAMES_PER_PASS)):
            length = radio.peers() < _MOST_PEERS and radio.read()
            if not length:
                return False
            waiting -= 1
            if length == len(_PROBE) and frame[1] == _PROBE:
                self._probes_heard += 1
            else:
                core.receive(frame[3] & MASK, frame[0], frame[1], length, frame[2])
            if time.ticks_diff(time.ticks_ms(), started) > _READING_MS:
                break
        return waiting > 0 and core.radio_on

    def _read_serial(self) -> None:
        badge = self.badge
        if badge.report and badge.uptime_ms >= self._host_until:
            badge.report = None  # writing to native USB stalls when nobody reads
        for _ in range(_LONGEST_LINE):
            for _ in self._serial.ipoll(0):  # type: ignore[attr-defined]
                break
            else:
                return
            byte = sys.stdin.buffer.read(1)
            if not byte:
                return
            if byte not in b"\r\n":
                if len(self._line) < _LONGEST_LINE:
                    self._line += byte
            elif self._line:
                line, self._line = bytes(self._line), bytearray()
                self.obey(line)
                return

    def _present(self) -> None:
        badge = self.badge
        if badge.menu.changed and self.display:
            try:
                self.display.show() if badge.menu.page else self.display.sleep()
            except OSError:  # a loose wire: the next page tries again
                pass
        if badge.menu.changed:
            badge.menu.changed = False
            self._unload()
        if badge.chirp:
            badge.chirp = False
            parts.chirp(self.board.get("buzzer_pin"))

    def _chores(self) -> None:
        badge, radio = self.badge, self.radio
        self._chores_at = badge.uptime_ms + _CHORES_MS
        if badge.wiping:
            if radio:
                radio.stop()
            open(self._root + "/wiping", "wb").close()
            machine.soft_reset()
        badge.battery = parts.battery_percent(self.board.get("battery"))
        self._low_readings = self._low_readings + 1 if badge.battery == 0 else 0
        if self._low_readings >= 3 and badge.core:
            self._rest_until = badge.uptime_ms + 2 * _CHORES_MS
            if badge.problem is not _RESTING:
                badge.save()
                badge.warn(_RESTING)
        if radio and radio.received and (radio.silences >= _SILENCES_TO_RESET or radio.starved()):
            self._reset_when_idle(urgent=False)  # gives Wi-Fi back the memory that the heap took
        self._unload()

    def _unload(self) -> None:
        """Drop code that is not in use. It holds no viper, which only a reset would free."""
        badge = self.badge
        _drop(*_ON_DEMAND + _FOR_TALKS)  # a page that is up keeps what it needs of these
        if not (badge.menu.page or badge.menu.unseen or badge.problem):
            _drop("shell.pages", "shell.screens", "shell.lettering", "shell.font")
        if not (badge.core and badge.core.meeting):
            _drop("meeting")
        if not badge.report:
            _drop("shell.console")
        gc.collect()

    def _reset_when_idle(self, urgent: bool) -> None:
        badge = self.badge
        in_use = badge.menu.page or (badge.menu.unseen and not urgent)
        if not in_use and badge.uptime_ms - self._began >= _BETWEEN_RESETS_MS:
            self._shut_down(badge.uptime_ms)
            machine.soft_reset()

    def _shut_down(self, resume_ms: int) -> None:
        if self.radio:
            self.radio.stop()
        self.badge.save()
        self.starts.succeeded(resume_ms)
        self._light.show(0, None)
        self.badge.menu.close()
        self._present()

    def _wait(self, wait_ms: int) -> None:
        badge, buttons = self.badge, self._buttons
        lit = self.display and badge.menu.page
        awake = lit or badge.report or badge.uptime_ms < self._awake_until or buttons.busy()
        if wait_ms <= _TICK_MS:
            time.sleep_ms(wait_ms)
            return
        if awake or (self.radio and self.radio.on):
            self._serial.ipoll(1)  # type: ignore[attr-defined]  # rests for a tick, where sleep_ms spins
            return
        if self._may_be_plugged_in and parts.usb_is_live(self.board.get("usb_frame_register")):
            self._awake_until = badge.uptime_ms + _AWAKE_AT_START_MS
            return
        self._may_be_plugged_in = False
        started, wait_ms = time.ticks_ms(), min(wait_ms, _LONGEST_SLEEP_MS)
        while not buttons.busy():
            left_ms = wait_ms - time.ticks_diff(time.ticks_ms(), started)
            if left_ms <= 0:
                break
            machine.lightsleep(left_ms if buttons.wake_from_sleep else min(left_ms, _BUTTON_SLEEP_MS))
            if buttons.wake_from_sleep:
                break


def _drop(*names: str) -> None:
    for name in names:
        package, _, module = ("readalike_badge." + name).rpartition(".")
        if sys.modules.pop(package + "." + module, None):
            delattr(sys.modules[package], module)


def _drop_constructors(app: App) -> None:
    """There is one of each of these, so the code that made it is 3 KB of heap that nothing will run again."""
    badge = app.badge
    core = badge.core
    once: list[Any] = [app, app.radio, app.display, badge, badge.menu]
    for part in once + ([core, core.attention, core.schedule, badge.pack] if core else []):
        if part:
            type(part).__init__ = None  # `del` would leave it in the slot


def _open_display(config: "dict | None") -> "tuple[Any, str]":
    if not config:
        return None, ""
    try:
        name = "oled" if config["driver"] == "ssd1306" else "lcd"
        display = __import__(name, globals(), None, ("Display",), 1).Display(config)
    except OSError:
        return None, "The display does not answer. Check the board's name and wiring."
    display.sleep()
    return display, ""
