import pytest

from readalike.errors import ReadalikeError
from readalike.library import cautions, sharing
from readalike.library.adding import add_paths
from readalike.library.selecting import select


def shared(library):
    return [record.title for record, _ in library.shared()]


def planned(library, *targets, include=()):
    plan = sharing.plan(library, select(library, map(str, targets)), include)
    return sorted(offer.record.title.removesuffix(".txt") for offer in plan.offers)


@pytest.fixture
def folder(library, write):
    write("notes", published=False)
    write("heart", "Health/heart")
    write("lease", more="The tenant hereby indemnifies the landlord.")
    folder = write("comets").parent
    add_paths(library, [folder])
    return folder


def test_bulk_sharing_leaves_out_what_is_not_named(library, folder):
    assert shared(library) == []
    assert planned(library, folder) == planned(library, "science") == ["comets"]
    assert planned(library, folder, folder / "notes.txt") == ["comets", "notes"]
    assert planned(library, folder, include=["law"]) == ["comets", "lease"]
    assert planned(library, "health") == ["heart"]
    assert planned(library, "10.1234/lease") == ["lease"]
    assert planned(library, "leas") == []
    assert sharing.plan(library, select(library, [str(folder)])).reasons == {
        "draft": 1,
        "law": 1,
        "health": 1,
    }


@pytest.mark.parametrize(
    ("text", "subjects"),
    [
        ("Living with diabetes", {"health"}),
        ("El paciente tiene una enfermedad grave y está en el hospital desde la semana pasada.", {"health"}),
        ("Notes for my divorce", {"law"}),
        ("Coming out as a lesbian", {"sexuality"}),
        ("A guide to daily prayer", {"religion"}),
        ("Why I changed my mind before the referendum", {"politics"}),
        ("A power law for metastable states in academia", set()),
    ],
)
def test_the_words_alone_show_a_delicate_subject(text, subjects):
    assert cautions.in_text(text) == subjects


def test_what_is_put_in_a_shared_folder_later_is_private(library, folder, write):
    sharing.accept(library, sharing.plan(library, select(library, [str(folder)])).offers)
    write("later")
    add_paths(library, [folder])
    assert shared(library) == ["comets.txt"]


def test_a_share_ends_when_the_text_changes(library, folder, write):
    library.share([1])
    write("comets", more="\n\n")
    assert not add_paths(library, [folder]).changes.withdrawn
    write("comets", "home/baking")
    assert add_paths(library, [folder]).changes.withdrawn == ["comets.txt"]
    assert shared(library) == []


def test_a_fuller_copy_does_not_replace_the_text_that_was_shared(library, folder, write):
    library.share([1])
    before = library.text(1)
    (folder / "annotated.txt").write_text(f"{before} secret")
    assert add_paths(library, [folder]).changes.duplicates == 1
    assert library.text(1) == before and library.record(1).shared


def test_a_document_that_changes_after_its_preview_is_not_shared(library, folder, write):
    plan = sharing.plan(library, select(library, [str(folder)]))
    add_paths(library, [write("comets", "home/baking")])
    with pytest.raises(ReadalikeError, match="has just changed"):
        sharing.accept(library, plan.offers)
    assert shared(library) == []


def test_suggestions_cover_each_interest_and_nothing_delicate(library, folder, write):
    for number in range(12):
        write(f"p{number}", "science/space" if number > 3 else ("science/sea", "home/baking")[number % 2])
    add_paths(library, [folder])
    plan = sharing.suggest(library, count=3)
    assert sorted(offer.topic for offer in plan.offers) == ["baking", "sea", "space"]
    assert len(plan.left_out) == 3 and not any(offer.cautions for offer in plan.offers)
    sharing.accept(library, sharing.suggest(library).offers)
    assert len(shared(library)) == 4 and not sharing.suggest(library).offers


def test_suggesting_from_a_large_library_checks_only_a_sample(library, folder, write, monkeypatch):
    monkeypatch.setattr(sharing, "MAX_CHECKED", 4)
    add_paths(library, [write(f"p{number}") for number in range(12)])
    plan = sharing.suggest(library, count=2)
    assert len(plan.offers) == 2 and not any(offer.cautions for offer in plan.offers)
    assert 0 < plan.unchecked == library.counts()[0] - 4 - len(plan.left_out)


def test_a_heap_of_drafts_is_passed_over_and_hides_no_published_document(library, write, monkeypatch):
    monkeypatch.setattr(sharing, "MAX_CHECKED", 2)
    add_paths(library, [write("issued"), *(write(f"d{number}", published=False) for number in range(9))])
    plan = sharing.suggest(library)
    assert [offer.record.title for offer in plan.offers] == ["issued.txt"]
    assert (len(plan.left_out), plan.unchecked) == (2, 7)


def test_ending_a_scope_restores_the_table_and_all_but_the_unshares(library, folder, tables, write):
    library.share([1, 2])
    library.begin_scope("camp", tables[1])
    library.set_scope_settings({"channel": 6})
    assert (library.table_name, library.counts()[1]) == ("second", 0)
    assert library.scope_settings == {"channel": 6}
    library.share([3])
    library.unshare([2])
    add_paths(library, [write("later")])
    library.end_scope()
    assert (library.scope, library.table_name, shared(library)) == ("", "first", ["comets.txt"])
    assert library.record(5).topic == "science/space" and library.scope_settings == {}


def test_an_event_keeps_its_table(library, folder, tables):
    library.begin_scope("camp", tables[0])
    with pytest.raises(ReadalikeError, match="event leave"):
        library.use_table("paper")
    assert not library.use_table(tables[0])
