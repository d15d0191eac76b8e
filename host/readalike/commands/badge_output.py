"""What the commands that use a board print in common."""

import argparse
from dataclasses import asdict
from typing import Any

from readalike import terminal
from readalike.device.console import Event
from readalike.device.sync import Report
from readalike.library import Library
from readalike.terminal import counted, inert


def add_yes(parser: argparse.ArgumentParser, what: str) -> None:
    parser.add_argument("--yes", "-y", action="store_true", help=f"{what} without asking")


def as_json(report: Report) -> dict[str, Any]:
    return {
        "port": report.port,
        "badge": report.badge,
        "installed": report.installed or None,
        "new_finds": report.new_finds,
        "finds_kept_in": str(report.kept_apart) if report.kept_apart else None,
        "files_copied": len(report.changed),
        "on_air": on_air(report.status),
        "traffic": asdict(report.traffic) | {"modelled_s": round(report.traffic.modelled_s, 1)},
        "status": report.status,
    }


def on_air(status: Event) -> int:
    return 0 if status.get("listen_only") else status.get("shared", 0)


def finds_line(report: Report) -> str:
    finds = counted(report.new_finds, "new find")
    if report.kept_apart:
        return f"{finds} kept apart in {report.kept_apart}."
    return f"{finds}: see 'readalike inbox'." if report.new_finds else "No new finds."


def copied_line(report: Report) -> str:
    if not report.changed:
        return "Nothing to copy."
    return f"Copied {counted(len(report.changed), 'file')} ({-(-report.traffic.written // 1024):,} KB)."


def print_report(report: Report, *, json: bool) -> None:
    if json:
        terminal.print_json(as_json(report))
        return
    if report.installed:
        print(inert(f"Installed {report.installed}."))
    print(inert(finds_line(report)))
    print(copied_line(report))
    shared = counted(on_air(report.status), "document")
    listening = " and only listens" if report.status.get("listen_only") else ""
    print(inert(f"The badge on {report.port} runs{listening}, with {shared} on the air."))


def offer_to_share(library: Library, report: Report, *, ask: bool) -> bool:
    """If nothing is on the air, say so. Returns whether the owner then shared something."""
    documents, shared = library.counts()
    if shared or report.status.get("listen_only"):
        return False
    if not documents:
        terminal.note(
            "The library is empty. Run 'readalike add FOLDER', 'readalike share --suggest', then sync."
        )
        return False
    if ask and terminal.confirm(
        "Nobody can find you until you share something. See a suggestion?", default=True
    ):
        from readalike.commands.share import offer
        from readalike.library.sharing import suggest

        return offer(library, suggest(library)) > 0
    terminal.note(
        "Nobody can find you until you share something. Run 'readalike share --suggest', then sync."
    )
    return False
