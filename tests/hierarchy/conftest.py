from pathlib import Path

import pytest

from readalike.hierarchy import dictionary_for, plain


@pytest.fixture(scope="session")
def small_file():
    return Path(__file__).with_name("small.txt")


@pytest.fixture(scope="session")
def small(small_file):
    return plain.read(small_file)


@pytest.fixture(scope="session")
def default():
    return dictionary_for("default")
