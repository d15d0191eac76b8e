import random

import numpy as np
import pytest
import segno
import zxingcpp
from hypothesis import given
from hypothesis import strategies as st

from readalike_badge.shell.surface import Surface
from readalike_badge.talks import finds, qr

SURFACES = [(128, 64), (120, 68), (128, 128)]
FULL = (17, 32, 53, 78, 106, 134, 154, 192, 230)  # the bytes that each version holds


def scanned(surface):
    """What a reader makes of the glass, in a dark frame, seen with three pixels to a dot."""
    pages = np.frombuffer(surface.buffer, np.uint8).reshape(-1, surface.width)
    dots = np.unpackbits(pages, 0, bitorder="little")[: surface.height]
    picture = np.pad(dots * np.uint8(255), 8).repeat(3, 0).repeat(3, 1)
    return [code.bytes for code in zxingcpp.read_barcodes(picture, zxingcpp.BarcodeFormat.QRCode)]


@pytest.mark.parametrize("size", FULL)
def test_each_version_equals_segno_cell_for_cell(size):
    data = random.Random(size).randbytes(size)
    cells, side = qr.encode(data)
    theirs = segno.make_qr(data, "L", mode="byte", mask=qr.MASK, boost_error=False)
    assert side == len(theirs.matrix) and bytes(cell & 1 for cell in cells) == b"".join(theirs.matrix)


@pytest.mark.parametrize("size", SURFACES)
def test_every_length_can_be_read_from_the_frame_buffer(size):
    surface, chance = Surface(*size), random.Random(0)
    for length in range(1, qr.MAX_BYTES + 1):
        data = (b"https://" + bytes(chance.choices(b"abcdefghijklmnopqrstuvwxyz0123456789/.-", k=230)))[
            :length
        ]
        finds.paint(surface, data, "1. A title that is too long to fit beside the code, or below it")
        assert scanned(surface) == [data]


def test_more_than_fits_is_refused():
    with pytest.raises(ValueError, match="too long"):
        qr.encode(bytes(qr.MAX_BYTES + 1))


@given(st.fixed_dictionaries({name: st.text(max_size=196) for name in ("title", "link", "contact")}))
def test_any_swap_gives_a_code_that_reads_back(swap):
    surface, data = Surface(128, 64), finds.content(swap)
    finds.paint(surface, data, swap["title"])
    assert scanned(surface) == [data] and data.decode().startswith("readalike find")


@pytest.mark.parametrize(
    ("find", "text"),
    [
        ({"title": "A talk", "link": "https://example.org/a"}, "https://example.org/a"),
        ({"title": "T", "link": "https://e.org", "contact": "Zoë"}, "readalike find\nZoë\nhttps://e.org\nT"),
        ({"topic": "Ice", "keywords": ["glacier"]}, "readalike find\nIce, glacier"),
        ({"title": "T", "link": "tel:123"}, "readalike find\ntel:123\nT"),
        (
            {"title": "T", "link": "https://" + "x" * 188, "contact": "c" * 40},
            f"readalike find\n{'c' * 40}\nT",
        ),
    ],
)
def test_only_a_whole_web_link_stands_alone(find, text):
    assert finds.content(find).decode() == text
