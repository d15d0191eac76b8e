import pytest

from readalike.corpus import Row
from readalike.paper.training import train

TEXTS = {
    "animals/birds": ["hawk feather wing animal", "hawk nest wing animal", "owl feather nest", "owl wing"],
    "animals/sea": ["dolphin fin ocean animal", "dolphin reef ocean animal", "shark fin reef", "shark ocean"],
    "machines/cars": [
        "brake wheel road engine",
        "brake tyre road engine",
        "clutch wheel tyre",
        "clutch road",
    ],
    "machines/ships": ["hull mast port engine", "hull keel port engine", "anchor mast keel", "anchor port"],
}


@pytest.fixture(scope="session")
def rows():
    return [Row(topic, "", text) for topic, texts in TEXTS.items() for text in texts]


@pytest.fixture(scope="session")
def table(rows):
    return train(rows, name="tiny")


@pytest.fixture(scope="session")
def extended(rows):
    return train(rows, name="tiny", extend="learned", mcr=0.6)
