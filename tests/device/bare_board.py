"""A whole board on a loopback port: the mock bootloader until MicroPython is written, then the unix port."""

import os
import select
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, contextmanager, suppress

from readalike.device.virtual import VirtualBoard

_SLIP = b"\xc0"
_WRITE_COMMAND = b"\xc0\x00\x11"


class BareBoard:
    """`runs` is "nothing", "other firmware" or "micropython". The rest are faults for tests to switch on."""

    def __init__(self, listener, bootloader_port, virtual):
        self.port = f"socket://127.0.0.1:{listener.getsockname()[1]}"
        self.runs = "nothing"
        self.writes = 0
        self.bench = virtual.bench
        self.stays_in_download_mode = False
        self.deaf_after_opening_s = 0
        self.flip_at = self.cut_at = None  # counted in the bytes of one connection to MicroPython
        self.plugged = True
        self.closing = threading.Event()
        self._listener, self._bootloader_port, self._virtual = listener, bootloader_port, virtual

    def serve(self):
        # A thread left in accept() could take the next board's calls, once that has the same descriptor.
        while not self.closing.is_set():
            if select.select([self._listener], [], [], 0.05)[0]:
                host, _ = self._listener.accept()
                with host, suppress(OSError):
                    opened = time.monotonic()
                    if (first := host.recv(4096)).startswith(_SLIP):
                        self._bootloader(host, first)
                    elif self.runs == "micropython" and self.plugged:
                        self._micropython(host, first, opened + self.deaf_after_opening_s)
                    else:
                        while host.recv(4096):
                            host.sendall(b"invalid header: 0xffffffff\r\n" if self.runs == "nothing" else b"")

    def _bootloader(self, host, data):
        written = False
        with socket.create_connection(("127.0.0.1", self._bootloader_port)) as chip:
            chip.sendall(data)
            while data:
                source = select.select([host, chip], [], [])[0][0]
                data = source.recv(65536)
                if source is host and _WRITE_COMMAND in data and not written:
                    written, self.writes = True, self.writes + 1
                    self.runs = "other firmware" if self.stays_in_download_mode else "micropython"
                (chip if source is host else host).sendall(data)

    def _micropython(self, host, data, deaf_until):
        line, count = os.open(self._virtual.device, os.O_RDWR | os.O_NOCTTY), 0
        try:
            while data:
                if self.cut_at is not None and count + len(data) > self.cut_at:
                    self.cut_at, self.plugged = None, False
                    return
                if self.flip_at is not None and 0 <= (at := self.flip_at - count) < len(data):
                    data, self.flip_at = data[:at] + bytes([data[at] ^ 4]) + data[at + 1 :], None
                count += len(data)
                if time.monotonic() >= deaf_until:
                    os.write(line, data)
                while host not in select.select([host, line], [], [])[0]:
                    host.sendall(os.read(line, 4096))
                data = host.recv(4096)
        finally:
            os.close(line)


@contextmanager
def bare_board(chip):
    with ExitStack() as stack:
        options = ["--chip", chip, "--timeout", "300", "--port", "0"]
        command = [sys.executable, "-m", "esp32_mock_bootloader.cli", "run", *options]
        mock = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        stack.callback(mock.kill)
        announcement = next(line for line in mock.stdout if "listening on" in line)
        number = int(announcement.rpartition(":")[2])
        listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        board = BareBoard(listener, number, stack.enter_context(VirtualBoard(chip)))
        server = threading.Thread(target=board.serve, daemon=True)
        server.start()
        stack.callback(server.join, 10)
        stack.callback(board.closing.set)
        yield board
