"""The plain file and the stored dictionary."""

import contextlib
import unicodedata
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from readalike.errors import ReadalikeError
from readalike.hierarchy import Dictionary, plain, views
from readalike.table import file

FIXTURE = Path(__file__).parents[1] / "fixtures" / "dictionary-1"
PIECES = [
    "topic ",
    "words ",
    "en:",
    "es:",
    "A",
    "B",
    "owl",
    " -> ",
    "|",
    "=",
    "0",
    "1e9",
    ",",
    "\n",
    "%",
    " ",
]
NAMES = st.text(min_size=1, max_size=8).map(lambda name: unicodedata.normalize("NFC", name))


def use(dictionary):
    """Whatever a parser accepts, everything else must be able to work with."""
    assert all(group.spellings for node in views.tree(dictionary) for group in node.keywords)
    plain.to_text(dictionary)
    with contextlib.suppress(ReadalikeError):  # it may know none of these words
        reading = views.Reading(dictionary, "owl hawk bird of prey", "all")
        assert views.histogram(reading)
        assert views.comparison(reading, reading).distance == 0


def test_an_export_loads_back_unchanged(small, default):
    for dictionary in (small, default):
        again = plain.parse(plain.to_text(dictionary), "export")
        assert (again.graph.topics, again.graph.links) == (dictionary.graph.topics, dictionary.graph.links)
        assert (again.keywords, again.credits) == (dictionary.keywords, dictionary.credits)
        assert (again.links != dictionary.links).nnz == 0


@given(st.lists(NAMES, min_size=6, max_size=6, unique=True))
def test_any_name_survives_both_formats(small, names):
    renamed = replace(small, graph=type(small.graph)(names, small.graph.links))
    assert plain.parse(plain.to_text(renamed), "export").graph.topics == tuple(names)
    assert Dictionary.from_bytes(renamed.to_bytes(), "stored").graph.topics == tuple(names)


def test_a_later_line_changes_the_links_of_one_keyword(small_file):
    edited = plain.parse(small_file.read_text("utf-8") + "WORDS en: Hawk -> Weapons = 0,9\n", "edited")
    hawk, falcon = (edited.keywords[code][word] for code, word in (("en", "hawk"), ("fr", "faucon")))
    links = edited.links.toarray()[:, [edited.graph.place["Birds"], edited.graph.place["Weapons"]]]
    assert (links[hawk].tolist(), links[falcon].tolist()) == ([0.8, 0.9], [0.8, 0.1])


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        ("topic Biology -> Horses", r"a cycle, .*Mammals \(line 7\).*"),
        ("topic Birds -> Birds", r"a cycle, Birds \(line 19\) -> Birds"),
        ("topic Fish -> Bilogy", "unknown parent 'Bilogy'"),
        ("words en: cod -> Fish", "unknown parent 'Fish'"),
        ("words en: cod -> Sea%0Afish", "unknown parent 'Sea fish'"),
        ("words en: cod -> Birds = -1", "'-1' is no weight"),
        ("words en: cod -> Birds = nan", "'nan' is no weight"),
        ("words en: cod -> Birds = 101", "'101' is no weight"),
        ("words de: Dorsch -> Birds", "put en:, es: or fr:"),
        ("words en: cod es: bacalao -> Birds", r"put keywords"),
        ("words en: " + "cod " * 13 + "-> Birds", "put keywords of up to 12 words"),
        ("words en: cod", "write 'topic NAME"),
        ("words en: cod -> |", "write 'topic NAME"),
        ("cod -> Birds", "write 'topic NAME"),
        ("version 2", "this readalike reads version 1 only"),
    ],
)
def test_a_fault_is_named_with_its_line(small_file, line, fault):
    with pytest.raises(ReadalikeError, match=f"^edited, line 19: {fault}"):
        plain.parse(small_file.read_text("utf-8") + line, "edited")


def test_too_deep_or_empty_a_dictionary_is_refused():
    chain = [f"topic t{level} -> t{level + 1}" for level in range(2000)]
    with pytest.raises(ReadalikeError, match="over 32 levels"):
        plain.parse("\n".join([*chain, "topic t2000", "words en: owl -> t0"]), "deep")
    with pytest.raises(ReadalikeError, match="has no keywords"):
        plain.parse("topic Biology", "empty")


@pytest.mark.parametrize(
    ("encoding", "line_end"), [("utf-8-sig", "\r"), ("utf-16", "\r\n"), ("cp1252", "\r\n")]
)
def test_an_editor_may_save_it_its_own_way(small, small_file, tmp_path, encoding, line_end):
    path = tmp_path / "saved.txt"
    path.write_text(small_file.read_text("utf-8"), encoding, newline=line_end)
    assert plain.read(path).keywords == small.keywords


def test_a_binary_file_is_named():
    with pytest.raises(ReadalikeError, match="dictionary-1: it holds binary data"):
        plain.read(FIXTURE)


@settings(max_examples=400)
@given(st.booleans(), st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=14).map("".join))
def test_any_text_is_a_dictionary_or_a_fault(after_a_sound_start, text):
    start = "topic A\ntopic B\nwords en: owl -> A\n" if after_a_sound_start else ""
    try:
        dictionary = plain.parse(start + text, "fuzz")
    except ReadalikeError:
        return
    use(Dictionary.from_bytes(dictionary.to_bytes(), "fuzz"))


def test_the_first_stored_format_still_opens(small):
    assert plain.to_text(Dictionary.from_bytes(FIXTURE.read_bytes(), "fixture")) == plain.to_text(small)


def test_a_newer_stored_format_asks_for_an_upgrade():
    contents = file.decode(FIXTURE.read_bytes(), "fixture")
    with pytest.raises(ReadalikeError, match=r"format 2.*Upgrade"):
        Dictionary.from_bytes(
            file.encode(replace(contents, header={**contents.header, "dictionary": 2})), "it"
        )


@settings(max_examples=400)
@given(st.data())
def test_a_tampered_stored_dictionary_works_or_is_called_damaged(data):
    contents = file.decode(FIXTURE.read_bytes(), "fixture")
    header, arrays, texts = dict(contents.header), dict(contents.arrays), dict(contents.attachments)
    name = data.draw(st.sampled_from(["links", "topics", *arrays, *texts]))
    number = st.sampled_from([-7, -1, 0, 1, 2, 5, 6, 7, 10**9])
    if name == "links":
        header[name] = [*header[name], data.draw(st.lists(number | st.just(0.5) | st.just("x"), max_size=4))]
    elif name == "topics":
        header[name] = data.draw(st.lists(st.text(max_size=2) | number, max_size=7) | st.none())
    elif name in arrays:
        arrays[name] = arrays[name].astype(data.draw(st.sampled_from([arrays[name].dtype, np.float64])))
        arrays[name][data.draw(st.integers(0, len(arrays[name]) - 1))] = data.draw(number)
    else:
        lines = texts[name].split(b"\n")
        lines[data.draw(st.integers(0, 6))] = data.draw(
            st.sampled_from([b"", b" ", b"owl ", b"owl", b"\xff"])
        )
        texts[name] = b"\n".join(lines)
    try:
        dictionary = Dictionary.from_bytes(file.encode(file.Contents(header, arrays, texts)), "It")
    except ReadalikeError as error:
        assert str(error).startswith("It is damaged")
    else:
        use(dictionary)


@given(st.integers(0, FIXTURE.stat().st_size - 1))
def test_a_cut_stored_dictionary_is_called_damaged(length):
    with pytest.raises(ReadalikeError, match="damaged"):
        Dictionary.from_bytes(FIXTURE.read_bytes()[:length], "It")


def test_negative_counts_never_reach_scipy():
    contents = file.decode(FIXTURE.read_bytes(), "fixture")
    arrays = {**contents.arrays, "link_counts": np.array([2, 1, 1, -7, 1, 1, 1], "<i4")}
    with pytest.raises(ReadalikeError, match="damaged"):
        Dictionary.from_bytes(file.encode(replace(contents, arrays=arrays)), "It")
