"""The badge's receive path on MicroPython's unix port, beside the same firmware in plain bytecode.

`python -m benchmarks.badge`, run in tools/, also counts instructions with valgrind and models a board.
"""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path

import readalike_badge
from benchmarks import Timing
from readalike import Table
from readalike.commands.demo import FOLDER
from readalike.documents import read_paths
from readalike.pack import SharedDocument, TablePart, build_pack
from readalike.table import Digest

SCRIPTS = Path(__file__).with_name("on_micropython")
PEER = "the same in plain bytecode"
ROUNDS = 60

# The model of a board. Every figure is assumed, not measured.
CLOCK_HZ = 160e6
CYCLES_AN_INSTRUCTION = 3  # 1.5 RISC-V instructions for one of x86-64, and 2 cycles each from cached flash
ROW_READ_S = 300e-6  # littlefs finding and reading 120 bytes
FRAME_S = (192 + 8 * (43 + 230) + 50) * 1e-6  # preamble, framing and body at 1 Mbit/s, and the least gap


def measure() -> Iterator[Timing]:
    with _bench() as scratch:
        for label, documents, job, share in (
            ("score a summary, 5 own documents", 5, "score", 1 / 7),
            ("score a summary, 5,000 own documents", 5000, "score", 1 / 7),
            ("receive a new frame of seven summaries", 5000, "new", 1),
            ("receive a new frame, seven cache misses", 5000, "uncached", 1),
            ("receive a new frame under a group key", 5000, "sealed", 1),
            ("drop a repeated frame", 5000, "repeat", 1),
        ):
            runs = [[_run(scratch, side, documents, job)[0] for side in ("viper", "plain")] for _ in range(5)]
            ours, plain = (min(times) * share for times in zip(*runs, strict=True))
            yield Timing(f"badge: {label}", ours, PEER, plain)


def report() -> None:
    with _bench() as scratch:
        print(
            "| frame | instructions | in bytecode | ratio | bytes allocated | share of a C3, full channel |"
        )
        print("|---|---|---|---|---|---|")
        for job in ("new", "uncached", "sealed", "repeat"):
            ours, plain = (_instructions(scratch, side, job) for side in ("viper", "plain"))
            seconds = _instructions(scratch, "viper", f"{job} scheduled") * CYCLES_AN_INSTRUCTION / CLOCK_HZ
            seconds += 7 * ROW_READ_S if job == "uncached" else 0
            allocated = _run(scratch, "viper", 5000, f"{job} scheduled")[1]
            share = seconds / FRAME_S
            print(f"| {job} | {ours:,} | {plain:,} | {plain / ours:.1f} | {allocated} | {share:.0%} |")


@contextmanager
def _bench() -> Iterator[Path]:
    """A folder with both forms of the firmware, and packs of 5 and of 5,000 shared documents."""
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        for side in ("viper", "plain"):
            shutil.copytree(Path(readalike_badge.__file__).parent, scratch / side / "readalike_badge")
        _to_bytecode(scratch / "plain" / "readalike_badge")
        _write_packs(scratch)
        yield scratch


def _write_packs(scratch: Path) -> None:
    table = Table.default()
    texts = [document.full_text for document in read_paths(sorted(FOLDER.glob("*/*.md"))).documents]
    digests = [found for found in table.digest(texts) if isinstance(found, Digest)]
    for count in (5, 5000):
        own = list(islice(cycle(digests), count))
        shared = [SharedDocument(f"Title {number}", "", [digest]) for number, digest in enumerate(own)]
        build_pack([TablePart(table.for_badge(), table.compile(own))], shared).write(scratch / str(count))


def _to_bytecode(package: Path) -> None:
    shutil.copy(SCRIPTS / "plain.py", package)
    for path in package.glob("*.py"):
        source = re.sub(r"(?m)^ *@micropython\.viper\n", "", path.read_text(encoding="utf-8"))
        source = re.sub(r"\bptr8\((?!buffer)", "(", source)  # casts cost viper nothing
        source = re.sub(r"\bint\(", "(", source) if "import const, micropython" in source else source
        if name := {"kernel.py": "weigh", "wire.py": "mix"}.get(path.name):
            source += f"\nfrom readalike_badge.plain import {name}\n"
        path.write_text(source, encoding="utf-8")


def _run(scratch: Path, side: str, documents: int, job: str) -> tuple[float, int]:
    nanoseconds, allocated = _micropython(scratch, side, [str(documents), job, str(ROUNDS)]).stdout.split()
    return int(nanoseconds) * 1e-9, int(allocated)


def _instructions(scratch: Path, side: str, job: str, rounds: int = 20) -> int:
    """For one frame: what a run takes, less a run that only prepares."""
    valgrind = ("valgrind", "--tool=cachegrind", "--cache-sim=no", f"--cachegrind-out-file={os.devnull}")
    counts = []
    for variant in (job, f"{job} idle"):
        log = _micropython(scratch, side, ["5000", f"{variant} counted", str(rounds)], valgrind).stderr
        counts.append(int(re.findall(r"I +refs: +([\d,]+)", log)[0].replace(",", "")))
    return (counts[0] - counts[1]) // (32 * rounds)


def _micropython(
    scratch: Path, side: str, arguments: list[str], wrapper: tuple[str, ...] = ()
) -> subprocess.CompletedProcess[str]:
    command = [*wrapper, "micropython", str(SCRIPTS / "receive.py"), *arguments]
    environment = {**os.environ, "MICROPYPATH": str(scratch / side)}
    done = subprocess.run(command, cwd=scratch, env=environment, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(done.stdout + done.stderr)
    return done


if __name__ == "__main__":
    report()
