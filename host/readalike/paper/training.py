"""Training a table by the paper method."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from readalike.corpus import Row
from readalike.errors import ReadalikeError
from readalike.paper import wordnet
from readalike.paper.counting import Documents, Mapper, read_documents
from readalike.paper.extension import learn_rules
from readalike.paper.layout import lay_out
from readalike.paper.options import DEFAULT_EXTENSION, DEFAULT_MCR, check_options
from readalike.paper.ragged import Ragged
from readalike.paper.selection import Selection, select_keywords
from readalike.paper.table import PaperTable
from readalike.paper.tree import Tree
from readalike.table.file import Contents

# A table that saw fewer rows in languages it cannot translate would know their words only by coincidence.
OTHER_LANGUAGES_SHARE = 0.05


def train(
    rows: Iterable[Row],
    *,
    name: str,
    credits: str = "",
    extend: str = DEFAULT_EXTENSION,
    mcr: float = DEFAULT_MCR,
    min_documents: int | None = None,
    beta: float = 1,
    mapper: Mapper = map,
) -> PaperTable:
    """Read the rows once, and make a table. The same rows give the same table.

    A keyword occurs in at least `min_documents` documents; left out, that follows the size of the topics.
    A `beta` above the paper's 1 gives longer lists, which a tree of hundreds of thin topics needs.
    `mapper` works like `map`, and may spread the reading of chunks of rows over processes or machines.
    """
    check_options(extend, mcr, min_documents, beta)
    lexicon = wordnet.open_wordnet() if extend.startswith("wordnet") else None  # fail before the long part
    with read_documents(rows, min_documents, mapper) as documents:
        tree = Tree(documents.topics)
        selections = select_keywords(documents, tree, beta)
        lists = Ragged.of([selection.words for selection in selections])
        if not len(lists.items):
            raise ReadalikeError(
                f"No word occurs in {documents.min_documents} documents of the corpus, so there are no "
                "keywords to choose from. Add more documents, or longer ones."
            )
        bits = lay_out(documents, tree, selections)
        carried = np.unique(bits.items)
        if extend == "learned":
            rules = learn_rules(documents, tree, lists, carried, mcr)
        elif lexicon is not None:
            rules = wordnet.find_rules(lexicon, documents.vocabulary, lists, carried, depth=int(extend[-1]))
        else:
            rules = Ragged.of([[]] * len(documents.vocabulary))
    settings = {"extend": extend, "mcr": mcr if extend == "learned" else None, "beta": beta}
    header = {"name": name, "credits": credits, **settings}
    return _assemble(header, documents, selections, lists, bits, rules)


def _assemble(
    chosen: Mapping[str, object],
    documents: Documents,
    selections: Sequence[Selection],
    lists: Ragged,
    bits: Ragged,
    rules: Ragged,
) -> PaperTable:
    # Only keywords are kept. Those that have a bit come first: they are the badge's vocabulary.
    carried = np.unique(bits.items)
    others = np.setdiff1d(lists.items, carried)
    keywords = np.concatenate([carried, others])
    place = np.zeros(len(documents.vocabulary), int)
    place[keywords] = np.arange(len(keywords))
    hits = np.concatenate([selection.hits for selection in selections])
    header = {
        **chosen,
        "method": "paper",
        "topics": documents.topics,
        "vocabulary": [documents.vocabulary[word] for word in carried],
        "other_keywords": [documents.vocabulary[word] for word in others],
        "min_documents": documents.min_documents,
        "other_languages": documents.untranslated >= OTHER_LANGUAGES_SHARE * documents.size,
    }
    arrays = {
        **Ragged(lists.starts, place[lists.items]).arrays("list"),
        **Ragged(bits.starts, place[bits.items]).arrays("bit"),
        **Ragged.of([place[rules[word]] for word in keywords]).arrays("rule"),
        "list_precision": (hits / documents.frequency[lists.items]).astype("<f4"),
        "list_minprec": np.array([selection.minprec for selection in selections], "u1"),
        "list_documents": np.array([selection.documents for selection in selections], "<i4"),
    }
    return PaperTable(Contents(header, arrays))
