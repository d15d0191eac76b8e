"""Small crowds of real cores. The full-size runs are in tools/crowd_figures.py."""

import json
import random
import re
from dataclasses import replace
from itertools import chain

import numpy as np
import pytest

from readalike import Table, paths
from readalike.corpus import Corpus
from readalike.simulation import badge
from readalike.simulation.assumptions import Assumptions, airtime_s
from readalike.simulation.crowd import Crowd
from readalike.simulation.forecast import forecast
from readalike.simulation.outcome import figures
from readalike.simulation.scenarios import STEP_S
from readalike.simulation.searchlight import Searchlight, Tuning
from readalike.simulation.shelf import SHIPPED, Shelf
from readalike.simulation.wearers import Wearers, dress

SMALL = ("simulate", "--table", "paper", "--badges", 12, "--minutes", 1)


@pytest.fixture(scope="module")
def shelf():
    return Shelf.from_corpus(Table.load("paper"))


@pytest.fixture(scope="module")
def hall(shelf):
    return Crowd.gather(shelf, "hall", badges=60, minutes=2)


def test_strangers_meet_sooner_than_under_searchlight_for_less_charge(shelf):
    crowd = Crowd.gather(shelf, "pair", badges=120, minutes=2)
    ours = figures([crowd.run()])
    theirs = figures([crowd.run_searchlight(ours["mean_current_ma"])])
    assert ours["matching_pairs"] >= 10
    assert ours["p95_first_alert_s"] < 60
    assert ours["found_share"] >= theirs["found_share"] > 0.8
    assert ours["mean_current_ma"] <= theirs["mean_current_ma"] < 8


def test_a_hall_finds_its_pairs_and_no_others(hall):
    outcome = hall.run()
    report = figures([outcome])
    assert report["found_share"] > 0.9
    assert report["median_first_alert_s"] < 12
    assert report["busiest_minute_channel_use"] < 0.25
    assert (outcome.matches <= hall.wearers.matches.sum(axis=1)).all()


def test_a_slow_processor_overflows_a_small_ring(hall):
    slow = replace(hall, seconds=20, assumed=Assumptions(score_ms=3, ring_bytes=526))
    assert slow.run().counts["frames_dropped"] > 10 * replace(hall, seconds=20).run().counts["frames_dropped"]


def test_nothing_is_found_when_every_frame_is_lost(hall):
    report = figures([replace(hall, seconds=20, assumed=Assumptions(loss=1)).run()])
    assert (report["found_share"], report["median_first_alert_s"]) == (0, None)


def test_searchlight_meets_every_offset_within_its_bound():
    schedule = Searchlight(0, 3, random.Random(0).getrandbits, Tuning(100, 1), 7, Assumptions())
    slots = Tuning(100, 1).slots(7, Assumptions(), 3)
    beacons, now = [], 0
    while len(beacons) < 4 * (slots // 4 + 1):
        was_on = schedule.radio_on
        beacons += [now] * schedule.poll(now)
        now = now + 50 if schedule.radio_on and not was_on else schedule.wake_at
    probes = (np.array(beacons[2::4]) - beacons[::4]) // 100
    assert set(probes) == set(range(2, slots // 2 + 2, 2))
    assert set(np.diff(beacons[::4])) == {slots * 100}


@pytest.mark.parametrize("schedule", ["default", "searchlight", "always-on"])
def test_the_same_seed_gives_the_same_report(run, schedule):
    first, again, other = (
        run(*SMALL, "--scenario", "corridor", "--schedule", schedule, "--json", "--seed", seed)[1]
        for seed in (1, 1, 2)
    )
    assert first == again
    assert json.loads(first)["frames_sent"] != json.loads(other)["frames_sent"]
    assert (json.loads(first)["mean_current_ma"] > 84) == (schedule == "always-on")


def test_the_report_names_each_board_and_draws_a_plot(run, tmp_path):
    status, output, _ = run(*SMALL, "--plot", tmp_path / "run.PNG")
    assert status == 0 and "Modelled" in output and "heltec-v3" in output
    assert (tmp_path / "run.PNG").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--badges", 1), "from 2 to"),
        (("--minutes", "nan"), "minutes"),
        (("--minutes", 1e9), "minutes"),
        (("--shares", 0), "from 1 to"),
        (("--assume", "speed=3"), "no figure 'speed'"),
        (("--assume", "loss=lots"), "loss=NUMBER"),
        (("--assume", "range_m=0"), "range_m=NUMBER"),
        (("--plot", "run.txt"), ".png"),
        (("--plot", "no/such/run.png"), "no folder"),
        (("--corpus", "missing.jsonl"), "missing.jsonl"),
    ],
)
def test_bad_input_gets_one_line(run, arguments, cause):
    status, output, errors = run(*SMALL, *arguments)
    assert status == 1 and not output
    assert cause in errors and errors.count("\n") == 1


def test_a_damaged_cache_is_made_again(shelf):
    cached = list(paths.cache().glob("crowds-*/*.json"))
    assert cached
    assert Shelf.from_corpus(shelf.table).topics == shelf.topics
    for path in cached:
        path.write_text("[[1")
    assert Shelf.from_corpus(shelf.table).topics == shelf.topics


def test_a_programme_gives_a_forecast(shelf):
    texts = [row.full_text for row in Corpus([SHIPPED])][::25]
    expected = forecast(shelf.table, texts, badges=20, minutes=1)
    assert 0 < expected.shown_per_wearer <= expected.alerts_per_wearer <= 19
    assert 10 < expected.battery_hours["xiao-c3"] < 40


def test_resets_are_modelled_as_the_main_loop_makes_them(hall, monkeypatch):
    source = paths.shipped("firmware/readalike_badge/shell/app.py").read_text()
    for name in ("MOST_PEERS", "PEERS_SPARE", "BETWEEN_RESETS_MS"):
        assert re.search(rf"_{name} = (const\()?{getattr(badge, name):_}\b", source)
    monkeypatch.setattr(badge, "MOST_PEERS", 70)
    monkeypatch.setattr(badge, "BETWEEN_RESETS_MS", 30_000)
    assert not replace(hall, seconds=40).run().counts["soft_resets"]
    report = figures([replace(hall, resets=True).run()])
    assert report["soft_resets"] > 60 and report["found_share"] > 0.8


def test_a_group_key_costs_airtime(hall):
    plain, sealed = (replace(hall, seconds=20, sealed=sealed).run() for sealed in (False, True))
    before, after = (run.busy.sum() * STEP_S / run.counts["frames_sent"] for run in (plain, sealed))
    assert after - before == pytest.approx(airtime_s(250) - airtime_s(230), rel=0.3)
    assert np.isfinite(sealed.delays_s).any()


def test_large_libraries_do_not_starve_small_ones(shelf, hall):
    """Every other wearer shares 120 documents. The rest are found about as soon as before."""
    large = dress(Shelf(shelf.table, [list(chain(*shelf.topics))]), 60, 0, shares=120).packs
    packs = [
        (small, big)[at % 2] for at, (small, big) in enumerate(zip(hall.wearers.packs, large, strict=True))
    ]
    among_small = hall.wearers.matches.copy()
    among_small[1::2] = among_small[:, 1::2] = False
    before, after = (
        figures([replace(hall, wearers=Wearers(each, among_small)).run()])
        for each in (hall.wearers.packs, packs)
    )
    assert after["matching_pairs"] >= 20 and after["found_share"] > 0.9
    assert after["median_first_alert_s"] < 1.5 * before["median_first_alert_s"]
    assert after["busiest_minute_channel_use"] < 0.25
