"""Badges on a virtual clock, for tests that run on both interpreters. Packs come from badge/synthetic.py."""

import sys
from hashlib import sha256

from readalike_badge import wire
from readalike_badge.core import Core
from readalike_badge.native import NATIVE
from readalike_badge.pack import Pack
from readalike_badge.schedule import AlwaysOn
from readalike_badge.ticks import MASK

FOLDER = __file__.replace("\\", "/").rsplit("/", 2)[0] + "/fixtures/pack-1/"
START_MS = MASK - 5000  # every test sees the clock wrap
SEMANTIC, PAPER = b"semantic", b"by-words"
SPACE, BAKING, MUSIC, ICE, COFFEE = range(5)
_files = {}


class _Cryptolib:
    """MicroPython's module, for CPython. As there, CBC carries its chain from one call to the next."""

    class aes:
        def __init__(self, key, mode, iv=None):
            from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

            self._cipher = Cipher(
                algorithms.AES(key), modes.CBC(iv) if mode == 2 else modes.ECB()
            ).encryptor()

        def encrypt(self, blocks, into):
            assert len(blocks) % 16 == 0
            into[:] = self._cipher.update(bytes(blocks))


if not NATIVE:
    sys.modules.setdefault("cryptolib", _Cryptolib)


def readinto(name, offset, buffer):
    if name not in _files:
        with open(FOLDER + name, "rb") as file:
            _files[name] = file.read()
    part = _files[name][offset : offset + len(buffer)]
    buffer[: len(part)] = part
    return len(part)


class Random:
    """Seeded bytes that are the same on both interpreters."""

    def __init__(self, seed):
        self._state = str(seed).encode()

    def __call__(self, count):
        found = b""
        while len(found) < count:
            self._state = sha256(self._state).digest()
            found += self._state
        return found[:count]


def address(number):
    return b"\x02" + Random(("address", number))(5)


def about(topic, seed=0, flips=20):
    """A neighbour's summary on a topic. The more bits are flipped, the weaker the match."""
    table = Pack(readinto).tables[0]
    first, second = table.signature(2 * topic, 26), table.signature(2 * topic + 1, 26)
    summary = bytearray(a & 0xAA | b & 0x55 for a, b in zip(first, second))
    for place in Random(seed)(flips):
        summary[4 + place % 26] ^= 1 << (place >> 5)
    summary[:4] = bytes((topic, 0, topic, 0xF0))
    return bytes(summary)


def raises(kind, work):
    try:
        work()
    except kind as error:
        return str(error)
    raise AssertionError("nothing was raised")


class Badge:
    def __init__(self, seed=0, state=None, schedule=AlwaysOn, **settings):
        pack = Pack(readinto)
        pack.settings.update(settings)
        self.now, self.events, self.sent = START_MS, [], []
        self.core = Core(pack, self.now, Random(seed), schedule, state)
        self.tick()

    def tick(self):
        frames = list(self.core.tick(self.now))
        self.sent += frames
        self.events += self.core.take_events()
        return frames

    def receive(self, frame, sender=1, rssi=-60):
        self.core.receive(self.now, address(sender), frame, len(frame), rssi)
        self.tick()

    def hear(self, summaries, sender=1, shares=1, table=SEMANTIC):
        self.receive(wire.summaries_frame(table, summaries, shares), sender)

    def wait(self, seconds, step_ms=1000):
        for _ in range(seconds * 1000 // step_ms):
            self.now = self.now + step_ms & MASK
            self.tick()

    def seen(self, kind):
        return [value for found, value in self.events if found == kind]


def together(badges, seconds, loss=0, rssi=-60, seed=0):
    """Run badges in range of each other. `loss` is in 256ths, and a radio that is off hears nothing."""
    chance, left = Random(seed), seconds * 1000
    while left > 0:
        for badge in badges:
            for frame in badge.tick():
                for other in badges:
                    if other is not badge and other.core.schedule.ready and chance(1)[0] >= loss:
                        other.core.receive(other.now, badge.core.address, frame, len(frame), rssi)
                        other.core.wait_ms = 0
        step = min(max(min(badge.core.wait_ms for badge in badges), 2), left)
        for badge in badges:
            badge.now = badge.now + step & MASK
        left -= step
