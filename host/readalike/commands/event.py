"""Give a crowd one table, channel and group key through one file, or join such a crowd."""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from pathlib import Path

from readalike import terminal
from readalike.commands import hints, options
from readalike.errors import ReadalikeError
from readalike.events import membership
from readalike.library import Library
from readalike.settings import CHANNELS, Settings, new_group_key
from readalike.terminal import counted, inert

TYPE_CHECKING = False
if TYPE_CHECKING:
    from readalike.events.file import Event

_PLACE_HELP = "an event file, or an http or https link to one"
_MAX_NAMED_SHARES = 20
_PROGRAMME_ENDINGS = (".json", ".xml", ".csv", ".tsv")


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True)

    def action(name: str, about: str) -> argparse.ArgumentParser:
        added = actions.add_parser(name, help=about, description=about)
        options.add_json(added)
        return added

    create = action("create", "write an event's file; writing it again keeps all that you do not change")
    create.add_argument("--table", help="'default', 'paper' or a table file (if omitted: default)")
    create.add_argument("-o", "--output", type=Path, required=True, metavar="FILE", help="the file to write")
    create.add_argument("--name", help="what attendees see (if omitted: the file's name)")
    create.add_argument("--channel", type=int, help=f"{CHANNELS[0]} to {CHANNELS[-1]} (if omitted: 1)")
    create.add_argument(
        "--group-key", metavar="KEY", help="'new' (the default), 'none', a key, or '-' to type or pipe it in"
    )
    report = action("report", "how good the table is, how many alerts to expect, and whether batteries last")
    report.add_argument("place", metavar="FILE", help=_PLACE_HELP)
    report.add_argument("--badges", type=int, default=300, help="how many are in the hall (300)")
    report.add_argument("--hours", type=float, default=10, help="how long a charge must last (10)")
    report.add_argument("--board", action="append", default=[], help="a kind of board in use (all)")
    report.add_argument("--minutes", type=float, default=10, help="how much of the hall to simulate (10)")
    report.add_argument(
        "--corpus", type=Path, nargs="+", default=[], help="labelled texts like attendees' (the programme)"
    )
    show = action("show", "what a file holds, without its key; or which event you are in")
    show.add_argument("place", nargs="?", metavar="FILE", help=_PLACE_HELP)
    joining = action("join", "move the library to an event; this shares nothing")
    joining.add_argument("place", metavar="FILE", help=_PLACE_HELP)
    action("leave", "go back to the earlier table, channel, key and shares")


def run(args: argparse.Namespace) -> None:
    {"create": _create, "report": _report, "show": _show, "join": _join, "leave": _leave}[args.action](args)


def join(library: Library, event: Event) -> list[str]:
    """Join, and return what the owner should know of it."""
    unjudged = {record.id for record in library.skipped()}
    move = membership.join(library, event)
    lines = [*_on_leaving(move), f"Joined '{event.name}': {_radio(event.table.name, event.settings)}."]
    if resting := membership.resting(library):
        lines.append(f"Off the air until you leave: {counted(len(resting), 'document')} shared earlier.")
        if len(resting) <= _MAX_NAMED_SHARES:
            lines.append(f"To share the same here: readalike share {' '.join(map(str, resting))}")
    if lost := sum(record.id not in unjudged for record in library.skipped()):
        lines.append(f"The event's table cannot judge {counted(lost, 'document')} of yours.")
    return list(map(inert, lines))


def _create(args: argparse.Namespace) -> None:
    from readalike.commands.settings import typed_key
    from readalike.events.file import Event
    from readalike.picking.packing import MAX_TALKS
    from readalike.table.base import SHIPPED, Table

    if args.table and (Path(args.table).is_dir() or args.table.lower().endswith(_PROGRAMME_ENDINGS)):
        train = hints.command("train", args.table, "-o", f"{args.output.stem}.table")
        raise ReadalikeError(f"{args.table} is not a table. Train one from it first: {train}")
    earlier = _earlier(args.output)
    # Badges that were flashed from the earlier file must go on hearing those flashed from this one.
    name, channel, key = args.output.stem, Settings.channel, new_group_key()
    if earlier:
        name, channel, key = earlier.name, earlier.channel, earlier.group_key
    table = earlier.table if earlier and not args.table else Table.load(args.table or "default")
    event = Event(
        name if args.name is None else args.name.strip(),
        table,
        channel if args.channel is None else args.channel,
        key if args.group_key is None else typed_key(args.group_key),
    )
    event.save(args.output)
    _tell(args, _facts(event) | {"file": str(args.output)}, f"Wrote {args.output}.", *_contents(event))
    if earlier and (changed := _differences(earlier, event)):
        terminal.note(f"Changed: {changed}. Flash again, or join again, whatever came from the earlier file.")
    talks = event.talks
    if not talks and args.table not in (None, *SHIPPED):
        terminal.note("If the table's texts are talks for wearers to pick, train it again with --programme.")
    if sum(bool(talk.topic) for talk in talks) > MAX_TALKS:
        terminal.note(f"A badge holds {MAX_TALKS} talks, so wearers can pick from these only at the desk.")
    if any(not talk.topic for talk in talks):
        terminal.note(f"To list the talks that were left out: {hints.command('event', 'show', args.output)}")
    if event.group_key:
        terminal.note("The file holds the group key: whoever has it can read the event's broadcasts.")
    terminal.note(f"Before the doors open: {hints.command('event', 'report', args.output)}")


def _earlier(output: Path) -> Event | None:
    from readalike.events.file import Event

    if output.is_dir() or not output.parent.is_dir():
        raise ReadalikeError(f"{output} cannot be written. Name a file in a folder that exists.")
    if not output.exists() or not output.stat().st_size:
        return None
    try:
        return Event.load(output)
    except ReadalikeError as error:
        raise ReadalikeError(
            f"{output} exists, and is no event file that can be read. Move it away, or give another name."
        ) from error


def _differences(earlier: Event, event: Event) -> str:
    pairs = {
        "the table": (earlier.table.id, event.table.id),
        "the channel": (earlier.channel, event.channel),
        "the key": (earlier.group_key, event.group_key),
    }
    return " and ".join(name for name, (old, new) in pairs.items() if old != new)


def _report(args: argparse.Namespace) -> None:
    from readalike import boards
    from readalike.events.file import Event
    from readalike.events.outlook import Day, look_ahead

    if unknown := set(args.board) - set(boards.names()):
        raise ReadalikeError(f"There is no board '{min(unknown)}'. Use one of: {', '.join(boards.names())}.")
    event = Event.load(args.place)
    outlook = look_ahead(event, Day(args.badges, args.hours, args.board, args.minutes), args.corpus)
    if args.json:
        terminal.print_json(outlook.as_json() | {"event": _facts(event)})
        return
    print(*map(inert, _contents(event)), sep="\n")
    for question, answer in outlook.sections().items():
        print(f"\n{inert(question)}", *(f"  {inert(line)}" for line in answer), sep="\n")


def _show(args: argparse.Namespace) -> None:
    if args.place:
        from readalike import programme
        from readalike.events.file import Event

        event = Event.load(args.place)
        left_out = programme.listing(programme.left_out(event.talks))
        _tell(args, _facts(event), *_contents(event), *left_out)
        return
    with Library.open(create=False) as library:
        joined = membership.current(library)
        where = f"You are in '{joined.name}'" if joined else "You are in no event"
        radio = _radio(library.table_name, Settings.load())
        _tell(args, _standing(library), f"{where}: {radio}.", _on_air(library))


def _join(args: argparse.Namespace) -> None:
    from readalike.events.file import Event

    event = Event.load(args.place)  # first, so that a refused file does not even create a library
    with Library.open() as library:
        lines = join(library, event)
        documents, shared = library.counts()
        if shared:
            lines += [_on_air(library), "The badge follows at its next 'readalike sync'."]
        elif documents:
            lines.append(
                "Nothing is shared here yet. Next: 'readalike share --suggest', then 'readalike sync'."
            )
        else:
            lines.append("The library is empty. Next: 'readalike start'.")
        _tell(args, _standing(library), *lines)


def _leave(args: argparse.Namespace) -> None:
    with Library.open(create=False) as library:
        move = membership.leave(library)
        if not move.left:
            _tell(args, _standing(library), "You are in no event, so nothing was changed.")
            return
        _tell(
            args,
            _standing(library),
            *_on_leaving(move),
            f"Back to {_radio(library.table_name, Settings.load())}. {_on_air(library)}",
            "The badge goes on broadcasting for the event until its next 'readalike sync'.",
        )
        try:
            library.summarise()  # what was added meanwhile has no summary under the earlier table
        except ReadalikeError as error:
            terminal.note(f"The newest documents will be summarised later. {error}")


def _on_leaving(move: membership.Move) -> Iterator[str]:
    if move.left:
        ended = f" No longer shared: {counted(move.ended_shares, 'document')}." if move.ended_shares else ""
        yield f"Left '{move.left.name}'.{ended}"


def _on_air(library: Library) -> str:
    return f"You share {counted(library.counts()[1], 'document')}."


def _radio(table: str, settings: Settings) -> str:
    key = "a group key" if settings.group_key else "no group key"
    return f"table '{table}', channel {settings.channel}, {key}"


def _contents(event: Event) -> Iterator[str]:
    yield f"Event '{event.name}': {_radio(event.table.name, event.settings)}."
    if talks := event.talks:
        usable = sum(bool(talk.topic) for talk in talks)
        rest = f"; {len(talks) - usable:,} left out (another language, or too little text)"
        topics = counted(len(event.table.topics), "topic")
        yield f"{counted(usable, 'talk')} under {topics}{rest if usable < len(talks) else ''}."
    else:
        yield "It holds no talks, so wearers bring their own documents."


def _facts(event: Event) -> dict[str, object]:
    talks = event.talks
    return {
        "id": event.id,
        "name": event.name,
        "table": event.table.name,
        "table_id": event.table.id.hex(),
        "channel": event.channel,
        "group_key": bool(event.group_key),
        "talks": sum(bool(talk.topic) for talk in talks),
        "talks_left_out": [talk.title for talk in talks if not talk.topic],
    }


def _standing(library: Library) -> dict[str, object]:
    joined, settings = membership.current(library), Settings.load()
    return {
        "event": joined and joined._asdict(),
        "table": library.table_name,
        "channel": settings.channel,
        "group_key": bool(settings.group_key),
        "shared": library.counts()[1],
        "resting": membership.resting(library),
    }


def _tell(args: argparse.Namespace, facts: dict[str, object], *lines: str) -> None:
    if args.json:
        terminal.print_json(facts)
    else:
        print(*map(inert, lines), sep="\n")
