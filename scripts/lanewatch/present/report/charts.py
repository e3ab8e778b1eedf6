"""Altair charts as inline SVG. Their colours are CSS variables, so they follow the theme.

Only dates and counts reach a chart. Names stay in the templates, where they are escaped.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import UTC, date, datetime, time, timedelta
from functools import cache
from math import ceil
from typing import Any, NamedTuple

import altair as alt
import vl_convert
from markupsafe import Markup

from lanewatch.present.marts import Row

_Span = tuple[datetime, datetime]

_WIDE, _NARROW = 880, 340
_GUTTER = 0.08  # Of a bar's width, on each side.


class Picture(NamedTuple):
    """Drawn twice, since scaling one picture down would make its labels too small to read."""

    wide: Markup
    narrow: Markup


def activity(counts: Sequence[int | None]) -> Markup:
    """A bar for each day, on the lane's own scale. A day that is None is hatched."""
    peak = max(count or 0 for count in counts)
    bars = [
        {
            "start": place + _GUTTER,
            "end": place + 1 - _GUTTER,
            "height": 1 if count is None else max(count / peak, 0.08),
            "fill": _paint("hatched" if count is None else "solid"),
        }
        for place, count in enumerate(counts)
        if count != 0
    ]
    svg = _svg({**_activity_spec(len(counts)), "data": {"values": bars}})
    return Markup(svg.replace("<svg ", '<svg preserveAspectRatio="none" ', 1))


@cache
def _activity_spec(days: int) -> dict[str, Any]:
    chart = alt.Chart(
        alt.InlineData(values=[]), width=10 * days, height=25, padding=0, autosize="none"
    )
    bars = chart.mark_rect().encode(
        x=alt.X("start:Q").scale(domain=[0, days], nice=False).axis(None),
        x2="end:Q",
        y=alt.Y("height:Q").scale(domain=[0, 1]).axis(None),
        y2=alt.datum(0),
        fill=alt.Fill("fill:N").scale(None),
    )
    return _themed(bars)


def timeline(
    days: Sequence[Row],
    fills: Mapping[str, str],
    span: tuple[date, date],
    days_per_bar: int,
    cuts: Sequence[datetime],
) -> Picture:
    """Stacked bars of each day's `amount` by `status`, with a line at each cut."""
    step = timedelta(days_per_bar)
    # Bars are counted back from the last day, so that the newest is a whole one.
    end = datetime.combine(span[1], time()) + timedelta(1)
    totals: Counter[tuple[int, str]] = Counter()
    for row in days:
        totals[(span[1] - row["day"]) // step, row["status"]] += row["amount"]
    start = end - step * max(max(back for back, _ in totals) + 1, 7)

    bars, heights = [], Counter[int]()
    order = {status: place for place, status in enumerate(fills)}
    for back, status in sorted(totals, key=lambda bar: order.get(bar[1], len(order))):
        bars.append(
            {
                "start": _millis(end - step * (back + 1 - _GUTTER)),
                "end": _millis(end - step * (back + _GUTTER)),
                "bottom": heights[back],
                "top": heights[back] + totals[back, status],
                "fill": _paint(fills.get(status, "hatched")),
            }
        )
        heights[back] += totals[back, status]
    marks = sorted(cut for cut in cuts if start <= cut <= end)
    ticks = min(max(heights.values()), 4)
    y = alt.Y("top:Q").axis(title=None, format=",d", tickCount=ticks, domain=False, ticks=False)
    stacked = alt.Chart(alt.InlineData(values=bars)).mark_rect()
    layers = [
        stacked.encode(x2="end:T", y=y, y2="bottom:Q", fill=alt.Fill("fill:N").scale(None)),
        *_marks(marks, "first cut," if marks[1:] else "cut,", (start, end)),
    ]
    return _picture(layers, (start, end), 170)


def shift(facts: Row, days: Sequence[Row]) -> Picture:
    """A point for each day that has a value, and a line at the moment of the shift."""
    since, until = facts["since_at"], None if facts["is_ongoing"] else facts["until_at"]
    first = datetime.combine(min(days[0]["day"], since.date()), time())
    end = datetime.combine(max(days[-1]["day"], since.date()), time()) + timedelta(1)
    points = []
    for row in days:
        is_shifted = since.date() <= row["day"] <= (until or end).date()
        noon = datetime.combine(row["day"], time(12))
        # A day that holds the moment is drawn on its later side.
        at = max(noon, since) if is_shifted else noon
        fill = _paint("strong" if is_shifted else "solid")
        points.append({"start": _millis(at), "value": row["value"], "fill": fill})
    label = "datum.label + '%'" if facts["unit"] == "percent" else "datum.label"
    y = alt.Y("value:Q").axis(title=None, tickCount=3, domain=False, ticks=False, labelExpr=label)
    series = alt.Chart(alt.InlineData(values=points)).encode(y=y)
    layers = [
        series.mark_line(color="var(--faint)", strokeWidth=1),
        series.mark_circle(size=36, opacity=1).encode(fill=alt.Fill("fill:N").scale(None)),
        *_marks([since], "since", (first, end)),
    ]
    return _picture(layers, (first, end), 110)


def _marks(moments: Sequence[datetime], word: str, span: _Span) -> list[Any]:
    """A dashed line at each moment, and a label at the first."""
    if not moments:
        return []
    lines = alt.Chart(alt.InlineData(values=[{"start": _millis(at)} for at in moments]))
    is_late = moments[0] - span[0] > span[1] - moments[0]
    return [
        lines.mark_rule(color="var(--ink)", strokeWidth=1.5, strokeDash=[5, 3]).encode(
            y=alt.value(-20), y2=alt.value("height")
        ),
        lines.transform_aggregate(start="min(start)")
        .mark_text(
            text=f"{word} {moments[0]:%Y-%m-%d}",
            align="right" if is_late else "left",
            dx=-6 if is_late else 6,
            color="var(--ink)",
            fontSize=12,
            fontWeight="bold",
        )
        .encode(y=alt.value(-13)),
    ]


def _picture(layers: list[Any], span: _Span, height: int) -> Picture:
    """The layers over one axis of time, on which each row lies at its `start`."""

    def drawn(width: int) -> Markup:
        days = (span[1] - span[0]).days
        every = ceil(days / (width // 80))
        ticks = [_millis(span[0] + timedelta(day)) for day in range(0, days - every // 2, every)]
        x = alt.X("start:T").scale(type="utc", domain=[_millis(edge) for edge in span])
        x = x.axis(title=None, format="%b %-d", values=ticks, grid=False)
        fit = alt.AutoSizeParams(type="fit-x", contains="padding")
        chart = alt.layer(*layers).encode(x=x)
        sized = chart.properties(width=width, height=height, padding=2, autosize=fit)
        return Markup(_svg(_themed(sized)))

    return Picture(drawn(_WIDE), drawn(_NARROW))


def _themed(chart: Any) -> dict[str, Any]:
    themed = (
        chart.configure(aria=False, background="transparent", font="sans-serif")
        .configure_view(stroke=None)
        .configure_axis(
            labelColor="var(--muted)",
            labelFontSize=12,
            labelPadding=6,
            gridColor="var(--rule)",
            domainColor="var(--faint)",
            tickColor="var(--faint)",
        )
    )
    return dict(themed.to_dict())


def _svg(spec: dict[str, Any]) -> str:
    svg = vl_convert.vegalite_to_svg(spec, allowed_base_urls=[])
    return re.sub(r"(\.\d\d)\d+", r"\1", svg)


def _paint(fill: str) -> str:
    return f"var(--{fill})" if fill in ("solid", "strong") else f"url(#{fill})"


def _millis(at: datetime) -> int:
    return round(at.replace(tzinfo=UTC).timestamp() * 1000)
