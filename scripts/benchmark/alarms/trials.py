"""Count the alarms on healthy nights, and after planted faults."""

from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np
from numpy.random import Generator

from benchmark.alarms.histories import Habits, Source, Turns, healthy
from benchmark.alarms.incidents import Incident
from benchmark.alarms.replay import Alarm, Replay, Run

RUN = 5  # nights
SETTLED = range(28, 70)  # the age of the log, in days
YOUNG = range(2, 28)
NOTE = "lane_may_have_stopped"
FOUR_A_DAY = [Source(4, 1, 0.85)]

# Each kind of healthy history, and the age of its log.
HISTORIES = {
    "20 turns a day": (Habits(20), SETTLED),
    "100 turns a day": (Habits(), SETTLED),
    "500 turns a day": (Habits(500), SETTLED),
    "The log is under four weeks old": (Habits(), YOUNG),
    "Common lanes come by the session": (Habits(common_styles=["session"]), SETTLED),
    "Common lanes come by the day": (Habits(common_styles=["day"]), SETTLED),
    "Rare lanes come by the week": (Habits(rare_styles=["week"]), SETTLED),
    "Sizes drift and have heavy tails": (
        Habits(size_drift=0.05, size_spreads=[0.1, 0.5, 1]),
        SETTLED,
    ),
    "Traffic and sizes grow": (Habits(growth=0.04), range(7, 70)),
    "An upgrade a week": (Habits(upgrades_per_day=1 / 7), SETTLED),
    "Four saves a day": (Habits(0, sources=FOUR_A_DAY), range(2, 70)),
    "Saves have no read marker": (Habits(0, links="key"), range(2, 70)),
    "Memories have no key": (Habits(0, links="none"), range(2, 70)),
}


@dataclass
class FalseAlarms:
    nights: int = 0
    opened: Counter[str] = field(default_factory=Counter)  # by rule
    open_nights: int = 0  # with any warning, new or not
    noted_nights: int = 0

    @property
    def per_100_nights(self) -> float:
        return 100 * self.opened.total() / self.nights


def false_alarms(
    replay: Replay, random: Generator, habits: Habits, ages: range, nights: int
) -> FalseAlarms:
    """Runs of healthy nights, each from a history of its own and led in by one uncounted night."""

    def run() -> Run:
        first = int(random.integers(ages.start, ages.stop - RUN + 1))
        return Run(healthy(random, habits, first + RUN), range(first - 2, first + RUN - 1))

    found = FalseAlarms()
    for raised in replay.alarms(run() for _ in range(nights // RUN)):
        for before, alarms in pairwise(raised):
            warnings = {alarm for alarm in alarms if alarm.rule != NOTE}
            found.nights += 1
            found.opened.update(alarm.rule for alarm in warnings - before)
            found.open_nights += bool(warnings)
            found.noted_nights += alarms != warnings
    return found


def lane_stops(
    replay: Replay, random: Generator, habits: Habits, ages: range, later_turns: int, count: int
) -> dict[float, Counter[str]]:
    """By a lane's rate, what each stop raises after so many turns. Every lane is stopped."""

    def run() -> Run:
        while True:
            history = healthy(random, replace(habits, sources=[]), int(random.choice(ages)))
            if len(history.turns.at) >= 200:
                break
        span = random.choice([1 / 24, 1, 14]) if later_turns <= 100 else later_turns / 100
        at = history.turns.at[-1] + np.linspace(0, span, later_turns + 1)[1:]
        blank = np.zeros((later_turns, len(habits.lane_rates)), bool)
        later = Turns(at, blank[:, 0], blank, blank * 0.0, blank)
        both = zip(vars(history.turns).values(), vars(later).values(), strict=True)
        history.turns = Turns(*map(np.concatenate, both))
        history.versions = np.zeros(int(at[-1]) + 1, np.int64)
        return Run(history, [int(at[-1])])

    raised = {rate: Counter[str]() for rate in habits.lane_rates}
    for (alarms,) in replay.alarms(run() for _ in range(count)):
        for lane, rate in enumerate(habits.lane_rates):
            rules = [r for r in ("lane_went_quiet", NOTE) if Alarm(r, str(lane)) in alarms]
            raised[rate].update(rules or ["nothing"])
    return raised


def catches(
    replay: Replay, random: Generator, incident: Incident, days: list[int], count: int
) -> list[int]:
    """How many of the incidents are open after so many days of use."""

    def run() -> Run:
        history = healthy(random, incident.habits, SETTLED.stop + 40)
        in_use = history.days_in_use
        later = in_use[in_use >= random.choice(SETTLED)]
        incident.plant(random, history, int(later[0]))
        return Run(history, [int(later[:day][-1]) for day in days])

    runs = replay.alarms(run() for _ in range(count))
    hits = [[incident.alarm in alarms for alarms in raised] for raised in runs]
    return [sum(night) for night in zip(*hits, strict=True)]
