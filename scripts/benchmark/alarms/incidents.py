"""The faults that are planted in healthy histories, each in the first lane or source."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from benchmark.alarms.histories import Flags, Floats, Habits, History, Saves, Source
from benchmark.alarms.replay import Alarm

Plant = Callable[[Generator, History, int], None]  # from the start of that day on


class Incident(NamedTuple):
    habits: Habits
    plant: Plant
    alarm: Alarm


# The lane or source that each hits, and the rules that may say so.
COMMON_FAULTS = {
    "Stops": ("4", ["lane_went_quiet"]),
    "Empty": ("3", ["lane_went_empty"]),
    "Fails": ("2", ["lane_failing"]),
    "No memory": ("0", ["yield_dropped", "memories_stopped"]),
}


def plant_common_faults(history: History, start: int) -> None:
    turns, saves = history.turns, history.saves
    is_later, is_barren = turns.at >= start, (saves.at >= start) & (saves.source == 0)
    turns.has_lane[is_later, 4] = False
    turns.chars[is_later, 3] = 0
    turns.is_failed[is_later, 2] = True
    saves.facts[is_barren] = saves.memories[is_barren] = 0


def _some(random: Generator, at: Floats, start: int, share: float) -> Flags:
    return (at >= start) & (random.random(len(at)) < share)


def _lane(turns_per_day: int, spread: float = 0.3) -> Habits:
    return Habits(turns_per_day, lane_rates=[1], sources=[], size_spreads=[spread])


def resized(turns_per_day: int, factor: float, spread: float = 0.3) -> Incident:
    def plant(_: Generator, history: History, start: int) -> None:
        history.turns.chars[history.turns.at >= start] *= factor

    rule = "lane_size_shifted" if factor else "lane_went_empty"
    return Incident(_lane(turns_per_day, spread), plant, Alarm(rule, "0"))


def stopped(rate: float) -> Incident:
    def plant(_: Generator, history: History, start: int) -> None:
        history.turns.has_lane[history.turns.at >= start, 0] = False

    return Incident(Habits(lane_rates=[rate, 1], sources=[]), plant, Alarm("lane_went_quiet", "0"))


def creeping(weeks: int) -> Incident:
    def plant(random: Generator, history: History, start: int) -> None:
        at = history.turns.at
        history.turns.chars[random.random(len(at)) < (at - start) / (7 * weeks)] = 0

    return Incident(_lane(100), plant, Alarm("lane_went_empty", "0"))


def failing(turns_per_day: int, share: float) -> Incident:
    def plant(random: Generator, history: History, start: int) -> None:
        history.turns.is_failed[_some(random, history.turns.at, start, share)] = True

    return Incident(_lane(turns_per_day), plant, Alarm("lane_failing", "0"))


def lossy(turns_per_day: int, share: float) -> Incident:
    def plant(random: Generator, history: History, start: int) -> None:
        history.turns.is_damaged[_some(random, history.turns.at, start, share)] = True

    return Incident(_lane(turns_per_day), plant, Alarm("log_lossy", "chat"))


def silent(source: Source) -> Incident:
    def plant(_: Generator, history: History, start: int) -> None:
        is_before = history.saves.at < start
        history.saves = Saves(*(column[is_before] for column in vars(history.saves).values()))

    habits = Habits(lane_rates=[1], sources=[source])
    return Incident(habits, plant, Alarm("capture_went_quiet", "0"))


def barren(habits: Habits, share: float = 1, at_most: int | None = None) -> Incident:
    def plant(random: Generator, history: History, start: int) -> None:
        empty = np.flatnonzero(_some(random, history.saves.at, start, share))[:at_most]
        history.saves.facts[empty] = history.saves.memories[empty] = 0

    rule = "yield_dropped" if habits.links == "read" else "memories_stopped"
    return Incident(habits, plant, Alarm(rule, "0"))


def dropping(habits: Habits, share: float) -> Incident:
    def plant(random: Generator, history: History, start: int) -> None:
        saves = history.saves
        saves.memories[_some(random, saves.at, start, share) & (saves.memories > 0)] -= 1

    return Incident(habits, plant, Alarm("facts_not_stored", "0"))


def multiplied(habits: Habits, factor: int) -> Incident:
    def plant(_: Generator, history: History, start: int) -> None:
        for counts in (history.saves.facts, history.saves.memories):
            counts[history.saves.at >= start] *= factor

    return Incident(habits, plant, Alarm("yield_jumped", "0"))


FOUR, FIFTEEN, HALF = [Source(4, 1, 0.85)], [Source(15, 1, 0.9)], [Source(4, 1, 0.5)]
INCIDENTS = {
    "A lane on 90% of 100 turns a day stops": stopped(0.9),
    "A lane on 10% of them stops": stopped(0.1),
    "Empty rows creep up by 20% a week": creeping(5),
    "A lane goes empty, at 20 turns a day": resized(20, 0),
    "A lane of fixed size doubles, at 20 turns a day": resized(20, 2, spread=0),
    "A lane of varying size halves, at 20 turns a day": resized(20, 0.5),
    "A lane of widely varying size doubles, at 100 turns a day": resized(100, 2, spread=1),
    "A quarter of a lane's rows fail, at 100 turns a day": failing(100, 0.25),
    "A third of the turns lose rows, at 20 turns a day": lossy(20, 1 / 3),
    "A source of 50 saves a day stops": silent(Source(50, 1, 0.9, unevenness=0)),
    "The same where its days are uneven": silent(Source(50, 1, 0.9)),
    "A source of 10 saves, on four days in five, stops": silent(Source(10, 0.8, 0.9)),
    "12 saves in a row are empty, at 15 a day": barren(Habits(0, sources=FIFTEEN), at_most=12),
    "Four saves in five turn empty, at 15 a day": barren(Habits(0, sources=FIFTEEN), 0.8),
    "Memories stop, at 4 saves a day with no read marker": barren(
        Habits(0, sources=FOUR, links="key")
    ),
    "The same with no key": barren(Habits(0, sources=FOUR, links="none")),
    "The same where only half of the saves gave one": barren(Habits(0, sources=HALF, links="none")),
    "A quarter of the saves lose a fact, at 15 a day": dropping(Habits(0, sources=FIFTEEN), 0.25),
    "Memories per save triple, at 15 saves a day": multiplied(Habits(0, sources=FIFTEEN), 3),
}
