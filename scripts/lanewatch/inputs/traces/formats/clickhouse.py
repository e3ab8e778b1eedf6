"""A row of `otel_traces` or `otel_logs`, the tables that a Collector fills in ClickHouse."""

from collections.abc import Iterator
from typing import Any

from lanewatch.inputs.traces.conventions import ANY, Keys
from lanewatch.inputs.traces.formats import logs
from lanewatch.inputs.traces.formats.columns import Row, mapping, present
from lanewatch.inputs.traces.spans import ATTRIBUTE_LIMIT, ERROR_CODES, Json, Span, new_span

_LIMITS = {ATTRIBUTE_LIMIT, 200, 256, 500, 512, 1000, 1024, 2000, 2048, 4096, 5000, 10_000}
"""The usual limit on a span's attributes, and those to which people raise it."""
_CONTENT = (*ANY.messages, *ANY.request, *ANY.reply, *ANY.result, *ANY.documents)


def recognises(record: Json) -> bool:
    row = Row(record)
    if "meta" in record and "rows" in record:
        return "data" in record
    is_span = "spanname" in row and ("duration" in row or "spanattributes" in row)
    return "traceid" in row and "timestamp" in row and (is_span or "logattributes" in row)


def spans(record: Json) -> Iterator[Span]:
    if "rows" in record:  # The formats JSON and JSONCompact.
        names = [column["name"] for column in record["meta"]]
        for each in record["data"]:
            yield from spans(
                each if isinstance(each, dict) else dict(zip(names, each, strict=True))
            )
        return
    row = Row(record)
    if str(row["timestamp"]).startswith("DateTime"):  # The second header of `...WithNamesAndTypes`.
        return
    start = row.time("timestamp")
    if "logattributes" in row:
        ids, attributes = (row["traceid"], row["spanid"]), _attributes(row["logattributes"])
        yield from logs.message(ids, row["eventname"], start, attributes, row["body"])
        return
    attributes = _attributes(row["spanattributes"])
    is_cut = not attributes and row["spanattributes"] not in (
        None,
        {},
        "{}",
    )  # As by a spreadsheet.
    events = [(each["Name"], each["Attributes"]) for each in row.array("events")]
    events += zip(row.array("eventsname"), row.array("eventsattributes"), strict=False)
    known = {
        "service.name": row["servicename"],
        "otel.scope.name": row["scopename"],
        "otel.scope.version": row["scopeversion"],
    }
    left_out: Keys = () if "spanattributes" in row and not is_cut else ("metadata",)
    if not ("events" in row or "eventsattributes" in row or any(map(_is_content, attributes))):
        left_out += ("input", "output")  # They may be in the events.
    yield new_span(
        (row["traceid"], row["spanid"], row["parentspanid"]),
        row["spanname"],
        (start, start + int(row["duration"] or 0)),
        attributes,
        ((name, _attributes(values)) for name, values in events),
        _attributes(row["resourceattributes"]) | present(known),
        is_error=row["statuscode"] in ERROR_CODES,
        # The table has no count of what was dropped, so a full span may have lost some.
        has_lost_attributes=is_cut or not _LIMITS.isdisjoint([len(attributes), len(events)]),
        export="clickhouse",
        left_out=left_out,
    )


def _is_content(name: str) -> bool:
    return name.startswith(_CONTENT)


def _attributes(value: Any, prefix: str = "") -> Json:
    """A column of the type JSON nests the names at their dots."""
    found: Json = {}
    for key, held in mapping(value).items():
        if isinstance(held, dict) and prefix + key not in _CONTENT:
            found |= _attributes(held, f"{prefix}{key}.")
        else:
            found[prefix + key] = held
    return found
