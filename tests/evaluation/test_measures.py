import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import precision_recall_curve

from readalike.evaluation import protocol
from readalike.evaluation.trial import alert_rates, confusions

TOPICS = np.repeat(["sport/golf", "sport/polo", "art/mime"], 20)


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 6)), max_size=40))
def test_f_and_r90_equal_scikit_learn_s(rows):
    related, scores = map(np.array, zip((True, 3), *rows, strict=True))
    precision, recall, _ = precision_recall_curve(related, scores)
    curve = protocol.curve(related, scores)
    assert curve.best_f == pytest.approx((2 * precision * recall / (precision + recall + 1e-12)).max())
    assert curve.r90 == pytest.approx(recall[precision >= 0.9].max())


def test_a_library_earns_nothing_by_finding_its_own_rows():
    drawn = list(protocol.libraries(TOPICS))
    only_itself = protocol.pooled_curve(lambda library: np.isin(range(60), library), drawn, TOPICS)
    assert only_itself.precision.tolist() == [15 / 55]


def test_libraries_are_seeded_and_keep_to_their_topics():
    drawn = list(protocol.libraries(TOPICS, 6, interests=2))
    assert np.array_equal(drawn, list(protocol.libraries(TOPICS, 6, interests=2)))
    assert [(len(set(library)), len(set(TOPICS[library]))) for library in drawn] == [(6, 2)] * 60
    assert not list(protocol.libraries(TOPICS, 11))  # too few rows would be left to find


def test_threads_is_the_mean_average_precision():
    threads, lengths = np.array([*"aaabc"]), np.array([200, 0, 0, 200, 200])
    scores = np.array([9, 4, 2, 3, 1])  # of the others, the query's thread comes first and third
    assert protocol.thread_precision(lambda _: scores, threads, lengths) == pytest.approx((1 + 2 / 3) / 2)


def test_alerts_are_judged_on_upper_topics_and_recall_on_leaves():
    drawn, alerts = [np.arange(5)], np.zeros((1, 60), bool)
    alerts[0, [5, 6, 7, 20, 21, 22, 23, 40]] = True
    rates = alert_rates(np.array([alerts] * 3), drawn, TOPICS)[1]
    assert (rates.precision, rates.recall, rates.false_alerts) == (7 / 8, 3 / 15, 1 / 20)
    (confused,) = confusions(alerts, drawn, TOPICS)
    assert (confused.library, confused.heard, confused.share) == ("sport/golf", "sport/polo", 0.2)
