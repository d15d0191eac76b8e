import random

import pytest

from readalike.corpus import Row
from readalike.library import Library
from readalike.paper.training import train

WORDS = {
    "science/space": "comet orbit planet telescope galaxy nebula asteroid eclipse crater quasar",
    "science/sea": "limpet tide coral plankton lagoon seaweed anemone estuary oyster reef",
    "home/baking": "dough yeast oven flour crust pastry knead batter sugar whisk",
    "Health/heart": "valve pulse stent rhythm murmur vein cuff pacemaker atrium bypass",
}


def prose(topic, seed):
    chance = random.Random(f"{topic}{seed}")
    chosen = chance.sample(WORDS[topic].split(), 6)
    return " and the ".join(chance.choices(chosen, k=40))


@pytest.fixture(scope="session")
def text():
    return prose


@pytest.fixture(scope="session")
def tables():
    """Two small tables with the same topics and other fingerprints."""
    rows = [Row(topic, "", prose(topic, -seed)) for topic in WORDS for seed in range(1, 21)]
    return train(rows, name="first", extend="none"), train(rows[1:], name="second", extend="none")


@pytest.fixture
def library(tables):
    with Library.open() as opened:
        opened.use_table(tables[0])
        yield opened


@pytest.fixture
def write(tmp_path):
    """Writes a document on a topic, by default with a DOI of its own."""

    def write_document(name, topic="science/space", *, published=True, more="", seed=None):
        path = tmp_path / "papers" / f"{name}.txt"
        path.parent.mkdir(parents=True, exist_ok=True)
        masthead = f"doi:10.1234/{name}\n" if published else ""
        path.write_text(f"{masthead}{prose(topic, seed or name)}\n{more}", encoding="utf-8")
        return path

    return write_document
