"""The popcount kernel: the one piece of logic that is written twice, in viper and for CPython."""

from readalike_badge.native import NATIVE, const, micropython, ptr16, ptr32

PLANE_BYTES = const(28)  # a summary less its topic id: seven 32-bit words

if NATIVE:

    @micropython.viper
    def weigh(mask: object, at: int, planes: object, start: int, count: int) -> int:
        """The sum of the weights of a mask's set bits. `at` must be even, and `start` a multiple of four.

        Plane p holds bit p of each weight. Several planes are two's complement, so the last counts negative.
        """
        # Viper keeps the first three locals in registers, and before 1.28 it miscompiles wide pointers
        # with variable indices on RISC-V. Hence the order of these lines, and the pointer arithmetic.
        x = 0
        y = 0
        half = ptr16(int(ptr16(mask)) + at)
        m0 = half[0] | half[1] << 16
        m1 = half[2] | half[3] << 16
        m2 = half[4] | half[5] << 16
        m3 = half[6] | half[7] << 16
        m4 = half[8] | half[9] << 16
        m5 = half[10] | half[11] << 16
        m6 = half[12] | half[13] << 16
        odd = 0x5555
        odd |= odd << 16  # as a literal it would not compile for a 32-bit chip
        first = int(ptr32(planes)) + start
        total = 0
        sign = -1 if count > 1 else 1
        while count:
            count -= 1
            plane = ptr32(first + count * PLANE_BYTES)
            # Four full adders turn seven words into three, whose bits count one, two and four.
            x = m0 & plane[0]
            y = m1 & plane[1]
            z = m2 & plane[2]
            twos = x & y | (x ^ y) & z
            ones = x ^ y ^ z
            x = m3 & plane[3]
            y = m4 & plane[4]
            z = x & y | (x ^ y) & ones
            ones ^= x ^ y
            x = m5 & plane[5]
            y = m6 & plane[6]
            carry = x & y | (x ^ y) & ones
            x ^= y ^ ones
            y = twos ^ z ^ carry
            z = twos & z | (twos ^ z) & carry
            # Then the usual sums within a word: over two bits, over four, over eight, and over all.
            x -= x >> 1 & odd
            y -= y >> 1 & odd
            z -= z >> 1 & odd
            x = (x & 0x33333333) + (x >> 2 & 0x33333333) + ((y & 0x33333333) + (y >> 2 & 0x33333333) << 1)
            z = (z & 0x33333333) + (z >> 2 & 0x33333333)
            x = (x & 0x0F0F0F0F) + (x >> 4 & 0x0F0F0F0F) + ((z + (z >> 4) & 0x0F0F0F0F) << 2)
            total += total + sign * (x * 0x01010101 >> 24 & 255)
            sign = 1
        return total

else:

    def weigh(mask: bytes, at: int, planes: bytes, start: int, count: int) -> int:  # type: ignore[misc]
        bits, total = int.from_bytes(mask[at : at + PLANE_BYTES]), 0
        for plane in range(count):
            last = (bits & int.from_bytes(planes[start : start + PLANE_BYTES])).bit_count() << plane
            total, start = total + last, start + PLANE_BYTES
        return total - 2 * last if count > 1 else total


def self_test() -> bool:
    """Whether the kernel, as this chip runs it, agrees with counting one bit at a time."""
    mixed = bytearray(place * place * 37 + place * 101 & 255 for place in range(4 + 4 * PLANE_BYTES))
    for data in (mixed, bytearray(b"\xff" * len(mixed))):
        expected = 0
        for place in range(4 * PLANE_BYTES):
            both = data[2 + place % PLANE_BYTES] & data[4 + place]
            expected += bin(both).count("1") * (1, 2, 4, -8)[place // PLANE_BYTES]
        if weigh(data, 2, data, 4, 4) != expected:
            return False
    return True
