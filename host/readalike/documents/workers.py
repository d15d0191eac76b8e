"""Parsers run in child processes, so that one which hangs, crashes or swells costs one file."""

import os
import pickle
import queue
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from readalike.documents.model import Found, Unread
from readalike.errors import ReadalikeError

_WATCH_INTERVAL_S = 0.05


@dataclass(frozen=True)
class Allowance:
    seconds: float
    megabytes: int


class _Worker:
    def __init__(self, parser: str, scratch: str) -> None:
        search_path = os.pathsep.join(filter(None, sys.path))
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "readalike.documents.worker", parser],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**os.environ, "PYTHONPATH": search_path, "TMPDIR": scratch},
        )
        self.job: tuple[float, Allowance] | None = None  # when it began, and what it may use
        self.verdict = "its parser crashed, so it is probably damaged. Download or export it again."
        self._ready = False

    def read(self, path: Path, allowance: Allowance) -> list[Found] | None:
        """None if the process died."""
        assert self.process.stdin and self.process.stdout
        try:
            self._ready = self._ready or pickle.load(self.process.stdout)
            self.job = (time.monotonic(), allowance)
            pickle.dump(path, self.process.stdin)
            self.process.stdin.flush()
            found: list[Found] = pickle.load(self.process.stdout)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError) as error:
            if not self._ready:
                raise ReadalikeError("The document reader did not start. Install readalike again.") from error
            return None
        finally:
            self.job = None
        return found

    def enforce(self) -> None:
        job = self.job
        if job is None or (elapsed := time.monotonic() - job[0]) < _WATCH_INTERVAL_S:
            return
        if elapsed > job[1].seconds:
            self.verdict = f"reading it took more than {job[1].seconds:.0f} s, so it is probably damaged."
        elif self._megabytes() > job[1].megabytes:
            self.verdict = f"reading it took more than {job[1].megabytes:,} MB, so it is probably damaged."
        else:
            return
        self.process.kill()

    def _megabytes(self) -> int:
        import psutil

        try:
            process = psutil.Process(self.process.pid)
            # In a virtual environment on Windows, the interpreter is the child of a launcher.
            family = [process, *process.children()] if sys.platform == "win32" else [process]
            return int(sum(member.memory_info().rss for member in family)) >> 20
        except psutil.Error:
            return 0

    def stop(self) -> None:
        self.process.kill()
        with suppress(OSError), self.process:  # closes its pipes and waits for it
            pass


class Workers:
    """A worker for each thread that calls `read`, started when first needed."""

    def __init__(self, parser: str = "readalike.documents.formats:read_file") -> None:
        self._parser = parser
        self._all: list[_Worker] = []
        self._idle: queue.SimpleQueue[_Worker] = queue.SimpleQueue()
        self._lock = threading.Lock()
        self._closed = threading.Event()
        # Removed by us, because a worker that is killed cannot remove its copy of someone's database.
        self._scratch = tempfile.TemporaryDirectory(prefix="readalike-", ignore_cleanup_errors=True)

    def __enter__(self) -> Self:
        threading.Thread(target=self._watch, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._closed.set()
        for worker in list(self._all):
            worker.stop()
        self._scratch.cleanup()

    def read(self, path: Path, allowance: Allowance) -> list[Found]:
        worker = self._take()
        found = worker.read(path, allowance)
        if found is not None and worker.process.poll() is None:
            self._idle.put(worker)
        else:
            worker.stop()
            self._all.remove(worker)
        return [Unread(path, worker.verdict)] if found is None else found

    def _take(self) -> _Worker:
        with self._lock:
            if self._closed.is_set():
                raise RuntimeError("the workers have been stopped")
            if not self._idle.empty():
                return self._idle.get()
            self._all.append(worker := _Worker(self._parser, self._scratch.name))
            return worker

    def _watch(self) -> None:
        while not self._closed.wait(_WATCH_INTERVAL_S):
            for worker in list(self._all):
                worker.enforce()
