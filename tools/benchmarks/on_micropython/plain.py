"""The two loops that have no bytecode form of their own, as one would write them without viper.

Word-wide counting is no option in bytecode: on a board every integer over 30 bits is allocated.
"""

_BITS = bytes(bin(byte).count("1") for byte in range(256))


def weigh(mask: bytes, at: int, planes: bytes, start: int, count: int) -> int:
    bits, total, wanted = _BITS, 0, mask[at : at + 28]
    for plane in range(count):
        ones = 0
        for byte in wanted:
            ones += bits[byte & planes[start]]
            start += 1
        total += -ones << plane if 0 < plane == count - 1 else ones << plane
    return total


def mix(mixed: int, at: int, end: int, data: bytes) -> int:
    while at < end:
        mixed = (mixed ^ (data[at] | data[at + 1] << 8) ^ mixed >> 11) * 0x9E3779 + 1 & 0xFFFFFF
        at += 2
    return mixed
