"""A trace as Jaeger's page and API give it."""

from collections.abc import Iterator

from lanewatch.inputs.traces.spans import ATTRIBUTE_LIMIT, ERROR_CODES, Json, Span, new_span


def recognises(record: Json) -> bool:
    return "processes" in record


def spans(record: Json) -> Iterator[Span]:
    resources = {
        key: _tags(process.get("tags")) | {"service.name": process.get("serviceName")}
        for key, process in record["processes"].items()
    }
    for found in record["spans"]:
        tags = _tags(found.get("tags"))
        parents = (each for each in found.get("references") or () if each["refType"] == "CHILD_OF")
        logs = [_tags(log.get("fields")) for log in found.get("logs") or ()]
        is_full = max(len(tags), len(logs)) >= ATTRIBUTE_LIMIT
        yield new_span(
            (found["traceID"], found["spanID"], next((each["spanID"] for each in parents), None)),
            found.get("operationName"),
            (found["startTime"] * 1000, (found["startTime"] + found.get("duration", 0)) * 1000),
            tags,
            ((log.get("event") or "", log) for log in logs),
            resources.get(found.get("processID"), {}),
            is_error=tags.get("error") is True or tags.get("otel.status_code") in ERROR_CODES,
            has_lost_attributes=is_full or bool(tags.get("otel.dropped_attributes_count")),
        )


def _tags(pairs: list[Json] | None) -> Json:
    return {pair["key"]: pair.get("value") for pair in pairs or ()}
