"""Check this computer and the plugged-in badge. With two badges, check that each hears the other."""

import argparse
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import asdict

from readalike import terminal
from readalike.commands import options
from readalike.device import doctor, ports
from readalike.device.console import Console
from readalike.device.doctor import Check
from readalike.errors import ReadalikeError

_MARKS = {True: "ok", False: "FAIL", None: "-"}


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_port(parser)
    parser.add_argument("--pretend", action="store_true", help="play a neighbour, so that the badge alerts")
    options.add_json(parser)


def run(args: argparse.Namespace) -> None:
    checks = []
    for check in _checks(args):
        checks.append(check)
        if not args.json:
            print(f"{_MARKS[check.ok]:<5}" + terminal.inert(f"{check.name:<14} {check.detail}"), flush=True)
    if args.json:
        terminal.print_json([asdict(check) for check in checks])
    if failed := [check for check in checks if check.ok is False]:
        raise ReadalikeError(f"{failed[0].name}: {failed[0].detail}")


def _checks(args: argparse.Namespace) -> Iterator[Check]:
    yield from doctor.check_host()
    try:
        names = ports.expand(args.port or "") or ports.all_names()
    except ReadalikeError as error:
        yield Check("badge", False if args.pretend or args.port else None, str(error))
        return
    try:
        with ExitStack() as stack:
            lines = [stack.enter_context(Console(stack.enter_context(ports.attach(name)))) for name in names]
            for line in lines:
                yield from doctor.check_badge(line)
            if len(lines) == 2:
                yield from doctor.check_radio_link(*lines)
            if args.pretend:
                yield doctor.pretend_neighbour(lines[0])
    except ReadalikeError as error:
        yield Check("badge", False, str(error))
