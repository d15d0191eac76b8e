"""The link to one board: steps through mpremote, and the badge's console before and after them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from readalike.device import console, layout, ports, programs, steps
from readalike.device.console import Console, Event
from readalike.device.steps import Reply, Step
from readalike.errors import ReadalikeError

Result = TypeVar("Result")

ATTEMPTS = 3
QUIET_S = 15.0  # mpremote itself waits 10 s for a prompt
BOOT_S = 3.0  # what a board that restarts as its port opens needs before it heeds Ctrl-C

# Assumed, for the modelled time: mpremote polls every 10 ms and waits three times a step; a flash block
# is erased, written and read back; a session starts a process, opens the port and soft-resets the board.
_STEP_S = 0.04
_WRITE_S_PER_KB = 0.02
_SESSION_S = 1.0


class LinkBroken(ReadalikeError):
    """Bytes were lost or changed, or the board restarted. Trying again is safe."""


class Unusable(LinkBroken):
    """A Python prompt answers, but the agent cannot run there: an old MicroPython, or a maker's own."""


class FlashFull(ReadalikeError):
    pass


@dataclass
class Traffic:
    sent: int = 0
    received: int = 0
    written: int = 0  # bytes of files
    round_trips: int = 0
    sessions: int = 0

    @property
    def modelled_s(self) -> float:
        """The time that this takes on a real board at 115,200 baud."""
        wire_s = (self.sent + self.received) * 10 / ports.BAUD
        write_s = self.written / 1024 * _WRITE_S_PER_KB
        return wire_s + write_s + self.round_trips * _STEP_S + self.sessions * _SESSION_S


class Link:
    def __init__(self, port: ports.Port) -> None:
        self.port = port
        self.traffic = Traffic()
        self.stopped = False  # whether the board's program waits to be started again
        self.badge_answered = False
        self._settle_s = 0.0

    def knock(self, patience_s: float | None = None, *, after_reset: bool = False) -> bool:
        """Whether MicroPython answers. After a reset, the port may be away for a while."""
        patience_s = patience_s or console.PATIENCE_S
        with Console(self.port, wait_s=patience_s if after_reset else 0) as line:
            answered = line.knock(patience_s, after_reset=after_reset)
            self.badge_answered = line.badge_answered
        return answered

    def reconnect(self) -> bool:
        try:
            with Console(self.port, wait_s=BOOT_S) as line:
                return line.knock(console.PATIENCE_S)
        except ports.PortGone:
            return False

    def call(
        self, work: Sequence[Step], advance: Callable[[int], None] = lambda _steps: None, *, serial: str = ""
    ) -> list[Reply]:
        """Stop the board's program and carry out steps in order; with a `serial`, only on that board."""
        work = [Step([("begin", layout.FIRMWARE, serial)]), *work]
        scripts = [steps.bootstrap(), *(step.script() for step in work)]
        self.stopped = True
        output = self.run(scripts, advance)
        self.traffic.sessions += 1
        self.traffic.round_trips += len(scripts)
        self.traffic.sent += sum(map(len, scripts))
        self.traffic.written += sum(len(step.data) for step in work)
        self.traffic.received += len(output)
        try:
            return steps.replies(output, len(work))
        except steps.Damaged:
            raise self._explain(output) from None

    def persist(self, job: Callable[[], Result]) -> Result:
        """Do a job that is safe to repeat, and repeat it if the link breaks."""
        for _ in range(ATTEMPTS - 1):
            try:
                return job()
            except LinkBroken:
                if not self.reconnect():
                    raise
        return job()

    def start(self, patience_s: float | None = None) -> Event:
        """Start the badge, and return its first status."""
        with Console(self.port, wait_s=BOOT_S) as line:
            self.stopped = False
            line.restart()
            return line.status(patience_s or console.START_S)

    def release(self) -> None:
        """Let a board that was stopped run again, as far as it can still be reached."""
        if self.stopped:
            self.stopped = False
            try:
                with Console(self.port) as line:
                    line.interrupt()
                    line.restart()
            except ReadalikeError:
                pass  # its watchdog restarts it

    def run(self, scripts: Sequence[bytes], advance: Callable[[int], None]) -> bytes:
        """All that the board prints for some scripts, which one mpremote process sends."""
        self.port.find_again()
        arguments = ["connect", f"port:{self.port.device}", "sleep", str(self._settle_s)]
        with programs.scratch() as folder:
            for number, script in enumerate(scripts):
                (folder / str(number)).write_bytes(script)
                arguments += ["+", "run", str(number)]  # short, for Windows' limit on a command line

            def count(line: bytes) -> None:
                advance(int(line[9:].startswith(b'["done"')))

            quiet_s = QUIET_S + self._settle_s
            return programs.run("mpremote", arguments, quiet_s=quiet_s, folder=folder, on_line=count).output

    def _explain(self, output: bytes) -> ReadalikeError:
        if re.search(rb"^OSError: (28|\[Errno 28\])", output, re.MULTILINE):
            return flash_full(self.port)
        if b'["done"' not in output:
            self._settle_s = BOOT_S
        if b"could not enter raw repl" in output:
            return Unusable(
                f"The board on {self.port.name} keeps restarting instead of answering. "
                "Try another USB port or cable, or a powered hub, and run this again."
            )
        if re.search(rb"^(Import|Attribute)Error", output, re.MULTILINE):
            return Unusable(
                f"The Python on {self.port.name} is too old, or not MicroPython. Run 'readalike flash'."
            )
        if found := re.search(rb"^(MemoryError|OSError: [^\r\n]{1,40})", output, re.MULTILINE):
            cause = f"The board on {self.port.name} failed with '{found[1].decode(errors='replace')}'."
        else:
            cause = f"The link to {self.port.name} broke or damaged data."
        return LinkBroken(f"{cause} Nothing is lost: check the cable, press reset and run this again.")


def flash_full(port: ports.Port, short_bytes: int = 0) -> FlashFull:
    short = f" by {short_bytes // 1024:,} KB" if short_bytes else ""
    return FlashFull(
        f"The flash of the board on {port.name} is too full{short}. Share fewer documents, "
        "or empty it with 'readalike wipe' and sync again."
    )
