"""From two people's libraries, through their buttons and a lossy link, to each one's `readalike inbox`."""

import json
import os
import random

import pytest

from firmware.support import Random  # which also provides cryptolib
from readalike.device import virtual
from readalike_badge.shell.badge import Badge
from readalike_badge.ticks import add

pytestmark = pytest.mark.usefixtures("micropython")

HOCKEY = (
    "In the NHL hockey playoffs the Leafs met the Bruins, whose goalie stopped the puck in every period. "
    "The Rangers and the Penguins also won their games, and each team scored twice late in the season. "
)
SPACE = (
    "NASA will launch the shuttle into orbit, and its lunar spacecraft will take a satellite to the moon. "
    "Later a mission to Mars will carry solar panels, and its rocket will return the payload to Earth. "
)
KEY = "ab" * 16


class Wearer:
    def __init__(self, run, monkeypatch, home, shared, private, settings):
        self._run, self._monkeypatch, self._home = run, monkeypatch, home
        self.command("table", "use", "paper")
        for title, text in (shared | private).items():
            path = home / f"{title}.bib"
            path.write_text(
                f"@misc{{a, title={{{title}}}, doi={{10.1000/{title}}}, abstract={{{text * 4}}}}}"
            )
            self.command("add", path)
        for title in shared:
            self.command("share", title, "--yes")
        self.command("settings", "--strictness", "many", "--contact", f"{home.name}@example.org", *settings)
        self.command("flash", "--port", "virtual")
        self.badge, self.sent = Badge(str(virtual.folder_of("default") / "flash"), 0, None), b""
        with monkeypatch.context() as patch:
            patch.setattr(os, "urandom", Random(home.name))
            self.badge.start()

    def command(self, *arguments):
        self._monkeypatch.setenv("READALIKE_HOME", str(self._home))
        status, output, errors = self._run(*arguments)
        assert status == 0, errors
        return output

    @property
    def page(self):
        return self.badge.menu.page

    def hold(self, label):
        assert self.page.hold[0] == label
        self.badge.menu.press(self.badge.now, True)

    def evening(self):
        self.command("sync", "--port", "virtual")
        return json.loads(self.command("inbox", "--json"))


def near(wearers, until, seconds=200):
    """Three frames in ten are lost, and a radio that is off hears nothing."""
    chance = random.Random(0)
    for _ in range(seconds * 100):
        for sender, receiver in (wearers, wearers[::-1]):
            for frame in sender.badge.tick(add(sender.badge.now, 10)):
                sender.sent += frame
                core = receiver.badge.core
                if core.schedule.ready and chance.random() > 0.3:
                    core.receive(receiver.badge.now, sender.badge.core.address, frame, len(frame), -60)
        if until():
            return True
    return False


@pytest.mark.parametrize("settings", [(), ("--group-key", KEY)])
def test_a_swap_reaches_both_inboxes_and_nothing_private_leaves(run, monkeypatch, tmp_path, settings):
    # Without the key, Ann's interest in hockey rests on a private draft, so Bob has nothing to match.
    anns = ({"Goalies": HOCKEY}, {"Draft": SPACE}) if settings else ({"Orbits": SPACE}, {"Draft": HOCKEY})
    ann = Wearer(run, monkeypatch, tmp_path / "ann", *anns, settings)
    bob = Wearer(run, monkeypatch, tmp_path / "bob", {"Playoffs": HOCKEY}, {}, settings)
    both = ann, bob

    assert near(both, lambda: ann.page and ann.page.title == "A match nearby")
    near(both, lambda: False, 2)
    ann.hold("wave")
    assert near(both, lambda: all(one.page and one.page.word for one in both))
    assert (ann.page.title, ann.page.word) == (bob.page.title, bob.page.word)
    near(both, lambda: False, 2)
    ann.hold("swap")
    near(both, lambda: False, 20)
    assert "offer" in bob.page.text[0] and b"example.org" not in ann.sent + bob.sent
    bob.hold("swap")
    assert near(both, lambda: all(one.page.title == "Swapped" for one in both))

    (hers,), (his,) = ann.evening(), bob.evening()
    assert (hers["title"], hers["contact"]) == ("Playoffs", "bob@example.org")
    assert "10.1000/Playoffs" in hers["link"] and "Playoffs" in ann.command("inbox", "--bibtex")
    assert hers["own_document"] == ("Goalies" if settings else "Draft")
    assert (his["title"], his["contact"]) == ("Goalies" if settings else "", "ann@example.org")
    assert b"Draft" not in ann.sent and (b"example.org" in ann.sent) != bool(settings)
