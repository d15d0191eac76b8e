"""The classifiers that the paper sets beside MostWords, from scikit-learn, on the same sets of words."""

from collections.abc import Iterable, Sequence

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.feature_selection import mutual_info_classif
from sklearn.naive_bayes import MultinomialNB

from readalike.corpus import Row
from readalike.paper.terms import may_be_keyword, terms


def mutual_information_keywords(rows: Sequence[Row], count: int, min_documents: int) -> list[str]:
    """The words whose presence says most about a document's topic."""
    vectoriser = CountVectorizer(analyzer=_candidates, min_df=min_documents)
    matrix = vectoriser.fit_transform(row.full_text for row in rows)
    topics = np.unique([row.topic for row in rows], return_inverse=True)[1]
    information = mutual_info_classif(matrix, topics, discrete_features=True)
    return vectoriser.get_feature_names_out()[np.argsort(-information, kind="stable")[:count]].tolist()


class NaiveBayes:
    def __init__(self, rows: Sequence[Row], keywords: Iterable[str]) -> None:
        self._vectoriser = CountVectorizer(analyzer=terms, vocabulary=sorted(set(keywords)))
        matrix = self._vectoriser.transform(row.full_text for row in rows)
        self._model = MultinomialNB().fit(matrix, [row.topic for row in rows])

    def classify(self, texts: Iterable[str], *, abstain: bool = False) -> list[str | None]:
        """Each text's topic. One with no keyword gets the largest topic, or None with `abstain`."""
        matrix = self._vectoriser.transform(texts)
        answers = zip(self._model.predict(matrix).tolist(), np.diff(matrix.indptr), strict=True)
        return [None if abstain and not keywords else topic for topic, keywords in answers]


def _candidates(text: str) -> Iterable[str]:
    return filter(may_be_keyword, terms(text))
