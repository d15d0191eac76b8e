"""The child process of `workers`: paths in, what they hold out, until its input closes."""

import os
import pickle
import signal
import sys
from contextlib import suppress
from pkgutil import resolve_name


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    parse = resolve_name(sys.argv[1])
    with os.fdopen(os.dup(sys.stdout.fileno()), "wb") as replies, suppress(EOFError):
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # what a parser prints must not reach the replies
        reply: object = True  # ready
        while True:
            pickle.dump(reply, replies)
            replies.flush()
            reply = parse(pickle.load(sys.stdin.buffer))


if __name__ == "__main__":
    main()
