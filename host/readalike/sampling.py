"""Bounding work on many rows, without chance."""


def evenly(count: int, most: int) -> slice:
    """Picks at most `most` of `count` rows, evenly spaced from the first."""
    return slice(None, None, max(1, -(-count // most)))
