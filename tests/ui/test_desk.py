"""The desk in Chromium, with a virtual board."""

import base64
import io
import json
import shutil
from contextlib import contextmanager

import psutil
import pytest
import zxingcpp
from PIL import Image
from playwright.sync_api import expect

from readalike.device import virtual
from readalike.errors import ReadalikeError
from readalike.pack import PackFiles
from readalike.settings import Settings
from readalike.ui.desk.counter import Counter
from readalike.ui.packing import Carried, pack_of
from readalike_badge.pack import Pack
from readalike_badge.shell.storage import Folder, Inbox
from ui.support import CHROMIUM_FLAGS, MARKUP, demo_file, serving, temporary_files_in, watched

OPEN_TITLE, OPEN_ABSTRACT = "Quillwort axles", demo_file("axle").read_text(encoding="utf-8").split("\n\n")[1]
PRIVATE_TITLE = "Zymurgic insulin"
PRIVATE_ABSTRACT = (
    "Patients with diabetes depend on xanthic insulin for the treatment of their disease. "
    "We study the clinical safety of pumps, and the symptoms that doctors record in hospitals."
)
CONTACT = "first.wearer@example.org"
SWAP = {"kind": "swap", "title": "Vellichor " + MARKUP, "link": "https://example.org/vellichor"}
TRACES = ("Quillwort", "Zymurgic", "xanthic", "first.wearer", "ellichor")
SAVE_PICKER = """window.showSaveFilePicker = async () =>
    ({createWritable: () => ({write(text) { window.saved = text }, close() {}})})"""


def flash():
    return virtual.folder_of("default") / "flash"


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def traces_in(*folders):
    return {
        trace
        for folder in folders
        for data in files_in(folder).values()
        for trace in TRACES
        if trace.encode() in data or trace.encode("utf-16-le") in data
    }


def on_badge():
    pieces = {path.name: data for path, data in files_in(flash() / "pack").items()}
    pack = Pack(PackFiles(pieces["manifest"], pieces).readinto)
    return {bytes(pack.summaries(0, number, 1)) for number in range(pack.shared)}, pack.settings


def add_find(find):
    """As the firmware stores one."""
    find = dict(find)
    assert Inbox(Folder(str(flash() / "data"))).add(find)
    return find["id"]


def readers(server):
    children = psutil.Process(server.process.pid).children()
    return {child.pid for child in children if "spawn_main" in " ".join(child.cmdline())}


@contextmanager
def desk_page(chromium, tool, server, profile):
    """A browser that keeps its profile on disk, as the organiser's does."""
    launch = chromium.launch_persistent_context
    with launch(profile, executable_path=tool("chromium"), args=CHROMIUM_FLAGS) as context:
        context.add_init_script(SAVE_PICKER)
        with watched(context.new_page()) as page:
            page.goto(server.address)
            yield page


def press(page, name):
    page.get_by_role("button", name=name).click()


def paste(page, title, abstract):
    page.get_by_label("Title", exact=True).fill(title)
    page.get_by_label("Abstract").fill(abstract)
    press(page, "Add this paper")


def assert_blank(page):
    expect(page.get_by_role("button", name="Make this badge mine")).to_be_disabled()
    page.get_by_label("Contact line").press("ControlOrMeta+z")
    assert page.locator("input:checked, .offers li").count() == 0
    assert not any(
        page.locator("input:not([type=checkbox]), textarea").evaluate_all("all => all.map(one => one.value)")
    )
    assert not [trace for trace in TRACES if trace in page.content() + page.url]
    assert page.context.storage_state(indexed_db=True) == {"cookies": [], "origins": []}
    assert page.evaluate("sessionStorage.length") == 0


def test_two_attendees_in_a_row_with_nothing_carried_over(
    chromium, tool, micropython, event, event_file, home, tmp_path
):
    scratch, cache, profile = tmp_path / "scratch", tmp_path / "cache", tmp_path / "profile"
    talks = {talk.title: event.table.summarize([talk.full_text])[0] for talk in event.talks}
    arguments = ("--desk", "--event", event_file, "--port", "virtual")
    with (
        serving(*arguments, READALIKE_CACHE=cache, **temporary_files_in(scratch)) as server,
        desk_page(chromium, tool, server, profile) as page,
    ):
        # The first attendee ticks a talk, and pastes two papers, of which one is delicate.
        expect(page.locator(".welcome")).to_contain_text(event.name)
        expect(page.get_by_label("Grußwort")).to_be_disabled()
        expect(page.get_by_label(MARKUP)).to_be_visible()
        page.get_by_label("Cuckoo").check()
        expect(page.locator(".offers .chip")).to_have_text(event.table.reveals(talks["Cuckoo"]))
        page.get_by_text("Or paste").click()
        paste(page, OPEN_TITLE, OPEN_ABSTRACT)
        paste(page, PRIVATE_TITLE, PRIVATE_ABSTRACT)
        expect(page.locator(".basket")).to_contain_text("2 choices on the air, 1 private")
        page.get_by_label("Contact line").fill(CONTACT)
        page.get_by_label("Alerts").select_option("strict")
        assert readers(server)
        press(page, "Make this badge mine")
        expect(page.get_by_role("heading", name="The badge is yours")).to_be_visible()
        assert not readers(server)
        assert not [trace for trace in TRACES if trace in page.content()]
        summaries, settings = on_badge()
        assert summaries == {talks["Cuckoo"], *event.table.summarize([f"{OPEN_TITLE}\n{OPEN_ABSTRACT}"])}
        assert (settings["contact"], settings["strictness"]) == (CONTACT, "strict")
        assert (settings["channel"], settings["group_key"]) == (event.channel, event.group_key)
        assert traces_in(flash()) == {"Quillwort", "first.wearer"}
        add_find(SWAP)

        # The second finds an empty page, and cannot have a badge that is still the first one's.
        press(page, "Next attendee")
        assert_blank(page)
        page.get_by_label("Messier 87").check()
        press(page, "Make this badge mine")
        expect(page.get_by_role("alert")).to_contain_text("still someone's")
        assert on_badge() == (summaries, settings)

        # The badge comes back. A find that it makes meanwhile stops the wipe.
        page.get_by_role("link", name="Return a badge").click()
        press(page, "Read the badge")
        expect(page.locator(".find h3")).to_have_text(SWAP["title"])
        expect(page.get_by_role("button", name="Wipe the badge")).to_be_disabled()
        code = Image.open(io.BytesIO(base64.b64decode(page.get_attribute(".code", "src").partition(",")[2])))
        assert zxingcpp.read_barcode(code.resize((4 * code.width, 4 * code.height), 0)).text == SWAP["link"]
        press(page, "Save JSON")
        assert [find["link"] for find in json.loads(page.evaluate("window.saved"))] == [SWAP["link"]]
        add_find({"kind": "alert", "topic": "Birds", "keywords": ["nest"]})
        page.get_by_label("I have my finds").check()
        press(page, "Wipe the badge")
        expect(page.get_by_role("alert")).to_contain_text("new finds")
        assert "ellichor" in traces_in(flash())
        press(page, "Read it again")
        expect(page.locator(".find")).to_have_count(2)
        page.get_by_label("I have my finds").check()
        press(page, "Wipe the badge")
        expect(page.get_by_role("heading", name="The badge is wiped")).to_be_visible()

        # Now the second attendee gets that same board.
        page.get_by_role("link", name="Get a badge").click()
        assert_blank(page)
        page.get_by_label("Messier 87").check()
        press(page, "Make this badge mine")
        expect(page.get_by_role("heading", name="The badge is yours")).to_be_visible()
        summaries, settings = on_badge()
        assert (summaries, settings["contact"], settings["strictness"]) == (
            {talks["Messier 87"]},
            "",
            "normal",
        )
        assert not list(scratch.iterdir())

    assert files_in(profile)
    assert traces_in(home, scratch, profile) == set()
    assert [path.name for path in home.iterdir()] == ["virtual"]  # which is the board itself
    assert [path.name for path in cache.iterdir()] == ["firmware"]  # compiled code, and no vectors


def test_an_attendee_who_walks_away_is_forgotten(chromium, tool, run, event, event_file, tmp_path):
    assert run("event", "join", event_file)[0] == 0
    with (
        serving("--desk", "--port", "virtual") as server,
        desk_page(chromium, tool, server, tmp_path) as page,
    ):
        page.clock.install()
        page.reload()
        page.get_by_text("Or paste").click()
        paste(page, PRIVATE_TITLE, PRIVATE_ABSTRACT)
        expect(page.locator(".basket")).to_contain_text("touches on health")
        page.get_by_label("Abstract").fill(PRIVATE_ABSTRACT)
        (reader,) = readers(server)
        with page.expect_navigation():
            page.clock.fast_forward("05:01")
        assert_blank(page)
        assert not psutil.pid_exists(reader)


def test_no_find_is_lost_or_stored_by_mistake(micropython, event, home):
    (digest,) = event.table.digest([OPEN_ABSTRACT])
    nobodys, someones = (
        pack_of([Carried("Axle", "", digest, shared=True)], event.table, Settings(), owner)
        for owner in ("", "a")
    )
    counter = Counter("virtual", None)
    counter.hand_out(nobodys)
    found = add_find(SWAP)
    with pytest.raises(ReadalikeError, match="still someone's"):
        counter.hand_out(someones)

    shutil.copytree(flash(), virtual.folder_of("other") / "flash")
    with pytest.raises(ReadalikeError, match="not the badge that was read"):
        Counter("virtual:other", None).wipe(counter.read().serial, [found])
    assert traces_in(flash()) == traces_in(virtual.folder_of("other")) == {"ellichor"}
    assert [path.name for path in home.iterdir()] == ["virtual"]
