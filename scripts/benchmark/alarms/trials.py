"""Count the alarms on healthy nights, and after planted faults."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from random import Random

from benchmark.alarms.histories import LANE_RATES, Habits, History, Save, Turn, healthy
from benchmark.alarms.replay import Alarm, Replay

RUN = 5  # nights
SETTLED = range(28, 70)  # the age of the log, in days
YOUNG = range(2, 28)
CLIMB = (0, 0.16, 0.32, 0.47, 0.63, 0.79)  # the share of empty saves, day by day
OUTRIGHT = (1, 1, 1)


@dataclass
class Tally:
    hits: int = 0
    trials: int = 0

    def add(self, is_hit: bool) -> None:
        self.hits += is_hit
        self.trials += 1

    def __str__(self) -> str:
        return f"{self.hits:,} of {self.trials:,} ({self.hits / max(self.trials, 1):.1%})"


@dataclass
class FalseAlarms:
    opened: Counter[str] = field(default_factory=Counter)  # by rule
    open_nights: Tally = field(default_factory=Tally)  # with any alarm, new or not

    @property
    def per_100_nights(self) -> float:
        return 100 * self.opened.total() / self.open_nights.trials


def false_alarms(
    replay: Replay, random: Random, habits: Habits, nights: int, ages: range = SETTLED
) -> FalseAlarms:
    """Runs of healthy nights, each from a history of its own and led in by one uncounted night."""

    def histories() -> Iterator[History]:
        for _ in range(nights // RUN):
            first = random.randrange(ages.start, ages.stop - RUN + 1)
            history = healthy(random, habits, first + RUN)
            yield from map(history.until, range(first - 1, first + RUN))

    found = FalseAlarms()
    for night, (before, alarms) in enumerate(pairwise(replay.alarms(histories())), start=1):
        if night % (RUN + 1):
            found.open_nights.add(bool(alarms))
            found.opened.update(alarm.rule for alarm in alarms - before)
    return found


def lane_stops(
    replay: Replay, random: Random, habits: Habits, count: int, later_turns: int, ages: range
) -> dict[float, Tally]:
    """The stops that are caught after so many turns, by the lane's rate. Every lane is stopped."""

    def stopped() -> History:
        while len(turns := healthy(random, habits, random.choice(ages)).turns) < 200:
            pass
        span = random.choice((1 / 24, 1, 14))
        later = [Turn(turns[-1].at + span * (n + 1) / later_turns, 0) for n in range(later_turns)]
        return History([*turns, *later], [])

    tallies = {rate: Tally() for rate in LANE_RATES}
    for alarms in replay.alarms(stopped() for _ in range(count)):
        for lane, rate in enumerate(LANE_RATES):
            tallies[rate].add(Alarm("lane_went_quiet", str(lane)) in alarms)
    return tallies


def capture_stops(replay: Replay, random: Random, count: int, source: str, days: int) -> Tally:
    """The stops of a source that are caught after so many days with turns, however few."""

    def stopped() -> History:
        history = healthy(random, Habits(20), SETTLED.stop)
        active = sorted({int(turn.at) for turn in history.turns})
        saves = [s for s in history.saves if s.source != source or s.at < active[-days]]
        return History(history.turns, saves)

    tally = Tally()
    for alarms in replay.alarms(stopped() for _ in range(count)):
        tally.add(Alarm("capture_went_quiet", source) in alarms)
    return tally


def yield_drops(
    replay: Replay, random: Random, count: int, saves_per_day: int, empty_shares: Sequence[float]
) -> Tally:
    """The drops that are caught at their end, after one to four weeks with no empty save."""

    def dropped() -> History:
        shares = [0.0] * random.randint(7, 28) + list(empty_shares)
        saves = [
            Save(day + n / saves_per_day, "chat", "nothing" if random.random() < share else "kept")
            for day, share in enumerate(shares)
            for n in range(saves_per_day)
        ]
        return History([], saves)

    tally = Tally()
    for alarms in replay.alarms(dropped() for _ in range(count)):
        tally.add(Alarm("yield_dropped", "chat") in alarms)
    return tally
