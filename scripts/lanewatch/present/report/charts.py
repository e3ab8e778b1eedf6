"""Charts as inline SVG. Their colours are CSS variables, so they follow the theme.

Places across are in percent, so a chart fits any width and its labels keep their size. Only dates
and numbers reach a chart. Names stay in the templates, where they are escaped.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime, time, timedelta
from itertools import pairwise
from math import ceil, floor, log10
from typing import NamedTuple

from markupsafe import Markup

from lanewatch.present.marts import Row

_PATTERNS = ("hatched", "dotted", "barred", "banded")
_GUTTER = 0.08  # Of a bar's width, on each side.
_TOP, _BOTTOM = 24, 22  # The room for labels, in pixels.
_DATES, _LEAST_BARS = 8, 7


class Axis(NamedTuple):
    """The time from the start of one day to the end of another."""

    start: datetime
    end: datetime

    @classmethod
    def of_days(cls, first: date, last: date) -> "Axis":
        return cls(datetime.combine(first, time()), datetime.combine(last + timedelta(1), time()))

    def percent(self, at: datetime) -> float:
        return round(100 * min(max((at - self.start) / (self.end - self.start), 0), 1), 2)

    def dates(self) -> Iterator[tuple[float, str]]:
        days = (self.end - self.start).days
        every = ceil(days / _DATES)
        for day in range(0, days - every // 2, every):
            at = self.start + timedelta(day)
            yield self.percent(at), f"{at:%b} {at.day}"


def paint(fill: str) -> str:
    return f"url(#{fill})" if fill in _PATTERNS else f"var(--{fill})"


def activity(counts: Sequence[int | None]) -> Markup:
    """A bar for each day, on the lane's own scale. A day that is None is hatched."""
    peak = max(count or 0 for count in counts)
    bars = {"solid": "", "hatched": ""}
    for place, count in enumerate(counts):
        if count != 0:
            height = 25 if count is None else max(round(25 * count / peak), 2)
            bars["hatched" if count is None else "solid"] += f"M{10 * place + 1} 25v-{height}h8V25z"
    paths = "".join(f'<path d="{path}" fill="{paint(f)}"/>' for f, path in bars.items() if path)
    box = f"0 0 {10 * len(counts)} 25"
    return Markup(f'<svg viewBox="{box}" preserveAspectRatio="none">{paths}</svg>')


def timeline(
    days: Sequence[Row],
    fills: Mapping[str, str],
    last: date,
    days_per_bar: int,
    cuts: Sequence[datetime] = (),
) -> Markup:
    """Stacked bars of each day's `amount` by `status`, with a line at each cut."""
    step = timedelta(days_per_bar)
    # Bars are counted back from the last day, so that the newest is a whole one.
    totals: Counter[tuple[int, str]] = Counter()
    heights: Counter[int] = Counter()
    for row in days:
        totals[(last - row["day"]) // step, row["status"]] += row["amount"]
        heights[(last - row["day"]) // step] += row["amount"]
    count = max(max(heights) + 1, _LEAST_BARS)
    axis = Axis.of_days(last - step * count + timedelta(1), last)
    plot = _Plot(axis, max(heights.values()), 150)

    order = {status: place for place, status in enumerate(fills)}
    bars, width = [], 100 / count
    for back, status in sorted(totals, key=lambda bar: -order.get(bar[1], len(order))):
        top = plot.y(heights[back])
        heights[back] -= totals[back, status]
        bars.append(
            f'<rect x="{100 - width * (back + 1 - _GUTTER):.2f}%" y="{top}"'
            f' width="{width * (1 - 2 * _GUTTER):.2f}%" height="{plot.y(heights[back]) - top:.1f}"'
            f' fill="{paint(fills.get(status, "hatched"))}"/>'
        )
    marks = sorted(cut for cut in cuts if axis.start <= cut <= axis.end)
    return plot.svg([*bars, *plot.marks(marks, "first cut," if marks[1:] else "cut,")])


def shift(facts: Row, days: Sequence[Row]) -> Markup:
    """A point for each day that has a value, and a line at the moment of the shift."""
    since, until = facts["since_at"], None if facts["is_ongoing"] else facts["until_at"]
    axis = Axis.of_days(min(days[0]["day"], since.date()), max(days[-1]["day"], since.date()))
    unit = "%" if facts["unit"] == "percent" else ""
    plot = _Plot(axis, max(row["value"] for row in days), 100, unit)
    points = []
    for row in days:
        is_shifted = since.date() <= row["day"] <= (until or axis.end).date()
        noon = datetime.combine(row["day"], time(12))
        # A day that holds the moment is drawn on its later side.
        at = max(noon, since) if is_shifted else noon
        points.append((axis.percent(at), plot.y(row["value"]), "strong" if is_shifted else "solid"))
    lines = (_line(a[0], a[1], b[0], b[1], "trend") for a, b in pairwise(points))
    dots = (f'<circle cx="{x}%" cy="{y}" r="3" fill="{paint(fill)}"/>' for x, y, fill in points)
    return plot.svg([*lines, *dots, *plot.marks([since], "since")])


class _Plot:
    """Values from 0 up, on round steps, over an axis of time."""

    def __init__(self, axis: Axis, peak: float, height: int, unit: str = "") -> None:
        self._axis, self._height, self._unit = axis, height, unit
        least = max(peak / 4, 1)
        power = 10 ** floor(log10(least))
        self._step: int = next(n * power for n in (1, 2, 5, 10) if n * power >= least)
        self._peak = max(peak, 1)

    def y(self, value: float) -> float:
        return round(_TOP + self._height * (1 - value / self._peak), 1)

    def marks(self, moments: Sequence[datetime], word: str) -> Iterator[str]:
        """A dashed line at each moment, and a label at the first."""
        for x in map(self._axis.percent, moments):
            yield _line(x, 2, x, self.y(0), "mark")
        for at in moments[:1]:
            x = self._axis.percent(at)
            side = 'dx="-6" text-anchor="end"' if x > 50 else 'dx="6"'
            yield f'<text class="mark" x="{x}%" y="13" {side}>{word} {at:%Y-%m-%d}</text>'

    def svg(self, shapes: Iterable[str]) -> Markup:
        parts, base = [], self.y(0)
        for value in range(0, floor(self._peak) + 1, self._step):
            y, label = self.y(value), _short(value) + self._unit
            parts.append(_line(0, y, 100, y, "level"))
            parts.append(f'<text x="-6" y="{y}" dy="4" text-anchor="end">{label}</text>')
        dates = "".join(
            f"<g>{_line(x, base, x, base + 5, 'trend')}"
            f'<text x="{x}%" y="{base + 18}">{day}</text></g>'
            for x, day in self._axis.dates()
        )
        body = "".join([*parts, *shapes, f'<g class="dates">{dates}</g>'])
        return Markup(f'<svg class="plot" height="{base + _BOTTOM}">{body}</svg>')


def _line(x1: float, y1: float, x2: float, y2: float, kind: str) -> str:
    return f'<line class="{kind}" x1="{x1}%" y1="{y1}" x2="{x2}%" y2="{y2}"/>'


def _short(value: int) -> str:
    for size, letter in ((10**6, "M"), (10**3, "k")):
        if value >= size:
            return f"{value / size:g}{letter}"
    return str(value)
