"""QR codes (ISO/IEC 18004) of bytes, at error level L. Version 9 is the largest that 64 rows of dots hold."""

from ..native import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

MAX_BYTES = const(230)
# A cell of the matrix: bit 0 says that it is dark, and bit 1 that it belongs to a fixed pattern.
_FIXED = const(2)

# For versions 1 to 9: the bytes of data and of error correction in a block. From version 6 there are two.
_DATA = (19, 34, 55, 80, 108, 68, 78, 97, 116)
_CORRECTION = (7, 10, 15, 20, 26, 18, 20, 24, 30)
# Any mask gives a valid code, and scoring all eight would keep a badge busy for seconds.
MASK = const(2)


def encode(data: bytes) -> "tuple[bytearray, int]":
    """The cells, row after row, and how many make a side."""
    for version in range(1, 10):
        blocks = 1 if version < 6 else 2
        if len(data) + 2 <= blocks * _DATA[version - 1]:
            break
    else:
        raise ValueError("too long for a QR code")
    side = 17 + 4 * version
    cells = _patterns(version, side)
    words = _codewords(data, blocks, _DATA[version - 1], _CORRECTION[version - 1])
    for bit, at in enumerate(_zigzag(cells, side)):
        value = words[bit >> 3] >> 7 - (bit & 7) & 1 if bit >> 3 < len(words) else 0
        cells[at] = value ^ (at % side % 3 == 0)
    return cells, side


def _codewords(data: bytes, blocks: int, size: int, correction: int) -> bytearray:
    # The mode takes half a byte, so the length and the data lie across bytes. Half a byte of zeros ends them.
    message, carried = bytearray(), 4
    for byte in bytes((len(data),)) + data + b"\0":
        message.append(carried << 4 | byte >> 4)
        carried = byte & 15
    message.extend((b"\xec\x11" * size)[: blocks * size - len(message)])
    words = bytearray(blocks * (size + correction))
    for block in range(blocks):
        part = message[block * size : (block + 1) * size]
        for place, word in enumerate(part + _remainder(part, correction)):
            words[place * blocks + block] = word
    return words


def _remainder(message: bytearray, count: int) -> bytearray:
    """Reed-Solomon: the message modulo (x - 1)(x - 2)(x - 4)..., in the field of 256 elements."""
    powers, logs, value = bytearray(255), bytearray(256), 1
    for exponent in range(255):
        powers[exponent], logs[value] = value, exponent
        value = value << 1 ^ (0x11D if value & 128 else 0)

    def times(first: int, second: int) -> int:
        return first and second and powers[(logs[first] + logs[second]) % 255]

    divisor = bytearray(b"\x01" + bytes(count))
    for root in range(count):
        for place in range(root + 1, 0, -1):
            divisor[place] ^= times(divisor[place - 1], powers[root])
    rest = message + bytes(count)
    for start in range(len(message)):
        for place in range(1, count + 1):
            rest[start + place] ^= times(divisor[place], rest[start])
    return rest[len(message) :]


def _patterns(version: int, side: int) -> bytearray:
    cells = bytearray(side * side)

    def fix(x: int, y: int, dark: int) -> None:
        if 0 <= x < side and 0 <= y < side:
            cells[y * side + x] = _FIXED | dark & 1

    def rings(x: int, y: int, reach: int, dark_rings: int) -> None:
        for down in range(-reach, reach + 1):
            for across in range(-reach, reach + 1):
                fix(x + across, y + down, dark_rings >> max(abs(across), abs(down)))

    for place in range(side):  # timing
        fix(place, 6, place + 1)
        fix(6, place, place + 1)
    for x, y in ((3, 3), (side - 4, 3), (3, side - 4)):  # finders
        rings(x, y, 4, 0b01011)
    last = side - 7
    centres = (6, (6 + last) // 2, last) if version >= 7 else (last,) if version >= 2 else ()
    for x in centres:  # alignment
        for y in centres:
            if (x, y) not in ((6, 6), (6, last), (last, 6)):
                rings(x, y, 2, 0b101)

    form = _with_check(0b01 << 3 | MASK, 0x537, 10) ^ 0x5412  # 01 is level L
    for bit in range(8):
        fix(8, bit + (bit >= 6), form >> bit)
        fix(side - 1 - bit, 8, form >> bit)
    for bit in range(8, 15):
        fix(14 - bit + (bit == 8), 8, form >> bit)
        fix(8, side - 15 + bit, form >> bit)
    fix(8, side - 8, 1)
    if version >= 7:
        number = _with_check(version, 0x1F25, 12)
        for bit in range(18):
            fix(side - 11 + bit % 3, bit // 3, number >> bit)
            fix(bit // 3, side - 11 + bit % 3, number >> bit)
    return cells


def _with_check(value: int, polynomial: int, bits: int) -> int:
    rest = value
    for _ in range(bits):
        rest = rest << 1 ^ (rest >> bits - 1) * polynomial
    return value << bits | rest


def _zigzag(cells: bytearray, side: int) -> "Iterator[int]":
    """The free cells in the order of the data: two columns at a time from the right, up and down by turns."""
    for pair in range(side // 2):
        right = side - 1 - 2 * pair
        right -= right <= 6  # the timing column is stepped over
        for y in range(side) if pair & 1 else range(side - 1, -1, -1):
            for at in (y * side + right, y * side + right - 1):
                if not cells[at] & _FIXED:
                    yield at
