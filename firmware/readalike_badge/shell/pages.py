"""The pages of an ordinary day: at rest, an alert, a meeting, a notice."""

from .menu import Page

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .badge import Badge

GREEN = (40, 255, 90)
BLUE = (70, 170, 255)
AMBER = (255, 170, 0)
RED = (255, 50, 40)
PROBLEM_BLINK = (RED, 3, 60, 4000)
MUTE_S = 3600

_NOTICES = {
    "table": ("Unknown table nearby", "Badges here use another table. Sync to fetch it."),
    "version": ("Newer badges nearby", "Update readalike and flash this badge to meet them."),
    "key": ("Other group nearby", "Badges here do not use the same group key as this one."),
}
_MEETING_LINES = {
    "waving": "You waved.",
    "waved": "Someone waves at you.",
    "swapping": "Waiting for their press.",
    "swapped": "Swapped.",
}


def home(badge: "Badge") -> Page:
    core = badge.core
    battery = "" if badge.battery is None else "battery %d%%" % badge.battery
    menu = ("menu", lambda: _settings(badge))
    if badge.problem:
        return Page("Problem", [badge.problem], tap=menu, colour=RED, blink=PROBLEM_BLINK, corner=battery)
    if badge.pack.talks and not badge.pack.shared and badge.menu.surface:
        from ..talks.pages import invitation

        return invitation(badge, menu)
    muted_s = core.muted_s()
    on_air = "Listening only" if core.listen_only else "%d on the air" % badge.pack.shared
    text = [
        "%d nearby, %d in the inbox" % (core.neighbours(), len(badge.inbox)),
        "Table: " + ", ".join(table.name() for table in badge.pack.tables),
        on_air + (", muted %d min" % ((muted_s + 59) // 60) if muted_s else ""),
        badge.notice,
    ]
    hold = ("unmute" if muted_s else "mute", lambda: mute(badge, 0 if muted_s else MUTE_S))
    blink = (BLUE, 2 if muted_s else 1, 400, 3000)
    return Page("readalike", text, tap=menu, hold=hold, colour=BLUE, blink=blink, corner=battery)


def _settings(badge: "Badge") -> Page:
    from .settings_pages import main_menu

    return main_menu(badge)


def mute(badge: "Badge", seconds: int) -> Page:
    badge.core.mute(seconds)
    return home(badge)


def find(found: dict) -> Page:
    """An entry of the inbox, with no actions yet."""
    if found["kind"] == "table":
        return notice("table")
    if found["kind"] == "swap":
        text = [found["title"] or "(no title)", found["link"], found["contact"]]
        return Page("Swapped", text, colour=GREEN, blink=(GREEN, 1, 1500, 3000))
    own = found["own_document"] and "Like your “%s”" % found["own_document"]
    text = [found["topic"] + ":", ", ".join(found["keywords"]), own]
    if found.get("title"):  # a talk of the programme
        same = found["title"] == found["own_document"]
        text = ["%s picked “%s”" % ("You both" if same else "They", found["title"]), "" if same else own]
    if found.get("private"):
        text.append("Like a private document.")
    return Page("Pretend match" if found.get("pretend") else "A match nearby", text, colour=GREEN)


def alert(badge: "Badge", found: dict) -> Page:
    page = find(found)
    page.blink = (GREEN, 4, 60, 1000)
    page.tap = ("options", lambda: actions(badge, found, ("Close", None)))
    page.hold = ("wave", lambda: _wave(badge, found))
    return page


def actions(badge: "Badge", found: dict, leave: tuple) -> Page:
    options = [
        leave,
        ("Not this again", lambda: badge.core.not_again(_for_core(found))),
        ("Mute for an hour", lambda: mute(badge, MUTE_S)),
        ("Wave", lambda: _wave(badge, found)),
    ]
    return Page("This match", options=options, colour=GREEN)


def _for_core(found: dict) -> dict:
    return dict(found, id=found["match"], own=found["own_document"] or None)


def _wave(badge: "Badge", found: dict) -> "Page | None":
    if badge.core.wave(_for_core(found)):
        return None  # the meeting's own page follows
    why = "Listen-only is on, so nothing is sent." if badge.core.listen_only else "Try again in a while."
    return Page("No wave", [why], colour=AMBER, blink=(AMBER, 2, 60, 2000))


def meeting(badge: "Badge", view: dict) -> Page:
    state, colour = view["state"], tuple(view["rgb"])
    can_swap = state in ("waving", "waved")
    text = ["They offer to swap." if can_swap and view["asked"] else _MEETING_LINES[state]]
    if can_swap and view["own"]:
        text.append("A swap sends “%s”" % view["own"])
    warmth = "searching" if view["rssi"] is None else ("colder", "steady", "warmer")[view["warmth"] + 1]
    # Like a Geiger counter: from a flash every two seconds at -95 dBm to five a second at -45.
    period_ms = 2000 if view["rssi"] is None else min(2000, max(200, 200 - (view["rssi"] + 45) * 36))
    return Page(
        view["colour"],
        text,
        tap=("end", lambda: _leave(badge)),
        hold=("swap", badge.core.swap) if can_swap else ("", None),
        colour=(max(colour[0], 80), max(colour[1], 80), max(colour[2], 80)),  # light enough for black text
        blink=(colour, 1, period_ms // 2, period_ms),
        corner=warmth,
        word=view["word"],
    )


def _leave(badge: "Badge") -> Page:
    return Page("End this meeting?", options=[("End it", badge.core.dismiss), ("Carry on", None)])


def notice(about: str) -> Page:
    title, advice = _NOTICES[about]
    return Page(title, [advice], colour=AMBER, blink=(AMBER, 2, 60, 2000))
