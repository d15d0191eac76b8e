"""A small programme under the made-up table. Run this file to write its fixtures again."""

from dataclasses import replace

import numpy as np

from badge import synthetic
from readalike.corpus import Row
from readalike.interests import NO_MATCH, pack_rows
from readalike.picking import Programme
from readalike.table import Digest, Skipped
from readalike_badge.talks import build, picked

FIXTURE = synthetic.FIXTURE.with_name("programme-1")
PICKS = (8, 9, 12)  # "Ice 0", "Ice 1" and "Music 0"


class Table:
    """A text is its topic's label and a seed. A library likes the mean of its masks, in every topic."""

    topics = synthetic.LABELS

    def for_badge(self):
        return synthetic.semantic_part().table

    def digest_corpus(self, texts, _advance):
        return [self._digest(*text.split()[:2]) for text in texts]

    def _digest(self, label, seed):
        if label not in self.topics:
            return Skipped("written in German")
        topic = self.topics.index(label)
        return Digest(synthetic.semantic_summary(topic, int(seed)), (2 * topic, 2 * topic + 1))

    def compile(self, digests):
        signs = sum((2.0 * synthetic.bits(each.summary[4:]) - 1 for each in digests), np.zeros(208))
        weights = np.round(signs * 3 * np.sqrt(208) / (np.linalg.norm(signs) + 1e-9)).clip(-8, 7)
        bias = -2 * weights.sum() if digests else NO_MATCH
        rows = pack_rows(np.full(5, bias), np.full(5, 1024), np.tile(weights, (5, 1)), 4)
        return replace(synthetic.semantic_part().interests, rows=rows, thresholds=(250, 320, 500))


def rows(each=4):
    return [
        Row(label, f"{label} {seed}", "", link=f"https://example.org/talks/{label}/{seed}")
        for label in synthetic.LABELS
        for seed in range(each)
    ]


def fixture_pack():
    return Programme(Table(), rows()).pack({})


if __name__ == "__main__":
    files = fixture_pack()
    files.write(FIXTURE)
    parts = build.picks_file(picked.PickedPack(files.readinto, lambda *_: 0), PICKS, int)
    FIXTURE.with_name("picks-1").write_bytes(b"".join(parts))
