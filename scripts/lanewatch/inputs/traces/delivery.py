"""Measure a call against the model inputs after it. `int_lanewatch__deliveries` judges it."""

import re
from typing import Any

from lanewatch.inputs.traces.conventions import ANY
from lanewatch.inputs.traces.documents import match_documents
from lanewatch.inputs.traces.matching import Texts
from lanewatch.inputs.traces.messages import Messages
from lanewatch.inputs.traces.results import match_result
from lanewatch.inputs.traces.steps import Fetch, Inputs, Item, ModelCall, texts_of
from lanewatch.inputs.traces.trace import CLOCK_STEP, HORIZON, Trace
from lanewatch.inputs.traces.values import first

Counts = dict[str, Any]
_CUT_MARK = re.compile(r"(?:\.\.\.|\u2026|truncated)[^.\n]{0,30}\W*$", re.IGNORECASE)


def measure_call(call: Fetch, trace: Trace) -> tuple[Counts, list[Counts]]:
    """Its columns of `trace_calls`, and its row of `trace_matches` for each item."""
    items = None if call.is_failed else call.items
    is_sized = items is not None and all(item.texts for item in items)
    counts: Counts = {
        "chars": sum(map(len, texts_of([call]))) if is_sized else None,
        "items_fetched": None if items is None else len(items),
        "is_result_hidden": call.is_hidden,
        "is_result_cut": call.is_cut,
    }
    if call.is_failed or items == []:
        return counts, []
    models = trace.models_after(call)
    answered = [model for model in models if not model.is_refused]
    if call.is_tool:
        matches = [match_result(call, answered, trace)]
    else:
        unexplained, matches = match_documents(call, answered, trace)
        counts |= unexplained
    refused = len(answered) < len(models) and Inputs([m for m in models if m.is_refused])
    for number, (match, item) in enumerate(zip(matches, items or [Item([])], strict=False), 1):
        match["item"], match["bytes"] = number, item.size
        if refused:
            match["words_refused"] = Texts(item.texts).quoted_in(refused)
    if not matches or any(match.get("words_missing") != 0 for match in matches):
        counts |= _of_prompts(call, models, trace)
    return counts, matches


def _of_prompts(call: Fetch, models: list[ModelCall], trace: Trace) -> Counts:
    """Whether the absence of something from these prompts would mean anything."""
    later = [model for model in models if _is_next_step(model, call)]
    longest = max((model.longest for model in models), key=lambda v: len(v and v[0]), default=[])
    text = longest[0] if longest else ""
    # What is fetched during a model call can join its input after that was recorded.
    is_inside = not call.is_tool and isinstance(call.parent, ModelCall)
    counts = {
        "has_no_later_input": not later,
        "has_hidden_input": is_inside or any(m.is_hidden and not m.is_cut for m in models),
        "has_cut_input": any(model.is_cut for model in models),
        "has_unrecorded_input": any(
            m.has_stored_input or (m.may_omit_documents and not call.is_tool) for m in models
        ),
        "has_missing_spans": bool(later) and _has_missing_spans(call, later, trace),
        "has_unread_input": len(models) >= HORIZON,
        "longest_chars": len(text),
        "longest_bytes": len(text.encode(errors="replace")),
        "longest_values": len({*longest, *(t for t in texts_of([call]) if len(t) == len(text))}),
        "has_cut_mark": bool(_CUT_MARK.search(text[-60:])),
    }
    return counts | _of_next_step(call, later[0], trace) if later else counts


def _of_next_step(call: Fetch, model: ModelCall, trace: Trace) -> Counts:
    """The room for input that no span shows: in the time before the model call, or its tokens."""
    before = trace.model_before(call) if call.is_tool else None
    if before and before.prompt.system == model.prompt.system:  # It goes on with the same run.
        tokens = [str(first(each.span.attributes, ANY.input_tokens)) for each in (before, model)]
        is_known = all(each.isdecimal() and len(each) < 10 for each in tokens)
        return {
            "tokens_gained": int(tokens[1]) - int(tokens[0]) if is_known else None,
            "parts_gained": _parts(model.prompt) - _parts(before.prompt),
        }
    start, steps = model.span.start, (call, *trace.beside(call), *trace.models_beside(call))
    busy_until = max(
        s.span.end for s in steps if s is call or (s.span.start < start and not s.encloses(model))
    )
    return {"idle_ms": min(max(start - busy_until, 0) // 1_000_000, 2**31)}


def _parts(prompt: Messages) -> int:
    return len(prompt.texts) + len(prompt.asks) + len(prompt.results)


def _is_next_step(model: ModelCall, call: Fetch) -> bool:
    """Whether the model call is surely later, and is one that the result was fetched for."""
    if model.span.start < max(call.span.start, call.span.end - CLOCK_STEP):
        return False
    if call.is_tool:
        return model.within is call.within and model.turn == call.turn
    return model.within is None or model.within.encloses(call)


def _has_missing_spans(call: Fetch, later: list[ModelCall], trace: Trace) -> bool:
    """Whether the trace shows signs of a model call that was not recorded, or not yet."""
    span, own_top = call.span, trace.top_of(call.span)
    has_finished_agent = any(model.agent for model in later)
    is_torn = any(
        top is not own_top
        and top.end >= span.start
        and (has_model or top.resource.get("service.name") == span.resource.get("service.name"))
        and not (top.parent_id == own_top.parent_id and has_finished_agent)
        for top, has_model in trace.last_tops
    )
    has_unasked_tool = any(
        other.is_tool
        and other.asker is None
        and not other.encloses(call)
        and span.end - CLOCK_STEP <= other.span.start <= later[0].span.start
        and other.within is later[0].within
        for other in trace.beside(call)
    )
    return is_torn or has_unasked_tool or trace.unread_until >= span.start
