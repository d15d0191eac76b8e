"""Measures, wraps and draws text. It is in memory only while the screen is lit."""

from ..native import const
from . import font

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .surface import Surface

_MISSING = const(95)  # the glyph after ASCII: an empty box
_LAST_MARK_BELOW = const(2)


def _glyph(letter: str) -> int:
    """Where a letter's five columns start in the font, plus 1024 times the number of its accent."""
    code = ord(letter)
    if code <= 0xA0:
        return (code - 32) * 5 if 32 < code < 127 else 0
    if 0xC0 <= code < 0x180:
        return font.ACCENTED[2 * (code - 0xC0)] * 5 | font.ACCENTED[2 * (code - 0xC0) + 1] << 10
    if 0x1EA0 <= code < 0x1EFA:
        return font.VIETNAMESE[code - 0x1EA0] * 5
    other = font.OTHERS.find(letter)
    return (_MISSING if other < 0 else font.OTHER_GLYPHS[other]) * 5


def _advance(letter: str) -> int:
    if 0x300 <= ord(letter) < 0x370:  # an accent stored apart from its letter
        return 0
    start, columns = _glyph(letter) & 1023, 5
    while columns and not font.GLYPHS[start + columns - 1]:
        columns -= 1
    return (columns or 2) + 1


def measure(text: str) -> int:
    return sum(map(_advance, text))


def wrap(text: str, width: int) -> "list[str]":
    """Lines that fit, broken between words, or inside a word that is wider than a line."""
    lines, line, used = [], "", 0
    for word in text.split():
        if line and used + measure(" " + word) > width:
            lines.append(line)
            line, used = "", 0
        for letter in " " + word if line else word:
            step = _advance(letter)
            if used + step > width:
                lines.append(line)
                line, used = "", 0
            line += letter
            used += step
    return lines + [line] if line else lines


def write(surface: "Surface", x: int, y: int, text: str, scale: int = 1) -> None:
    """Capitals fill seven rows from `y`; accents take up to three above, and tails two below."""
    for letter in text:
        glyph, step = _glyph(letter), _advance(letter)
        start, mark = glyph & 1023, glyph >> 10
        mark_row = 10 if mark <= _LAST_MARK_BELOW else 2
        if mark > _LAST_MARK_BELOW and any(column & 3 for column in font.GLYPHS[start : start + 5]):
            mark_row = max(column & 1 for column in font.MARKS[mark * 4 : mark * 4 + 4])  # over a tall one
        for column in range(min(5, step)):
            dots = font.GLYPHS[start + column] << 3
            if mark and column < 4:
                dots |= font.MARKS[mark * 4 + column] << mark_row
            if scale == 1:
                surface.flip_column(x + column, y - 3, dots)
                continue
            for row in range(12):
                if dots >> row & 1:
                    surface.flip(x + column * scale, y + (row - 3) * scale, scale, scale)
        x += step * scale
