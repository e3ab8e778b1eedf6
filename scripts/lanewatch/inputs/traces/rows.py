"""What is kept of a trace: names, ids, times, sizes, states and counts, and never its text."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

import pyarrow as pa

from lanewatch.inputs.traces.conventions import ANY, Kind
from lanewatch.inputs.traces.delivery import evidence_of
from lanewatch.inputs.traces.spans import Span
from lanewatch.inputs.traces.steps import Fetch, ModelCall
from lanewatch.inputs.traces.trace import Trace, arrange
from lanewatch.inputs.traces.values import as_name, first

Row = tuple[Any, ...]
_TEXT, _COUNT, _FLAG, _TIME = pa.string(), pa.int64(), pa.bool_(), pa.timestamp("us")
_KEYS = {"reading": _COUNT, "trace_id": _TEXT, "turn_id": _TEXT}
_ORIGIN = {"stack": _TEXT, "version": _TEXT, "model": _TEXT}

TURNS = pa.schema(
    {
        **_KEYS,
        **_ORIGIN,
        "started_at": _TIME,
        "ended_at": _TIME,
        "is_closed": _FLAG,
        "missing_parents": _COUNT,
        "has_model_call": _FLAG,
        "has_system": _FLAG,
        "system_chars": _COUNT,
        "shows_asks": _FLAG,
        "offered": pa.list_(_TEXT),
        "asked_without_span": pa.list_(_TEXT),
    }
)
CALLS = pa.schema(
    {
        **_KEYS,
        **_ORIGIN,
        "call_id": _TEXT,
        "name": _TEXT,
        "called_at": _TIME,
        "is_failed": _FLAG,
        "is_nested": _FLAG,
        "chars": _COUNT,
        "items_fetched": _COUNT,
        "is_result_hidden": _FLAG,
        "is_result_cut": _FLAG,
        "items_whole": _COUNT,
        "items_in_part": _COUNT,
        "items_unclear": _COUNT,
        "items_faint": _COUNT,
        "other_system_chars": _COUNT,
        "items_without_text": _COUNT,
        "is_blanked": _FLAG,
        "has_no_later_input": _FLAG,
        "has_hidden_input": _FLAG,
        "has_cut_input": _FLAG,
        "has_missing_spans": _FLAG,
    }
)

_LAST_NANOSECOND = 2**63 - 1
_TOOL_NAME = re.compile(r"[\w.:/-]{1,128}")


def rows_of(
    reading: int, spans: Mapping[str, Span], stack_attribute: str | None
) -> Iterator[tuple[Row, list[Row]]]:
    """For each turn of a trace, its row of `TURNS` and its rows of `CALLS`."""
    trace = arrange(spans)
    for number in range(max(len(trace.agents), 1)):
        models = [model for model in trace.models if model.turn == number]
        calls = [call for call in trace.fetches if call.turn == number]
        if not (models or calls):
            continue
        main = next((model for model in models if model.within is None), None)
        steps = [step.span for step in (main, *models, *calls) if step]
        steps += trace.agents[number : number + 1]
        trace_id = steps[0].trace_id
        turn_id = f"{trace_id}-{trace.agents[number].span_id}" if number else trace_id
        stack = stack_attribute and _setting(stack_attribute, [*steps, *spans.values()])
        shared = (
            *(reading, trace_id, turn_id),
            stack or as_name(steps[0].resource.get("service.name")) or "unknown_service",
            as_name(steps[0].resource.get("service.version")),
            as_name(first(steps[0].attributes, ANY.model)) if models else None,
        )
        offered = frozenset().union(*(model.offers for model in models))
        tops = trace.tops if len(trace.tops) == 1 else list(set(map(trace.top_of, steps)))
        turn = (
            *shared,
            _time(min(span.start for span in steps)),
            _time(max(max(span.start, span.end) for span in steps)),
            len(tops) == 1 and (tops[0].parent_id is None or len(spans) > 1),
            len({top.parent_id for top in tops}),
            bool(models),
            *_system(main),
            any(model.has_reply for model in models),
            _lanes(offered),
            _asked_without_span(trace, number, offered),
        )
        yield turn, [(*shared, *_call(call, trace, main)) for call in calls]


def _setting(attribute: str, spans: list[Span]) -> str | None:
    values = (span.attributes.get(attribute, span.resource.get(attribute)) for span in spans)
    return next(filter(None, map(as_name, values)), None)


def _system(model: ModelCall | None) -> tuple[bool | None, int | None]:
    """Whether the turn's first model call has a system prompt, and its size. None is unknown."""
    if model is None:
        return False, None
    is_known = model.is_visible and not model.span.has_lost_attributes
    if model.prompt.system:
        return True, None if model.span.has_lost_attributes else sum(map(len, model.prompt.system))
    return False if is_known else None, None


def _asked_without_span(trace: Trace, turn: int, offered: frozenset[str]) -> list[str]:
    """A model can ask for anything at all, so only what looks like a real tool is kept."""
    names = {ask.name for model, ask in trace.unanswered if model.turn == turn}
    real = names & offered if offered else filter(_TOOL_NAME.fullmatch, names)
    return _lanes(frozenset(real))


@lru_cache(maxsize=64)
def _lanes(tools: frozenset[str]) -> list[str]:
    return [f"{Kind.TOOL}:{name}" for name in map(as_name, tools) if name]


def _call(call: Fetch, trace: Trace, main: ModelCall | None) -> Row:
    found = evidence_of(call, trace)
    items = None if call.is_failed else call.items
    texts = [text for item in items or () for text in item.texts]
    is_sized = items is not None and all(item.texts for item in items)
    system = main.prompt.system if main and texts and not call.is_tool else ()
    if items is None and found.items_whole:  # A tool's result, known only from the prompt.
        count: int | None = found.items_whole
    else:
        count = None if items is None else len(items)
    return (
        call.span.span_id,
        call.lane,
        _time(call.span.start),
        call.is_failed,
        call.within is not None or any(texts[0] in text for text in system),
        sum(map(len, texts)) if is_sized else None,
        count,
        call.is_hidden,
        call.is_cut,
        found.items_whole,
        found.items_in_part,
        found.items_unclear,
        found.items_faint,
        found.other_system_chars,
        found.items_without_text,
        found.is_blanked,
        found.has_no_later_input,
        found.has_hidden_input,
        found.has_cut_input,
        found.has_missing_spans,
    )


def _time(nanoseconds: int) -> int | None:
    return nanoseconds // 1000 if 0 < nanoseconds <= _LAST_NANOSECOND else None
