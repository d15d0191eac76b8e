import io
import runpy
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from readalike import boards
from readalike_badge.shell import font, panels, screens
from readalike_badge.shell.lettering import measure, wrap, write
from readalike_badge.shell.menu import Page
from readalike_badge.shell.surface import Surface

TOOLS = Path(__file__).parents[2] / "tools"


def drawn(text):
    surface = Surface(16, 16)
    write(surface, 0, 4, text)
    return bytes(surface.buffer)


@pytest.mark.parametrize("board", ["m5stickc-plus2", "t-display", "heltec-v3", "atoms3"])
def test_the_glass_shows_the_frame_buffer_dot_for_dot(board, board_files):
    display = boards.load(board).wiring["display"]
    (width, height), scale = panels.size(display), panels.scale(display)
    shown = runpy.run_path(TOOLS / "badge_screens.py")["screens"](board_files, board)
    for picture, buffer in shown:
        glass = np.asarray(Image.open(io.BytesIO(picture.png())))
        dots = np.unpackbits(
            np.frombuffer(buffer, np.uint8).reshape(-1, width // scale), 0, bitorder="little"
        )
        assert dots.any() and np.array_equal(glass.any(2), dots.repeat(scale, 0).repeat(scale, 1)[:height])
    red, green, blue = shown[0][0].pixels[0, 0]
    assert display["driver"] == "ssd1306" or red < green < blue


def test_accented_letters_are_told_apart():
    letters = "aàáâäãåæeèéêëiíîïoóôöøœuùúûücçnñßAÀÁÂÄEÈÉÊOÖUÜCÇNÑsšzžźżlł¿¡"
    assert len({drawn(letter) for letter in letters + "字"}) == len(letters) + 1
    assert drawn("e\u0301") == drawn("e") and drawn("ệ") == drawn("e") and drawn("“") == drawn('"')


@given(st.text(max_size=200), st.integers(60, 128))
def test_wrapping_loses_no_letter_and_fits(text, width):
    lines = wrap(text, width)
    assert all(measure(line) <= width for line in lines)
    assert "".join(lines).replace(" ", "") == "".join(text.split())


@given(st.text(max_size=200))
def test_any_text_can_be_paged_to_its_end(text):
    surface, page = Surface(128, 64), Page(text, [text], word=text[:9], corner=text)
    pages = next(position for position in range(200) if not screens.draw(surface, page, position)) + 1
    assert pages >= len(wrap(text, 126)) / 2


def test_the_font_is_what_its_drawings_give():
    built = {}
    exec(runpy.run_path(TOOLS / "build_font.py")["source"](), built)
    assert all(getattr(font, name) == value for name, value in built.items() if name.isupper())
