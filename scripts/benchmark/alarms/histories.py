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
Style = Literal["turn", "session", "day", "week", "task"]
Mix = Literal["even", "moving", "shifting"]

STYLES: tuple[Style, ...] = ("turn", "session", "day")
# The share of turns on which each of the 27 lanes appears.
LANE_RATES = (
    *(1, 1, 0.99, 0.95, 0.9, 0.8, 0.7, 0.6, 0.5),
    *(0.4, 0.3, 0.25, 0.2, 0.15, 0.1, 0.1, 0.07, 0.05),
    *(0.03, 0.02, 0.01, 0.01, 0.005, 0.003, 0.002, 0.001, 0.001),
)
# Five common lanes as above, and 57 tools that fall from half of the turns to 1 in 2,000.
TOOL_RATES = (*LANE_RATES[:5], *np.geomspace(0.5, 0.0005, 57).tolist())
SHARED_LANES = 5  # every project has the first lanes
SESSION_TURNS = 8
GROWN = 70  # the day on which growing traffic reaches its stated volume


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
    failure_rates: Sequence[float] = (0, 0, 0.01)
    projects: int = 1  # or customers; each has sizes, empty rows and lanes of its own
    mix: Mix = "even"  # work stays spread over them, moves on every few days, or shifts once
    is_sliced: bool = True  # whether the audit is told a turn's project
    has_cron: bool = False  # an hourly job with the first two lanes, which takes no holiday


@dataclass
class Turns:
    """Times are in days since the history began. A matrix has a column for each lane."""

    at: Floats
    is_damaged: Flags
    has_lane: Flags
    chars: Floats
    is_failed: Flags
    project: Integers
    is_cron: Flags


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
        by_people = self.turns.at[~self.turns.is_cron]
        return np.unique(np.concatenate([by_people, self.saves.at]).astype(np.int64))


def healthy(random: Generator, habits: Habits, days: int) -> History:
    volumes = _volumes(random, days) * np.exp(habits.growth * (np.arange(days) - GROWN))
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


def _happens(random: Generator, share: float | Floats, days: Integers, versions: Integers) -> Flags:
    """Trials whose odds wobble from day to day, and from version to version."""
    wobble = random.normal(0, 0.5, len(versions))
    if versions[-1]:
        wobble += random.normal(0, 0.2, versions[-1] + 1)[versions]
    odds = share / (1 - share) * np.exp(wobble[days])
    return random.random(len(days)) < odds / (1 + odds)


def _projects(random: Generator, habits: Habits, days: Integers, sessions: Integers) -> Integers:
    """Each turn's project, which is its session's. The nth is 1/n as busy as the first."""
    count, last_day = sessions.max(initial=0) + 1, days.max(initial=0)
    weights = 1 / np.arange(1, habits.projects + 1)
    any_project: Integers = random.choice(habits.projects, count, p=weights / weights.sum())[
        sessions
    ]
    if habits.mix == "even":
        return any_project
    if habits.mix == "moving":
        stays = np.cumsum(random.random(last_day + 1) < 1 / 6)
        current = random.integers(habits.projects, size=stays[-1] + 1)[stays]
    else:
        current = np.arange(last_day + 1) > last_day - random.integers(1, 12)
    return np.where(random.random(count)[sessions] < 0.85, current[days], any_project)


def _chances(
    random: Generator, style: Style, rate: float, days: Integers, sessions: Integers
) -> Floats:
    """The chance that each turn has the lane."""
    if style == "turn":
        return np.full(len(days), float(rate))
    if style == "task":
        first = random.integers(days.max(initial=0) + 1)
        is_needed = (days >= first) & (days < first + random.integers(2, 7))
        return np.where(is_needed, random.uniform(0.1, 0.7), 0.0)
    # A bursty lane is on this share of the turns of a burst, and on none outside.
    bursts = {"session": sessions, "day": days, "week": days // 7}[style]
    in_burst = random.uniform(np.sqrt(rate), 1)
    is_on = random.random(bursts.max(initial=0) + 1) < rate / in_burst
    return np.where(is_on[bursts], in_burst, 0.0)


def _turns(random: Generator, habits: Habits, volumes: Floats, versions: Integers) -> Turns:
    hourly = (np.arange(24 * len(volumes) * habits.has_cron) + 0.01) / 24
    at = np.sort(np.concatenate([_times(random, volumes * habits.turns_per_day), hourly]))
    days, is_cron = at.astype(np.int64), np.isin(at, hourly)
    starts_session = (random.random(len(at)) < 1 / SESSION_TURNS) | (np.diff(days, prepend=0) > 0)
    sessions = np.cumsum(starts_session).astype(np.int64)
    project = _projects(random, habits, days, sessions)
    is_damaged = _happens(random, random.choice([0, 0.01]), days, versions)
    blank = np.zeros((len(at), len(habits.lane_rates)), bool)
    turns = Turns(at, is_damaged, blank.copy(), blank * 0.0, blank.copy(), project, is_cron)
    variety = 0.6 * (habits.projects > 1)
    for lane, rate in enumerate(habits.lane_rates):
        style = random.choice(habits.common_styles if rate >= 0.5 else habits.rare_styles)
        has_it = (random.random(habits.projects) >= variety / 2) | (lane < SHARED_LANES)
        chances = _chances(random, style, rate, days, sessions) * has_it[project]
        is_seen = np.where(is_cron, lane < 2, random.random(len(at)) < chances)
        on, where = days[is_seen], project[is_seen]
        empty = random.choice([0, 0, 0.05, 0.3]) * random.lognormal(0, variety, habits.projects)
        is_empty = _happens(random, np.minimum(empty, 0.7)[where], on, versions)
        sizes = _sizes(random, habits, on, sessions[is_seen], versions)
        sizes *= random.lognormal(0, variety, habits.projects)[where] / (1 + 2 * is_cron[is_seen])
        turns.has_lane[:, lane] = is_seen
        turns.chars[is_seen, lane] = np.ceil(sizes) * ~is_empty
        turns.is_failed[is_seen, lane] = _happens(
            random, random.choice(habits.failure_rates), on, versions
        )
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
