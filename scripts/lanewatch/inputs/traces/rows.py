"""A trace as rows of its roles: names, ids, times, sizes, states and counts, and never its text."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from lanewatch.inputs.load.names import without_secret
from lanewatch.inputs.traces.conventions import ANY, Keys
from lanewatch.inputs.traces.costs import CallCosts, measure_definitions
from lanewatch.inputs.traces.coverage import measure_coverage, signs_of_an_agent, unknown_calls
from lanewatch.inputs.traces.damage import unrendered_chars
from lanewatch.inputs.traces.delivery import measure_call
from lanewatch.inputs.traces.messages import Ask
from lanewatch.inputs.traces.naming import claim_of
from lanewatch.inputs.traces.offers import measure_offers
from lanewatch.inputs.traces.prompts import measure_model_call
from lanewatch.inputs.traces.provider_tools import provider_calls
from lanewatch.inputs.traces.spans import Span
from lanewatch.inputs.traces.steps import Fetch, ModelCall
from lanewatch.inputs.traces.trace import Trace, arrange
from lanewatch.inputs.traces.values import as_name, first
from lanewatch.project.package import macro_value

Row = dict[str, Any]
"""Its keys are columns in `trace_roles`. Any other is passed over, and one left out is NULL.

A call that has a span has a `claim` in the place of its lane, which `kept_name` decides.
"""

_LAST_NANOSECOND = 2**63 - 1
_SLICE = macro_value("slice_form")
_CONVERSATION = (
    "gen_ai.conversation.id",
    "session.id",
    "ai.telemetry.metadata.sessionId",
    "gcp.vertex.agent.session_id",
    "mlflow.trace.session",
    *("langfuse.session.id", "langfuse.observation.metadata.thread_id"),
    *(f"langsmith.metadata.{key}" for key in ("thread_id", "session_id", "conversation_id")),
    *(f"traceloop.association.properties.{key}" for key in ("thread_id", "session_id")),
)


@dataclass(frozen=True)
class Labels:
    """The attributes, of a span or its resource, by which the user tells turns apart."""

    stack: Keys = ()
    slices: Keys = ()

    @cached_property
    def attributes(self) -> Keys:
        return *self.stack, *self.slices, *_CONVERSATION


@dataclass(slots=True)
class _Turn:
    models: list[ModelCall]
    calls: list[Fetch]
    unanswered: list[tuple[ModelCall, Ask]]


def rows_of(spans: Mapping[str, Span], labels: Labels) -> Iterator[tuple[str, Row]]:
    """Each row of one trace, with its role."""
    trace = arrange(spans)
    turns: dict[int, _Turn] = defaultdict(lambda: _Turn([], [], []))
    for model in trace.models:
        turns[model.turn].models.append(model)
    for call in trace.fetches:
        turns[call.turn].calls.append(call)
    for model, ask in trace.unanswered:
        turns[model.turn].unanswered.append((model, ask))
    of_trace = _values(labels.attributes, spans.values())
    unknown = unknown_calls(trace)
    for span in [] if turns else signs_of_an_agent(trace)[:1]:
        row = _origin(span, labels, of_trace) | {"seen_at": _time(span.start)}
        row |= {"trace_id": span.trace_id, "turn_id": span.trace_id}
        aspects = measure_coverage(trace, span, [], [], unknown, has_conversation=False)
        yield from (("trace_aspects", row | aspect) for aspect in aspects)

    for number, turn in turns.items():
        outer = [model for model in turn.models if model.within is None]
        # A router or a summariser may run first, with no instructions.
        main = max(outer, key=lambda model: bool(model.prompt.system), default=None)
        steps = [step.span for step in (*outer[:1], *turn.models, *turn.calls)]
        steps += trace.agents[number : number + 1]
        trace_id = steps[0].trace_id
        turn_id = f"{trace_id}-{trace.agents[number].span_id}" if number else trace_id
        ids = {"trace_id": trace_id, "turn_id": turn_id}
        values = of_trace and of_trace | _values(tuple(of_trace), steps)
        origin = ids | _origin(steps[0], labels, values)
        row = origin | _turn(trace, turn, steps) | _system(main)
        yield "trace_turns", row
        conversation = origin["conversation_id"]
        seen = ids | {"stack": row["stack"], "version": row["version"]}
        seen["seen_at"] = row["started_at"]
        for aspect in measure_coverage(
            trace,
            steps[0],
            turn.models,
            turn.calls,
            unknown,
            has_conversation=conversation is not None,
        ):
            yield "trace_aspects", seen | aspect
        unknown = []
        definitions = measure_definitions(turn.models)
        for offer in measure_offers(turn.models, turn.unanswered, trace):
            offer.update(definitions.get(offer["lane"], ()), turn_id=turn_id)
            yield "trace_offers", offer
        for model in turn.models:
            called = dict(ids, called_at=_time(model.span.start))
            row = measure_model_call(model)
            row.update(called, model_call_id=model.span.span_id)
            yield "trace_model_calls", row
            for row in provider_calls(model):
                yield "trace_calls", called | row
        offered: set[str] = set().union(*[model.offers for model in turn.models])
        costs = CallCosts(turn.calls, turn.models, main, trace)
        for call in turn.calls:
            keys = dict(ids, call_id=call.span.span_id)
            row, matches = measure_call(call, trace)
            row |= costs.measure(call, matches)
            row |= _call(call, main)
            row.update(keys, claim=claim_of(call, offered, conversation or trace_id))
            yield "trace_calls", row
            for match in matches:
                yield "trace_matches", keys | match


def _values(attributes: Keys, spans: Iterable[Span]) -> dict[str, Any]:
    """Of each attribute, the first value that one of the spans has."""
    found: dict[str, Any] = {}
    wanted = set(attributes)
    for span in spans:
        for key in (span.attributes.keys() & wanted) | (span.resource.keys() & wanted):
            if (value := span.attributes.get(key, span.resource.get(key))) not in (None, ""):
                found.setdefault(key, value)
    return found


def _origin(span: Span, labels: Labels, values: Mapping[str, Any]) -> Row:
    slices = {key: _short(values[key]) for key in labels.slices if key in values}
    conversation = _short(first(values, _CONVERSATION))
    return {
        "stack": as_name(first(values, labels.stack)) or as_name(span.resource.get("service.name")),
        "version": as_name(span.resource.get("service.version")),
        "conversation_id": None if conversation == _SLICE["otherwise"] else conversation,
        "slices": json.dumps(slices, ensure_ascii=False) if slices else None,
    }


def _short(value: Any) -> str:
    """A value as it is written, unless it may be a user's text."""
    if not isinstance(value, str | int | float):
        return str(_SLICE["otherwise"])
    text = str(value).lower() if isinstance(value, bool) else str(value).strip(" ")
    is_short = len(text) <= _SLICE["max_length"] and re.fullmatch(_SLICE["pattern"], text)
    return without_secret(text) if is_short and text.isprintable() else str(_SLICE["otherwise"])


def _turn(trace: Trace, turn: _Turn, steps: Sequence[Span]) -> Row:
    tops = trace.tops if len(trace.tops) == 1 else list(set(map(trace.top_of, steps)))
    return {
        "model": as_name(first(steps[0].attributes, ANY.model)) if turn.models else None,
        "started_at": _time(min([span.start for span in steps])),
        "ended_at": _time(max([max(span.start, span.end) for span in steps])),
        "is_closed": len(tops) == 1 and (tops[0].parent_id is None or len(trace.spans) > 1),
        "missing_parents": len({top.parent_id for top in tops}),
        "has_model_call": bool(turn.models),
        "shows_asks": any(model.has_reply for model in turn.models),
    }


def _system(model: ModelCall | None) -> Row:
    """Whether the turn's main model call has a system prompt, and its size. None is unknown."""
    if model is None:
        return {"has_system": False}
    is_intact = not model.span.has_lost_attributes
    if system := model.prompt.system:
        return {
            "has_system": True,
            "system_chars": sum(map(len, system)) if is_intact else None,
            "unrendered_chars": unrendered_chars(system),
        }
    is_whole = model.is_visible and is_intact and not model.has_stored_input
    return {"has_system": False if is_whole else None}


def _call(call: Fetch, main: ModelCall | None) -> Row:
    is_nested = call.within is not None
    if main and call.texts and not (is_nested or call.is_failed or call.is_tool):
        is_nested = any(call.texts[0] in text for text in main.prompt.system)
    return {
        "called_at": _time(call.span.start),
        "is_failed": call.is_failed,
        "is_nested": is_nested,
    }


def _time(nanoseconds: int) -> int | None:
    return nanoseconds // 1000 if 0 < nanoseconds <= _LAST_NANOSECOND else None
