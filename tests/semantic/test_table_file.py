from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from readalike import ReadalikeError, Table, paths
from readalike.table import SHIPPED, file

FIXTURE = Path(__file__).parents[1] / "fixtures" / "semantic-1.table"
GALAXIES = ["Star formation in dwarf galaxies and their haloes", "Stellar haloes of star-forming galaxies"]
MALWARE = "Detecting malware and phishing attacks on encrypted networks"

JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=5), lambda inner: st.lists(inner, max_size=3)
)


def works_or_is_refused(data):
    try:
        table = Table.from_bytes(data)
    except ReadalikeError as error:
        assert "\n" not in str(error)
        return
    (summary,) = table.summarize(GALAXIES[:1])
    assert type(table.interests(GALAXIES).score(summary)) is int
    assert table.reveals(summary)
    assert len(table.for_badge().labels) == len(table.topics)


def test_format_1_opens_and_matches():
    table = Table.load(FIXTURE)
    assert table.id.hex() == "1955e5957380624a"
    interests = table.interests(GALAXIES[:1])
    like, unlike = map(interests.score, table.summarize([GALAXIES[1], MALWARE]))
    assert like >= interests.threshold > unlike


def test_the_shipped_tables_fit_their_budget():
    assert sum((paths.DATA / f"{name}.table").stat().st_size for name in SHIPPED) <= 25e6


@given(st.data())
def test_damaged_bytes_never_raise_anything_else(data):
    whole = FIXTURE.read_bytes()
    # The archive's directory is at its end, and damage there gets past the checksums.
    place = data.draw(st.integers(0, len(whole) - 1) | st.integers(len(whole) - 1500, len(whole) - 1))
    rest = whole[place + 1 :] if data.draw(st.booleans()) else b""
    works_or_is_refused(whole[:place] + data.draw(st.binary(max_size=2)) + rest)


@given(st.data())
def test_a_wrong_header_field_never_raises_anything_else(data):
    contents = Table.load(FIXTURE).contents
    name = data.draw(st.sampled_from(sorted(contents.header)))
    works_or_is_refused(file.encode(replace(contents, header={**contents.header, name: data.draw(JSON)})))


@given(st.data())
def test_a_wrong_array_never_raises_anything_else(data):
    contents = Table.load(FIXTURE).contents
    name = data.draw(st.sampled_from(sorted(contents.arrays)))
    array = contents.arrays[name]
    spoilt = (
        array[1:],
        array[:0],
        array.T,
        array * 0,
        array * np.nan,
        array.astype(str),
        array.astype(np.int64),
    )
    wrong = spoilt[data.draw(st.integers(0, len(spoilt) - 1))]
    works_or_is_refused(file.encode(replace(contents, arrays={**contents.arrays, name: wrong})))


def test_a_newer_format_asks_for_an_upgrade(monkeypatch):
    contents = Table.load(FIXTURE).contents
    with monkeypatch.context() as future:
        future.setattr(file, "VERSION", 2)
        data = file.encode(contents)
    with pytest.raises(ReadalikeError, match="Upgrade readalike"):
        Table.from_bytes(data)


def test_a_damaged_table_gets_one_line(run, tmp_path):
    (tmp_path / "cut.table").write_bytes(FIXTURE.read_bytes()[:-100])
    status, output, errors = run("demo", "--table", tmp_path / "cut.table")
    assert (status, output, errors.count("\n")) == (1, "", 1)
    assert "cut.table is damaged" in errors
