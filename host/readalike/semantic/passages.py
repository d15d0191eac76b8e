"""Which parts of a long text the encoder reads: those that stand best for the whole."""

import numpy as np

WHOLE_TOKENS = 254  # the encoder was trained on texts up to this long
PASSAGE_TOKENS = 96
PASSAGES = 3  # together they cost the encoder as much as one text read whole

# The encoder's vocabulary is sorted by frequency from the first word on; marks and letters come before it.
_FIRST_WORD = 1996
_OPENING_BONUS = 1.5  # a title and an abstract say most, unless they share nothing with the body


def choose_passages(tokens: np.ndarray) -> list[np.ndarray]:
    """A short text whole. Of a long one, the passages richest in the rare words that it keeps using.

    Front matter, licences and reference lists share few words with the body, so they lose.
    """
    if len(tokens) <= WHOLE_TOKENS:
        return [tokens]
    count = max(PASSAGES, -(-len(tokens) // PASSAGE_TOKENS))
    starts = np.linspace(0, len(tokens) - PASSAGE_TOKENS, count).astype(int)
    spans = starts[:, None] + np.arange(PASSAGE_TOKENS)
    if count == PASSAGES:
        return list(tokens[spans])

    distinct, places = np.unique(tokens, return_inverse=True)
    held = np.sort(places[spans], axis=1)
    is_first = np.diff(held, axis=1, prepend=-1) > 0
    passages_with = np.bincount(held[is_first], minlength=len(distinct))
    rarity = np.log1p(np.clip(distinct - _FIRST_WORD, 0, 5000) / 200)
    worth = rarity * np.log(np.maximum(passages_with, 1.2))
    favour = np.ones(count)
    favour[0] = _OPENING_BONUS
    chosen = []
    for _ in range(PASSAGES):
        best = int(np.argmax(((worth[held] * is_first).sum(axis=1) + 1) * favour))
        chosen.append(best)
        favour[best] = 0
        worth[held[best]] /= 2  # so that the next passage adds something
    return list(tokens[spans[sorted(chosen)]])
