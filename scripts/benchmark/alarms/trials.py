"""Count the alarms on healthy nights, and after planted faults."""

from collections import Counter
from itertools import pairwise

from numpy.random import Generator

from benchmark.alarms.histories import SOURCES, TOOL_RATES, Habits, Source, healthy
from benchmark.alarms.incidents import COMMON_FAULTS, Incident, plant_common_faults
from benchmark.alarms.replay import Alarm, Replay, Run

LONG_PAUSE = 14  # days
SETTLED = range(28, 70)  # the age of the log, in days
YOUNG = range(2, 28)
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
    "Sixty uneven tools that fail 1% to 5%": (
        Habits(lane_rates=TOOL_RATES, failure_rates=[0.01, 0.02, 0.03, 0.04, 0.05]),
        SETTLED,
    ),
    "Tools that one task needs": (Habits(rare_styles=["task"]), range(7, 70)),
    "Holidays while cron runs on": (Habits(has_cron=True), SETTLED),
    "Work moves between five projects": (Habits(projects=5, mix="moving"), SETTLED),
    "The same with no `--by`": (Habits(projects=5, mix="moving", is_sliced=False), SETTLED),
    "The mix of two projects shifts": (Habits(projects=2, mix="shifting"), SETTLED),
    "300 customers": (Habits(200, projects=300, sources=SOURCES[:1]), SETTLED),
    "Four saves a day": (Habits(0, sources=FOUR_A_DAY), range(2, 70)),
    "Saves have no read marker": (Habits(0, links="key"), range(2, 70)),
    "Memories have no key": (Habits(0, links="none"), range(2, 70)),
}


def false_alarms(
    replay: Replay, random: Generator, habits: Habits, ages: range, count: int
) -> Counter[str]:
    """By rule, the warnings that open while so many healthy logs are of those ages.

    One build finds every fault of a history's past. Only `outage` and `store_went_quiet` leave no
    trace there, so the last night of each fault and of each long pause is audited as well.
    """
    histories = [healthy(random, habits, ages.stop) for _ in range(count)]
    found = replay.faults([Run(history, [ages.stop - 1]) for history in histories])
    faults = [fault for fault in found if fault.first_day in ages]
    runs = []
    for number, history in enumerate(histories):
        in_use = [*history.days_in_use.tolist(), ages.stop]
        nights = {after - 1 for day, after in pairwise(in_use) if after - day > LONG_PAUSE}
        nights |= {fault.last_day for fault in faults if fault.run == number}
        if nights := nights & set(ages):
            runs.append(Run(history, sorted(nights)))
    opened = Counter(fault.rule for fault in faults)
    for raised in replay.alarms(runs):
        alarms = set[Alarm]().union(*raised)
        opened.update(rule for rule, _ in alarms if rule in ("outage", "store_went_quiet"))
    return opened


def common_faults(
    replay: Replay, random: Generator, habits: Habits, ages: range, count: int
) -> dict[str, int]:
    """In how many histories each common fault has a warning after five days of use."""

    def run() -> Run:
        history = healthy(random, habits, ages.stop + 40)
        in_use = history.days_in_use
        later = in_use[5:][in_use[5:] >= random.choice(ages)]
        plant_common_faults(history, int(later[0]))
        return Run(history, [int(later[:5][-1])])

    raised = [alarms for (alarms,) in replay.alarms(run() for _ in range(count))]
    return {
        name: sum(any(Alarm(rule, subject) in alarms for rule in rules) for alarms in raised)
        for name, (subject, rules) in COMMON_FAULTS.items()
        if habits.turns_per_day or name == "No memory"
    }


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
