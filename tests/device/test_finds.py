import csv
import io
import json
import re
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from readalike.finds import Find, FindStore, export
from readalike.finds.heard import MAX_TABLES, Heard

FIXTURES = Path(__file__).parents[1] / "fixtures"
ALERT = Find(
    "1", "alert", "2027-01-05", "Birds", ("hawk", "owl"), "My draft", True, 120, summary="aa", table="bb"
)
SWAP = Find(
    "2",
    "swap",
    "2027-01-05",
    title="Owls & co",
    link="https://doi.org/10.1234/a_b",
    contact="@owl",
    summary="aa",
    table="bb",
)
from_the_air = st.text(st.sampled_from("{}\\%$#&_^~@=+-;,\"' \t\r\n\x1b\u202eaé"), max_size=12)


def test_a_swap_joins_its_alert_and_nothing_is_stored_twice(run):
    assert FindStore().add([ALERT]) == [ALERT]
    assert FindStore().add([ALERT, SWAP, SWAP]) == [SWAP]
    (find,) = json.loads(run("inbox", "--json")[1])
    assert (find["title"], find["own_document"], find["keywords"]) == (
        "Owls & co",
        "My draft",
        ["hawk", "owl"],
    )
    listing = run("inbox")[1]
    assert all(text in listing for text in ("Birds: hawk, owl", 'like your private "My draft"', "from @owl"))


def test_a_bibliography_has_the_swapped_documents_and_no_title_of_ones_own(run):
    FindStore().add([ALERT, SWAP, Find("3", "alert", "2027-01-05")])
    _, output, errors = run("inbox", "--bibtex")
    assert (output.count("@misc"), "My draft" in output, "Left out 1 find" in errors) == (1, False, True)
    assert "title = {{Owls \\& co}}" in output
    assert "doi = {10.1234/a_b}" in output


@given(from_the_air, from_the_air, from_the_air, st.sampled_from(["", "https://a/", "doi:10.1234/"]))
def test_bibtex_has_only_our_own_braces_and_commands(title, link, contact, scheme):
    text = export.to_bibtex(
        [Find("1", "swap", "today", title="T" + title, link=scheme + link, contact=contact)]
    )
    _, *fields, end = text.splitlines()
    assert end == "}"
    for field in fields:
        name, value = re.fullmatch(
            r"  (\w+) = \{\{?(.*)\},", re.sub(r"\{\\text[a-z]+\}|\\[#$%&_]", "", field)
        ).groups()
        special = "{}\\" if name in ("url", "doi") else "{}\\%$#&_^~"
        assert not set(value.removesuffix("}") if name == "title" else value) & set(special)


@given(from_the_air, from_the_air, st.sampled_from(",;\t"))
def test_no_cell_is_a_formula_whatever_the_spreadsheet_splits_on(title, contact, separator):
    text = export.to_csv([Find("1", "swap", "today", title=title, contact=contact)])
    _, row = csv.reader(io.StringIO(text), delimiter=separator)
    assert not [cell for cell in row if cell.strip().startswith(("=", "+", "-", "@"))]


def test_the_listing_does_not_act_on_the_terminal(run):
    FindStore().add([Find("1", "swap", "today", title="\x1b[2Jgone\u202e", contact="a\rb")])
    assert not set(run("inbox")[1]) & set("\x1b\r\u202e")


def test_a_file_takes_its_format_from_its_name_and_is_not_overwritten_unasked(run, tmp_path):
    FindStore().add([Find("1", "swap", "today", title="Ñandú")])
    assert run("inbox", "-o", tmp_path / "finds.CSV")[0] == 0
    assert (
        next(csv.DictReader((tmp_path / "finds.CSV").read_text("utf-8-sig").splitlines()))["title"] == "Ñandú"
    )
    (tmp_path / "thesis.bib").write_text("years of work")
    assert "exists" in run("inbox", "-o", tmp_path / "thesis.bib")[2]
    assert (tmp_path / "thesis.bib").read_text() == "years of work"
    assert "names no format" in run("inbox", "-o", tmp_path / "finds.txt")[2]


def test_clearing_asks_first(run):
    FindStore().add([ALERT])
    assert (run("inbox", "--clear")[0], FindStore().read()) == (1, [ALERT])
    assert (run("inbox", "--clear", "--yes")[0], FindStore().read()) == (0, [])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('"version": 2', "Upgrade"),
        ('"version": 1, "finds": [{"id": 1, "kind": "", "fetched": "", "keywords": []}]', "damaged"),
    ],
)
def test_a_newer_or_damaged_store_is_refused(run, content, message):
    FindStore().path.write_text(f'{{"format": "readalike-finds", {content}}}')
    assert message in run("inbox")[2]


def test_a_crowd_is_replaced_only_by_real_news():
    def crowd(start, count=100):
        return [number.to_bytes(30) for number in range(start, start + count)]

    heard = Heard()
    for sample, kept in ((crowd(0), 0), (crowd(10), 0), (crowd(500, 20), 0), (crowd(40), 40)):
        heard.note_crowd("bb", sample)
        assert heard.crowd(b"\xbb") == crowd(kept)


def test_strangers_cannot_fill_the_list_of_tables():
    heard = Heard()
    heard.note_tables([f"{number:016x}" for number in range(1000)])
    assert (len(heard.tables), heard.tables[0]) == (MAX_TABLES, f"{999:016x}")


def test_format_1_opens(home):
    assert FindStore(FIXTURES / "finds-1.json").read()[0].title == "Owls & co"
    shutil.copy(FIXTURES / "heard-1.json", home / "heard.json")
    assert len(Heard.load().crowd(bytes.fromhex(Heard.load().tables[0]))) == 8
