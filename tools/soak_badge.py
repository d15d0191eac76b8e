"""One core among 1,000 scripted senders and a rogue, on the unix port of MicroPython.

    micropython tools/soak_badge.py PACK_FOLDER SPELLS SPELL_SECONDS NAME=NUMBER...

with firmware/ on MICROPYPATH. The rogue changes its ways each spell, and the crowd comes and goes. Each
spell prints a line of JSON. The ticks wrap in the first. A press waves at someone, and counts as obeyed
once the wave is ready to send; the wearer then ends the meeting.
"""

import gc
import json
import sys
from binascii import unhexlify
from random import getrandbits, random, seed

from readalike_badge import events, wire
from readalike_badge.core import Core
from readalike_badge.pack import Pack

ROGUES = ("flood", "flood under many addresses", "replay", "nonsense", "waves")
SENDERS = 1000
PRESENT = 300  # at a time, in two spells of three
TURN_GAP_MS = 40  # between the crowd's turns, on average: a fifth of the channel
ROGUE_GAP_MS = 4  # and the rogue takes most of the rest
ADDRESS_MS = 900_000
PRESS_GAP_MS = 120_000
AIRTIME_MS = 2.4


def random_bytes(count: int) -> bytes:
    return bytes(getrandbits(8) for _ in range(count))


class Air:
    """Makes each frame when it is needed, so that the heap holds the core and little else."""

    def __init__(self, pack: Pack, liked: bytes) -> None:
        self._table, self._topics = pack.tables[0].id, pack.tables[0].topics
        self._noise = random_bytes(8192)
        self._liked, self._victims = liked, bytes(pack.summaries(0, 0, 1))

    def turn(self, now_ms: float, spell: int) -> "list[tuple[bytes, bytearray]]":
        sender = (spell * 100 + getrandbits(16) % PRESENT) % SENDERS
        at = (sender * 7 + int(now_ms // ADDRESS_MS) * 331) % 8000
        turn = [(self._noise[at : at + 6], self._frame(3 * sender + page)) for page in range(3)]
        for _, frame in turn:
            frame[wire.SCHEDULE_AT] = 4  # a turn, in a crowd with a beat
            frame[wire.SCHEDULE_AT + 1] = int(-now_ms) % 4096 // 16
        return turn

    def rogue(self, kind: str, now_ms: float, victim: bytes) -> "tuple[bytes, bytearray]":
        address = random_bytes(6)
        if kind == "replay":
            return self.turn(now_ms - 5000 * random(), 0)[getrandbits(8) % 3]
        at = getrandbits(12)
        if kind == "nonsense":
            start = self._frame(at)[: getrandbits(5)]
            return address, start + self._noise[at : at + 1 + getrandbits(8) % 218]
        if kind == "waves":
            if at & 1:
                return address, wire.encode(
                    wire.MEETING, self._table, victim + self._noise[at : at + at % 64]
                )
            at = int(now_ms // 60_000) % 1000 * 8  # a sound wave, from a new person each minute
            wave = self._noise[at : at + 4] + bytes((3, 0, 1, 60)) + self._victims + self._noise[at : at + 30]
            return self._noise[at : at + 6], wire.encode(wire.MEETING, self._table, victim + wave)
        frame = self._frame(getrandbits(24))
        frame[wire.SCHEDULE_AT : wire.SCHEDULE_AT + 2] = random_bytes(2)
        return b"rogue!" if kind == "flood" else address, frame

    def _frame(self, number: int) -> bytearray:
        body = bytearray(self._noise[number % 7919 : number % 7919 + 210])
        for at in range(0, 210, 30):
            topic = (number // 3 * 31 + at // 120) % self._topics
            body[at : at + 4] = bytes((topic & 255, topic >> 8, 0, 0))
        if number % 50 == 0:
            body[:28] = self._liked[:28]
        return wire.encode(wire.SUMMARIES, self._table, body, 20)


class Soak:
    """A main loop on a virtual clock, which moves on by the assumed cost of each piece of work."""

    def __init__(self, pack: Pack, spell_ms: float, assumed: "dict[str, float]") -> None:
        self._spell_ms, self._assumed = spell_ms, assumed
        self.now = self._turn_at = self._rogue_at = 0.0
        self.core = Core(pack, self._ticks(), random_bytes)
        self.core.pretend()  # which finds a summary that this badge alerts on
        self._find = dict(self.core.take_events()[-1][1], address="020102030405")
        self._air = Air(pack, unhexlify(self._find["summary"]))
        self._ring: list[tuple[bytes, bytearray]] = []

    def spell(self, number: int) -> "dict[str, object]":
        core, assumed = self.core, self._assumed
        rogue, crowd = ROGUES[number % len(ROGUES)], number % 3 != 2
        began, before = self.now, dict(core.counters)
        radio_ms = processor_ms = slowest_press = 0.0
        press_at, presses, answered, waved_at = began + random() * PRESS_GAP_MS, 0, 0, 0
        pressed_at = None
        while self.now < (number + 1) * self._spell_ms or (pressed_at and self.now < pressed_at + 10_000):
            start, was_on = self.now, core.radio_on
            for _ in range(core.FRAMES_PER_PASS):
                if not self._ring:
                    break
                self._read(*self._ring.pop(0))
                if was_on:
                    self._hear(number, rogue, crowd)
            if press_at <= self.now:
                core.wave(self._find)
                presses, pressed_at = presses + 1, press_at
                press_at = self.now + 1000 + 2 * random() * PRESS_GAP_MS
            alerts = core.counters["alerts"]
            frames = core.tick(self._ticks())
            wake_at = min(self.now + core.wait_ms, press_at)
            for kind, view in core.take_events():
                waved_at += kind == events.MEETING and view["state"] == "waved"
            if pressed_at and any(frame[wire.KIND_AT] == wire.MEETING for frame in frames):
                answered, slowest_press = answered + 1, max(slowest_press, self.now - pressed_at)
                pressed_at, wake_at = None, self.now
                core.dismiss()
            self.now += assumed["pass_ms"] + len(frames) * assumed["frame_ms"]
            self.now += (core.counters["alerts"] - alerts) * assumed["alert_ms"]
            if core.radio_on and not was_on:
                self.now += assumed["start_ms"]
                self._turn_at = self.now + 2 * random() * TURN_GAP_MS
                self._rogue_at = self.now
            elif core.radio_on and not self._ring:
                self.now = max(self.now, min(wake_at, self._rogue_at))
            if core.radio_on:
                self._hear(number, rogue, crowd)
            if core.radio_on or was_on:
                radio_ms += self.now - start
            else:
                processor_ms += self.now - start
            if not core.radio_on and not self._ring:
                processor_ms += assumed["sleep_ms"]
                self.now = max(self.now + assumed["sleep_ms"], wake_at)
        counted = {name: core.counters[name] - before[name] for name in ("received", "sent", "alerts")}
        self._ring.clear()
        gc.collect()
        return dict(
            counted,
            rogue=rogue,
            crowd=crowd,
            seconds=(self.now - began) / 1000,
            radio_s=radio_ms / 1000,
            processor_s=processor_ms / 1000,
            sending_s=counted["sent"] * AIRTIME_MS / 1000,
            waved_at=waved_at,
            presses=presses,
            presses_answered=answered,
            slowest_press_ms=slowest_press,
            heap_bytes=getattr(gc, "mem_alloc")(),  # noqa: B009 (CPython's gc, which mypy reads, has none)
        )

    def _ticks(self) -> int:
        return int(self.now - self._spell_ms / 2) & 0x3FFFFFFF

    def _read(self, address: bytes, frame: bytearray) -> None:
        counters, assumed = self.core.counters, self._assumed
        scored, misses = counters["scored"], counters["misses"]
        self.core.receive(self._ticks(), address, frame, len(frame), -60)
        self.now += assumed["frame_ms"] + (counters["scored"] - scored) * assumed["score_ms"]
        self.now += (counters["misses"] - misses) * assumed["miss_ms"]

    def _hear(self, spell: int, rogue: str, crowd: bool) -> None:
        room = self._assumed["ring_bytes"] // 244
        while crowd and self._turn_at <= self.now:
            self._turn_at += 2 * random() * TURN_GAP_MS
            if len(self._ring) + 3 <= room:
                self._ring += self._air.turn(self.now, spell)
        while self._rogue_at <= self.now:
            self._rogue_at += ROGUE_GAP_MS
            if len(self._ring) < room:
                self._ring.append(self._air.rogue(rogue, self.now, self.core.address))


def main(folder: str, spells: str, spell_seconds: str, *figures: str) -> None:
    def readinto(name: str, offset: int, buffer: bytearray) -> int:
        with open(folder + "/" + name, "rb") as file:  # noqa: PTH123 (MicroPython has no pathlib)
            file.seek(offset)
            return file.readinto(buffer)

    seed(1)
    assumed = {figure.split("=")[0]: float(figure.split("=")[1]) for figure in figures}
    soak = Soak(Pack(readinto), 1000 * float(spell_seconds), assumed)
    for number in range(int(spells)):
        print(json.dumps(soak.spell(number)))


if __name__ == "__main__":
    main(*sys.argv[1:])
