"""topics, compare and dictionary, as a user runs them."""

import json

import pytest

from readalike.hierarchy import plain

TEXTS = {
    "owls.txt": "Owls\n\nThe owl and the hawk are birds of prey, and they hunt small animals at night.",
    "buhos.txt": "Búhos\n\nEl búho y el halcón son aves rapaces, y cazan animales pequeños por la noche.",
    "guns.txt": "Guns\n\nThe cannon was pulled by a stallion, and another cannon followed it to the fort.",
    "eulen.txt": "Eulen\n\nDie Eule ist ein Vogel, der nachts auf die Jagd geht und am Tag im Baum schläft.",
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, run, small_file):
    (tmp_path / "texts").mkdir()
    for name, text in TEXTS.items():
        (tmp_path / "texts" / name).write_text(text, "utf-8")
    monkeypatch.chdir(tmp_path / "texts")
    assert run("dictionary", "load", small_file)[0] == 0
    return tmp_path / "texts"


def reported(run, *arguments):
    status, output, _ = run(*arguments, "--json")
    assert status == 0
    return json.loads(output)


def test_topics_draws_the_histogram(run):
    _, output, _ = run("topics", "buhos.txt")
    title, _, heading, first, *_ = output.splitlines()
    assert "(Spanish, " in title
    assert heading.split() == ["Topic", "Share", "Words"]
    assert first.startswith("Birds")
    assert "█" * 20 in first
    assert first.endswith("búhos, aves rapaces")


def test_topics_explains_one_topic(run):
    lines = [line.split() for line in run("topics", "guns.txt", "--why", "military")[1].splitlines()]
    assert ["Horses", "0.500"] in [line[:2] for line in lines]
    assert ["cannon", "2", "1.000"] in [line[:3] for line in lines]


def test_topics_keeps_to_an_aspect(run):
    found = reported(run, "topics", "guns.txt", "--aspect", "biology")
    assert [bar["topic"] for bar in found["topics"]] == ["Horses", "Mammals", "Biology"]


def test_compare_gives_the_distance_and_its_parts(run):
    near, far = (reported(run, "compare", "owls.txt", other) for other in ("buhos.txt", "guns.txt"))
    assert near["distance"] < 0.2 < 0.8 < far["distance"]
    assert near["languages"] == ["en", "es"]
    _, output, _ = run("compare", "owls.txt", "guns.txt", "--top", "2")
    added = [float(line.split()[-1]) for line in output.partition("Adds to the distance\n")[2].splitlines()]
    assert f"Distance {far['distance']:.3f}" in output
    assert sum(added) == pytest.approx(far["distance"], abs=0.003)


def test_a_profile_may_be_a_file(run, tmp_path):
    (tmp_path / "mine.txt").write_text("Military = 0\nWeapons = 0\n", "utf-16")
    from_file, written = (
        reported(run, "compare", "owls.txt", "guns.txt", "--profile", profile)
        for profile in (tmp_path / "mine.txt", "military=0")
    )
    assert from_file == written
    assert "Weapons" not in [part["topic"] for part in written["differences"]]


def test_an_empty_profile_file_is_not_taken_for_no_profile(run, tmp_path):
    (tmp_path / "mine.txt").write_text("# nothing yet\n")
    status, _, errors = run("topics", "owls.txt", "--profile", tmp_path / "mine.txt")
    assert (status, "has no factors" in errors) == (1, True)


def test_compare_lists_the_nearest_in_a_folder_and_reports_the_unreadable(run):
    status, output, errors = run("compare", "owls.txt", ".", "--json")
    assert [found["source"].rpartition(".")[0][-4:] for found in json.loads(output)["nearest"]] == [
        "uhos",
        "guns",
    ]
    assert (status, "eulen.txt: written in German" in errors) == (0, True)
    assert len(reported(run, "compare", ".")["nearest"]) == 3
    assert "Birds" in run("compare", ".")[1].splitlines()[3]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("topics eulen.txt", "written in German"),
        ("topics missing.txt", "missing.txt"),
        ("topics owls.txt --aspect fish", "no topic 'fish'"),
        ("topics owls.txt --profile Birds", "no profile file"),
        ("topics owls.txt --top 0", "whole number"),
        ("compare owls.txt", "no two documents"),
        ("dictionary load owls.txt", "owls.txt, line 1"),
        ("dictionary export owls.txt", "--force"),
    ],
)
def test_a_failure_is_one_line_and_loses_nothing(run, folder, arguments, cause):
    status, output, errors = run(*arguments.split())
    assert (status != 0, output, errors.count("\n")) == (True, "", 1)
    assert cause in errors
    assert (folder / "owls.txt").read_text("utf-8") == TEXTS["owls.txt"]
    assert len(reported(run, "dictionary", "show")) == 6


def test_an_edit_takes_effect_until_the_reset(run, tmp_path):
    path = tmp_path / "mine.txt"
    run("dictionary", "export", path)
    path.write_text(path.read_text("utf-8") + "topic Castles\nwords en: fort -> Castles = 9\n", "utf-8")
    assert reported(run, "dictionary", "check", path)["topics"] == 7
    run("dictionary", "load", path)
    assert reported(run, "topics", "guns.txt")["topics"][0]["topic"] == "Castles"
    run("dictionary", "reset")
    assert reported(run, "topics", "owls.txt")["topics"][0]["topic"] == "Biology/Birds"


def test_the_tree_opens_a_topic_with_two_parents_once(run):
    assert run("dictionary", "show")[1].splitlines() == [
        "Biology: animal",
        "  Birds: owl, hawk, bird",
        "  Mammals: whale",
        "    Horses: stallion",
        "Military",
        "  Horses (see above)",
        "  Weapons: cannon, hawk",
    ]
    assert "étalon" in run("dictionary", "show", "horses")[1]


def test_names_cannot_act_on_the_terminal(run, tmp_path):
    path = tmp_path / "odd.txt"
    path.write_text("topic A%1B[2J\ntopic B%07 -> A%1B[2J\nwords en: owl, cannon -> B%07\n")
    assert plain.read(path).graph.topics == ("A\x1b[2J", "B\a")
    for arguments in ("topics owls.txt", "compare owls.txt guns.txt", "compare .", "dictionary show"):
        status, output, _ = run(*arguments.split(), "--dictionary", path)
        assert (status, "B" in output) == (0, True)
        assert output.replace("\n", "").isprintable()


def test_train_derives_a_dictionary_for_its_table(run, tmp_path):
    rows = [{"topic": "night", "text": "owl moon hunt"}, {"topic": "siege", "text": "cannon fort wall"}] * 12
    (tmp_path / "corpus.jsonl").write_text(
        "\n".join(json.dumps({**row, "title": str(number)}) for number, row in enumerate(rows))
    )
    assert run("train", tmp_path / "corpus.jsonl", "-o", tmp_path / "t.table", "--method", "paper")[0] == 0
    assert (
        reported(run, "topics", "buhos.txt", "--table", tmp_path / "t.table")["topics"][0]["topic"] == "night"
    )
