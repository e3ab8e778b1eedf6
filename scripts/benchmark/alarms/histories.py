"""Seeded synthetic histories of a healthy install: turns, the rows of their lanes, and saves."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]
Style = Literal["turn", "session", "day", "week"]

STYLES: tuple[Style, ...] = ("turn", "session", "day")
# The share of turns on which each of the 27 lanes appears.
LANE_RATES = (
    *(1, 1, 0.99, 0.95, 0.9, 0.8, 0.7, 0.6, 0.5),
    *(0.4, 0.3, 0.25, 0.2, 0.15, 0.1, 0.1, 0.07, 0.05),
    *(0.03, 0.02, 0.01, 0.01, 0.005, 0.003, 0.002, 0.001, 0.001),
)
SESSION_TURNS = 8


class Source(NamedTuple):
    saves_per_day: float
    share_of_days: float
    fruitful: float  # the share of its saves that give a memory
    short_of_facts: float = 0  # the share of those for which the extractor counts one more
    unevenness: float = 0.5  # of the logarithm of a day's saves, beside the install's traffic


SOURCES = (
    Source(40, 1, 0.9),
    Source(10, 0.8, 0.5, 0.1),
    Source(20, 0.9, 0.08),
    Source(15, 0.25, 0.7, 0.02),
)


@dataclass(frozen=True)
class Habits:
    """How an install is used. Each lane draws its style: whether it comes by turn, day or so."""

    turns_per_day: int = 100
    common_styles: Sequence[Style] = ("turn",)  # for the lanes on at least half of the turns
    rare_styles: Sequence[Style] = STYLES
    lane_rates: Sequence[float] = LANE_RATES
    sources: Sequence[Source] = SOURCES
    size_spreads: Sequence[float] = (0, 0.3, 0.6)  # of the logarithm, from turn to turn
    size_drift: float = 0  # of the logarithm, from day to day, with heavy tails
    growth: float = 0  # of traffic and sizes, a day
    upgrades_per_day: float = 0  # each moves sizes and shares a little
    links: Literal["read", "key", "none"] = "read"  # a read marker and a key, a key, or neither


@dataclass
class Turns:
    """Times are in days since the history began. A matrix has a column for each lane."""

    at: Floats
    is_damaged: Flags
    has_lane: Flags
    chars: Floats
    is_failed: Flags


@dataclass
class Saves:
    at: Floats
    source: Integers
    facts: Integers
    memories: Integers


@dataclass
class History:
    habits: Habits
    turns: Turns
    saves: Saves
    versions: Integers  # by day

    @property
    def days_in_use(self) -> Integers:
        return np.unique(np.concatenate([self.turns.at, self.saves.at]).astype(np.int64))


def healthy(random: Generator, habits: Habits, days: int) -> History:
    volumes = _volumes(random, days) * np.exp(habits.growth * (np.arange(days) - days))
    versions = np.cumsum(random.random(days) < habits.upgrades_per_day).astype(np.int64)
    turns = _turns(random, habits, volumes, versions)
    return History(habits, turns, _saves(random, habits, volumes, versions), versions)


def _volumes(random: Generator, days: int) -> Floats:
    """Each day's traffic, where 1 is a usual weekday: weekends, holidays, and days of five-fold."""
    is_weekend = (np.arange(days) + random.integers(7)) % 7 >= 5
    volumes: Floats = np.where(is_weekend, random.uniform(0, 0.6), 1)
    volumes *= random.lognormal(0, 0.4, days) * np.where(random.random(days) < 0.03, 5, 1)
    day = 0
    while (day := day + int(random.geometric(1 / 45))) < days:
        length = int(random.integers(3, 15))
        volumes[day : day + length] = 0
        day += length
    return volumes


def _times(random: Generator, expected: Floats) -> Floats:
    """A Poisson process from 8 to 22 o'clock."""
    days = np.repeat(np.arange(len(expected)), random.poisson(expected))
    return np.sort(days + random.uniform(8, 22, len(days)) / 24)


def _happens(random: Generator, share: float, days: Integers, versions: Integers) -> Flags:
    """Trials whose odds wobble from day to day, and from version to version."""
    wobble = random.normal(0, 0.5, len(versions))
    if versions[-1]:
        wobble += random.normal(0, 0.2, versions[-1] + 1)[versions]
    odds = share / (1 - share) * np.exp(wobble[days])
    return random.random(len(days)) < odds / (1 + odds)


def _turns(random: Generator, habits: Habits, volumes: Floats, versions: Integers) -> Turns:
    at = _times(random, volumes * habits.turns_per_day)
    days = at.astype(np.int64)
    starts_session = (random.random(len(at)) < 1 / SESSION_TURNS) | (np.diff(days, prepend=0) > 0)
    bursts: dict[str, Integers] = {
        "session": np.cumsum(starts_session).astype(np.int64),
        "day": days,
        "week": days // 7,
    }
    shape = (len(at), len(habits.lane_rates))
    is_damaged = _happens(random, random.choice([0, 0.01]), days, versions)
    turns = Turns(at, is_damaged, np.zeros(shape, bool), np.zeros(shape), np.zeros(shape, bool))
    for lane, rate in enumerate(habits.lane_rates):
        style = random.choice(habits.common_styles if rate >= 0.5 else habits.rare_styles)
        chance = np.full(len(at), float(rate))
        if style != "turn":
            # A bursty lane is on this share of the turns of a burst, and on none outside.
            in_burst = random.uniform(np.sqrt(rate), 1)
            is_on = random.random(bursts[style].max(initial=0) + 1) < rate / in_burst
            chance = in_burst * is_on[bursts[style]]
        turns.has_lane[:, lane] = is_seen = random.random(len(at)) < chance
        on = days[is_seen]
        is_empty = _happens(random, random.choice([0, 0, 0.05, 0.3]), on, versions)
        sizes = _sizes(random, habits, on, bursts["session"][is_seen], versions)
        turns.chars[is_seen, lane] = sizes * ~is_empty
        turns.is_failed[is_seen, lane] = _happens(random, random.choice([0, 0, 0.01]), on, versions)
    return turns


def _sizes(
    random: Generator, habits: Habits, days: Integers, sessions: Integers, versions: Integers
) -> Floats:
    """A third of a size's variance belongs to its session."""
    spread = random.choice(habits.size_spreads)
    own = (
        random.standard_t(3, len(days)) / np.sqrt(3)
        if habits.size_drift
        else random.normal(size=len(days))
    )
    shared = random.normal(size=sessions.max(initial=0) + 1)[sessions]
    steps = random.normal(habits.growth * random.random(), habits.size_drift, len(versions))
    level = np.cumsum(steps * np.isin(np.arange(len(versions)), days))  # it moves when it is used
    level += np.cumsum(random.uniform(-0.2, 0.2, versions[-1] + 1))[versions]
    noise = spread * (np.sqrt(2 / 3) * own + np.sqrt(1 / 3) * shared)
    sizes: Floats = np.ceil(np.minimum(2000 * np.exp(level[days] + noise), 1e7))
    return sizes


def _saves(random: Generator, habits: Habits, volumes: Floats, versions: Integers) -> Saves:
    parts = [(np.zeros(0), *(np.zeros(0, np.int64),) * 3)]
    for number, source in enumerate(habits.sources):
        is_used = random.random(len(volumes)) < source.share_of_days
        expected = (
            source.saves_per_day * volumes * random.lognormal(0, source.unevenness, len(volumes))
        )
        at = _times(random, expected * is_used)
        days = at.astype(np.int64)
        is_fruitful = _happens(random, source.fruitful, days, versions)
        memories = is_fruitful * random.geometric(0.5, len(at))
        facts = memories + is_fruitful * _happens(random, source.short_of_facts, days, versions)
        parts.append((at, np.full(len(at), number), facts, memories))
    return Saves(*map(np.concatenate, zip(*parts, strict=True)))
