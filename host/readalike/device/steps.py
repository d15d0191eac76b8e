"""The host's half of the agent's protocol: calls become scripts for the raw REPL, and lines become replies.

`mpremote cp` sends 256 bytes a round trip as Python literals, 2.9 times their size. A step carries 4 KB,
deflated and in base64.
"""

import ast
import hashlib
import json
import zlib
from base64 import b64encode
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

Call = tuple[Any, ...]  # the name of one of the agent's functions, then its arguments
Reply = list[Any]

# The board holds a step several times over (source, literal, decoded, inflated) in a heap of 56 KB.
STEP_BYTES = 4096
_WINDOW_BITS = 12

# Collecting early keeps the agent in one corner of the heap, and so leaves gaps that a step fits in.
_BOOTSTRAP = """import binascii,deflate,gc,hashlib,io
gc.threshold(1024)
b=binascii.a2b_base64({text!r})
if hashlib.sha256(b).digest()[:8]!={check!r}:raise ValueError
g={{}}
exec(deflate.DeflateIO(io.BytesIO(b),deflate.RAW,{bits}).read(),g)
s=g['step']
del b"""


class Damaged(Exception):
    """Replies were changed or lost on the way."""


def digest(data: bytes) -> str:
    """How the agent names a file's content."""
    return hashlib.sha256(data).hexdigest()[:16]


@dataclass
class Step:
    """Calls that the board carries out together, or not at all if the link fails first."""

    calls: list[Call] = field(default_factory=list)
    data: bytes = b""  # what its `write` calls consume

    def payload(self) -> bytes:
        return json.dumps(self.calls, separators=(",", ":"), ensure_ascii=False).encode() + b"\n" + self.data

    def script(self) -> bytes:
        body = _deflate(self.payload())
        return b"s(b'" + b64encode(hashlib.sha256(body).digest()[:8] + body) + b"')"


def batched(calls: Iterable[Call], size: int = 40) -> list[Step]:
    listed = list(calls)
    return [Step(listed[start : start + size]) for start in range(0, len(listed), size)]


def writing(files: Iterable[tuple[str, bytes]]) -> Iterator[Step]:
    """Steps that write files and check them. Small files share a step."""
    step = Step()
    for path, data in files:
        step.calls.append(("create", path))
        at = 0
        while at < len(data):
            if len(step.data) >= STEP_BYTES or len(step.calls) >= 40:
                yield step
                step = Step()
            part = data[at : at + STEP_BYTES - len(step.data)]
            step.calls.append(("write", len(part)))
            step.data += part
            at += len(part)
        step.calls.append(("verify", path, digest(data)))
    if step.calls:
        yield step


@cache
def bootstrap() -> bytes:
    """The script that installs the agent in the board's memory."""
    tree = ast.parse(Path(__file__).with_name("agent.py").read_bytes())
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.FunctionDef) and ast.get_docstring(node):
            del node.body[0]
    body = _deflate(ast.unparse(tree).encode())
    check = hashlib.sha256(body).digest()[:8]
    return _BOOTSTRAP.format(text=b64encode(body), check=check, bits=_WINDOW_BITS).encode()


def replies(output: bytes, steps: int) -> list[Reply]:
    """What the agent said in so many steps. Raises Damaged unless all of it arrived whole."""
    whole: list[Reply] = []
    counted = finished = 0
    for line in output.splitlines():
        check, text = line[1:9], line[9:]
        if not line.startswith(b"~") or digest(text)[:8].encode() != check:
            continue  # the system's log, or a damaged line, which the step's count gives away
        reply = json.loads(text.decode(errors="replace"))
        if reply[0] != "done":
            whole.append(reply)
        elif reply[1] == len(whole) - counted:
            counted, finished = len(whole), finished + 1
    if finished != steps:
        raise Damaged
    return whole


def _deflate(data: bytes) -> bytes:
    return zlib.compress(data, 9, -_WINDOW_BITS)
