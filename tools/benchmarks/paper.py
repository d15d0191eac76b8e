"""The paper method beside scikit-learn's vectoriser, mutual-information selection and naive Bayes."""

from collections.abc import Iterator, Sequence
from functools import partial

from sklearn.feature_extraction.text import CountVectorizer
from sklearn.feature_selection import SelectKBest, mutual_info_classif
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import Pipeline, make_pipeline

from benchmarks import SHARED, Timing, race, timed
from readalike.corpus import Corpus, Row
from readalike.paper.training import train
from readalike.table import Digest

PEER = "scikit-learn: vectoriser, mutual information, naive Bayes"


def measure() -> Iterator[Timing]:
    corpus = [SHARED / "corpora" / "20ng.jsonl.gz"]
    rows, texts = list(Corpus(corpus, "train")), [row.full_text for row in Corpus(corpus, "test")]
    table = train(rows, name="20ng")
    size, floor = len(table.vocabulary), table.settings["min_documents"]
    selecting, plain = _pipeline(floor, size), _pipeline(floor)
    job = "train by the paper method on 20ng"
    ours = partial(train, rows, name="20ng")
    yield race(job, ours, PEER, partial(_fit, selecting, rows), rounds=1)  # the peer takes long
    yield race(job, ours, "scikit-learn with no selection at all", partial(_fit, plain, rows))
    yield Timing(f"{job}, with learned extension", timed(partial(ours, extend="learned")))
    for batch in (texts[:10], texts):
        job = f"summarise {len(batch):,} posts by the paper method"
        yield race(job, partial(table.summarize, batch), PEER, partial(selecting.predict, batch))
    digests = [digest for digest in table.digest(texts) if isinstance(digest, Digest)][:5000]
    yield Timing(
        f"compile paper interests from {len(digests):,} documents", timed(partial(table.compile, digests))
    )


def _pipeline(min_documents: int, keywords: int | None = None) -> Pipeline:
    information = partial(mutual_info_classif, discrete_features=True)
    selection = [SelectKBest(information, k=keywords)] if keywords else []
    vectoriser = CountVectorizer(binary=True, min_df=min_documents, stop_words="english")
    return make_pipeline(vectoriser, *selection, MultinomialNB())


def _fit(pipeline: Pipeline, rows: Sequence[Row]) -> None:
    topics = sorted({row.topic for row in rows})  # numbered labels make the peer's selection faster
    pipeline.fit([row.full_text for row in rows], [topics.index(row.topic) for row in rows])
