"""A picture of one bit a dot, and all that screens may draw with. It is plain Python, so it runs anywhere.

The buffer has framebuf's MONO_VLSB layout, which is also an SSD1306's own. A colour display shows the top
`tinted_rows` in the colour `tint` and the rest in white.
"""


class Surface:
    def __init__(self, width: int, height: int) -> None:
        self.width = width
        self.height = height
        self.buffer = bytearray(width * ((height + 7) // 8))
        self.tint = (255, 255, 255)
        self.tinted_rows = 0

    def clear(self) -> None:
        blank = bytes(self.width)
        for start in range(0, len(self.buffer), self.width):
            self.buffer[start : start + self.width] = blank

    def flip(self, x: int, y: int, width: int, height: int) -> None:
        """Invert a rectangle. Text inverts too, so on a flipped band it comes out dark."""
        for top in range(y, y + height, 16):
            dots = (1 << min(16, y + height - top)) - 1
            for column in range(x, x + width):
                self.flip_column(column, top, dots)

    def flip_column(self, x: int, y: int, dots: int) -> None:
        if 0 <= x < self.width:
            buffer, at = self.buffer, (y >> 3) * self.width + x
            dots <<= y & 7
            while dots and at < len(buffer):
                if at >= 0:
                    buffer[at] ^= dots & 255
                dots >>= 8
                at += self.width
