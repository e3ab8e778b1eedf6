"""The demo's calendar. All times are UTC, and zoneless as in the stores."""

from bisect import bisect_right
from datetime import datetime, timedelta
from itertools import accumulate
from random import Random

SECOND, MINUTE, HOUR, DAY = (timedelta(seconds=n) for n in (1, 60, 3600, 86400))

AS_OF = datetime(2026, 8, 30, 12)
KEY_BORN = datetime(2026, 8, 18, 3, 59, 20)


def text(moment: datetime) -> str:
    return moment.isoformat(" ", "seconds")


def arrivals(rng: Random, start: datetime, end: datetime, count: int) -> list[datetime]:
    """Exactly `count` times in order, steady but for quieter nights and weekends."""
    steps = 1000
    step = (end - start) / steps
    weights = [_busyness(start + step * index) for index in range(steps)]
    edges = [0.0, *accumulate(weights)]
    times = []
    for slot in range(count):
        position = (slot + rng.random()) / count * edges[-1]
        index = bisect_right(edges, position) - 1
        moment = start + step * (index + (position - edges[index]) / weights[index])
        times.append(moment.replace(microsecond=0))
    return times


def _busyness(moment: datetime) -> float:
    return (1.0 if moment.weekday() < 5 else 0.55) * (1.0 if 6 <= moment.hour < 22 else 0.2)
