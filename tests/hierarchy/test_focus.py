"""Aspects and profiles, and their way into the interests."""

import json
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from readalike import Table
from readalike.corpus import Row
from readalike.errors import ReadalikeError
from readalike.hierarchy import plain, store
from readalike.hierarchy.focus import Focus, emphasis, parse_profile
from readalike.hierarchy.graph import Graph
from readalike.paper.training import train

GRAPH = Graph.from_paths(["Biology/Birds", "Biology/Marine biology", "Arts/Film_and_television"])
BIRDS = [
    "The barn owl is a nocturnal bird of prey with pale plumage that nests in old buildings.",
    "The kestrel is a small falcon. This bird hovers on its wings, and lays its eggs in a nest on cliffs.",
]
WARS = [
    "The battle was fought between two armies, whose infantry and cavalry suffered heavy losses in the war.",
    "In the war the general's troops besieged the fortress, and won the battle against the enemy army.",
]


@pytest.fixture(scope="module", params=["default", "paper"])
def table(request):
    return Table.load(request.param)


@pytest.fixture(scope="module")
def tiny():
    texts = {"animals/birds": "owl wing", "animals/fish": "cod fin", "machines/cars": "brake wheel"}
    return train([Row(topic, "", text) for topic, text in texts.items()] * 3, name="tiny")


def weights_of(table):
    return dict(zip(table.topics, emphasis(table), strict=True))


@pytest.mark.parametrize(
    ("name", "paths"),
    [
        ("biology", ["Biology"]),
        ("bird", ["Biology/Birds"]),
        ("biology/birds", ["Biology/Birds"]),
        ("marine", ["Biology/Marine biology"]),
        ("Film & Television", ["Arts/Film_and_television"]),
    ],
)
def test_a_topic_may_be_named_loosely(name, paths):
    assert list(Focus((name,)).resolved(GRAPH).aspect) == paths


def test_a_misspelt_topic_gets_a_suggestion():
    with pytest.raises(ReadalikeError, match="Did you mean 'Biology'"):
        GRAPH.find("bilogy")


def test_the_nearest_factor_above_a_topic_holds_inside_the_aspect():
    weights = Focus(("Biology",), {"Biology": 2, "Birds": 0.5, "Arts": 4}).weights(GRAPH)
    assert weights == [2, 0.5, 2, 0, 0]


def test_a_profile_may_be_written_in_several_ways():
    text = "# mine\nBirds=2,Military = .5; Stars, planets and the sky=0,25\n\n  keywords=0"
    assert parse_profile(text, "it") == {
        "Birds": 2,
        "Military": 0.5,
        "Stars, planets and the sky": 0.25,
        "keywords": 0,
    }
    with pytest.raises(ReadalikeError, match=r"^it, line 2: cannot read 'Fish=-1'"):
        parse_profile("Birds=2\nFish=-1", "it")
    with pytest.raises(ReadalikeError, match="from 0 to 4"):
        Focus((), parse_profile("Birds=5", "it"))


@given(st.text("ab =,.;#\n019-e", max_size=30) | st.text(max_size=30))
def test_any_text_is_a_profile_or_a_fault(text):
    try:
        profile = parse_profile(text, "fuzz")
    except ReadalikeError:
        return
    assert all(name.strip() and factor >= 0 for name, factor in profile.items())


def test_the_first_stored_format_still_opens(home):
    shutil.copy(Path(__file__).parents[1] / "fixtures" / "focus-1.json", home / "focus.json")
    assert Focus.load() == Focus(("Biology",), {"Biology/Birds": 2})


@pytest.mark.parametrize(
    "stored",
    [
        "",
        "[]",
        "[" * 100_000,
        '{"version": 2}',
        '{"version": 1, "aspect": [1], "profile": {}}',
        '{"version": 1, "aspect": [], "profile": {"Birds": "2"}}',
        '{"version": 1, "aspect": [], "profile": [[1, 1]]}',
    ],
    ids=range(7),
)
def test_a_damaged_focus_is_reported_and_can_be_cleared(home, run, stored):
    (home / "focus.json").write_text(stored)
    status, _, errors = run("focus")
    assert (status, errors.count("\n"), "focus.json" in errors) == (1, 1, True)
    assert run("focus", "--clear")[0] == 0
    assert not Focus.load()


def test_the_command_decides_what_alerts(table, run):
    library, (bird, war) = table.digest([*BIRDS, *WARS]), table.summarize([BIRDS[1], WARS[1]])

    def scores(*options):
        assert run("focus", "--clear", "--table", table.name, *options)[0] == 0
        interests = table.compile(library, "many", emphasis=emphasis(table))
        return [interests.score(summary) - interests.threshold for summary in (bird, war)]

    usual = scores()
    assert min(usual) >= 0
    for options in (("--only", "biology"), ("--never", "military")):
        assert [margin >= 0 for margin in scores(*options)] == [True, False]
    tilted = scores("--more", "biology", "--less", "military")
    assert tilted[0] > usual[0]
    assert tilted[1] < usual[1]


def test_changes_add_up_and_can_be_taken_back(run):
    run("focus", "--table", "paper", "--only", "biology", "--more", "birds")
    run("focus", "--table", "paper", "--profile", "Fish=0.25")
    assert run("focus")[1] == "Alerts: only Biology, more Biology/Birds (x2), less Biology/Fish (x0.25).\n"
    _, output, _ = run("focus", "--table", "paper", "--usual", "birds", "--json")
    assert json.loads(output) == {"aspect": ["Biology"], "profile": {"Biology/Fish": 0.25}}


@pytest.mark.parametrize(
    "options", [("--never", "biology"), ("--more", "bilogy"), ("--profile", "keywords=0")]
)
def test_a_change_that_cannot_work_is_not_kept(run, options):
    run("focus", "--table", "paper", "--only", "biology")
    assert run("focus", "--table", "paper", *options)[0] == 1
    assert Focus.load() == Focus(("Biology",))


def test_a_focus_follows_its_topics_into_another_table(tiny):
    Focus((), {"Biology/Birds": 2, "Military": 0}).save()
    assert weights_of(tiny)["animals/birds"] == 2
    assert sorted(set(weights_of(tiny).values())) == [1, 2]
    Focus(("Military",)).save()
    with pytest.raises(ReadalikeError, match="has no such topic"):
        emphasis(tiny)


def test_links_added_by_the_owner_carry_the_focus(tiny):
    lines = [f"topic {topic}" for topic in tiny.topics]
    lines += ["topic Mine", "topic animals/fish -> Mine", "words en: cod -> Mine"]
    store.keep(plain.parse("\n".join(lines), "own"))
    Focus(("Mine",)).save()
    assert [topic for topic, weight in weights_of(tiny).items() if weight] == ["animals/fish"]
