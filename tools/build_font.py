"""Builds the badge's font, firmware/readalike_badge/shell/font.py, from the drawings below.

A drawing lists a letter's rows from the top; `2*` repeats one. Capitals have seven rows, and an eighth
hangs below the line. An accented letter is its base letter and a mark, as Unicode decomposes it.
"""

import unicodedata
from pathlib import Path

TARGET = Path(__file__).parents[1] / "firmware/readalike_badge/shell/font.py"

DRAWINGS = r"""
! 5*# . #
" 2*#.#
# .#.#. .#.#. ##### .#.#. ##### 2*.#.#.
$ ..#.. .#### #.#.. .###. ..#.# ####. ..#..
% ##..# ##..# ...#. ..#.. .#... 2*#..##
& .#... 2*#.#.. .#... #.#.# #..#. .##.#
' 2*#
( .# 5*#. .#
) #. 5*.# #.
* . #.# .#. #.#
+ 2*. ..#.. ..#.. ##### 2*..#..
, 6*. .# #.
- 4*. ###
. 6*. #
/ 2*..# 3*.#. 2*#..
0 .##. 5*#..# .##.
1 .#. ##. 4*.#. ###
2 .##. #..# ...# ..#. .#.. #... ####
3 ###. 2*...# .##. 2*...# ###.
4 ..#. .##. 2*#.#. #### 2*..#.
5 #### #... ###. 2*...# #..# .##.
6 .##. #... ###. 3*#..# .##.
7 #### ...# 2*..#. 3*.#..
8 .##. 2*#..# .##. 2*#..# .##.
9 .##. 3*#..# .### ...# .##.
: 3*. # 2*. #
; 3*. .# 2*. .# #.
< 2*. ..# .#. #.. .#. ..#
= 3*. #### . ####
> 2*. #.. .#. ..# .#. #..
? ###. 2*...# .##. .#.. . .#..
@ .###. #...# #.### #.#.# #.### #.... .###.
A .###. 3*#...# ##### 2*#...#
B ###. 2*#..# ###. 2*#..# ###.
C .### 5*#... .###
D ###. 5*#..# ###.
E #### 2*#... ###. 2*#... ####
F #### 2*#... ###. 3*#...
G .###. 2*#.... #..## 2*#...# .###.
H 3*#..# #### 3*#..#
I ### 5*.#. ###
J 5*...# #..# .##.
K #...# #..#. #.#.. ##... #.#.. #..#. #...#
L 6*#... ####
M #...# ##.## 2*#.#.# 3*#...#
N #...# 2*##..# #.#.# 2*#..## #...#
O .###. 5*#...# .###.
P ###. 2*#..# ###. 3*#...
Q .###. 4*#...# #..#. .##.#
R ###. 2*#..# ###. #.#. 2*#..#
S .### 2*#... .##. 2*...# ###.
T ##### 6*..#..
U 6*#...# .###.
V 4*#...# 2*.#.#. ..#..
W 3*#...# 3*#.#.# .#.#.
X 2*#...# .#.#. ..#.. .#.#. 2*#...#
Y 2*#...# .#.#. 4*..#..
Z ##### ....# ...#. ..#.. .#... #.... #####
[ ## 5*#. ##
\ 2*#.. 3*.#. 2*..#
] ## 5*.# ##
^ .#. #.#
_ 7*. ####
` #. .#
a 2*. .##. ...# .### #..# .###
b 2*#... ###. 3*#..# ###.
c 2*. .### 3*#... .###
d 2*...# .### 3*#..# .###
e 2*. .##. #..# #### #... .###
f .## .#. ### 4*.#.
g 2*. .### 2*#..# .### ...# ###.
h 2*#... ###. 4*#..#
i # . 5*#
j .# . 5*.# #.
k 2*#... #..# #.#. ##.. #.#. #..#
l 6*#. .#
m 2*. ####. 4*#.#.#
n 2*. ###. 4*#..#
o 2*. .##. 3*#..# .##.
p 2*. ###. 3*#..# ###. #...
q 2*. .### 3*#..# .### ...#
r 2*. #.# ##. 3*#..
s 2*. .### #... .##. ...# ###.
t 2*.#. ### 3*.#. ..#
u 2*. 4*#..# .###
v 2*. 2*#...# 2*.#.#. ..#..
w 2*. 2*#...# 2*#.#.# .#.#.
x 2*. 2*#..# .##. 2*#..#
y 2*. 3*#..# .### ...# ###.
z 2*. #### ...# .##. #... ####
{ ..# 2*.#. #.. 2*.#. ..#
| 8*#
} #.. 2*.#. ..# 2*.#. #..
~ 3*. .#.# #.#.
□ . #### 4*#..# ####
… 6*. #.#.#
ı 2*. ##. 3*.#. ###
ß .##. #..# #.#. 3*#..# #.#.
æ 2*. ##.#. ..#.# .#### #.#.. .#.##
Æ .#### 2*#.#.. ##### 2*#.#.. #.###
œ 2*. .#.#. #.#.# #.### #.#.. .#.##
Œ .#### 2*#.#.. #.### 2*#.#.. .####
ø 2*. .#### #..## #.#.# ##..# ####.
Ø .#### 2*#..## #.#.# 2*##..# ####.
ł 2*.#. .## ##. 3*.#.
Ł 2*.#... .##.. ##... 2*.#... .####
¿ . ..#. . ..#. .##. 2*#... .###
¡ . # . 5*#
"""

# The first two hang below the letter.
MARKS = {
    "\u0327": ".#. ##.",
    "\u0328": "..# ...#",
    "\u0300": ".#. ..#",
    "\u0301": "..# .#.",
    "\u0302": ".##. #..#",
    "\u0303": ".#.# #.#.",
    "\u0304": ". ####",
    "\u0306": "#..# .##.",
    "\u0307": ". .#.",
    "\u0308": ". #..#",
    "\u030a": ".##. .##.",
    "\u030b": ".#.# #.#.",
    "\u030c": "#.#. .#..",
}
LOOKALIKES = dict(zip("‘’“”«»‐‑–—−×·ÐðĐđĦħÞþȘșȚțƠơƯư", "''\"\"<>-----x.DdDdHhPpSsTtOoUu", strict=True))
ACCENTED = range(0xC0, 0x180)
VIETNAMESE = range(0x1EA0, 0x1EFA)  # their stacked marks do not fit: the base letter alone


def columns(drawing: str, width: int) -> bytes:
    rows: list[str] = []
    for part in drawing.split():
        times, _, row = part.rpartition("*")
        rows += [row] * int(times or 1)
    return bytes(sum(1 << y for y, row in enumerate(rows) if row[x : x + 1] == "#") for x in range(width))


def source() -> str:
    drawings = {" ": "."} | {line[0]: line[2:] for line in DRAWINGS.strip().splitlines()}
    glyphs = list(drawings)
    others = [*glyphs[glyphs.index("□") :], *LOOKALIKES]

    def base_of(letter: str) -> int:
        base = unicodedata.normalize("NFKD", LOOKALIKES.get(letter, letter))[0]
        return glyphs.index(base if base in glyphs else "□")

    def parts(letter: str) -> tuple[int, int]:
        mark = unicodedata.normalize("NFD", letter)[1:]
        if letter in glyphs or mark not in MARKS:
            return glyphs.index(letter) if letter in glyphs else base_of(letter), 0
        return glyphs.index("ı") if glyphs[base_of(letter)] == "i" else base_of(letter), 1 + [*MARKS].index(
            mark
        )

    tables = {
        "GLYPHS": b"".join(columns(drawing, 5) for drawing in drawings.values()),
        "MARKS": b"".join(columns(drawing, 4) for drawing in (".", *MARKS.values())),
        "ACCENTED": bytes(part for code in ACCENTED for part in parts(chr(code))),
        "VIETNAMESE": bytes(base_of(chr(code)) for code in VIETNAMESE),
        "OTHER_GLYPHS": bytes(parts(letter)[0] for letter in others),
    }
    lines = ['"""The font, as columns of dots. Made by tools/build_font.py: edit the drawings there."""', ""]
    lines.append(f'OTHERS = "{"".join(others)}"')
    for name, data in tables.items():
        pieces = ("".join(f"\\x{byte:02x}" for byte in data[at : at + 25]) for at in range(0, len(data), 25))
        lines += [f"{name} = (", *(f'    b"{piece}"' for piece in pieces), ")"]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    TARGET.write_text(source(), encoding="utf-8")
