"""Follow a plugged-in badge's alerts and counters without stopping it. Ctrl-C ends this."""

import argparse
import json
import time
from contextlib import suppress

from readalike import terminal
from readalike.commands import options
from readalike.device import ports
from readalike.device.console import Console
from readalike.device.wording import describe


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_port(parser)
    parser.add_argument("--seconds", type=float, help="stop after this long")
    parser.add_argument("--json", action="store_true", help="print each event as one line of JSON")


def run(args: argparse.Namespace) -> None:
    shown = ""
    with suppress(KeyboardInterrupt), ports.attach(args.port) as port, Console(port) as line:
        for event in line.events(args.seconds):
            if args.json:
                print(json.dumps(event), flush=True)
            elif (text := describe(event)) and not (event["event"] == "status" and text == shown):
                shown = text if event["event"] == "status" else shown
                print(time.strftime("%H:%M:%S"), terminal.inert(text), flush=True)
