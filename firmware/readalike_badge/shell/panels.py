"""The geometry of the displays: how large a picture is, and where it lies in a controller's memory."""

MEMORY = {"ssd1306": (128, 64), "st7789": (240, 320), "gc9107": (128, 160), "st7735": (132, 162)}


def size(display: dict) -> "tuple[int, int]":
    """The width and height in pixels, as the wearer sees them."""
    width, height = display["width"], display["height"]
    return (height, width) if display["rotation"] % 180 else (width, height)


def scale(display: dict) -> int:
    """Pixels to a dot of the picture. Large panels are fine-grained, and need it to stay legible."""
    return max(1, size(display)[0] // 120)


def placement(display: dict) -> "tuple[int, int, int]":
    """The scan direction (MADCTL) for a rotation, and the first column and row that are then visible."""
    memory_width, memory_height = MEMORY[display["driver"]]
    left, top = display["offset"]
    right, bottom = memory_width - display["width"] - left, memory_height - display["height"] - top
    return ((0x00, left, top), (0x60, top, right), (0xC0, right, bottom), (0xA0, bottom, left))[
        display["rotation"] // 90
    ]
