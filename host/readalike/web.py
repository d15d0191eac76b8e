"""Downloading one file, with a limit on its size and on the time it may take."""

import ssl
import time
from http.client import HTTPException
from urllib.error import HTTPError, URLError
from urllib.request import Request, urlopen

from readalike import __version__

_SILENCE_S = 10
_TOTAL_S = 300


class Unavailable(Exception):
    """The message is the cause, in a few words."""


def fetch(address: str, max_bytes: int) -> bytes:
    if not address.lower().startswith(("http://", "https://")):
        raise Unavailable(f"{address} is not an http or https address")
    import truststore  # the system's certificates: Python's installer for macOS brings none

    trust = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    deadline, data = time.monotonic() + _TOTAL_S, bytearray()
    try:
        request = Request(address, headers={"User-Agent": f"readalike/{__version__}"})
        with urlopen(request, timeout=_SILENCE_S, context=trust) as response:
            while block := response.read1(1 << 16):
                data += block
                if len(data) > max_bytes:
                    raise Unavailable(f"the file is over {max_bytes >> 20} MB")
                if time.monotonic() > deadline:
                    raise Unavailable("the server is too slow")
    except HTTPError as error:
        error.close()
        raise Unavailable(f"the server answered {error.code}") from error
    except (OSError, HTTPException, ValueError) as error:
        cause = error.reason if isinstance(error, URLError) else error
        raise Unavailable(getattr(cause, "strerror", None) or str(cause) or "no answer") from error
    return bytes(data)
