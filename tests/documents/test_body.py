from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from documents.makers import PROSE
from readalike.documents import body
from readalike.documents.publication import whole_document
from readalike.terminal import inert


def test_licence_contents_and_references_are_left_out():
    text = f"""Read this for free.
*** START OF THE PROJECT GUTENBERG EBOOK POOLS ***
Copyright (c) 1901 The Press
Chapter one . . . . . . . . 7
Permission is hereby granted, free of charge, to any person
obtaining a copy of this work.

{PROSE}
References
Walrus, A. (1999). Oysters.
*** END OF THE PROJECT GUTENBERG EBOOK POOLS ***
Donations are welcome."""
    assert body.body_of(text) == PROSE


def test_a_section_that_is_only_called_references_stays():
    text = f"{PROSE}\nReferences\nA reference borrows a value without owning it."
    assert body.body_of(text) == text


def test_a_long_text_is_sampled_from_end_to_end():
    sample = body.body_of(" ".join(f"w{number}" for number in range(100_000)))
    numbers = [int(word[1:]) for word in sample.split()]
    assert 0.9 * body.MAX_CHARACTERS < len(sample) <= body.MAX_CHARACTERS
    assert numbers == sorted(numbers) and {number // 10_000 for number in numbers} == set(range(10))


@given(st.text(st.characters()))
def test_a_title_is_one_inert_line(text):
    title = body.title_of(text)
    assert inert(title) == title and len(title) <= body.MAX_TITLE_CHARACTERS


@pytest.mark.parametrize(
    ("name", "front", "doi", "published"),
    [
        ("a", "Shore Letters | DOI:10.1234/own.1", "10.1234/own.1", True),
        ("a", "arXiv:2401.01234v2 [cs.LG] 3 Jan 2024\nPreprint. Under review.", "", True),
        ("a", "ISBN 978-0-00-000000-2", "", True),
        ("a", "As was shown before (doi:10.1234/other), crabs hide.", "", False),
        ("a", "Crabs hide.\nReferences\nWalrus (1999).\nhttps://doi.org/10.1234/other", "", False),
        ("a", "© 2018 ACM\nhttps://doi.org/10.1145/XXXXXXX.XXXXXXX", "", False),
        ("a", "Copyright 2024 Your Bank. Statement of account", "", False),
        ("a", "DRAFT\ndoi:10.1234/own.1", "10.1234/own.1", False),
        ("/home/me/Under review 2025/a", "doi:10.1234/own.1", "10.1234/own.1", False),
        ("/private/var/a", "This paper is included in the Proceedings of the", "", True),
        ("pools_draft3", "doi:10.1234/own.1", "10.1234/own.1", False),
    ],
)
def test_only_a_documents_own_signs_make_it_published(name, front, doi, published):
    document = whole_document(Path(f"{name}.pdf"), "", PROSE, front=front)
    assert (document.doi, document.published) == (doi, published)
