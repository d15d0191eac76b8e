"""Train a table from labelled documents. Where rows have a split, only the train rows are used."""

import argparse
import os
from pathlib import Path

from readalike import terminal
from readalike.commands import hints, options
from readalike.errors import ReadalikeError
from readalike.paper.options import DEFAULT_EXTENSION, DEFAULT_MCR, EXTENSIONS

_PAPER_OPTIONS = ("extend", "mcr", "min_documents", "beta")


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_corpus(parser, "+")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="TABLE", help="the file to write")
    parser.add_argument(
        "--method", choices=("semantic", "paper"), help="semantic, unless a paper option is given"
    )
    parser.add_argument("--name", help="what badges call the table (if omitted: the corpus's name)")
    parser.add_argument(
        "--programme",
        action="store_true",
        help="the texts are talks: copy them into the table, for wearers to pick (as for any schedule)",
    )
    parser.add_argument(
        "--encoder", metavar="FOLDER", help="take the encoder from here, and download nothing"
    )
    parser.add_argument("--cluster", metavar="ADDRESS", help="share the work on this Dask scheduler")
    options.add_json(parser)
    paper = parser.add_argument_group("the paper method")
    paper.add_argument("--extend", choices=EXTENSIONS, help=f"add general keywords ({DEFAULT_EXTENSION})")
    paper.add_argument(
        "--mcr", type=float, help=f"the least co-occurrence for learned extension ({DEFAULT_MCR})"
    )
    paper.add_argument("--min-documents", type=int, help="how many documents a keyword must occur in")
    paper.add_argument("--beta", type=float, help="the weight of recall when choosing keywords (1)")


def run(args: argparse.Namespace) -> None:
    chosen = {name: value for name in _PAPER_OPTIONS if (value := getattr(args, name)) is not None}
    needing_paper = [name for name, value in chosen.items() if value != "none"]
    method = args.method or ("paper" if needing_paper else "semantic")
    if method == "semantic" and needing_paper:
        option = needing_paper[0].replace("_", "-")
        raise ReadalikeError(f"--{option} belongs to the paper method. Drop it, or use --method paper.")
    _check_output(args.output, args.corpus)

    from readalike import programme
    from readalike.cluster import mapper_at
    from readalike.corpus import Corpus
    from readalike.semantic.encoder import FOLDER_VARIABLE
    from readalike.training import Recipe, train_table

    if args.encoder:
        os.environ[FOLDER_VARIABLE] = args.encoder
    name = args.name or args.corpus[0].resolve().name.partition(".")[0]
    recipe = Recipe(name, method, chosen, args.programme)
    with mapper_at(args.cluster) as mapper:
        table = train_table(Corpus(args.corpus, "train"), recipe, mapper)
    table.save(args.output)
    talks = programme.talks_of(table)
    if args.json:
        facts = {"table": str(args.output), "id": table.id.hex(), "method": method, "topics": table.topics}
        omitted = [{"title": talk.title, "reason": reason} for talk, reason in programme.left_out(talks)]
        terminal.print_json(facts | ({"talks_left_out": omitted} if talks else {}))
        return
    lines = [f"Wrote {args.output}: {method} table {table.id.hex()}, {len(table.topics)} topics."]
    if talks:
        event = args.output.with_name(args.output.name.removesuffix(".table") + ".event")
        lines += [
            f"Make the event's file: {hints.command('event', 'create', '--table', args.output, '-o', event)}",
            f"Then see if it is any good: {hints.command('event', 'report', event)}",
        ]
    else:
        lines.append(f"Is it any good? {hints.command('evaluate', *args.corpus, '--table', args.output)}")
    print(*map(terminal.inert, lines), sep="\n")


def _check_output(output: Path, corpus: list[Path]) -> None:
    """Refuse now what would fail, or destroy a corpus, after minutes of training."""
    if output.is_dir() or not output.parent.is_dir():
        raise ReadalikeError(f"{output} cannot be written. Name a file in a folder that exists.")
    if output.resolve() in {path.resolve() for path in corpus}:
        raise ReadalikeError(f"{output} is the corpus itself. Name another file for the table.")
