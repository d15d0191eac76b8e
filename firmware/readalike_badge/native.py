"""What lets viper source run under CPython too.

MicroPython's compiler knows `micropython.viper`, `const` and the pointer casts by name and never calls
these. Viper checks no bounds, so every caller checks lengths first. Its integers are 32 bits wide on a
board, 64 on the unix port and unbounded here, so shared source keeps only low bits of what may overflow.
"""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, TypeVar

    Function = TypeVar("Function")

NATIVE = sys.implementation.name == "micropython"


class micropython:
    @staticmethod
    def viper(function: "Function") -> "Function":
        return function


def const(value: int) -> int:
    return value


def ptr8(buffer: "Any") -> "Any":
    return buffer


def ptr16(buffer: "Any") -> "Any":
    return memoryview(buffer)[: len(buffer) & -2].cast("H")


def ptr32(buffer: "Any") -> "Any":
    return memoryview(buffer)[: len(buffer) & -4].cast("I")
