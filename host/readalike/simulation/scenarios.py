"""Who is where, and when."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

STEP_S = 0.5  # people move this often
_APART_M = 1e5  # between the places of one scenario, which cannot hear each other


@dataclass(frozen=True)
class Walk:
    """Straight lines between points. Before the first time and after the last, the wearer is elsewhere."""

    times: list[float]
    points: list[tuple[float, float]]


@dataclass(frozen=True)
class Scenario:
    about: str
    badges: int
    minutes: float
    walks: Callable[[int, float, float, np.random.Generator], list[Walk]]  # badges, seconds, speed
    paired: bool = False  # badges 0 and 1, 2 and 3, ... are given libraries that match


def positions(walks: list[Walk], seconds: float) -> np.ndarray:
    """Steps x badges, as complex numbers of metres from the middle of the scene. NaN is elsewhere."""
    times = np.arange(0, seconds + STEP_S, STEP_S)
    paths = [(walk.times, [complex(*point) for point in walk.points]) for walk in walks]
    return np.stack([np.interp(times, *path, left=np.nan, right=np.nan) for path in paths], axis=1)


def _pairs(badges: int, seconds: float, _speed: float, random: np.random.Generator) -> list[Walk]:
    walks = []
    for pair in range((badges + 1) // 2):
        here = (0.0, pair * _APART_M)
        there = (random.uniform(2, 20), pair * _APART_M)
        arrival = random.uniform(0.05, 0.3) * seconds
        walks += [Walk([0, seconds + 1], [here, here]), Walk([arrival, seconds + 1], [there, there])]
    return walks[:badges]


def _corridor(badges: int, seconds: float, speed: float, random: np.random.Generator) -> list[Walk]:
    walks = []
    for _ in range(badges):
        side, lane = random.choice([-50.0, 50.0]), random.uniform(-1.5, 1.5)
        takes = 100 / (speed * random.uniform(0.75, 1.25))
        enters = random.uniform(0, max(seconds - takes, seconds / 2))
        walks.append(Walk([enters, enters + takes], [(side, lane), (-side, lane)]))
    return walks


def _hall(badges: int, seconds: float, speed: float, random: np.random.Generator) -> list[Walk]:
    def seat() -> tuple[float, float]:
        return random.uniform(-12, 12), random.uniform(-9, 9)

    walks = []
    for badge in range(badges):
        early, restless = badge % 3 == 0, badge % 10 == 1
        times = [0.0 if early else random.uniform(0, 0.4 * seconds)]
        points = [seat() if early else (-12.0, 0.0)]
        while times[-1] <= seconds:
            goal = points[-1] if early and not restless else seat()
            arrives = times[-1] + STEP_S + abs(complex(*goal) - complex(*points[-1])) / speed
            times += [arrives, arrives + (random.uniform(5, 60) if restless else seconds)]
            points += [goal, goal]
        walks.append(Walk(times, points))
    return walks


SCENARIOS = {
    "pair": Scenario("separate pairs of strangers, who appear 2 to 20 m apart", 200, 4, _pairs, paired=True),
    "corridor": Scenario("people who walk once, either way, along 100 m", 100, 10, _corridor),
    "hall": Scenario("a hall of 24 by 18 m, a third full at first, which then fills", 300, 10, _hall),
}
