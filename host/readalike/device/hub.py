"""Flashing many boards at once. A board that is already done is left as it is."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, replace
from functools import partial

from readalike.device import ports
from readalike.device.dialogue import Dialogue
from readalike.device.flash import Options, flash_badge
from readalike.device.link import Link
from readalike.device.sources import PackSource
from readalike.device.sync import Declined, Report
from readalike.errors import ReadalikeError
from readalike.terminal import counted

MAX_REAL_AT_ONCE = 32  # these wait on their serial lines
MAX_VIRTUAL_AT_ONCE = 4  # these wait on this computer's processor


@dataclass(frozen=True)
class Outcome:
    port: str
    report: Report | None = None
    error: Exception | None = None


def flash_all(
    names: Sequence[str], source: PackSource, dialogue: Dialogue, options: Options
) -> list[Outcome]:
    """Threads share the source, as they can a ReadyPack. One question covers all that need erasing."""
    options, plugged_in = replace(options, take_over=True), ports.usb_ports()

    def flash_one(name: str, worker: Dialogue) -> Outcome:
        try:
            with ports.attach(name, plugged_in) as port:
                return Outcome(name, report=flash_badge(Link(port), source, worker, options))
        except (ReadalikeError, OSError) as error:
            return Outcome(name, error=error)

    def flash_each(chosen: Sequence[str], *, erase: bool) -> dict[str, Outcome]:
        return _in_parallel(partial(flash_one, worker=_Worker(dialogue.tell, agree=erase)), chosen, dialogue)

    outcomes = flash_each(names, erase=dialogue.agree)
    if occupied := [name for name in names if isinstance(outcomes[name].error, Declined)]:
        boards = f"{counted(len(occupied), 'board')}: {', '.join(occupied)}"
        if dialogue.confirm(f"Other firmware or files are on {boards}. Erase everything there?"):
            outcomes |= flash_each(occupied, erase=True)
    return [outcomes[name] for name in names]


class _Worker(Dialogue):
    """Asks nothing, and passes each remark on once."""

    def __init__(self, tell: Callable[[str], None], *, agree: bool) -> None:
        super().__init__(agree=agree)
        self._tell = tell
        self._told: set[str] = set()

    def tell(self, message: str) -> None:
        if message not in self._told:
            self._told.add(message)
            self._tell(message)


def _in_parallel(
    flash_one: Callable[[str], Outcome], names: Sequence[str], dialogue: Dialogue
) -> dict[str, Outcome]:
    virtual = all(name.startswith(ports.VIRTUAL) for name in names)
    pool = ThreadPoolExecutor(MAX_VIRTUAL_AT_ONCE if virtual else MAX_REAL_AT_ONCE)
    outcomes = {}
    try:
        with dialogue.progress("Flashing boards", len(names)) as advance:
            for finished in as_completed([pool.submit(flash_one, name) for name in names]):
                outcomes[finished.result().port] = finished.result()
                advance(1)
    finally:
        pool.shutdown(cancel_futures=True)
    return outcomes
