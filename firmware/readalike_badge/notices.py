"""Tells the owner, once, why frames nearby cannot be read, so that the badge is not dark without a word."""

from binascii import hexlify

from readalike_badge import events, wire
from readalike_badge.native import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from readalike_badge.core import Core

_UNKNOWN_TABLES = const(4)  # a pack has room for one more, and strangers can make up any number


def notice(core: "Core", code: int, frame: "bytes | bytearray") -> None:
    """`code` is what `wire.classify` made of the frame."""
    if code == wire.UNKNOWN_TABLE:
        if len(core.unknown_tables) < _UNKNOWN_TABLES:
            table_id = bytes(frame[wire.TABLE_AT : wire.BODY_AT])
            if table_id not in core.unknown_tables:
                core.unknown_tables.append(table_id)
                core.emit(events.NOTICE, {"about": "table", "detail": hexlify(table_id).decode()})
        return
    about = "version" if code == wire.NEWER else "key"
    if about not in core.noticed:
        core.noticed.append(about)
        core.emit(events.NOTICE, {"about": about, "detail": str(frame[2]) if code == wire.NEWER else ""})
