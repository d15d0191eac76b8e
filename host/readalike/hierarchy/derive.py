"""A dictionary from a labelled corpus, and link weights from word frequencies."""

import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np
from scipy import sparse

from readalike.corpus import Row
from readalike.errors import ReadalikeError
from readalike.hierarchy.dictionary import Dictionary
from readalike.hierarchy.graph import Graph
from readalike.hierarchy.images import compute_images
from readalike.hierarchy.tally import OPENING, Tally
from readalike.languages import UnsupportedLanguage, to_english
from readalike.languages.function_words import FUNCTION_WORDS
from readalike.languages.lexicon import CREDITS, STEM_MARK, Lexicon
from readalike.languages.stems import stems

MOST_WORDS = 40_000
MOST_PHRASES = 10_000
LINKS_PER_KEYWORD = 3
_LEAST_WEIGHT = 0.02
_SMALL_CORPUS = 1_000  # documents; in fewer, even a word seen once is worth keeping
_DOUBT = 1  # a term seen in this many documents gets half the weight of one seen in very many
_THIN_TOPIC = 1  # of the median topic's words, added to each, or a tiny topic would claim all it mentions
_PHRASE_DOCUMENTS = 5
_PHRASE_GAIN = 2  # a phrase must signal its topic this much better than either of its words
_COMMON_FORMS = 40_000  # only these may overrule another keyword with the same stem
_RARE = 1e-5  # the share of a corpus's words at and below which a link by frequency weighs 1


def derive_dictionary(rows: Iterable[Row], topics: Sequence[str], credits: str = "") -> Dictionary:
    """One pass over the rows. A row whose topic is not among `topics` counts for the nearest above it."""
    graph = Graph.from_paths(topics)
    tally = Tally(_labelled(rows, graph), len(graph.topics))
    links = _link_weights(tally.counts, 1 if tally.documents < _SMALL_CORPUS else 2)
    terms = _chosen_terms(tally, links)
    english = {tally.spelling(term): group for group, term in enumerate(terms.tolist())}
    keywords = {"en": english} | {language: _translated(english, language) for language in FUNCTION_WORDS}
    return Dictionary(graph, keywords, links[terms], f"{credits} {CREDITS}".strip())


def _labelled(rows: Iterable[Row], graph: Graph) -> Iterator[tuple[int, str]]:
    for row in rows:
        path = row.topic
        while path and path not in graph.place:
            path = path.rpartition("/")[0]
        try:
            if path:
                yield graph.place[path], to_english(row.full_text[:OPENING])
        except UnsupportedLanguage:
            continue


def _link_weights(counts: sparse.csr_array, least_documents: int) -> sparse.csr_array:
    """About the chance that a term signals a topic, discounted as that chance nears a blind guess."""
    sizes = counts.sum(axis=0)
    if (topics := np.count_nonzero(sizes)) < 2:
        return sparse.csr_array(counts.shape)
    term, topic, times = sparse.find(counts)
    rate = times / (sizes + _THIN_TOPIC * np.median(sizes[sizes > 0]))[topic]
    chance = rate / np.bincount(term, rate)[term]
    seen = np.bincount(term, times)[term]
    weight = (chance * np.log(chance * topics) / np.log(topics) * seen / (seen + _DOUBT)).round(3)
    kept = np.flatnonzero(
        (weight >= _LEAST_WEIGHT) & (times >= least_documents) & (seen >= 2 * least_documents - 1)
    )
    kept = kept[np.lexsort((-weight[kept], term[kept]))]
    rank = np.arange(len(kept)) - np.searchsorted(term[kept], term[kept])
    kept = kept[rank < LINKS_PER_KEYWORD]
    return sparse.csr_array((weight[kept], (term[kept], topic[kept])), counts.shape)


def _chosen_terms(tally: Tally, links: sparse.csr_array) -> np.ndarray:
    """The commonest linked words, then the phrases that say more than their words: "black hole"."""
    seen = tally.counts.sum(axis=1)
    linked = np.flatnonzero(np.diff(links.indptr))
    linked = linked[np.argsort(-seen[linked], kind="stable")]
    phrases = linked[tally.is_phrase[linked] & (seen[linked] >= _PHRASE_DOCUMENTS)]
    if len(phrases):
        topic = links[phrases].argmax(axis=1)
        first, last = (links[word, topic] for word in tally.words_of(phrases))
        gain = links[phrases, topic] - _PHRASE_GAIN * np.maximum(first, last)
        order = np.argsort(-gain * np.sqrt(seen[phrases]), kind="stable")
        phrases = phrases[order[gain[order] > 0]]
    return np.concatenate((linked[~tally.is_phrase[linked]][:MOST_WORDS], phrases[:MOST_PHRASES]))


def _translated(english: Mapping[str, int], language: str) -> dict[str, int]:
    """The lexicon's entries whose English is a keyword, without the forms that their stem already covers."""
    entries = Lexicon.load(language).entries
    group_by_stem = dict(zip(_phrase_stems(english, "en"), english.values(), strict=True))
    glosses = list(set(entries.values()))
    group_of = dict(zip(glosses, map(group_by_stem.get, _phrase_stems(glosses, "en")), strict=True))
    found = [
        (entry, group, rank < _COMMON_FORMS)
        for rank, (entry, gloss) in enumerate(entries.items())
        if (group := group_of[gloss]) is not None
        and entry not in FUNCTION_WORDS[language]
        and not entry.endswith(STEM_MARK)
        and unicodedata.is_normalized("NFKC", entry)  # the tokeniser never gives "nº"
    ]
    keywords: dict[str, int] = {}
    by_stem: dict[str, list[tuple[str, int]]] = {}
    for (entry, group, common), stem in zip(
        found, _phrase_stems([e for e, _, _ in found], language), strict=True
    ):
        if common or stem not in by_stem:
            by_stem.setdefault(stem, []).append((entry, group))
    for forms in by_stem.values():
        entry, usual = min(forms, key=lambda form: form[1])  # the matcher gives a stem to its first group
        keywords[entry] = usual
        keywords |= {entry: group for entry, group in forms if group != usual}
    return dict(sorted(keywords.items(), key=lambda keyword: keyword[1]))


def _phrase_stems(phrases: Iterable[str], language: str) -> list[str]:
    listed = list(phrases)
    whole = zip(listed, stems(listed, language), strict=True)
    return [" ".join(stems(phrase.split(), language)) if " " in phrase else stem for phrase, stem in whole]


def weigh_by_frequency(dictionary: Dictionary, texts: Iterable[str]) -> Dictionary:
    """The paper's automatic weights: each keyword's links weigh the inverse of its frequency in the texts."""
    counts, length = np.zeros(dictionary.groups), 0
    stream = iter(texts)
    while batch := list(islice(stream, 1_000)):
        images = compute_images(dictionary, batch)
        counts += images.lengths @ images.keywords
        length += int(images.lengths.sum())
    if not length:
        raise ReadalikeError("The corpus has no words to count. Give one in English, Spanish or French.")
    rare = max(1.0, _RARE * length)
    links = dictionary.links.copy()
    inverse = np.maximum((rare / np.maximum(counts, rare)).round(4), 1e-4)
    links.data = np.repeat(inverse, np.diff(links.indptr))
    return replace(dictionary, links=links)
