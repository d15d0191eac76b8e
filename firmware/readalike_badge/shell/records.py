"""The formats of what a badge stores and says. The host reads them with these same functions.

A record is one line: the format's number, a CRC-32 in hex, and a JSON object. It begins with its line
break, so that one torn by a power cut cannot damage the next.
"""

import json
from binascii import crc32

FORMAT = 1
CROWD_HEADER = b"rAc\x01"
LINE_PREFIX = "@ra "


class NewerFormat(ValueError):
    def __init__(self) -> None:
        super().__init__("This badge's files are from a newer readalike. Update readalike, then flash it.")


def inbox_line(value: dict) -> bytes:
    body = json.dumps(value).encode()
    return ("\n%d %08x " % (FORMAT, crc32(body))).encode() + body


def read_record(line: bytes) -> "dict | None":
    """The object in one line, or None if the line is torn or damaged."""
    try:
        version, check, body = line.strip().split(b" ", 2)
        if int(check.decode(), 16) != crc32(body):
            return None
        newer, value = int(version.decode()) > FORMAT, json.loads(body)
    except ValueError:
        return None
    if newer:
        raise NewerFormat
    return value if isinstance(value, dict) else None


def read_inbox(data: bytes) -> "list[dict]":
    return [find for find in map(read_record, data.split(b"\n")) if find]


def acknowledgement(number: int) -> bytes:
    return inbox_line({"n": number})


def read_acknowledgement(data: bytes) -> int:
    return (read_record(data) or {}).get("n", 0)


def read_crowd(data: bytes) -> "list[bytes]":
    from ..crowd import summaries

    header = data[:4]
    if header[:3] == CROWD_HEADER[:3] and header > CROWD_HEADER:
        raise NewerFormat
    return summaries(data[4:]) if header == CROWD_HEADER else []


def read_line(line: "bytes | str") -> "dict | None":
    """The event in a line from the serial port, or None for anything else that a board prints."""
    try:
        text = line.decode() if isinstance(line, bytes) else line
        event = json.loads(text[text.index(LINE_PREFIX) + len(LINE_PREFIX) :])
    except ValueError:
        return None
    return event if isinstance(event, dict) and "event" in event else None
