"""Fitting the topic classifier: ridge regression on stems and vectors, blended with a linear discriminant.

The two err differently, and both cost time in proportion to the rows. Rows held out set the blend, which
also makes the probabilities honest.
"""

from dataclasses import dataclass

import numpy as np
from scipy import optimize, sparse, special
from scipy.sparse.linalg import LinearOperator, cg

from readalike.semantic.classifier import term_strength
from readalike.semantic.encoder import DIMENSIONS
from readalike.semantic.terms import stem

MAX_STEMS = 30_000
_FOLDS = 5
_ENOUGH_HELD_OUT = 2000
_MOST_HELD_OUT = 5000
_USUAL_BLEND = np.array([6.0, 0.09])  # what large corpora settle on; small ones stay near it
_SHRINKAGE = 0.3
_BORROWED_ROWS = 400  # the default table's spread within topics counts as this many rows
_BLOCK = 20_000  # rows at a time, to bound the size of temporary arrays


@dataclass(frozen=True)
class TopicModel:
    stems: list[str]
    arrays: dict[str, np.ndarray]
    within: np.ndarray  # the covariance of vectors within a topic
    held_out: np.ndarray  # places of rows
    held_out_shares: np.ndarray  # their topics' probabilities, from fits that did not see them


def stem_features(
    counts: sparse.csr_array, words: list[str]
) -> tuple[list[str], np.ndarray, sparse.csr_array]:
    """The commonest stems, their rarity, and each row's unit TF-IDF vector."""
    stems, stem_of_word = np.unique([stem(word) for word in words], return_inverse=True)
    merged = sparse.csr_array(
        (counts.data.copy(), stem_of_word.astype(np.int32)[counts.indices], counts.indptr.copy()),
        shape=(counts.shape[0], len(stems)),
    )
    merged.sum_duplicates()
    rows_with = np.bincount(merged.indices, minlength=len(stems))
    kept = np.sort(np.argsort(-rows_with, kind="stable")[: min(MAX_STEMS, max(1, (rows_with > 1).sum()))])
    rarity = (1 + np.log((1 + counts.shape[0]) / (1 + rows_with[kept]))).astype(np.float16)
    features = merged[:, kept]
    features.data = term_strength(features.data, rarity.astype(np.float32)[features.indices])
    features.data /= np.repeat(np.sqrt(features.power(2).sum(axis=1)), np.diff(features.indptr))
    return stems[kept].tolist(), rarity, features


def topic_means(vectors: np.ndarray, topic_of_row: np.ndarray, topics: int) -> np.ndarray:
    members = _members(topic_of_row, topics)
    return members @ vectors / np.maximum(1, members.sum(axis=1))[:, None]


def fit_topic_model(
    counts: sparse.csr_array,
    words: list[str],
    vectors: np.ndarray,
    topic_of_row: np.ndarray,
    borrowed_within: np.ndarray | None,
) -> TopicModel:
    stems, rarity, features = stem_features(counts, words)
    topics, rows = int(topic_of_row.max()) + 1, len(topic_of_row)
    folds = np.array_split(
        np.random.default_rng(0).permutation(rows), min(rows, max(_FOLDS, rows // _MOST_HELD_OUT))
    )
    folds = folds[: -(-_ENOUGH_HELD_OUT // len(folds[0]))]

    ridge, opinions = None, []
    for fold in folds:
        used = np.ones(rows, bool)
        used[fold] = False
        # Each fold starts afresh: a start from another fold's weights would remember the rows held out.
        ridge = _ridge(features, vectors, topic_of_row, topics, used)
        weights, bias, _ = _discriminant(vectors, topic_of_row, topics, used, borrowed_within)
        opinions.append([_predict(ridge, features[fold], vectors[fold]), vectors[fold] @ weights + bias])
    held_out, scores = np.concatenate(folds), np.concatenate(opinions, axis=1)
    blend = _blend(scores, topic_of_row[held_out])

    everything = np.ones(rows, bool)
    ridge = blend[0] * _ridge(features, vectors, topic_of_row, topics, everything, ridge)
    weights, bias, within = _discriminant(vectors, topic_of_row, topics, everything, borrowed_within)
    scale = np.abs(ridge[: len(stems)]).max(axis=0) / 63 + 1e-9  # coarse, so that most weights are 0
    arrays = {
        "stem_rarity": rarity,
        "stem_weights": np.round(ridge[: len(stems)] / scale).astype(np.int8),
        "stem_scale": scale.astype(np.float32),
        "vector_weights": (ridge[len(stems) : -1] + blend[1] * weights).astype(np.float16),
        "topic_bias": (ridge[-1] + blend[1] * bias).astype(np.float32),
    }
    return TopicModel(
        stems, arrays, within, held_out, special.softmax(np.tensordot(blend, scores, 1), axis=1)
    )


def _members(topic_of_row: np.ndarray, topics: int, used: np.ndarray | None = None) -> sparse.csr_array:
    rows = len(topic_of_row)
    weights = np.ones(rows, np.float32) if used is None else used.astype(np.float32)
    return sparse.csr_array((weights, (topic_of_row, np.arange(rows))), shape=(topics, rows))


def _predict(weights: np.ndarray, features: sparse.csr_array, vectors: np.ndarray) -> np.ndarray:
    stems = features.shape[1]
    return features @ weights[:stems] + vectors @ weights[stems:-1] + weights[-1]


def _ridge(
    features: sparse.csr_array,
    vectors: np.ndarray,
    topic_of_row: np.ndarray,
    topics: int,
    used: np.ndarray,
    start: np.ndarray | None = None,
) -> np.ndarray:
    """Weights for stems, vector entries and a constant, a column a topic.

    scikit-learn would solve topic by topic. Conjugate gradients on all at once reads the rows far less often.
    """
    stems = features.shape[1]
    shape = (stems + DIMENSIONS + 1, topics)
    blocks = [(features[at : at + _BLOCK], slice(at, at + _BLOCK)) for at in range(0, len(used), _BLOCK)]

    def normal_product(flat: np.ndarray) -> np.ndarray:
        weights = flat.reshape(shape)
        product = weights.copy()
        for block, span in blocks:
            fitted = _predict(weights, block, vectors[span]) * used[span, None]
            product[:stems] += block.T @ fitted
            product[stems:-1] += vectors[span].T @ fitted
            product[-1] += fitted.sum(axis=0)
        return product.ravel()

    # Undoing each feature's scale, and the vectors' correlations, cuts the steps needed to a dozen or so.
    stem_scale = 1 / (1 + np.bincount(features.indices, features.data**2, stems).astype(np.float32))[:, None]
    total = vectors.sum(axis=0, keepdims=True)
    gram = np.block([[vectors.T @ vectors, total.T], [total, np.array([[len(vectors)]])]])
    dense_inverse = np.linalg.inv(gram + np.eye(len(gram))).astype(np.float32)

    def precondition(flat: np.ndarray) -> np.ndarray:
        residual = flat.reshape(shape)
        return np.vstack([residual[:stems] * stem_scale, dense_inverse @ residual[stems:]]).ravel()

    members = _members(topic_of_row, topics, used)
    target = np.hstack([(members @ features).toarray(), members @ vectors, members.sum(axis=1)[:, None]]).T
    size = (target.size, target.size)
    solution, _ = cg(
        LinearOperator(size, normal_product, dtype=np.float32),
        target.ravel(),
        x0=None if start is None else start.ravel(),
        M=LinearOperator(size, precondition, dtype=np.float32),
        rtol=2e-3,
        maxiter=25,
    )
    return solution.reshape(shape)


def _discriminant(
    vectors: np.ndarray, topic_of_row: np.ndarray, topics: int, used: np.ndarray, borrowed: np.ndarray | None
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    members = _members(topic_of_row, topics, used)
    sizes = members.sum(axis=1)
    means = members @ vectors / np.maximum(1, sizes)[:, None]
    left_out = vectors[~used]
    scatter = vectors.T @ vectors - left_out.T @ left_out - (means.T * sizes) @ means
    within = scatter / used.sum()
    if borrowed is not None:
        within = (scatter + _BORROWED_ROWS * borrowed) / (used.sum() + _BORROWED_ROWS)
    even = (np.trace(within) + 1e-3) / DIMENSIONS * np.eye(DIMENSIONS)
    centre = means.mean(axis=0)
    weights = np.linalg.solve((1 - _SHRINKAGE) * within + _SHRINKAGE * even, (means - centre).T)
    return weights, -((means + centre) * weights.T).sum(axis=1) / 2, within


def _blend(scores: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """The weights of the two models that make the held-out rows' topics likeliest."""

    def cost(logarithm: np.ndarray) -> float:
        blended = special.log_softmax(np.tensordot(_USUAL_BLEND * np.exp(logarithm), scores, 1), axis=1)
        return -blended[np.arange(len(truth)), truth].sum() + 3 * logarithm @ logarithm

    return _USUAL_BLEND * np.exp(optimize.minimize(cost, np.zeros(2), method="L-BFGS-B", tol=1e-5).x)
