"""Count how much of what a call fetched is in the model inputs after it. SQL gives the verdict."""

from lanewatch.inputs.traces.conventions import Kind
from lanewatch.inputs.traces.documents import find_documents
from lanewatch.inputs.traces.evidence import Evidence
from lanewatch.inputs.traces.matching import Found
from lanewatch.inputs.traces.results import find_result
from lanewatch.inputs.traces.spans import Span
from lanewatch.inputs.traces.steps import Fetch, ModelCall
from lanewatch.inputs.traces.trace import CLOCK_STEP, Trace
from lanewatch.inputs.traces.values import has_redaction


def evidence_of(call: Fetch, trace: Trace) -> Evidence:
    evidence = Evidence()
    if call.is_failed or call.items == []:
        return evidence
    models = _models_that_may_hold(call, trace)
    if call.is_tool:
        found = [find_result(call, models, trace, evidence)]
    else:
        found = find_documents(call, models, trace, evidence)
    evidence.items_whole = found.count(Found.WHOLE)
    if found and evidence.items_whole == len(found):
        return evidence

    evidence.items_in_part = found.count(Found.PART)
    evidence.items_unclear = found.count(Found.UNCLEAR)
    evidence.items_faint = found.count(Found.FAINT)
    later = [model for model in models if _is_next_step(model, call)]
    evidence.has_no_later_input = not later
    for model in models:
        if model.is_cut:
            evidence.has_cut_input = True
        elif not model.is_visible or any(map(has_redaction, model.prompt.all_texts())):
            evidence.has_hidden_input = True
    # What is fetched during a model call can join its input after that was recorded.
    if not call.is_tool and call.above and call.above[-1].kind is Kind.MODEL:
        evidence.has_hidden_input = True
    evidence.has_missing_spans = bool(later) and _has_missing_spans(call, later, trace)
    return evidence


def _models_that_may_hold(call: Fetch, trace: Trace) -> list[ModelCall]:
    """Every model call that the result could have reached. Unclear order counts as later."""
    span = call.span
    if call.asker:  # Their order is sure, even if the tool ran on a machine with another clock.
        following = trace.models[trace.models.index(call.asker) + 1 :]
    else:
        following = [
            model
            for model in trace.models
            if (model.span.end >= span.end or model.span.start >= span.start)
            and span not in model.above
        ]
    if call.is_tool:
        following = [model for model in following if _is_in_reach(model, call)]
        return [model for model in following if model.turn == call.turn] or following[:1]
    if len(trace.agents) < 2:
        return following
    # Documents can serve the next agents of a trace too, until the same source is asked again.
    again = (
        each.turn for each in trace.fetches if each.turn > call.turn and each.name == call.name
    )
    horizon = next(again, len(trace.agents))
    return [model for model in following if model.turn < horizon]


def _is_in_reach(model: ModelCall, call: Fetch) -> bool:
    """Whether the model call is of the call's own run, or of one around it."""
    return model.within is None or model.within in call.above


def _is_next_step(model: ModelCall, call: Fetch) -> bool:
    """Whether the model call is surely later, and is one that the result was fetched for."""
    if model.span.start < max(call.span.start, call.span.end - CLOCK_STEP):
        return False
    if call.is_tool:
        return model.within is call.within and model.turn == call.turn
    return _is_in_reach(model, call)


def _has_missing_spans(call: Fetch, later: list[ModelCall], trace: Trace) -> bool:
    """Whether the trace shows signs of a model call that was not recorded, or not yet."""
    span = call.span
    own_top = trace.top_of(span)
    model_tops = {trace.top_of(model.span) for model in trace.models}
    has_finished_agent = any(each.kind is Kind.AGENT for model in later for each in model.above)
    is_torn = any(
        top is not own_top
        and top.end >= span.start
        and (top in model_tops or _service(top) == _service(span))
        and not (top.parent_id == own_top.parent_id and has_finished_agent)
        for top in trace.tops
    )
    has_unasked_tool = any(
        other.is_tool
        and other is not call
        and other.asker is None
        and other.span not in call.above
        and span.end - CLOCK_STEP <= other.span.start <= later[0].span.start
        and other.within is later[0].within
        for other in trace.fetches
    )
    has_unknown_span = any(
        other.has_lost_attributes and other.kind is Kind.OTHER and other.start >= span.start
        for other in trace.spans.values()
    )
    has_idle_agent = any(agent.end >= span.end for agent in trace.idle_agents)
    return is_torn or has_unasked_tool or has_unknown_span or has_idle_agent


def _service(span: Span) -> object:
    return span.resource.get("service.name")
