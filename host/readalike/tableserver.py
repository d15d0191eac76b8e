"""Tables by id over HTTP. A table is the file `<id>.table`, so any static web host can serve them."""

import socket
import sys
import threading
from collections.abc import Iterable
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from socketserver import TCPServer
from typing import Any

from readalike import paths, web
from readalike.errors import ReadalikeError
from readalike.table import Table

MAX_DOWNLOAD_BYTES = 100 << 20  # four times the shipped tables together
_MAX_CLIENTS = 64
_BLOCK_BYTES = 1 << 16


def file_name(table_id: bytes) -> str:
    return f"{table_id.hex()}.table"


def fetch(server: str, table_id: bytes) -> Table:
    """The table with this id. The id is a hash of its meaning, so no server can pass off another."""
    address = f"{server.rstrip('/')}/{file_name(table_id)}"
    try:
        table = Table.from_bytes(web.fetch(address, MAX_DOWNLOAD_BYTES), address)
    except web.Unavailable as error:
        raise ReadalikeError(
            f"Could not fetch {address}: {error}. Each sync tries again, until 'sync --forget-tables'."
        ) from error
    if table.id != table_id:
        raise ReadalikeError(
            f"{address} holds another table, and was not used. Tell whoever runs the server."
        )
    return table


def export(tables: Iterable[Table], folder: Path) -> None:
    """Write what a static web host needs."""
    folder.mkdir(parents=True, exist_ok=True)
    for table in tables:
        paths.write_atomically(folder / file_name(table.id), table.to_bytes())


class TableServer(ThreadingHTTPServer):
    """Serves the given tables from memory, and nothing else."""

    request_queue_size = 128
    allow_reuse_address = sys.platform != "win32"  # there it would let two servers share a port

    def __init__(self, tables: Iterable[Table], host: str = "127.0.0.1", port: int = 0) -> None:
        self.files = {f"/{file_name(table.id)}": table.to_bytes() for table in tables}
        self._places = threading.BoundedSemaphore(_MAX_CLIENTS)
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            super().__init__((host, port), _Handler)
        except (OSError, OverflowError) as error:
            cause = getattr(error, "strerror", None) or error
            raise ReadalikeError(
                f"Cannot listen on {host} port {port}: {cause}. Choose another --host or --port."
            ) from error
        if host in ("", "0.0.0.0", "::"):  # others need a name to reach this computer by
            host = socket.gethostname()
        self.address = f"http://{f'[{host}]' if ':' in host else host}:{self.server_port}"

    def server_bind(self) -> None:
        TCPServer.server_bind(self)  # HTTPServer's own looks up the host's name, which can take a minute
        self.server_port = self.server_address[1]

    def process_request(self, request: Any, client_address: Any) -> None:
        self._places.acquire()  # further clients wait their turn
        super().process_request(request, client_address)

    def shutdown_request(self, request: Any) -> None:
        super().shutdown_request(request)
        self._places.release()

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), OSError):  # a client that hangs up is no news
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    server: TableServer
    timeout = 20

    def do_GET(self) -> None:
        data = self.do_HEAD()
        for start in range(0, len(data), _BLOCK_BYTES):  # the timeout is for each block
            self.wfile.write(data[start : start + _BLOCK_BYTES])

    def do_HEAD(self) -> bytes:
        data = self.server.files.get(self.path, b"")
        self.send_response(HTTPStatus.OK if data else HTTPStatus.NOT_FOUND)
        self.send_header("Content-Type", "application/octet-stream")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        return data

    def log_message(self, format: str, *args: Any) -> None:
        """Who asked for which table is not recorded."""
