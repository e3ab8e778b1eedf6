"""Seeded synthetic histories of a healthy install: turns with their lanes, and saves."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import exp, sqrt
from random import Random
from typing import Literal, NamedTuple

Style = Literal["turn", "session", "day", "week"]
STYLES: tuple[Style, ...] = ("turn", "session", "day")
# The share of turns on which each of the 27 lanes appears.
LANE_RATES = (
    *(1, 1, 0.99, 0.95, 0.9, 0.8, 0.7, 0.6, 0.5),
    *(0.4, 0.3, 0.25, 0.2, 0.15, 0.1, 0.1, 0.07, 0.05),
    *(0.03, 0.02, 0.01, 0.01, 0.005, 0.003, 0.002, 0.001, 0.001),
)
SESSION_TURNS = 8


class Turn(NamedTuple):
    at: float  # in days since the history began
    lanes: int  # bit n is lane n


class Save(NamedTuple):
    at: float
    source: str
    outcome: str


class Source(NamedTuple):
    name: str
    saves_per_day: float
    share_of_days: float
    fruitful: float


SOURCES = (
    Source("daily", 40, 1, 0.9),
    Source("frequent", 10, 0.8, 0.5),
    Source("barren", 20, 0.9, 0.08),
    Source("occasional", 15, 0.25, 0.7),
)


@dataclass(frozen=True)
class Habits:
    """How an install is used. Each lane draws its style: whether it comes by turn, day or so."""

    turns_per_day: int
    common_styles: Sequence[Style] = ("turn",)  # for the lanes on at least half of the turns
    rare_styles: Sequence[Style] = STYLES


@dataclass(frozen=True)
class History:
    turns: Sequence[Turn]
    saves: Sequence[Save]

    def until(self, moment: float) -> "History":
        return History(
            self.turns[: bisect_left(self.turns, (moment,))],
            self.saves[: bisect_left(self.saves, (moment,))],
        )


def healthy(random: Random, habits: Habits, days: int) -> History:
    volumes = list(_volumes(random, days))
    saves = (save for source in SOURCES for save in _saves(random, source, volumes))
    return History(list(_turns(random, habits, volumes)), sorted(saves))


def _volumes(random: Random, days: int) -> Iterator[float]:
    """Each day's traffic, where 1 is a usual weekday: weekends, holidays, and days of five-fold."""
    weekday, weekend, holiday_left = random.randrange(7), random.uniform(0, 0.6), 0
    for day in range(days):
        if not holiday_left and day > 0 and random.random() < 1 / 45:
            holiday_left = random.randint(3, 14)
        if holiday_left:
            holiday_left -= 1
            yield 0
        else:
            rhythm = weekend if (weekday + day) % 7 >= 5 else 1
            yield rhythm * random.lognormvariate(0, 0.4) * (5 if random.random() < 0.03 else 1)


def _times(random: Random, day: int, expected: float) -> Iterator[float]:
    """A Poisson process from 8 to 22 o'clock."""
    elapsed = 0.0
    while expected and (elapsed := elapsed + random.expovariate(expected)) < 1:
        yield day + (8 + 14 * elapsed) / 24


def _turns(random: Random, habits: Habits, volumes: Sequence[float]) -> Iterator[Turn]:
    styles = [
        random.choice(habits.common_styles if rate >= 0.5 else habits.rare_styles)
        for rate in LANE_RATES
    ]
    # A bursty lane is on this share of the turns of a burst, and on none outside.
    in_burst = [random.uniform(sqrt(rate), 1) for rate in LANE_RATES]
    chances = list(LANE_RATES)

    def redraw(style: Style) -> None:
        for lane, rate in enumerate(LANE_RATES):
            if styles[lane] == style:
                chances[lane] = in_burst[lane] if random.random() < rate / in_burst[lane] else 0

    for day, volume in enumerate(volumes):
        if day % 7 == 0:
            redraw("week")
        redraw("day")
        redraw("session")
        for at in _times(random, day, volume * habits.turns_per_day):
            yield Turn(at, sum(1 << n for n, p in enumerate(chances) if p and random.random() < p))
            if random.random() < 1 / SESSION_TURNS:
                redraw("session")


def _saves(random: Random, source: Source, volumes: Sequence[float]) -> Iterator[Save]:
    for day, volume in enumerate(volumes):
        if random.random() >= source.share_of_days:
            continue
        odds = source.fruitful / (1 - source.fruitful) * exp(random.gauss(0, 0.5))
        expected = source.saves_per_day * volume * random.lognormvariate(0, 0.5)
        for at in _times(random, day, expected):
            outcome = "kept" if random.random() < odds / (1 + odds) else "nothing"
            yield Save(at, source.name, "cant_tell" if random.random() < 0.02 else outcome)
