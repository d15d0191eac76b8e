"""From any board to a badge: MicroPython if it is needed, then the firmware and a pack."""

from dataclasses import dataclass
from pathlib import Path

from readalike import boards
from readalike.device import bootloader, images, layout, sync
from readalike.device.console import Silent
from readalike.device.dialogue import Dialogue
from readalike.device.link import Link, Unusable
from readalike.device.ports import PortGone
from readalike.device.sources import PackSource
from readalike.device.survey import Survey
from readalike.device.sync import Declined, Report
from readalike.errors import ReadalikeError

FIRST_START_S = 15.0  # a new MicroPython formats the flash
HAND_RESET_S = 45.0
_VIRTUAL_BOARD = "m5stickc-plus2"  # it has a screen, a light and a buzzer
_OTHER_BOARD = "other"


@dataclass(frozen=True)
class Options:
    board: boards.Board | None = None  # if None: what the badge was, or else the user is asked
    image: Path | None = None  # if None, and one is needed: downloaded once
    reinstall: bool = False  # write MicroPython even if a usable one is there
    take_over: bool = False  # replace another library's badge without asking


def flash_badge(link: Link, source: PackSource, dialogue: Dialogue, options: Options) -> Report:
    with sync.visiting(link) as report:
        _Flashing(link, source, dialogue, options, report).run()
    return report


@dataclass
class _Flashing:
    link: Link
    source: PackSource
    dialogue: Dialogue
    options: Options
    report: Report

    def run(self) -> None:
        found = None if self.link.knock() else self._ask_bootloader()
        if not found and (seen := self._look()):
            seen, wiring = self._prepare_micropython(seen)
        else:
            seen, wiring = self._replace_unknown(found or self._identify())
        sync.update(self.link, seen, self.source, self.dialogue, self.report, wiring)

    def _look(self) -> Survey | None:
        """None for a Python that cannot be worked with. A badge is never given up on: it may hold finds."""
        try:
            return sync.look(self.link, self.source)
        except Unusable:
            if self.link.badge_answered or self.link.port.virtual:
                raise
            return None

    def _identify(self) -> bootloader.Found:
        self.link.stopped = False
        return bootloader.identify(self.link.port)

    def _ask_bootloader(self) -> bootloader.Found | None:
        """What is on a board that was silent, or None if MicroPython answers after all."""
        if self.link.port.virtual:
            raise Silent(f"The board on {self.link.port.name} does not start. Check that 'micropython' runs.")
        self.dialogue.tell(f"No MicroPython answers on {self.link.port.name}; asking the chip.")
        found = self._identify()
        # It may be a badge that slept or hung, with finds to save. A USB-OTG port would not outlast a reset.
        if not found.blank and found.usb != "USB-OTG":
            bootloader.reset(self.link.port)
            if self._answers(None):
                return None
        return found

    def _replace_unknown(self, found: bootloader.Found) -> tuple[Survey, bytes]:
        self._check_chip(found.chip)
        image = self._image(found.chip)
        if not found.blank:
            try:
                self._ask_to_erase("holds other firmware, or a badge that does not start")
            except Declined:
                bootloader.reset(self.link.port)
                raise
        wiring = self._wiring(found.chip, None)
        return self._install(found, image), wiring

    def _prepare_micropython(self, seen: Survey) -> tuple[Survey, bytes]:
        chip = None if self.link.port.virtual else images.chip_in(seen.machine)
        image = None
        if chip:
            self._check_chip(chip)
            if self.options.reinstall or not seen.runs_our_code:
                image = self._image(chip)
            elif self.options.image:
                images.checked(self.options.image, chip)
        if not self.options.take_over:
            sync.ask_if_anothers(self.link, seen, self.source, self.dialogue)
        if names := seen.extra_names if image else seen.foreign_names:
            listed = ", ".join(name[1:] for name in names[:4]) + (", ..." if names[4:] else "")
            self._ask_to_erase(f"holds other files ({listed})")
        elif image and not (seen.is_badge or seen.runs_our_code):  # its files may be where we did not look
            self._ask_to_erase("has a MicroPython that the badge cannot run on")
        wiring = self._wiring(chip, seen)
        if image:
            # It may have run, and found more, since it was read.
            sync.collect(sync.look(self.link, self.source), self.source, self.report)
            seen = self._install(self._identify(), image)
        return seen, wiring

    def _install(self, found: bootloader.Found, image: Path) -> Survey:
        self.source.pack()  # what can fail on this side fails before the board is erased
        port = self.link.port
        with self.dialogue.progress(f"Installing MicroPython on the {found.chip.title}", 100) as advance:
            bootloader.install(port, found, image, advance)
        self.report.installed = image.name
        if not self._answers(FIRST_START_S):
            self.dialogue.tell(
                f"MicroPython is installed. Press the reset button of the board on {port.name}."
            )
            if not self._answers(HAND_RESET_S):
                raise Silent(
                    f"MicroPython was installed on {port.name} but has not started. Unplug the board, "
                    "plug it in without holding any button, and run this again."
                )
        self.report.port = port.name
        seen = sync.look(self.link, self.source)
        if not seen.runs_our_code:
            raise ReadalikeError(
                f"{image.name} cannot run this firmware. Pass MicroPython 1.24 to 1.29 as --image."
            )
        return seen

    def _answers(self, patience_s: float | None) -> bool:
        try:
            return self.link.knock(patience_s, after_reset=True)
        except PortGone:
            return False

    def _image(self, chip: images.Chip) -> Path:
        return images.checked(self.options.image, chip) if self.options.image else images.obtain(chip)

    def _check_chip(self, chip: images.Chip) -> None:
        if (board := self.options.board) and board.chip != chip.name:
            meant = images.CHIPS[board.chip]
            fitting = ", ".join(other.name for other in boards.for_chip(chip.name))
            raise ReadalikeError(
                f"{board.name} has an {meant.title}, but the board on {self.link.port.name} "
                f"has an {chip.title}. Leave out --board{f', or use one of: {fitting}' if fitting else ''}."
            )

    def _ask_to_erase(self, what: str) -> None:
        fact = f"The board on {self.link.port.name} {what}"
        if not self.dialogue.confirm(f"{fact}. Erase everything on it?"):
            raise Declined(f"{fact}, so nothing was changed. To erase it, pass --yes.")

    def _wiring(self, chip: images.Chip | None, seen: Survey | None) -> bytes:
        """The content of the board's configuration file."""
        if self.options.board:
            return self.options.board.config()
        if seen and seen.is_badge and (name := seen.wiring.get("name")) and not name.startswith("bare-"):
            return boards.load(name).config() if name in boards.names() else seen.contents[layout.BOARD]
        if not chip:
            return boards.load(_VIRTUAL_BOARD).config()
        names = [board.name for board in boards.for_chip(chip.name)]
        chosen = self.dialogue.choose("Which board is this?", [*names, _OTHER_BOARD]) if names else None
        if chosen in names:
            return boards.load(str(chosen)).config()
        # A chip does not tell how its board is wired, and a guess could drive a pin that is tied to ground.
        self.dialogue.tell(
            "Without --board, the badge uses no light, screen or button: 'readalike watch' shows its alerts. "
            f"For an {chip.title}, give {', '.join(names) + ' or ' if names else ''}a board file."
        )
        return boards.bare(chip.name).config()
