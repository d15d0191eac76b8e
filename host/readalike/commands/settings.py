"""Show or change the badge's settings. A change reaches the badge at the next sync."""

import argparse

from readalike import terminal
from readalike.commands import options
from readalike.errors import ReadalikeError
from readalike.settings import CHANNELS, Settings, new_group_key
from readalike_badge.summary import STRICTNESS


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--contact", help="a line that goes with your document in a swap ('' for none)")
    parser.add_argument(
        "--strictness", type=str.lower, choices=STRICTNESS, help="how alike a document must be"
    )
    parser.add_argument(
        "--listen-only", type=str.lower, choices=("on", "off"), help="on: send nothing at all"
    )
    parser.add_argument("--channel", type=int, help=f"the Wi-Fi channel, {CHANNELS[0]} to {CHANNELS[-1]}")
    parser.add_argument(
        "--group-key", metavar="KEY", help="'new', 'none', a key, or '-' to type or pipe it in"
    )
    parser.add_argument(
        "--table-server", metavar="URL", help="where to fetch unknown tables ('' for nowhere)"
    )
    parser.add_argument("--show-key", action="store_true", help="print the group key, to pass it on")
    parser.add_argument("--yes", "-y", action="store_true", help="replace a group key without asking")
    options.add_json(parser)


def run(args: argparse.Namespace) -> None:
    settings = Settings.load()
    given = {name: getattr(args, name) for name in settings.shown()}
    changes = {
        name: value.strip() if isinstance(value, str) else value
        for name, value in given.items()
        if value is not None
    }
    if "listen_only" in changes:
        changes["listen_only"] = args.listen_only == "on"
    if "group_key" in changes:
        changes["group_key"] = _replacing(settings.group_key, typed_key(args.group_key), agreed=args.yes)
    if changes:
        settings = Settings.change(**changes)
    shown = settings.shown() | ({"group_key": settings.group_key} if args.show_key else {})
    if args.json:
        terminal.print_json(shown)
    else:
        for name, value in shown.items():
            words = {True: "on", False: "off"}[value] if isinstance(value, bool) else value or "none"
            print(f"{name.replace('_', '-'):<14}{words}")
    if changes:
        terminal.note("Run 'readalike sync' to tell the badge.")


def typed_key(given: str) -> str:
    """The group key that an argument stands for: 'new', 'none', '-' or the digits themselves."""
    if given == "-":  # an argument would stay in the shell's history
        import getpass
        import sys

        if not (
            given := getpass.getpass("Group key: ") if terminal.interactive() else sys.stdin.readline(200)
        ).strip():
            raise ReadalikeError("No key was given. To remove the key, pass --group-key none.")
    given = "".join(given.lower().split())
    key = new_group_key() if given == "new" else "" if given == "none" else given
    return Settings(group_key=key).group_key


def _replacing(current: str, key: str, *, agreed: bool) -> str:
    if current not in ("", key) and not (
        agreed or terminal.confirm("The present group key will be lost. Go on?")
    ):
        raise ReadalikeError("There is a group key already. Note it with --show-key, then pass --yes.")
    return key
