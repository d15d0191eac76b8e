"""Serves a page to this computer's user, and to nobody else.

Everything lies under a path that is drawn anew for each run. Unlike a cookie, it is not sent to other
programs' ports on the same computer, and the browser need store nothing.
"""

import logging
import mimetypes
import secrets
import socket
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import urlsplit

import waitress
from flask import Blueprint, Flask, Response, abort, jsonify, request
from werkzeug.exceptions import HTTPException

from readalike.errors import ReadalikeError

_LOOPBACK = "127.0.0.1"
_NEVER_SPOOL = 1 << 30  # waitress would put a large request or answer in a temporary file
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'"  # so no string can become markup
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}


def create_app(page: str, parts: Iterable[Blueprint], token: str) -> Flask:
    """`page` is a file in static/, and `parts` answer under api/."""
    mimetypes.add_type("text/javascript", ".js")  # the Windows registry often says text/plain
    static = Path(__file__).with_name("static")
    app = Flask(__name__, static_folder=static, static_url_path=f"/{token}/static")
    app.add_url_rule(f"/{token}/", "page", lambda: app.send_static_file(page))
    for part in parts:
        app.register_blueprint(part, url_prefix=f"/{token}/api")
    app.before_request(lambda: _refuse_others(token))
    app.after_request(_protect)
    app.register_error_handler(ReadalikeError, lambda error: _failure(str(error), 422))
    app.register_error_handler(OSError, _system_failure)
    app.register_error_handler(HTTPException, lambda error: _failure(error.description, error.code))
    return app


def _refuse_others(token: str) -> None:
    # A foreign name in Host is a site that has pointed its own name at this computer.
    local = urlsplit(f"//{request.host}").hostname in (_LOOPBACK, "localhost")
    own = f"http://{request.host}"
    ours = request.headers.get("Origin", own) == own
    unprompted = request.headers.get("Sec-Fetch-Site", "none") in ("none", "same-origin")
    given = request.path.lstrip("/").partition("/")[0]
    if not (local and ours and unprompted and secrets.compare_digest(given.encode(), token.encode())):
        abort(403, "Refused. Paste the whole address that 'readalike ui' printed into the address bar.")


def _protect(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response


def _failure(message: str, status: int) -> tuple[Response, int]:
    return jsonify(error=message), status


def _system_failure(error: OSError) -> tuple[Response, int]:
    return _failure(f"{error.strerror or error}. Check the permissions and the free space.", 500)


class Server:
    """It listens from the moment it is made. Port 0 is any free one."""

    def __init__(self, page: str, parts: Iterable[Blueprint], port: int, max_request_bytes: int) -> None:
        try:
            listener = socket.create_server((_LOOPBACK, port))
        except (OSError, OverflowError) as error:
            cause = getattr(error, "strerror", None) or error
            raise ReadalikeError(f"Cannot listen on port {port}: {cause}. Choose another --port.") from error
        token = secrets.token_urlsafe(18)
        self.address = f"http://{_LOOPBACK}:{listener.getsockname()[1]}/{token}/"
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a request that waits is no news
        self._server = waitress.create_server(
            create_app(page, parts, token),
            sockets=[listener],
            ident="readalike",
            max_request_body_size=max_request_bytes,
            inbuf_overflow=_NEVER_SPOOL,
            outbuf_overflow=_NEVER_SPOOL,
            channel_timeout=600,  # wiping a board takes minutes
        )

    def run(self) -> None:
        """Until Ctrl-C."""
        self._server.run()
