"""Show a document's main topics, or what in it points to one topic."""

from __future__ import annotations

import argparse
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from readalike.commands import hierarchy_options, options
from readalike.commands.hierarchy_output import bar, language_label, print_columns
from readalike.terminal import counted, inert, note, print_json

if TYPE_CHECKING:
    from readalike.hierarchy.graph import Graph
    from readalike.hierarchy.views import Bar, Evidence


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

    focus = hierarchy_options.chosen_focus(args)
    documents = read_paths([args.file]).require()
    dictionary = hierarchy_options.chosen_dictionary(args)
    focus = focus.resolved(dictionary.graph)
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
    print(f"{inert(name)} ({language_label(reading.language)}, {counted(reading.length, 'content word')})")
    for entry in found:
        _print_evidence(entry, args.top)
    if not args.why:
        print(f"Counting {inert(focus.describe())}.\n" if focus else "")
        _print_histogram(bars, dictionary.graph)


def _print_histogram(bars: list[Bar], graph: Graph) -> None:
    if not bars:
        print("Nothing in it falls under that aspect or profile.")
        return
    broad = {found.topic for found in bars if graph.children[graph.place[found.topic]]}
    rows = [
        (
            found.topic + (" *" if found.topic in broad else ""),
            f"{found.share:.0%}",
            bar(found.score / bars[0].score),
            ", ".join(found.words[:3]),
        )
        for found in bars
    ]
    print_columns([("Topic", "Share", "", "Words"), *rows], "<><<")
    if broad:
        print("\n* Its share includes all its subtopics, so its bar is scaled down.")


def _print_evidence(found: Evidence, limit: int) -> None:
    if not found.weight:
        print(f"\nNothing in it points to {inert(found.topic)}.")
        return
    print(f"\n{inert(found.topic)} has the weight {found.weight:.4f}.")
    rows: list[tuple[str, ...]] = []
    if found.subtopics:
        rows += [(), ("Subtopic", "", "Link", "Weight")]
        rows += [(s.topic, "", f"{s.link:.3f}", f"{s.weight:.4f}") for s in found.subtopics[:limit]]
    rows += [(), ("Word", "Times", "Link", "Weight")]
    rows += [(w.word, str(w.count), f"{w.link:.3f}", f"{w.weight:.4f}") for w in found.words[:limit]]
    print_columns(rows, "<>>>")
