"""Regenerate the tables and figures of docs/paper.md. It needs ../shared and NLTK's wordnet and reuters."""

import argparse
import re
import sys
from pathlib import Path

from readalike.errors import ReadalikeError
from reproduction import classification, figures, search, shipped

PAGE = Path(__file__).resolve().parents[1] / "docs" / "paper.md"
TABLES = {
    "classification": classification.compare_methods,
    "ohsumed": classification.ohsumed_precision,
    "lists": classification.list_sizes,
    "generalisations": search.generalisations,
    "extensions": search.compare_extensions,
    "mcr": search.choose_mcr,
    "bound": search.minprec_bound,
    "settings": shipped.compare_settings,
    "meetings": shipped.meetings,
}


def main() -> None:
    parts = [*TABLES, "figures"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    for part in parser.parse_args().only:
        if part == "figures":
            figures.draw_all(PAGE.parent / "figures")
            continue
        head, *rows = TABLES[part]()
        table = "".join(f"| {' | '.join(row)} |\n" for row in (head, ["---"] * len(head), *rows))
        print(table, flush=True)
        _replace(part, table)


def _replace(part: str, table: str) -> None:
    """The page marks each table with a comment on the line above it."""
    mark = f"<!-- {part} -->\n"
    page, found = re.subn(rf"{mark}(\|.*\n)*", lambda _: mark + table, PAGE.read_text(encoding="utf-8"))
    if not found:
        raise ReadalikeError(f"{PAGE} has no line {mark.strip()}. Put one where the table belongs.")
    PAGE.write_text(page, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    try:
        main()
    except ReadalikeError as error:
        sys.exit(str(error))
