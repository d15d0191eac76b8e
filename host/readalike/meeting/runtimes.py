"""Runs badges until each has heard all the others: in this process, or as MicroPython processes."""

import json
import os
import shutil
import socket
import subprocess
import tempfile
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import readalike_badge
from readalike.errors import ReadalikeError
from readalike.meeting import node
from readalike.pack import PackFiles, read_manifest
from readalike_badge.wire import PER_FRAME

Finds = list[tuple[int, dict[str, Any]]]  # each with the number of the badge that caused it

_TURN_MS = 900  # slow enough for the firmware's cap on each sender
_PAUSE_MS = 300_000  # after which the repeat filter has a new salt, and passes what it mistook for a repeat
_ANSWER_S = 300


def in_process(packs: Sequence[PackFiles]) -> list[Finds]:
    nodes = [node.Node(number, pack.readinto) for number, pack in enumerate(packs)]
    for now_ms, speaker, frames in _turns(packs):
        for datagram in nodes[speaker].speak(now_ms, frames):
            for listener in (*nodes[:speaker], *nodes[speaker + 1 :]):
                listener.hear(datagram)
    return [each.finds() for each in nodes]


def on_micropython(packs: Sequence[PackFiles]) -> list[Finds]:
    program = shutil.which("micropython")
    if not program:
        raise ReadalikeError(
            "There is no 'micropython' on the PATH. Install MicroPython's unix port, or leave out --runtime."
        )
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="readalike-")))
        # The package's own folder would also put the host's libraries on MicroPython's path.
        shutil.copytree(Path(readalike_badge.__file__).parent, scratch / "readalike_badge")
        shutil.copy(node.__file__, scratch)
        badges = [_Process(stack, program, scratch, number, pack) for number, pack in enumerate(packs)]
        for badge in badges:
            if not badge.ask("join", *(other.port for other in badges if other is not badge)):
                raise ReadalikeError(
                    f"The viper kernel fails its test on {program}. Use another build of it."
                )
        for now_ms, speaker, frames in _turns(packs):
            badges[speaker].ask("speak", now_ms, frames)
            for listener in (*badges[:speaker], *badges[speaker + 1 :]) if frames else ():
                listener.ask("hear", frames)
        return [badge.ask("finds") for badge in badges]


def _turns(packs: Sequence[PackFiles]) -> Iterator[tuple[int, int, int]]:
    """The time, who speaks, and how many frames. Everything is said twice."""
    pages = [-(-read_manifest(pack.manifest).shared // PER_FRAME) for pack in packs]
    now_ms = 0
    for _ in range(2):
        for sent in range(0, max(pages), node.FRAMES_A_TURN):
            now_ms += _TURN_MS
            yield from ((now_ms, speaker, 0) for speaker in range(len(packs)))  # sets every clock
            for speaker, count in enumerate(pages):
                if count > sent:
                    yield now_ms, speaker, min(node.FRAMES_A_TURN, count - sent)
        now_ms += _PAUSE_MS


class _Process:
    def __init__(self, stack: ExitStack, program: str, scratch: Path, number: int, pack: PackFiles) -> None:
        folder = scratch / str(number)
        pack.write(folder)
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as desk:
            desk.bind(("127.0.0.1", 0))
            desk.settimeout(0.1)
            arguments = ["node.py", str(number), folder.name, str(desk.getsockname()[1])]
            self._process = stack.enter_context(
                subprocess.Popen(
                    [program, "-X", "heapsize=64M", *arguments],
                    cwd=scratch,
                    env={**os.environ, "MICROPYPATH": ".frozen"},
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.STDOUT,
                )
            )
            stack.callback(self._process.kill)
            for _ in range(10 * _ANSWER_S):
                try:
                    self.port: int = desk.recvfrom(16)[1][1]
                    return
                except TimeoutError:
                    if self._process.poll() is not None:
                        break
        raise self._failure(b"")

    def ask(self, *command: object) -> Any:
        requests, answers, line = self._process.stdin, self._process.stdout, b""
        assert requests and answers
        deadline = threading.Timer(_ANSWER_S, self._process.kill)
        deadline.start()
        try:
            os.write(requests.fileno(), json.dumps(command).encode() + b"\n")
            line = answers.readline()
            return json.loads(line)
        except (OSError, ValueError) as error:
            raise self._failure(line) from error
        finally:
            deadline.cancel()

    def _failure(self, line: bytes) -> ReadalikeError:
        try:
            output = self._process.communicate(timeout=2)[0]
        except subprocess.TimeoutExpired:
            output = b""
        last = ((line + output).decode(errors="replace").strip() or "no answer").splitlines()[-1]
        return ReadalikeError(
            f"A badge stopped on MicroPython ({last}). Use version 1.24 or later, built with viper, "
            "or leave out --runtime."
        )
