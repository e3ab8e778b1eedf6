"""Each format gives back the span that was written, and a misshapen one is only refused."""

import base64
from contextlib import suppress
from copy import deepcopy
from datetime import UTC, datetime, timedelta, timezone

from hypothesis import given, settings
from hypothesis import strategies as st

from lanewatch.inputs.traces.formats import spans_in

seeded = settings(derandomize=True, deadline=None, database=None)

KINDS = {str: "stringValue", int: "intValue", bool: "boolValue", float: "doubleValue"}
SCALARS = st.text(max_size=5) | st.integers(-9, 9) | st.booleans() | st.floats(-9, 9)
SPANS = st.fixed_dictionaries(
    {
        "trace": st.integers(1, 2**128 - 1),
        "id": st.integers(1, 2**64 - 1),
        "parent": st.integers(0, 2**64 - 1),
        "name": st.text(max_size=5),
        "microseconds": st.integers(10**15, 4 * 10**15),
        "offset": st.integers(-48, 56).map(lambda count: timezone(timedelta(minutes=15 * count))),
        "is_error": st.booleans(),
        "attributes": st.dictionaries(st.text("xyz.", min_size=1), SCALARS, max_size=3),
    }
)


def otlp(span, spell=bytes.hex):
    found = {
        "traceId": spell(span["trace"].to_bytes(16)),
        "spanId": spell(span["id"].to_bytes(8)),
        "parentSpanId": spell(span["parent"].to_bytes(8)) if span["parent"] else "",
        "name": span["name"],
        "startTimeUnixNano": str(span["microseconds"] * 1000),
        "status": {"code": 2 * span["is_error"]},
        "attributes": [
            {"key": key, "value": {KINDS[type(value)]: value}}
            for key, value in span["attributes"].items()
        ],
    }
    resource = {"attributes": [{"key": "service.name", "value": {"stringValue": "web"}}]}
    return {"resourceSpans": [{"resource": resource, "scopeSpans": [{"spans": [found]}]}]}


def protobuf_json(span):
    return otlp(span, lambda raw: base64.b64encode(raw).decode())


def jaeger(span):
    tags = span["attributes"] | {"error": span["is_error"]}
    found = {
        **{"traceID": f"{span['trace']:x}", "spanID": f"{span['id']:X}", "processID": "p"},
        **{"operationName": span["name"], "startTime": span["microseconds"]},
        "references": [{"refType": "CHILD_OF", "spanID": f"{span['parent']:x}"}],
        "tags": [{"key": key, "value": value} for key, value in tags.items()],
    }
    return {"data": [{"spans": [found], "processes": {"p": {"serviceName": "web"}}}]}


def flat(span):
    start = datetime(1970, 1, 1, tzinfo=UTC) + timedelta(microseconds=span["microseconds"])
    return {
        "context": {"trace_id": f"0x{span['trace']:032x}", "span_id": f"0x{span['id']:016x}"},
        "parent_id": f"0x{span['parent']:016x}" if span["parent"] else None,
        "name": span["name"],
        "start_time": start.astimezone(span["offset"]).isoformat(),
        "status": {"status_code": "ERROR" if span["is_error"] else "UNSET"},
        "attributes": span["attributes"],
        "resource": {"attributes": {"service.name": "web"}},
    }


WRITERS = st.sampled_from([otlp, protobuf_json, jaeger, flat])


@seeded
@given(SPANS, WRITERS)
def test_a_span_is_read_as_it_was_written(span, writer):
    (found,) = spans_in(writer(span))
    found.attributes.pop("error", None)
    assert (found.trace_id, found.span_id) == (f"{span['trace']:032x}", f"{span['id']:016x}")
    assert found.parent_id == (f"{span['parent']:016x}" if span["parent"] else None)
    assert (found.name, found.start) == (span["name"], span["microseconds"] * 1000)
    assert (found.is_error, found.attributes) == (span["is_error"], span["attributes"])
    assert found.resource == {"service.name": "web"}


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


@settings(seeded, max_examples=4)
@given(SPANS)
def test_a_misshapen_record_is_refused_or_gives_a_sound_span(span):
    for record in (writer(deepcopy(span)) for writer in (otlp, jaeger, flat)):
        for owner, key in list(places(record)):
            kept = owner[key]
            for owner[key] in (None, "", "x", -1, 1e99, True, [], [[1]], {}, {"a": None}):
                with suppress(ValueError):
                    for found in spans_in(record):
                        assert int(found.trace_id + found.span_id, 16) >= 0
                        assert isinstance(found.name, str)
                        assert isinstance(found.resource, dict)
                        assert abs(found.start) < 2**63
            owner[key] = kept
