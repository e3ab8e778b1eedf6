"""Measure the room for input that no span shows. Only without it does an absence mean anything."""

import re
from typing import Any

from lanewatch.inputs.traces.conventions import ANY
from lanewatch.inputs.traces.matching import Texts
from lanewatch.inputs.traces.messages import Messages
from lanewatch.inputs.traces.steps import Fetch, ModelCall
from lanewatch.inputs.traces.trace import CLOCK_STEP, HORIZON, Trace
from lanewatch.inputs.traces.values import first, is_redacted, leaves

Counts = dict[str, Any]
_CUT_MARK = re.compile(r"(?:\.\.\.|\u2026|truncated)[^.\n]{0,30}\W*$", re.IGNORECASE)
_OPEN_END = re.compile(r"[^\W\d][ ,]?\Z")


def measure_unseen(call: Fetch, models: list[ModelCall], trace: Trace) -> Counts:
    """The columns of `trace_calls` for a result that these later prompts do not hold whole."""
    later = [model for model in models if _is_next_step(model, call)]
    longest = max((model.longest for model in models), key=lambda v: len(v and v[0]), default=[])
    text = longest[0] if longest else ""
    # What is fetched during a model call can join its input after that was recorded.
    is_inside = not call.is_tool and isinstance(call.parent, ModelCall)
    counts: Counts = {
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
        "longest_values": len({*longest, *(t for t in call.texts if len(t) == len(text))}),
        "has_cut_mark": bool(_CUT_MARK.search(text[-60:])),
        "has_open_end": bool(_OPEN_END.search(text[-2:])),
    }
    if not later:
        return counts
    model, before = later[0], trace.model_before(call) if call.is_tool else None
    if before and before.prompt.system == model.prompt.system:  # It goes on with the same run.
        return counts | _growth(before, model)
    counts |= {"tokens_gained": model.prompt_tokens, "bytes_gained": _bytes(model)}
    return counts | _idle_times(call, model, trace) | _answer(call, later, trace)


def _growth(before: ModelCall, model: ModelCall) -> Counts:
    old, new = before.prompt_tokens, model.prompt_tokens
    return {
        "tokens_gained": new - old if old and new else None,
        "bytes_gained": _bytes(model) - _bytes(before),
        "parts_gained": _parts(model.prompt) - _parts(before.prompt),
    }


def _bytes(model: ModelCall) -> int:
    texts = model.prompt.system + [part.text for part in model.prompt.parts]
    return len("".join(texts).encode(errors="replace")) + sum(filter(None, model.offers.values()))


def _parts(prompt: Messages) -> int:
    return len(prompt.texts) + len(prompt.asks) + len(prompt.results)


def _idle_times(call: Fetch, model: ModelCall, trace: Trace) -> Counts:
    """In which no recorded step ran: before the next model call, and at the end of the turn."""
    start, steps = model.span.start, (call, *trace.beside(call), *trace.models_beside(call))
    busy_until = max(
        s.span.end for s in steps if s is call or (s.span.start < start and not s.encloses(model))
    )
    last_end = max(step.span.end for step in steps if not step.encloses(model))
    run = model.agent.span if model.agent and trace.agents[1:] else trace.top_of(model.span)
    return {"idle_ms": _ms(start - busy_until), "last_idle_ms": _ms(run.end - last_end)}


def _ms(nanoseconds: int) -> int:
    return min(max(nanoseconds, 0) // 1_000_000, 2**31)


def _answer(call: Fetch, later: list[ModelCall], trace: Trace) -> Counts:
    """Whether the model call that answered the user is among the traced ones."""
    runs = (trace.top_of(call.span), *(model.agent.span for model in later[-1:] if model.agent))
    outputs = (first(run.attributes, ANY.reply + ANY.result) for run in runs)
    output = Texts(text for each in outputs for text in leaves(each) if not is_redacted(text))
    replies = [Texts(leaves(model.said)) for model in later if model.said]
    if output.words and replies:
        is_traced = any(
            0 < min(reply.words, output.words) <= 2 * reply.quoted_in(output) for reply in replies
        )
        return {"is_answer_traced": is_traced}
    if later[-1].asks or trace.top_of(call.span).is_at_edge:  # More was to come, or may have.
        return {"is_answer_traced": False}
    # The sign of a helper that writes a title or picks a route is a reply with no tools on offer.
    return {"is_answer_traced": not replies or any(model.offers for model in later) or None}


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
