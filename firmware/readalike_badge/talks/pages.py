"""Picking talks with one button: a tap steps on, a hold opens. Each pick counts at once, so none is lost."""

import struct

from ..native import const
from ..pack import text
from ..shell.lettering import wrap
from ..shell.menu import WHITE, Page
from ..shell.pages import AMBER, BLUE, GREEN
from .picked import FILE, MAX_PICKS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..shell.badge import Badge
    from ..shell.menu import Choice

_LIT_MS = const(60_000)  # time to look a talk up in the printed programme
_OWN = const(0)  # the track of the wearer's picks. The programme's are numbered from 1


def invitation(badge: "Badge", menu: "Choice") -> Page:
    """The home page until something is picked."""
    words = "Pick up to %d talks to meet people who like the same. Badges nearby see which." % MAX_PICKS
    return Page("Pick your talks", [words], tap=("start", lambda: track(badge)), hold=menu, colour=BLUE)


def track(badge: "Badge", number: int = _OWN) -> Page:
    pack = badge.pack
    tracks = int.from_bytes(pack.read(pack.programme, 0, 4), "little") // 4 - 2
    if number > tracks:
        words = "%d of %d talks picked." % (len(pack.picks), MAX_PICKS)
        return _page("End of the list", [words], ("again", lambda: track(badge)), ("done", None))
    if number == _OWN and not pack.picks:
        number += 1
    name, talks = _track(badge, number)
    count = "%d talk%s" % (len(talks), "s" * (len(talks) != 1))
    if number != _OWN:
        count += ", %d picked" % sum(each in talks for each in pack.picks)
    page = _page(
        "Tracks",
        _fitted(badge, name, 1) + [count],
        ("next", lambda: track(badge, number + 1)),
        ("open", lambda: _talk(badge, number, talks, 0)),
    )
    page.corner = "%d/%d" % (number, tracks) if number != _OWN else ""
    return page


def pick(badge: "Badge", picks: "Sequence[int]") -> None:
    """Share these talks and match on them. A power cut leaves either these picks or the earlier ones."""
    from .build import picks_file

    badge.data.close()  # the earlier picks may be open for reading
    badge.data.replace_with(FILE, picks_file(badge.pack, picks, badge.feed) if picks else ())
    badge.pack.read_picks()
    badge.core.reload()


def _track(badge: "Badge", number: int) -> "tuple[str, Sequence[int]]":
    if number == _OWN:
        return "Your picks", badge.pack.picks
    item = badge.pack.item(badge.pack.programme, number)
    first, count = struct.unpack_from("<HH", item)
    return text(item[4:]), range(first, first + count)


def _talk(badge: "Badge", number: int, talks: "Sequence[int]", place: int) -> Page:
    if place == len(talks):
        return track(badge, number + 1)
    picks = badge.pack.picks
    chosen = talks[place] in picks
    page = _page(
        "Picked, %d of %d" % (len(picks), MAX_PICKS) if chosen else "Talk",
        _fitted(badge, badge.pack.talk_title(talks[place]), 0),
        ("next", lambda: _talk(badge, number, talks, place + 1)),
        ("options", lambda: _options(badge, number, talks, place)),
    )
    page.corner, page.colour = "%d/%d" % (place + 1, len(talks)), GREEN if chosen else WHITE
    return page


def _options(badge: "Badge", number: int, talks: "Sequence[int]", place: int) -> Page:
    def toggle() -> Page:
        picks = [each for each in badge.pack.picks if each != talks[place]]
        if len(picks) == len(badge.pack.picks):
            picks.append(talks[place])
        if len(picks) > MAX_PICKS:
            drop = ("your picks", lambda: _talk(badge, _OWN, badge.pack.picks, 0))
            return Page("No room", ["You have %d talks. Drop one first." % MAX_PICKS], tap=drop, colour=AMBER)
        try:
            pick(badge, picks)
        except OSError:
            return Page("Not saved", ["The flash is full or failing. Ask at the desk."], colour=AMBER)
        return _talk(badge, number, talks, place)

    options: list[Choice] = [
        ("Drop it" if talks[place] in badge.pack.picks else "Pick it", toggle),
        ("Other tracks", lambda: track(badge, number)),
        ("Previous talk", lambda: _talk(badge, number, talks, (place - 1) % len(talks))),
        ("Done", None),
    ]
    return Page("This talk", options=options)


def _page(title: str, lines: "list[str]", tap: "Choice", hold: "Choice") -> Page:
    page = Page(title, lines, tap=tap, hold=hold)
    page.lit_ms = _LIT_MS
    return page


def _fitted(badge: "Badge", words: str, spare: int) -> "list[str]":
    """Cut to one screenful less `spare` lines, so that one tap always moves on."""
    surface = badge.menu.surface
    assert surface
    room = max((surface.height - 22) // 10 - spare, 1)
    lines = wrap(words, surface.width - 2)
    return (
        lines
        if len(lines) <= room
        else lines[: room - 1] + [wrap(lines[room - 1], surface.width - 9)[0] + "…"]
    )
