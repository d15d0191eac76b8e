"""The paper's classification results and list sizes."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
from sklearn.metrics import precision_recall_fscore_support

from readalike.corpus import Row
from readalike.paper.baselines import NaiveBayes, mutual_information_keywords
from readalike.paper.table import PaperTable
from readalike.paper.training import train
from reproduction.data import Cells, fractions, hold_out, rows, table_for

FOLDS = 5
FLOORS = (3, 5)
PUBLISHED = {
    "20ng": ("20 Newsgroups", ".430 / .566 / .488", ".478 / .540 / .507", ".611 / .454 / .497", "45.6"),
    "ohsumed": ("Ohsumed", ".348 / .279 / .310", ".363 / .527 / .430", ".434 / .408 / .407", "39.7"),
    "reuters": ("RCV1", ".354 / .492 / .412", ".460 / .516 / .486", ".636 / .410 / .475", "237.9"),
}
PUBLISHED_LISTS = {
    "hardware": (32, 81),
    "hardware/pc": (33, 65),
    "hardware/mac": (34, 56),
    "sport": (21, 90),
    "sport/baseball": (32, 60),
    "sport/hockey": (26, 75),
    "science": (107, 73),
    "science/electronics": (116, 48),
    "science/space": (107, 78),
}


def compare_methods() -> Cells:
    methods = "mutual information + naive Bayes", "PKS + naive Bayes", "PKS + MostWords"
    yield "corpus", *methods, "keywords a topic", "no keyword"
    for corpus, (name, *published) in PUBLISHED.items():
        training, test, table = rows(corpus, "train"), rows(corpus, "test"), table_for(corpus)
        texts = [row.full_text for row in test]
        lists = _leaf_lists(table)
        precise = set().union(*lists)
        informative = mutual_information_keywords(training, len(precise), table.settings["min_documents"])
        models = [NaiveBayes(training, keywords) for keywords in (informative, precise)]
        most_words = _most_words(table, texts)
        answers = [*(model.classify(texts) for model in models), most_words]
        yield f"{name}, published", *published, ""
        yield (
            f"**{'Reuters-21578' if corpus == 'reuters' else name}, ours**",
            *(_macro(test, found) for found in answers),
            f"{np.mean([len(keywords) for keywords in lists]):.1f}",
            f"{most_words.count(None) / len(test):.0%}",
        )
        abstaining = (_macro(test, model.classify(texts, abstain=True)) for model in models)
        yield "the same, if naive Bayes abstains", *abstaining, "", "", ""
        untied = _macro(test, _most_words(table, texts, break_ties=False))
        yield "the same, if MostWords abstains on ties", "", "", untied, "", ""
        yield "share of answers that are right", *(_right(test, found) for found in answers), "", ""


def ohsumed_precision() -> Cells:
    """Settings tried for more precision, by cross-validation on the training rows and on the test rows."""
    yield "rows", "`--min-documents`", "PKS + naive Bayes", "MostWords", "MostWords, abstaining on ties"
    training = rows("ohsumed", "train")
    folds = [hold_out(training, fold, FOLDS) for fold in range(FOLDS)]
    for name, splits in (("cross-validated", folds), ("test", [(training, rows("ohsumed", "test"))])):
        for floor in FLOORS:
            parts = [_three_answers(known, judged, floor) for known, judged in splits]
            truth = [row for _, judged in splits for row in judged]
            answers = ([*chain(*method)] for method in zip(*parts, strict=True))
            yield name, str(floor), *(_macro(truth, found) for found in answers)


def _three_answers(training: Sequence[Row], judged: Sequence[Row], floor: int) -> list[list[str | None]]:
    table, texts = train(training, name="trial", min_documents=floor), [row.full_text for row in judged]
    bayes = NaiveBayes(training, set().union(*_leaf_lists(table)))
    return [bayes.classify(texts), _most_words(table, texts), _most_words(table, texts, break_ties=False)]


def _leaf_lists(table: PaperTable) -> list[dict[str, float]]:
    return [found.keywords for found in table.keyword_lists if not found.is_branch]


def _most_words(table: PaperTable, texts: Sequence[str], break_ties: bool = True) -> list[str | None]:
    topics = table.classify(texts, break_ties=break_ties)
    return [None if topic is None else table.topics[topic] for topic in topics]


def list_sizes() -> Cells:
    yield "topic", "keywords, published", "ours", "`minprec`, published", "ours", "summary bytes, ours"
    lists = {found.path: found for found in table_for("20ng").keyword_lists}
    for path, (size, minprec) in PUBLISHED_LISTS.items():
        ours = lists[path]
        sizes = str(size), str(len(ours.keywords))
        yield path, *sizes, f"{minprec}%", f"{ours.minprec:.0%}", str(ours.summary_bytes or "")


def _right(test: Sequence[Row], answers: Sequence[str | None]) -> str:
    right = sum(row.topic == answer for row, answer in zip(test, answers, strict=True))
    return fractions(right / (len(answers) - answers.count(None)))


def _macro(test: Sequence[Row], answers: Sequence[str | None]) -> str:
    truth = [row.topic for row in test]
    measures = precision_recall_fscore_support(
        truth,
        [answer or "" for answer in answers],
        labels=sorted(set(truth)),
        average="macro",
        zero_division=0,
    )
    return fractions(*measures[:3])
