"""The fast code against slow, literal readings of the paper's definitions."""

from fractions import Fraction

from hypothesis import assume, given
from hypothesis import strategies as st

from readalike.corpus import Row
from readalike.paper.training import train

WORDS = ["ant", "bee", "cat", "dog", "eel", "fox", "goat", "hen", "lion", "mouse", "owl", "pig"]
TOPICS = ["a", "a/x", "a/y", "a/y/deep", "a/y/deeper", "b/x", "c"]
word_sets = st.frozensets(st.sampled_from(WORDS), max_size=6)
corpora = st.lists(st.tuples(st.sampled_from(TOPICS), word_sets), min_size=6, max_size=40)


def trained(corpus, floor=1, **options):
    assume(len({topic for topic, _ in corpus}) > 1)
    assume(any(len(holding(corpus, word)) >= floor for word in WORDS))
    rows = [Row(topic, "", " ".join(words)) for topic, words in corpus]
    return train(rows, name="test", min_documents=floor, **options)


def holding(corpus, word):
    return {place for place, (_, words) in enumerate(corpus) if word in words}


def covers(found, topic):
    return f"{topic}/".startswith(f"{found.path}/") if found.is_branch else topic == found.path


def literal_pks(corpus, inside, floor, beta):
    holders = {word: places for word in WORDS if len(places := holding(corpus, word)) >= floor}
    precision = {word: Fraction(len(places & inside), len(places)) for word, places in holders.items()}
    best_f, best = -1, None
    for minprec in range(100, 0, -1):
        keywords = {word for word in holders if precision[word] >= Fraction(minprec, 100)}
        selected = {place for place, (_, words) in enumerate(corpus) if words & keywords}
        f = 0
        if right := len(selected & inside):
            p, r = Fraction(right, len(selected)), Fraction(right, len(inside))
            f = (1 + beta**2) * p * r / (beta**2 * p + r)
        if f > best_f:
            best_f, best = f, (minprec, {word: precision[word] for word in keywords})
    return best


@given(corpora, st.integers(1, 3), st.sampled_from([1, 1, 3]))
def test_the_sweep_chooses_the_lists_of_the_definition(corpus, floor, beta):
    for found in trained(corpus, floor, beta=beta).keyword_lists:
        inside = {place for place, (topic, _) in enumerate(corpus) if covers(found, topic)}
        minprec, keywords = literal_pks(corpus, inside, floor, beta)
        assert (round(found.minprec * 100), found.documents) == (minprec, len(inside))
        assert {word: Fraction(p).limit_denominator(99) for word, p in found.keywords.items()} == keywords


@given(corpora, st.sampled_from([0.05, 0.25, 0.5, 1]))
def test_learned_rules_are_those_of_the_definition(corpus, mcr):
    table = trained(corpus, extend="learned", mcr=mcr)
    for word in WORDS:
        own = [found for found in table.keyword_lists if word in found.keywords]
        above = [up for up in table.keyword_lists if up.is_branch and any(covers(up, o.path) for o in own)]
        places = holding(corpus, word)
        assert set(table.generalisations(word)) == {
            general
            for found in own + above
            for general in found.keywords
            if general != word and len(places & holding(corpus, general)) >= mcr * len(places)
        }


@given(corpora, word_sets)
def test_most_words_picks_a_topic_with_the_most_words(corpus, words):
    table = trained(corpus)
    shared = [len(words & set(found.keywords)) for found in table.keyword_lists if not found.is_branch]
    [topic] = table.classify([" ".join(words)])
    assert (topic is None) if max(shared) == 0 else (shared[topic] == max(shared))


@given(corpora, st.lists(word_sets, max_size=5), word_sets)
def test_a_score_counts_the_keywords_in_the_union_of_the_library(corpus, library, remote):
    table = trained(corpus)
    texts = [" ".join([*words, "plain filler text"]) for words in (remote, *library)]
    summary, *own = table.summarize(texts)
    assume(summary)
    topic = table.topics[int.from_bytes(summary[:2], "little")]
    carried = {word for found in table.keyword_lists if covers(found, topic) for word in found.keywords}
    assert set(table.reveals(summary, 99)) == remote & carried
    union = {word for mine in own if mine for word in table.reveals(mine, 99)}
    assert table.interests(texts[1:]).score(summary) == len(remote & carried & union)
