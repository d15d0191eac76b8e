"""The firmware on the real interpreter and compiler, held against CPython and `cryptography`."""

import random
import subprocess
from pathlib import Path

import pytest
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.ciphers.aead import AESCCM
from cryptography.hazmat.primitives.kdf.concatkdf import ConcatKDFHash
from hypothesis import given, settings
from hypothesis import strategies as st

from readalike_badge import kernel, scoring, wire

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("name", sorted(path.stem for path in (ROOT / "tests/firmware").glob("test_*.py")))
def test_firmware_tests_pass(on_micropython, name):
    on_micropython(Path(__file__).with_name("run_file.py"), f"firmware.{name}")


@pytest.mark.parametrize("march", ["xtensawin", "rv32imc"])
def test_all_firmware_compiles_for_the_chips(tool, tmp_path, march):
    sources = sorted((ROOT / "firmware").rglob("*.py"))
    assert len(sources) > 10
    for source in sources:
        command = [tool("mpy-cross"), f"-march={march}", "-o", tmp_path / "out.mpy", source]
        done = subprocess.run(command, capture_output=True, text=True)
        assert done.returncode == 0, f"{source}: {done.stderr}"


def exactly(size):
    """Hypothesis favours plain bytes, so add both extremes and an even spread."""
    spread = st.integers(0, 1 << 30).map(lambda seed: random.Random(seed).randbytes(size))
    return spread | st.binary(min_size=size, max_size=size) | st.just(b"\xff" * size)


@settings(max_examples=25)
@given(
    st.lists(st.tuples(exactly(60), exactly(240), st.integers(1, 8), st.booleans()), min_size=6, max_size=6)
)
def test_viper_agrees_with_cpython(on_micropython, cases):
    program = """
import sys
from readalike_badge import kernel, scoring, wire
assert kernel.NATIVE
for line in sys.stdin:
    data, rows, terms = (bytes.fromhex(part) for part in line.split())
    print(kernel.weigh(data, 2, rows, 8, rows[6] & 15), scoring.score(data, 30, rows, 0, terms))
    print(wire.mix(rows[0], 0, 240, rows))
"""
    lines, expected = "", []
    for data, rows, planes, hedged in cases:
        data = data[:30] + bytes((data[30] % 100, 0)) + data[32:]
        rows = rows[:6] + scoring.shape_of(4 if hedged else 2, planes, 360) + rows[8:]
        terms = rows * 3
        lines += f"{data.hex()} {rows.hex()} {terms.hex()}\n"
        expected += [kernel.weigh(data, 2, rows, 8, planes), scoring.score(data, 30, rows, 0, terms)]
        expected.append(wire.mix(rows[0], 0, 240, rows))
    assert [int(number) for number in on_micropython("-c", program, given=lines).split()] == expected


def test_sealing_is_standard_ccm(on_micropython):
    program = """
import os, sys
from readalike_badge.seal import Seal
seal = Seal(b"a group key")
for line in sys.stdin:
    frame, sealed = (bytes.fromhex(part) for part in line.split())
    assert seal.opened[: seal.open(sealed, len(sealed))] == frame
    print(seal.close(bytearray(frame), os.urandom).hex())
"""
    key = ConcatKDFHash(hashes.SHA256(), 16, b"readalike frames 1").derive(b"a group key")
    cipher, chance, head = AESCCM(key, tag_length=8), random.Random(0), b"rA\x01\x81"
    bodies, lines = [chance.randbytes(size) for size in range(1, 227)], ""
    for body in bodies:
        nonce = chance.randbytes(12)
        sealed = cipher.encrypt(nonce, body, head)
        lines += f"72410101{body.hex()} {(head + sealed[:-8] + nonce + sealed[-8:]).hex()}\n"
    closed = [bytes.fromhex(line) for line in on_micropython("-c", program, given=lines).split()]
    assert [cipher.decrypt(each[-20:-8], each[4:-20] + each[-8:], each[:4]) for each in closed] == bodies
