"""Two people finding each other: the wave, warmer or colder, and the swap.

Every frame carries its sender's whole state, so any may be lost or repeated. A badge whose owner pressed
calls on a timer; the other only answers calls. A card leaves a badge once both owners have pressed.
"""

from binascii import hexlify, unhexlify

from readalike_badge import events, wire
from readalike_badge.attention import mark_of
from readalike_badge.native import const
from readalike_badge.schedule import CALL_EVERY_MS, CALL_FOR_MS
from readalike_badge.ticks import add, diff

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from readalike_badge.core import Core

# The body of a frame: the address called (6), the meeting's token (4), then these.
_TOKEN_AT = const(26)
_FLAGS_AT = const(30)
_HAVE_AT = const(31)  # bit n: part n has arrived
_PART_AT = const(32)
_SIZE_AT = const(33)
_PAYLOAD_AT = const(34)
PART_BYTES = const(196)
_CALL = const(1)  # asks for an answer
_AGREED = const(2)
_WAVE = const(1)  # the part that opens a meeting: the summary waved at, and the waver's own or zeros
_CARD = const(0b11100)  # parts 2, 3 and 4: title, link and contact line
_SUMMARY_BYTES = const(30)

_WAVES_AN_HOUR = const(4)
_WAVE_GAP_S = const(10)
_WAVED_S = const(180)  # how long an ignored wave stays
_PRESSED_S = const(300)
_HOLD_MS = const(90_000)
_PING_MS = const(400)
_SWAP_MS = const(100)
_ANSWER_GAP_MS = const(40)
_WARMTH_STEP = const(12)  # three decibels, in quarters

_COLOURS = (
    ("red", (255, 0, 0)),
    ("yellow", (255, 200, 0)),
    ("green", (0, 255, 0)),
    ("cyan", (0, 255, 255)),
    ("blue", (0, 0, 255)),
    ("pink", (255, 0, 160)),
)
_WORDS = (
    "acorn badger bamboo banjo camel canoe cedar comet daisy falcon fern gecko harp igloo kayak kiwi "
    "lemon llama mango maple moon otter panda pearl piano radio robin sofa tiger tulip walrus zebra"
)


def wave(core: "Core", find: "dict[str, Any]") -> bool:
    peer, table_id = unhexlify(find.get("address", "")), unhexlify(find["table"])
    tables = [table.index for table in core.pack.tables if table.id == table_id]
    if len(peer) != 6 or not any(peer) or not tables:
        return False
    if not (core.meeting and core.meeting.peer == peer):  # else it is a wave back, or once more
        core.dismiss()
        own = _number_of(core, tables[0], unhexlify(find.get("own_summary") or ""))
        core.meeting = Meeting(core, peer, core.random(4), tables[0], unhexlify(find["summary"]), own)
    core.meeting.press()
    return True


def welcome(core: "Core", address: bytes, frame: "bytes | bytearray", length: int, rssi: int) -> None:
    """Take a wave at this badge, unless it would pester: one a person, and a few an hour."""
    if not _is_wave(frame, length) or frame[wire.TABLE_AT : wire.BODY_AT] != core.pack.tables[0].id:
        return
    theirs = bytes(frame[_PAYLOAD_AT + _SUMMARY_BYTES : _PAYLOAD_AT + 2 * _SUMMARY_BYTES])
    mark = mark_of(theirs).to_bytes(3, "little") if any(theirs) else core.random(3)
    core.waves = [past for past in core.waves if core.seconds - past[0] < 3600]
    if len(core.waves) >= _WAVES_AN_HOUR or any(
        core.seconds - seconds < _WAVE_GAP_S or who[:6] == address or who[6:] == mark
        for seconds, who in core.waves
    ):
        return
    core.waves.append((core.seconds, address + mark))  # before the search, which costs time
    own = _number_of(core, 0, frame[_PAYLOAD_AT : _PAYLOAD_AT + _SUMMARY_BYTES])
    if own >= 0:
        core.meeting = Meeting(core, address, bytes(frame[_TOKEN_AT:_FLAGS_AT]), 0, theirs, own)
        core.meeting.receive(address, frame, length, rssi)


class Meeting:
    def __init__(self, core: "Core", peer: bytes, token: bytes, table: int, theirs: bytes, own: int) -> None:
        """`own` is the number of the shared document concerned, or -1: a private one has no number."""
        self._core, self.peer, self._token, self._table = core, peer, token, table
        self._theirs, self._own = theirs, own
        self._state = "waved"
        self._answered = self._agreed = self._asked = self._owed = False
        self._have = self._they_have = self._part = self._warmth = 0
        self._card = ["", "", ""]
        self._level: int | None = None
        self._reference = 0
        self._ends_s = core.seconds + _WAVED_S
        self._heard_ms = self._pressed_ms = self._calls_until = self._call_ms = core.now_ms
        self._sent_ms = add(core.now_ms, -_ANSWER_GAP_MS)
        self._pressed = False

    def view(self) -> "dict[str, Any]":
        colour, rgb = _COLOURS[(self._token[0] | self._token[1] << 8) % len(_COLOURS)]
        return {
            "state": self._state,
            "colour": colour,
            "rgb": rgb,
            "word": _WORDS.split()[self._token[2] & 31],
            "warmth": self._warmth,
            "rssi": None if self._level is None else self._level // 4,
            "asked": self._asked,
            "own": None if self._own < 0 else self._core.pack.card(self._own)[0],
        }

    def press(self) -> None:
        self._pressed = True  # acted on at the next tick, which knows the time
        if self._state == "waved":
            self._state = "waving"
        self._show()

    def agree(self) -> None:
        if not self._agreed:
            self._agreed, self._state = True, "swapping"
        self.press()

    def end(self) -> None:
        self._core.schedule.hold(self._core.now_ms, 0, True)
        self._state = "ended"
        self._show()

    def keep(self, now_ms: int) -> bool:
        """Whether the meeting goes on."""
        if self._pressed:
            self._pressed, self._ends_s = False, self._core.seconds + _PRESSED_S
            self._pressed_ms = self._call_ms = now_ms
            self._calls_until = add(now_ms, _HOLD_MS)
            self._core.schedule.hold(now_ms, _HOLD_MS, True)
        return self._core.seconds < self._ends_s and not self._core.listen_only

    def wait_ms(self, now_ms: int) -> int:
        if self._core.schedule.ready:
            if self._owed:
                return diff(add(self._sent_ms, _ANSWER_GAP_MS), now_ms)
            if diff(self._calls_until, now_ms) > 0:
                return diff(self._call_ms, now_ms)
        return 1000 * (self._ends_s - self._core.seconds)

    def poll(self, now_ms: int) -> "bytearray | None":
        if diff(self._calls_until, now_ms) > 0 and diff(now_ms, self._call_ms) >= 0:
            lost = not self._answered or diff(now_ms, self._heard_ms) > 3 * _PING_MS
            if lost and diff(now_ms, self._pressed_ms) % (5 * CALL_FOR_MS) < 2 * CALL_FOR_MS:
                gap = CALL_EVERY_MS  # the other may be asleep
            else:
                gap = _SWAP_MS if self._agreed and self._asked else _PING_MS
            self._call_ms = add(now_ms, gap - (self._core.random(1)[0] & 15))
            return self._frame(now_ms, _CALL)
        if self._owed and diff(now_ms, self._sent_ms) >= _ANSWER_GAP_MS:
            return self._frame(now_ms, 0)
        return None

    def receive(self, address: bytes, frame: "bytes | bytearray", length: int, rssi: int) -> None:
        core = self._core
        if length < _PAYLOAD_AT or length < _PAYLOAD_AT + frame[_SIZE_AT]:
            return
        token = bytes(frame[_TOKEN_AT:_FLAGS_AT])
        if bytes(frame[wire.BODY_AT : _TOKEN_AT]) not in core.addresses:
            return
        before = self._asked, self._answered
        if address == self.peer and not self._answered and _is_wave(frame, length):
            self._token = min(self._token, token)  # both waved at once
        if token != self._token or (self._answered and address != self.peer):
            return
        self.peer, self._answered, self._heard_ms = address, True, core.now_ms  # its address may be new
        self._asked = self._asked or bool(frame[_FLAGS_AT] & _AGREED)
        self._they_have |= frame[_HAVE_AT]
        if frame[_FLAGS_AT] & _CALL:
            self._owed = True
            core.schedule.hold(core.now_ms, 2000 if self._agreed or not before[1] else 100, False)
        self.sense(address, rssi)
        completed = self._agreed and self._asked and self._take(frame)
        if completed or before != (self._asked, True):
            self._show()
        if self._have == self._they_have & _CARD == _CARD and diff(self._calls_until, core.now_ms) > 0:
            self._calls_until = core.now_ms
            core.schedule.hold(core.now_ms, 0, True)
            core.schedule.hold(core.now_ms, 2000, True)  # the other may not have heard that all arrived

    def sense(self, address: bytes, rssi: int) -> None:
        """Warmer or colder, from the smoothed strength of any frame of the other badge."""
        if address != self.peer:
            return
        if self._level is None:
            self._level = self._reference = 4 * rssi
        self._level += (4 * rssi - self._level + 2) // 4
        if abs(self._level - self._reference) >= _WARMTH_STEP:
            self._warmth, self._reference = 1 if self._level > self._reference else -1, self._level
            self._show()

    def _take(self, frame: "bytes | bytearray") -> bool:
        """Keep a part of the other's card. True if that completed it."""
        part = frame[_PART_AT]
        if part > 4 or not 1 << part & _CARD & ~self._have:
            return False
        self._have |= 1 << part
        try:
            self._card[part - 2] = str(frame[_PAYLOAD_AT : _PAYLOAD_AT + frame[_SIZE_AT]], "utf-8")
        except UnicodeError:
            pass  # no badge sends such text; the field stays empty
        if self._have != _CARD:
            return False
        table, theirs = self._core.pack.tables[self._table], self._theirs
        topic = theirs[0] | theirs[1] << 8
        known = any(theirs) and topic < table.topics
        card = {
            "id": mark_of(theirs) if known else 0,
            "table": hexlify(table.id).decode(),
            "summary": hexlify(theirs).decode() if known else "",
            "topic": table.label(topic) if known else "",
        }
        card.update(zip(("title", "link", "contact"), self._card))
        self._core.emit(events.CARD, card)
        self._state = "swapped"
        return True

    def _frame(self, now_ms: int, flags: int) -> bytearray:
        pack, part, payload = self._core.pack, 0, b""
        if not self._answered:
            own = bytes(_SUMMARY_BYTES) if self._own < 0 else pack.summaries(self._table, self._own, 1)
            part, payload = _WAVE, self._theirs + own
        elif self._agreed and self._asked and self._they_have & _CARD != _CARD:
            missing = [part for part in (2, 3, 4) if not self._they_have >> part & 1]
            self._part += 1
            part = missing[self._part % len(missing)]
            fields = ("", "") if self._own < 0 else pack.card(self._own)[:2]
            payload = (fields + (pack.settings.get("contact", ""),))[part - 2].encode()
            if len(payload) > PART_BYTES:  # the host cuts them to size
                payload = b""
        self._owed, self._sent_ms = False, now_ms
        head = bytes((flags | (_AGREED if self._agreed else 0), self._have, part, len(payload)))
        return wire.encode(
            wire.MEETING, pack.tables[self._table].id, self.peer + self._token + head + payload
        )

    def _show(self) -> None:
        self._core.emit(events.MEETING, self.view())


def _is_wave(frame: "bytes | bytearray", length: int) -> bool:
    return length == _PAYLOAD_AT + 2 * _SUMMARY_BYTES and frame[_PART_AT] == _WAVE


def _number_of(core: "Core", table: int, summary: "bytes | bytearray") -> int:
    """Which shared document has this summary, or -1."""
    if len(summary) == _SUMMARY_BYTES:
        for first, block in core.pack.blocks(table):
            for at in range(0, len(block), _SUMMARY_BYTES):
                if block[at : at + _SUMMARY_BYTES] == summary:
                    return first + at // _SUMMARY_BYTES
    return -1
