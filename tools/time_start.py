"""Run `readalike start` as a new user would: at a terminal, with 800 papers in Zotero and the virtual board.

The user's home, caches and library are empty, so the encoder is downloaded too. Serial time is modelled.
"""

import argparse
import json
import os
import shlex
import sqlite3
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from typing import Any

import pexpect
import pypdfium2

from benchmarks.library import write_papers
from readalike.device.ports import BAUD

MAX_QUESTIONS = 5
MAX_SECONDS = 600
_IMAGE_BYTES = 2_000_000  # a little over any ESP32 build of MicroPython, and taken as incompressible
# A question that is not listed here gets no answer, and so fails the run.
_ANSWERS = {
    r"Which shall I read\?.*: ": "",
    r"Broadcast \d+ documents\?.*: ": "y",
    r"No board was found.*: ": "",
}
_ZOTERO = """
CREATE TABLE libraries (libraryID, type); INSERT INTO libraries VALUES (1, 'user');
CREATE TABLE itemTypes (itemTypeID, typeName);
INSERT INTO itemTypes VALUES (1, 'journalArticle'), (2, 'attachment');
CREATE TABLE fields (fieldID, fieldName); INSERT INTO fields VALUES (1, 'title'), (2, 'DOI');
CREATE TABLE items (itemID INTEGER PRIMARY KEY, itemTypeID, libraryID, key);
CREATE TABLE itemDataValues (valueID INTEGER PRIMARY KEY, value);
CREATE TABLE itemData (itemID, fieldID, valueID);
CREATE TABLE itemAttachments (itemID, parentItemID, contentType, path); CREATE TABLE deletedItems (itemID);
CREATE TABLE creators (creatorID, lastName); CREATE TABLE itemCreators (itemID, creatorID);
CREATE TABLE tags (tagID, name); CREATE TABLE itemTags (itemID, tagID);
"""


def write_zotero(folder: Path, count: int) -> None:
    """Journal articles, each with a DOI and a linked PDF of twelve pages."""
    folder.mkdir()
    with closing(sqlite3.connect(folder / "zotero.sqlite")) as db, db:
        db.executescript(_ZOTERO)
        for paper in sorted(write_papers(folder / "papers", count).iterdir()):
            title = pypdfium2.PdfDocument(paper)[0].get_textpage().get_text_range().splitlines()[0]
            item, attachment = (
                db.execute(
                    "INSERT INTO items VALUES (NULL, ?, 1, ?)", [kind, f"{kind}-{paper.stem}"]
                ).lastrowid
                for kind in (1, 2)
            )
            link = [attachment, item, str(paper)]
            db.execute("INSERT INTO itemAttachments VALUES (?, ?, 'application/pdf', ?)", link)
            for field, text in enumerate((title, f"10.5555/{paper.stem}"), 1):
                value = db.execute("INSERT INTO itemDataValues VALUES (NULL, ?)", [text]).lastrowid
                db.execute("INSERT INTO itemData VALUES (?, ?, ?)", [item, field, value])


def converse(program: str, home: Path) -> tuple[int, float, dict[str, Any]]:
    """How many questions were asked, the seconds in all, and what `start --json` reported."""
    own = ("READALIKE_", "XDG_", "HF_HOME", "HF_HUB_CACHE", "CALIBRE_")
    variables = {name: value for name, value in os.environ.items() if not name.startswith(own)}
    result, questions, began = home / "result.json", 0, time.perf_counter()
    command = f"exec {shlex.quote(program)} start --json > {shlex.quote(str(result))}"
    user = pexpect.spawn(
        "sh", ["-c", command], env=variables | {"HOME": str(home)}, encoding="utf-8", timeout=3 * MAX_SECONDS
    )
    while (asked := user.expect([*_ANSWERS, pexpect.EOF])) < len(_ANSWERS):
        questions += 1
        user.sendline(list(_ANSWERS.values())[asked])
    user.close()
    if user.exitstatus:
        sys.exit(f"start failed:\n{user.before[-2000:]}")
    return questions, time.perf_counter() - began, json.loads(result.read_bytes())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default="readalike", help="the command, say in a fresh environment")
    parser.add_argument("--documents", type=int, default=800)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        write_zotero(Path(home, "Zotero"), args.documents)
        questions, seconds, result = converse(args.program, Path(home))
    used, traffic = os.times(), result["badge"]["traffic"]
    times = {f"{step} (measured)": taken for step, taken in result["seconds"].items()}
    times["starting and ending the program (measured)"] = seconds - sum(times.values())
    kilobytes = (traffic["sent"] + traffic["received"]) // 1024
    times[f"{kilobytes} KB over serial at {BAUD:,} baud, and writing flash (modelled)"] = traffic[
        "modelled_s"
    ]
    times["installing MicroPython on a blank board at that rate (modelled)"] = _IMAGE_BYTES * 10 / BAUD
    total = sum(times.values())
    print(f"{result['documents']} documents, {result['shared']} shared, {questions} questions.")
    print(result["alert"])
    print("\n| step | seconds |\n|---|---|")
    print(*(f"| {step} | {taken:.1f} |" for step, taken in (times | {"in all": total}).items()), sep="\n")
    print(f"\nProcessor time of start and its workers: {used.children_user + used.children_system:.0f} s")
    if questions > MAX_QUESTIONS or total > MAX_SECONDS or not result["shared"]:
        sys.exit(f"Missed: at most {MAX_QUESTIONS} questions and {MAX_SECONDS} s, with something shared.")


if __name__ == "__main__":
    main()
