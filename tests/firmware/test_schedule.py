"""The sleep schedule, driven as the core drives it."""

from random import getrandbits, seed

from readalike_badge.schedule import CALL_EVERY_MS, CALL_FOR_MS, TURN_FRAMES, AlwaysOn, Schedule
from readalike_badge.schedule_beat import PERIOD_MS, Beat
from readalike_badge.schedule_duty import INCOME, LISTEN_COST, OVERDRAFT, SAVINGS, SEND_COST

WRAP = 1 << 30
HAS_BEAT = 4


class Run:
    """A schedule on a clock that wraps 20 s in. `air(run)` is called every `gap_ms` of listening."""

    def __init__(self, frames=3, kind=Schedule, start_ms=50):
        self.ms, self.start_ms, self.on_ms = 0, start_ms, 0
        self.schedule = kind(self.tick(), frames, getrandbits)
        self.sends, self.windows = [], []

    def tick(self):
        return (self.ms - 20_000) % WRAP

    def go(self, ms, air=None, gap_ms=12):
        schedule, end = self.schedule, self.ms + ms
        while self.ms < end:
            was_on = schedule.radio_on
            count = schedule.poll(self.tick())
            if count:
                assert was_on and schedule.radio_on and count <= TURN_FRAMES
                header = bytearray(2)
                schedule.stamp(self.tick(), header, 0)
                self.sends.append((self.ms, count, bytes(header)))
            step = max((schedule.wake_at - self.tick()) % WRAP, 1)
            if schedule.radio_on and not was_on:
                step = self.start_ms
                self.windows.append([self.ms + step, self.ms + step])
            elif schedule.radio_on:
                step = min(step, gap_ms) if air else step
                self.windows[-1][1] = self.ms + step
            self.ms += step
            self.on_ms += step * schedule.radio_on
            if air and was_on and schedule.radio_on:
                air(self)
        return self

    def hear(self, header, novel=False, address=None):
        address = address or bytes(getrandbits(8) for _ in range(6))
        self.schedule.heard(self.tick(), address, bytes(header), 0, 230, novel)

    def spent(self):
        return self.on_ms * LISTEN_COST + sum(send[1] for send in self.sends) * SEND_COST

    def longest_sleep(self):
        return max(self.windows[at + 1][0] - self.windows[at][1] for at in range(len(self.windows) - 1))


def crowd(phase, novel=False):
    return lambda run: run.hear((HAS_BEAT, (phase - run.tick()) % PERIOD_MS // 16), novel)


def apart(phase, other):
    return min((phase - other) % PERIOD_MS, (other - phase) % PERIOD_MS)


def test_two_lone_badges_meet_within_one_round_whatever_their_offset():
    seed(1)
    run = Run().go(60_000)
    calls = [send[0] for send in run.sends]
    round_ms = calls[16] - calls[2]
    assert round_ms < 24_000
    heard = bytearray(round_ms)
    for opens, closes in run.windows[2:16]:
        for call in calls[2:16]:
            for at in range(opens, closes - 2):  # the whole frame must fit
                heard[(at - call) % round_ms] = heard[(call - at) % round_ms] = 1
    assert all(heard)


def test_a_lone_badge_spends_less_than_its_income_and_shows_no_phase():
    seed(2)
    for frames in (0, 1, 700):
        run = Run(frames).go(300_000)
        assert run.spent() < INCOME * run.ms
        assert {send[1:] for send in run.sends} == ({(1, b"\0\0")} if frames else set())


def test_a_wave_finds_a_window_alone_or_in_a_crowd():
    seed(3)
    for air in (None, crowd(1000)):
        run = Run().go(120_000, air)
        assert run.longest_sleep() < CALL_FOR_MS
        assert min(closes - opens for opens, closes in run.windows[1:-1]) > CALL_EVERY_MS


def test_news_is_answered_with_one_turn_of_even_the_largest_library():
    seed(4)
    run = Run(700)
    while not run.sends:
        run.go(1)
    run.ms = run.sends[0][0] + 5
    run.hear((0, 0), novel=True)
    run.go(60)
    assert [send[1] for send in run.sends] == [1, TURN_FRAMES]


def test_a_newcomer_takes_the_crowds_beat_and_introduces_itself_on_it():
    seed(5)
    run = Run().go(40_000, crowd(1234))
    introductions = [ms for ms, _, header in run.sends if header[0] & 3 == 2]
    assert len(introductions) == 3
    assert all(0 < (ms - 20_000 - 1234) % PERIOD_MS < 80 for ms in introductions)
    run.go(300_000)
    assert not run.schedule.crowded and run.sends[-1][2] == b"\0\0"


def test_turns_grow_rarer_as_the_channel_fills():
    seed(6)
    turns = [len(Run().go(200_000, crowd(0), gap_ms).sends) for gap_ms in (40, 15, 8)]
    assert turns[0] > 1.5 * turns[1] > 2.25 * turns[2]


def test_no_flood_spends_more_than_the_allowance():
    def flood(run):
        run.hear((getrandbits(8), getrandbits(8)), novel=True)
        run.schedule.hold(run.tick(), 2000, False)

    seed(7)
    for gap_ms in (5, 60):
        run = Run().go(600_000, flood, gap_ms)
        assert run.spent() < INCOME * run.ms + SAVINGS + OVERDRAFT
        assert run.longest_sleep() < CALL_FOR_MS


def test_one_address_cannot_pass_for_a_crowd():
    seed(8)
    run = Run().go(120_000, lambda run: run.hear((HAS_BEAT, 7), True, b"flood!"), 4)
    assert not run.schedule.crowded
    assert run.schedule.allowance > SAVINGS * 15 // 16


def test_noise_alone_slows_the_turns_only_so_far():
    seed(9)
    run = Run().go(300_000, lambda run: run.schedule.noise(bytes(getrandbits(8) for _ in range(6)), 230), 4)
    assert 20 < len(run.sends) < 60


def test_a_slow_radio_is_started_earlier_and_still_keeps_to_the_allowance():
    seed(10)
    run = Run(start_ms=150).go(1_800_000)
    assert min(closes - opens for opens, closes in run.windows[10:40]) >= 66
    assert run.spent() < INCOME * run.ms + SAVINGS + 2 * OVERDRAFT


def test_the_owners_press_holds_the_radio_on_for_free_and_a_stranger_cannot_end_that():
    seed(11)
    run = Run()
    run.schedule.hold(run.tick(), 60_000, True)
    run.schedule.hold(run.tick(), 100, False)
    run.go(59_000)
    assert len(run.windows) == 1 and run.schedule.allowance > SAVINGS * 15 // 16
    assert run.go(60_000).on_ms < 67_000


def test_a_reset_does_not_refill_the_allowance():
    seed(12)
    run = Run().go(30_000, crowd(0, novel=True))
    fresh = Run().schedule
    fresh.restore(run.schedule.save())
    assert fresh.allowance == run.schedule.allowance < SAVINGS // 4


def test_a_new_address_keeps_a_crowds_beat_but_not_a_lone_rhythm():
    seed(13)
    run = Run().go(60_000, crowd(2000))
    run.schedule.new_address(run.tick())
    assert apart(run.schedule.beat.phase, 2000) < 20
    rounds = set()
    for _ in range(8):
        seed(14)
        run = Run().go(10_000)
        seed(len(rounds))
        run.schedule.new_address(run.tick())
        rounds.add(run.go(10_000).sends[-1][0])
    assert len(rounds) == 8


def settled(phase):
    beat = Beat(phase)
    for _ in range(6):
        beat.vote(0, phase)
        beat.tally()
    return beat


def test_a_settled_beat_yields_only_to_a_lasting_majority():
    beat, periods = settled(100), 0
    while not any(beat.vote(0, 3000) for _ in range(500)):
        beat.tally()
        periods += 1
    assert (periods, beat.phase) == (6, 3000)


def test_votes_drag_a_beat_by_no_more_than_a_step_a_period():
    beat = settled(100)
    for _ in range(500):
        beat.vote(0, 160)
    beat.tally()
    assert 100 < beat.phase <= 116


def test_always_on_never_sleeps():
    seed(15)
    run = Run(kind=AlwaysOn).go(100_000)
    assert len(run.windows) == 1 and len(run.sends) > 40


def test_a_reset_in_a_crowd_is_no_new_arrival_but_a_later_crowd_is():
    seed(16)
    state = Run().go(300_000, crowd(500)).schedule.save()
    for alone_ms, bursts in ((0, False), (60_000, True)):
        run = Run()
        run.schedule.restore(state)
        run.go(alone_ms).go(30_000, crowd(500, novel=True))
        assert (run.schedule.allowance < SAVINGS // 2) == bursts
