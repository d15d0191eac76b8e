"""Show a document's main topics, or what in it points to one topic."""

from __future__ import annotations

import argparse
import sys
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from readalike.commands import hierarchy_options, options
from readalike.terminal import counted, inert, note, print_json

if TYPE_CHECKING:
    from readalike.hierarchy.views import Bar, Evidence

_BAR_WIDTH = 20


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="a document; a folder or reference list is read as one text")
    parser.add_argument("--why", metavar="TOPIC", help="list the subtopics and words found for this topic")
    hierarchy_options.add_focus(parser)
    hierarchy_options.add_language(parser)
    hierarchy_options.add_top(parser, "topics or words")
    hierarchy_options.add_dictionary(parser)
    options.add_json(parser)


def run(args: argparse.Namespace) -> None:
    from readalike.documents import read_paths
    from readalike.hierarchy import views
    from readalike.languages import LANGUAGES

    focus = hierarchy_options.chosen_focus(args)
    documents = read_paths([args.file]).require()
    dictionary = hierarchy_options.chosen_dictionary(args)
    name = documents[0].name if len(documents) == 1 else counted(len(documents), "document")
    texts = [document.full_text for document in documents]
    reading = views.Reading(dictionary, texts, args.language, str(args.file))
    for reason, times in Counter(reading.left_out).items():
        note(f"Left out {counted(times, 'document')}: {reason}")
    found = [views.evidence(reading, topic) for topic in dictionary.graph.find(args.why)] if args.why else []
    bars = [] if args.why else views.histogram(reading, focus, args.top)
    if args.json:
        about = {"title": name, "language": reading.language, "words": reading.length}
        print_json(about | {"topics": [*map(asdict, found), *map(asdict, bars)]})
        return
    language = LANGUAGES.get(reading.language, "all languages")
    print(f"{inert(name)} ({language}, {counted(reading.length, 'content word')})\n")
    for entry in found:
        _print_evidence(entry, args.top)
    if not args.why:
        _print_histogram(bars)


def _print_histogram(bars: list[Bar]) -> None:
    if not bars:
        print("Nothing in it falls under that aspect or profile.")
        return
    block = "█" if (sys.stdout.encoding or "").lower().startswith("utf") else "#"
    width = max(len(inert(bar.topic)) for bar in bars)
    for bar in bars:
        drawn = block * max(1, round(_BAR_WIDTH * bar.score / bars[0].score))
        words = ", ".join(bar.words[:3])
        print(f"{inert(bar.topic):<{width}}  {bar.share:>4.0%}  {drawn:<{_BAR_WIDTH}}  {inert(words)}")


def _print_evidence(found: Evidence, limit: int) -> None:
    print(f"{inert(found.topic)}: weight {found.weight:.4f}")
    for subtopic in found.subtopics[:limit]:
        print(f"  {subtopic.weight:.4f}  {inert(subtopic.topic)} (link {subtopic.link:g})")
    for word in found.words[:limit]:
        print(f'  {word.weight:.4f}  "{inert(word.word)}" x{word.count} (link {word.link:.3g})')
