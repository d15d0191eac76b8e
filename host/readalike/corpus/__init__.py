"""Labelled corpora as a stream of rows: JSON Lines, CSV, folders named by topic, and programmes."""

from readalike.corpus.row import Row
from readalike.corpus.stream import Corpus

__all__ = ["Corpus", "Row"]
