"""Measure a dictionary: likeness without shared words, aspects, main topics, a focus. Needs the corpora."""

import argparse
import tomllib
from itertools import combinations
from pathlib import Path

import numpy as np

from default_corpus import CORPORA, rows
from measure_languages import digested, summaries_of
from readalike import Table
from readalike.corpus import Corpus
from readalike.evaluation import protocol
from readalike.hierarchy import dictionary_for, views
from readalike.hierarchy.dictionary import Dictionary
from readalike.hierarchy.distance import alphas, distances, weighted
from readalike.hierarchy.focus import LESS, MORE, Focus, emphasis
from readalike.hierarchy.images import compute_images
from readalike.languages.stems import stems
from readalike.table import Digest
from readalike.words import STOP_WORDS, is_word, words

EXAMPLES = Path(__file__).parents[1] / "tests" / "hierarchy" / "examples.toml"
SAMPLE = 1_500


def content_stems(text: str) -> set[str]:
    return set(stems([word for word in words(text) if is_word(word) and word not in STOP_WORDS], "en"))


def without_shared_words(dictionary: Dictionary, corpus: str) -> None:
    """Among pairs that share no stem: how often one of the same topic is nearer than one of unlike topics."""
    chosen = [row for row in Corpus([CORPORA / f"{corpus}.jsonl.gz"], "test") if len(row.text) > 200]
    chosen = [chosen[at] for at in np.random.default_rng(0).permutation(len(chosen))[:SAMPLE]]
    images = compute_images(dictionary, [row.full_text for row in chosen])
    image_rows = weighted(images, alphas(dictionary, Focus()))
    gaps = np.array(list(distances(image_rows, image_rows)))
    stem_sets = [content_stems(row.full_text) for row in chosen]
    uppers = [row.topic.partition("/")[0] for row in chosen]
    alike, unlike = [], []
    for first, second in combinations(range(len(chosen)), 2):
        if stem_sets[first].isdisjoint(stem_sets[second]):
            if chosen[first].topic == chosen[second].topic:
                alike.append(gaps[first, second])
            elif uppers[first] != uppers[second]:
                unlike.append(gaps[first, second])
    nearer = 1 - np.searchsorted(np.sort(unlike), alike, "right").mean() / len(unlike)
    print(
        f"  {corpus}: {len(alike):,} pairs of one topic at {np.mean(alike):.3f}, {len(unlike):,} unrelated "
        f"at {np.mean(unlike):.3f}; the former is nearer in {nearer:.1%} of draws"
    )


def aspects(dictionary: Dictionary) -> None:
    for number, case in enumerate(tomllib.loads(EXAMPLES.read_text(encoding="utf-8"))["animals"], 1):
        war, feeding = (views.Reading(dictionary, case[name]) for name in ("war", "feeding"))
        found = {
            name or "no aspect": views.comparison(war, feeding, Focus((name,) if name else ())).distance
            for name in ("Biology", "", "Military")
        }
        print(f"  pair {number}: " + ", ".join(f"{name} {distance:.2f}" for name, distance in found.items()))


def main_topics(dictionary: Dictionary) -> None:
    held_out = list(rows("test"))[::10]
    bars = [
        [bar.topic for bar in views.histogram(views.Reading(dictionary, r.full_text), limit=3)]
        for r in held_out
    ]
    first = np.mean([found[0] == row.topic for found, row in zip(bars, held_out, strict=True)])
    three = np.mean([row.topic in found for found, row in zip(bars, held_out, strict=True)])
    top = np.mean(["/" not in found[0] for found in bars])
    print(
        f"  {len(bars):,} test rows: own topic first {first:.1%}, in three {three:.1%}; "
        f"a top node first {top:.1%}"
    )


def focused_alerts(table: Table) -> None:
    """Libraries of five documents from each of two upper topics hear all the other rows."""
    held_out = [row for row in rows("test") if len(row.text) < 1_000]
    digests = digested(table, [row.full_text for row in held_out])
    summaries, leaves = summaries_of(digests), np.array([row.topic for row in held_out])
    sides = [protocol.upper_topics(leaves) == upper for upper in ("Biology", "Military")]
    drawn = zip(*(protocol.libraries(leaves[side], trials=20, spare=5) for side in sides), strict=True)
    libraries = [
        np.concatenate([np.flatnonzero(side)[own] for side, own in zip(sides, pair, strict=True)])
        for pair in drawn
    ]
    for focus in (Focus(), Focus(("Biology",)), Focus((), {"Biology": MORE, "Military": LESS})):
        alerts = np.zeros(len(held_out))
        for library in libraries:
            own = [digest for row in library if isinstance(digest := digests[row], Digest)]
            interests = table.compile(own, emphasis=emphasis(table, focus))
            alerted = protocol.score_all(interests, summaries) >= interests.threshold
            alerted[library] = False
            alerts += alerted / len(libraries)
        biology, military, others = (alerts[side].sum() for side in (*sides, ~np.any(sides, axis=0)))
        print(f"  {focus.describe()}: Biology {biology:.1f}, Military {military:.1f}, others {others:.1f}")
    print(f"  (alerts a library, among {len(held_out):,} summaries)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--table", default="default")
    name = parser.parse_args().table
    dictionary = dictionary_for(name)
    sizes = ", ".join(f"{len(keywords):,} {code}" for code, keywords in dictionary.keywords.items())
    print(f"{len(dictionary.graph.topics)} topics; keywords: {sizes}")
    print("texts with no content word in common")
    for corpus in ("wikipedia-vital-leads", "20ng"):
        without_shared_words(dictionary, corpus)
    print("animals in war against feeding animals")
    aspects(dictionary)
    print("main topics")
    main_topics(dictionary)
    print("a focus on the badge")
    focused_alerts(Table.load(name))


if __name__ == "__main__":
    main()
