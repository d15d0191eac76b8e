"""The explorer in Chromium, on a computer with no `micropython`."""

import json
import re
import shutil

import pytest
from playwright.sync_api import expect

from readalike.finds import Find, FindStore
from ui.support import CHROMIUM_FLAGS, MARKUP, demo_file, serving, watched

SPANISH = (
    "Las aves construyen el nido en los árboles y ponen allí sus huevos. El águila, el halcón y la lechuza "
    "son pájaros con un pico fuerte, plumas oscuras y grandes alas."
)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    home = tmp_path_factory.mktemp("explorer") / "home"
    with serving(READALIKE_HOME=home, PATH="") as running:
        running.home = home
        yield running


@pytest.fixture(scope="module")
def browser(chromium, tool):
    with chromium.launch(executable_path=tool("chromium"), args=CHROMIUM_FLAGS) as launched:
        yield launched


@pytest.fixture
def page(browser, server, monkeypatch):
    """Each test starts with an empty home, which the commands in it share with the server."""
    shutil.rmtree(server.home, ignore_errors=True)
    monkeypatch.setenv("READALIKE_HOME", str(server.home))
    with browser.new_context() as context, watched(context.new_page()) as opened:
        opened.visit = lambda view: opened.goto(f"{server.address}#{view}")
        yield opened


def choose(page, label, title):
    """By keyboard alone."""
    page.get_by_role("button", name=label).press("Enter")
    page.keyboard.type(title)
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name=label)).to_contain_text(title)


def test_the_three_views_by_keyboard(page):
    page.visit("topics")
    choose(page, "Document", "Cuckoo")
    bars = page.locator("[data-key]")
    expect(bars.first).to_contain_text("Birds")
    expect(page.locator(".why")).to_contain_text("Why “Birds”")
    expect(page.locator("mark", has_text="cuckoos").first).to_be_visible()

    bars.first.press("ArrowDown")
    expect(bars.nth(1)).to_be_focused()
    page.locator("[data-key=Biology]").press("Enter")
    page.locator(".why").get_by_role("button", name="Birds").press("Enter")
    expect(page.locator(".why h2")).to_have_text("Why “Birds”")

    page.get_by_role("link", name="in the dictionary").press("Enter")
    expect(page.get_by_role("columnheader")).to_have_text(["English", "Spanish", "French", "Link"])
    page.get_by_role("treeitem", name=re.compile("^Birds")).press("ArrowLeft")
    page.keyboard.press("ArrowLeft")
    expect(page.get_by_role("treeitem", name=re.compile("^Biology"))).to_have_attribute(
        "aria-expanded", "false"
    )


def test_a_pasted_spanish_text_is_compared_under_an_aspect(page):
    page.visit("compare")
    choose(page, "Document A", "Sandpiper")
    page.get_by_role("button", name="Document B").click()
    page.get_by_role("button", name="Use the text").click()
    expect(page.get_by_role("alert")).to_contain_text("There is no text")
    page.get_by_role("textbox", name="Text").fill(SPANISH)
    page.get_by_role("button", name="Use the text").click()
    expect(page.get_by_role("button", name="Document B")).to_contain_text("Las aves")
    expect(page.locator("[aria-busy=true]")).to_have_count(0)
    expect(page.locator(".pair > :first-child")).to_contain_text("Birds")

    page.get_by_label("Aspect").select_option("Astronomy")
    expect(page.locator(".verdict")).to_contain_text("the distance says little")
    page.locator(".verdict").get_by_role("button", name="Biology").click()
    expect(page.locator(".verdict h2").first).to_have_text("Distance in Biology")
    page.get_by_label("Profile").fill("Brids=2")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert").first).to_contain_text("Did you mean 'Birds'?")


def test_sharing_shows_its_preview_and_holds_drafts_back(page, run, tmp_path):
    draft = tmp_path / "draft.md"
    draft.write_text(
        "# My draft\n\n" + demo_file("axle").read_text(encoding="utf-8").split("\n\n")[1], "utf-8"
    )
    run("add", demo_file("cuckoo"), draft)

    def shared():
        return [one["title"] for one in json.loads(run("list", "--shared", "--json")[1])]

    page.visit("library")
    page.get_by_role("button", name="Share those listed").click()
    preview = page.get_by_role("dialog")
    expect(preview.locator(".chip")).to_have_text(json.loads(run("show", "Cuckoo", "--json")[1])["keywords"])
    expect(preview).to_contain_text("Left out 1 document")
    assert shared() == []
    preview.get_by_role("button", name="Share 1 document").click()
    expect(page.get_by_role("status")).to_contain_text("Shared 1 document")
    assert shared() == ["Cuckoo"]

    page.get_by_role("button", name="My draft").click()
    expect(page.locator(".detail")).to_contain_text("may be a draft")
    page.get_by_role("button", name="Cuckoo").click()
    page.get_by_role("button", name="Stop sharing").click()
    expect(page.get_by_role("status")).to_contain_text("until its next")
    assert shared() == []


def test_text_from_documents_and_the_air_stays_text(page, run, tmp_path):
    listed = tmp_path / "list.jsonl"
    text = f"{MARKUP} {demo_file('cuckoo').read_text(encoding='utf-8')}"
    title = "&lt;b&gt; 1 < 2 <img src=x onerror=window.ran=1"
    listed.write_text(json.dumps({"title": title, "text": text}))
    run("add", listed)
    (stored,) = json.loads(run("list", "--json")[1])
    assert "<img" in stored["title"]
    hostile = {"title": MARKUP, "link": "javascript:window.ran=1", "contact": "=1+1\u202egpj.exe"}
    FindStore().add([Find("1", "swap", "2027-01-01", MARKUP, (MARKUP,), **hostile)])

    page.visit("topics")
    choose(page, "Document", "onerror")
    for view in ("topics", "compare", "library"):
        page.visit(view)
        expect(page).to_have_title(re.compile(view, re.IGNORECASE))
        expect(page.locator("main")).to_contain_text(stored["title"])
        expect(page.locator("[aria-busy=true]")).to_have_count(0)
        assert page.locator("main :is(img, script, b)").count() == 0
    page.visit("inbox")
    expect(page.locator(".find h3")).to_have_text(MARKUP)
    assert page.locator("main :is(img, script, a)").count() == 0
    assert "\u202e" not in page.inner_text("main")
    with page.expect_download() as download:
        page.get_by_role("button", name="Export CSV").click()
    assert download.value.path().read_text(encoding="utf-8-sig") == run("inbox", "--csv")[1]


def test_two_badges_meet_wave_and_swap(page):
    page.visit("badges")
    left, right = (page.get_by_role("region", name=f"The {side} badge") for side in ("left", "right"))

    def hold_until(badge, text):
        """A badge ignores a hold in the first second of a page that it put up by itself."""
        clock = page.locator(".between output")
        for _ in range(2):
            expect(clock).not_to_have_text(clock.inner_text())
        badge.get_by_role("button", name="Hold").press("Enter")
        expect(badge.get_by_role("status")).to_contain_text(text)

    expect(left.get_by_role("status")).to_contain_text("A match nearby")
    expect(left.locator(".light.lit")).to_be_visible()
    alert = left.locator("img").get_attribute("src")
    hold_until(left, "You waved")
    assert left.locator("img").get_attribute("src") != alert
    expect(right.get_by_role("status")).to_contain_text("waves at you")
    signs = [badge.get_by_role("status").text_content().split(" · ")[:2] for badge in (left, right)]
    assert signs[0] == signs[1]
    hold_until(left, "Waiting for their press")
    hold_until(right, "astronomer@example.org")
    expect(left.get_by_role("status")).to_contain_text("stargazer@example.org")


@pytest.mark.parametrize("scheme, width", [("light", 1280), ("dark", 380)])
def test_every_view_works_with_an_empty_library(page, scheme, width):
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 700})
    views = {"topics": "mark", "dictionary": ".links", "compare": ".distance", "library": ".bits"}
    for view, part in (views | {"inbox": ".empty", "badges": ".glass img"}).items():
        page.visit(view)
        expect(page.locator(part).first).to_be_visible()
        assert page.get_by_role("alert").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= width
    red = int(
        re.findall(r"\d+", page.evaluate("getComputedStyle(document.documentElement).backgroundColor"))[0]
    )
    assert (red < 128) == (scheme == "dark")
