"""The work and the memory of a trace grow in step with its size, whatever its shape."""

import cProfile
import gc
import json
import tracemalloc

import pytest

from lanewatch.inputs.traces import matching
from lanewatch.inputs.traces.delivery import measure_call
from lanewatch.inputs.traces.formats import otlp
from lanewatch.inputs.traces.trace import arrange
from support.tracing import Turn, ask, result


def chain(turn, size):
    parent = None
    for _ in range(size):
        parent = turn.span("invoke_agent", {}, parent=turn.tool("A result.", parent=parent))


def session(turn, size):
    for number in range(size):
        turn.retrieval(f"Note {number} is left out.")
        turn.model(asks=[ask("track", f"c{number}")])
        turn.tool(f"Result {number} is left out.", call_id=f"c{number}")


def trimmed_rows(turn, size):
    rows = json.dumps([{"id": n, "note": f"Row {n} of many rows"} for n in range(size * 4)])
    turn.model(asks=[ask("track")])
    turn.tool(rows)
    turn.model(result(rows[: len(rows) // 2]))


def spans_of(shape, size):
    shape(turn := Turn("any"), size)
    return {span.span_id: span for span in otlp.spans(json.loads(turn.line()))}


def measure(spans):
    trace = arrange(spans)
    for call in trace.fetches:
        measure_call(call, trace)
    matching.forget()


def cost(spans):
    """How many functions are called, and the most bytes in use."""
    profile = cProfile.Profile()
    tracemalloc.start()
    try:
        profile.runcall(measure, spans)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    return sum(entry.callcount for entry in profile.getstats()), peak


@pytest.mark.parametrize("shape", [chain, session, trimmed_rows])
def test_twice_the_trace_costs_about_twice_as_much(shape, monkeypatch):
    monkeypatch.setattr("lanewatch.inputs.traces.trace.HORIZON", 4)
    small, large = (cost(spans_of(shape, size)) for size in (60, 120))
    assert all(more < 2.6 * less for less, more in zip(small, large, strict=True))


@pytest.mark.parametrize("shape", [chain, session, trimmed_rows])
def test_a_trace_leaves_nothing_for_the_garbage_collector(shape):
    spans = spans_of(shape, 3)
    gc.collect()
    gc.disable()
    try:
        measure(spans)
        assert gc.collect() == 0
    finally:
        gc.enable()
