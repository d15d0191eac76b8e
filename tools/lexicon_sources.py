"""What the gloss lexicon is made from: word lists, wordnets, spelling and a multilingual encoder."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np

from readalike import paths
from readalike.languages.stems import stems, unaccented
from readalike.words import words

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
ENCODED_WORDS = {"en": 50_000, "es": 60_000, "fr": 60_000}
_ARTICLES = {"en": "", "es": "el ", "fr": "le "}  # they tell the encoder which language a lone word is in

# WOLF, the French wordnet, is left out: its licence (CeCILL-C) does not combine with CC BY-SA.
WORDNETS = {
    "es": ("extended_omw/wikt/wn-wikt-spa.tab", "omw-1.4/mcr/wn-data-spa.tab"),
    "fr": ("extended_omw/wikt/wn-wikt-fra.tab",),
}

# Endings that differ regularly between the three languages, each group reduced to one spelling.
_ENDINGS = (
    ("cion", "tion"), ("idad|idade|ite|ity|itie", "iti"), ("amente|mente|ally|ly", "li"),
    ("ica|ico|ique|ical", "ic"), ("osa|oso|euse|eux|ous", "os"), ("aria|ario|aire|ary|arie", "ari"),
    ("oria|orio|oire|ory|orie", "ori"), ("iva|ivo|if|ive", "iv"), ("ncia|ncy|ncie|nce", "nc"),
    ("izar|iser|ize|ise", "is"), ("izado|izada|isee|ized|ised", "is"), ("eur", "or"), ("elle|el", "al"),
    ("ienne|ien", "ian"), ("ia|ie|y", "i"),
)  # fmt: skip
_ENDING = re.compile("(?<=...)(?:" + "|".join(f"({group})" for group, _ in _ENDINGS) + ")$")
_SPELLINGS = (
    ("ph", "f"), ("th", "t"), ("ch", "c"), ("rh", "r"), ("qu", "c"), ("k", "c"), ("y", "i"), ("z", "s"),
    ("ae", "e"), ("oe", "e"), ("nm", "m"), ("mf", "nf"),
)  # fmt: skip


@cache
def frequencies(language: str) -> dict[str, float]:
    """Each word's Zipf value (log10 of its uses in a billion words), commonest first."""
    import wordfreq

    shares = wordfreq.get_frequency_dict(language)
    return {word: 9 + float(np.log10(share)) for word, share in shares.items() if word.isalpha()}


def word_vectors(language: str) -> tuple[list[str], np.ndarray]:
    """The commonest words and their centred unit vectors. Encoding takes minutes, so it is kept."""
    kept = paths.cache() / f"word-vectors-{language}.npz"
    if not kept.exists():
        from sentence_transformers import SentenceTransformer

        common = list(frequencies(language))[: ENCODED_WORDS[language]]
        texts = [_ARTICLES[language] + word for word in common]
        encoded = SentenceTransformer(ENCODER).bfloat16().encode(texts, batch_size=512)
        kept.parent.mkdir(parents=True, exist_ok=True)
        np.savez(kept, words=np.array(common), vectors=encoded.astype(np.float16))
    with np.load(kept) as stored:
        common, vectors = stored["words"].tolist(), stored["vectors"].astype(np.float32)
    vectors -= vectors.mean(axis=0)
    return common, vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


@cache
def english_synsets(corpora: Path) -> dict[str, list[str]]:
    """The lemmas of each synset of WordNet 3.0, as written, the most usual first."""
    synsets = {}
    for name, tag in (("noun", "n"), ("verb", "v"), ("adj", "a"), ("adv", "r")):
        for line in (corpora / "wordnet" / f"data.{name}").read_text(encoding="utf-8").splitlines():
            if not line.startswith(" "):
                fields = line.split()
                lemmas = fields[4 : 4 + 2 * int(fields[3], 16) : 2]
                synsets[f"{fields[0]}-{tag}"] = [
                    lemma.partition("(")[0].replace("_", " ") for lemma in lemmas
                ]
    return synsets


def wordnet_pairs(corpora: Path, language: str) -> dict[str, dict[str, float]]:
    """For each lemma, the English lemmas that share a synset with it, and each one's share of the votes."""
    votes: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for synset, lemma in _lemmas(corpora, language):
        for place, english in enumerate(english_synsets(corpora).get(synset, ())):
            votes[" ".join(words(lemma))][" ".join(words(english))] += 1 / (1 + place)
    return {
        lemma: {english: vote / sum(ballot.values()) for english, vote in ballot.items()}
        for lemma, ballot in votes.items()
    }


def _lemmas(corpora: Path, language: str) -> Iterator[tuple[str, str]]:
    for name in WORDNETS[language]:
        for line in (corpora / name).read_text(encoding="utf-8").splitlines():
            fields = line.split("\t")
            if len(fields) != 3 or not fields[1].endswith("lemma"):
                continue
            # The Spanish file from Wiktionary has thousands of Albanian words in it.
            if name != WORDNETS["es"][0] or all(word in frequencies(language) for word in words(fields[2])):
                yield fields[0].replace("-s", "-a"), fields[2]


@cache
def skeleton(word: str) -> str:
    """A spelling that cognates share: "fotosintético", "photosynthétique" and "photosynthetic"."""
    word = unaccented(word)
    if word.endswith("s") and not word.endswith(("ss", "us", "is")):
        word = re.sub("(?<=[nlr])es$|s$", "", word)
    word = _ENDING.sub(lambda found: _ENDINGS[(found.lastindex or 1) - 1][1], word)
    for spelling, plain in _SPELLINGS:
        word = word.replace(spelling, plain)
    return re.sub(r"^e(?=s[cpt])|(.)(?=\1)|(?<=...)[aeo]$", "", word)


@cache
def english_stem(phrase: str) -> str:
    return " ".join(stems(phrase.split(), "en"))


@cache
def _letter_pairs(word: str) -> frozenset[str]:
    padded = f" {skeleton(word)} "
    return frozenset(padded[at : at + 2] for at in range(len(padded) - 1))


def spelling_likeness(word: str, english: str) -> float:
    ours, theirs = _letter_pairs(word), _letter_pairs(english)
    return 2 * len(ours & theirs) / (len(ours) + len(theirs))
