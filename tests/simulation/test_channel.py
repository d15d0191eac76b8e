from collections import deque
from dataclasses import replace

import numpy as np
import pytest
import simpy

from readalike.simulation.assumptions import Assumptions, airtime_s
from readalike.simulation.channel import Channel

CLEAN = Assumptions(loss=0, fading_db=0)
FRAME = bytes(230)


def air(metres, senders, assumed=CLEAN, frames=200, listens_from=0.0):
    """Badges on a line, some of which send as fast as they may. Returns who heard whom how often."""
    env, heard = simpy.Environment(), np.zeros((len(metres), len(metres)), int)

    def deliver(receiver, sender, _frame, _rssi):
        heard[receiver, sender] += 1

    channel = Channel(
        env, np.tile(np.array(metres, complex), (40, 1)), assumed, np.random.default_rng(0), deliver
    )
    channel.listens_from[:] = listens_from
    for sender in senders:
        env.process(channel.send(sender, deque([FRAME] * frames)))
    env.run()
    return heard, channel


def test_airtime_is_that_of_esp_now():
    assert airtime_s(30) == pytest.approx(776e-6)
    assert air([0, 1], [0])[1].busy_s.sum() == pytest.approx(200 * airtime_s(230))


def test_only_badges_that_are_near_and_present_hear():
    assert air([0, 30, 60, np.nan], [0])[0][:, 0].tolist() == [0, 200, 0, 0]


def test_a_radio_that_starts_during_a_frame_misses_it():
    assert air([0, 1], [0], frames=1, listens_from=0.001)[0].sum() == 0


def test_loss_and_fading_take_their_share():
    heard, _ = air([0, 1, 30], [0], replace(CLEAN, loss=0.1, fading_db=6), frames=3000)
    assert heard[1:, 0] / 3000 == pytest.approx([0.9, 0.9 * 0.84], abs=0.025)


def test_senders_that_sense_each_other_seldom_collide():
    heard, channel = air([-5, 5, 0], [0, 1])
    assert channel.collided > 0
    assert 360 < heard[2].sum() == 400 - channel.collided


def test_hidden_senders_ruin_each_others_frames():
    assert air([-28, 28, 0], [0, 1])[0][2].sum() < 20
