"""Compares interests built on a badge with those that the host compiles, on programmes of arXiv abstracts.

    python tools/measure_picking.py [--tuning]

Each programme is 20 categories of 25 `train` rows. Wearers hear its other talks, or 25 `test` rows of each
category, as from guests who bring their own papers. With --tuning, other `train` rows play those.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from benchmarks import SHARED
from readalike import Table
from readalike.corpus import Corpus, Row
from readalike.evaluation import protocol
from readalike.interests import Interests
from readalike.picking import Programme
from readalike.picking.rehearsal import built_on_badge
from readalike.table import Digest
from readalike.training import Recipe, fit

TRACKS, TALKS = 20, 25
MAX_KB, MIN_RATIO = 500, 0.9
PICKS = ((1, 1), (3, 1), (5, 1), (6, 3), (8, 2), (8, 8))  # talks, and the tracks that they come from


def programmes(tuning: bool) -> Iterator[tuple[str, list[Row], list[Row]]]:
    """A name, the talks and the guests' papers."""
    rows: dict[str, dict[str, list[Row]]] = {"train": defaultdict(list), "test": defaultdict(list)}
    for row in Corpus([SHARED / "corpora" / "arxiv.jsonl.gz"], split=None):
        rows[row.split][row.topic].append(replace(row, split=""))
    large = sorted(topic for topic, members in rows["train"].items() if len(members) >= 200)
    for name, topics in (("all of arXiv", large), ("computing", [t for t in large if t.startswith("cs/")])):
        chosen = np.random.default_rng(tuning).choice(topics, TRACKS, replace=False)
        talks = [row for topic in chosen for row in rows["train"][topic][:TALKS]]
        yield name, talks, [row for t in chosen for row in rows["train" if tuning else "test"][t][-TALKS:]]


def figures(
    interests: Sequence[Interests], summaries: Sequence[bytes], related: np.ndarray, counted: np.ndarray
) -> tuple[float, float, float]:
    """F, and at the normal threshold the recall and the share of unrelated summaries that alert."""
    scores = np.array([protocol.score_all(each, summaries) for each in interests])
    alerts = scores >= np.array([each.threshold for each in interests])[:, None]
    best_f = protocol.curve(related[counted], scores[counted]).best_f
    return best_f, alerts[counted & related].mean(), alerts[counted & ~related].mean()


def compare(name: str, table: Table, talks: list[Row], papers: list[Row]) -> bool:
    """Print the figures, and say whether they meet the aims."""
    programme = Programme(table, talks)
    files = programme.pack({})
    size_kb, ratios = sum(map(len, files.pieces.values())) // 1024, []
    print(f"\n{name}: {len(programme.talks)} talks, {size_kb} KB in all\n")
    print("| talks picked | tracks | heard | F, badge / host | ratio | recall | false alerts | same talk |")
    print("|---|---|---|---|---|---|---|---|")
    topics = np.array([talk.row.topic for talk in programme.talks])
    read = zip(papers, table.digest_corpus([row.full_text for row in papers], lambda _: None), strict=True)
    guests = [(row.topic, digest.summary) for row, digest in read if isinstance(digest, Digest)]
    own = [(talk.row.topic, talk.digest.summary) for talk in programme.talks]
    for size, tracks in PICKS:
        drawn = list(protocol.libraries(topics, size, tracks))
        on_badge = [built_on_badge(files, picks.tolist()) for picks in drawn]
        on_host = [table.compile([programme.talks[talk].digest for talk in picks]) for picks in drawn]
        echo, host_echo = (
            np.mean(
                [
                    each.score(own[t][1]) >= each.threshold
                    for each, picks in zip(side, drawn, strict=True)
                    for t in picks
                ]
            )
            for side in (on_badge, on_host)
        )
        for label, heard in (("talks", own), ("papers", guests)):
            heard_topics, summaries = zip(*heard, strict=True)
            related = np.array([np.isin(heard_topics, topics[picks]) for picks in drawn])
            counted = np.ones_like(related)
            if heard is own:
                np.put_along_axis(counted, np.array(drawn), False, axis=1)
            ours, theirs = (figures(side, summaries, related, counted) for side in (on_badge, on_host))
            ratios.append(ours[0] / theirs[0])
            print(
                f"| {size} | {tracks} | {label} | {ours[0]:.3f} / {theirs[0]:.3f} "
                f"| {ratios[-1]:.0%} | {ours[1]:.0%} / {theirs[1]:.0%} "
                f"| {ours[2]:.2%} / {theirs[2]:.2%} | {echo:.0%} / {host_echo:.0%} |"
            )
    return size_kb <= MAX_KB and min(ratios) >= MIN_RATIO


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tuning", action="store_true", help="other programmes, and no test rows")
    met = [
        compare(name, fit(talks, Recipe(name)), talks, papers)
        for name, talks, papers in programmes(parser.parse_args().tuning)
    ]
    if not all(met):
        raise SystemExit(f"Missed: at most {MAX_KB} KB, and {MIN_RATIO:.0%} of the host's F.")


if __name__ == "__main__":
    main()
