"""The tools that a turn's model calls were offered, and those that they asked for in vain."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from lanewatch.inputs.traces.conventions import Kind
from lanewatch.inputs.traces.messages import Ask
from lanewatch.inputs.traces.steps import ModelCall
from lanewatch.inputs.traces.trace import HORIZON, Trace
from lanewatch.inputs.traces.values import as_name, leaves

_TOOL_NAME = re.compile(r"[\w.:/-]{1,128}")
_NO_SUCH_TOOL = re.compile(
    r"\b(?:no|not|unknown|invalid|unavailable)\b.{0,60}\b(?:tool|function)"
    r"|(?:tool|function).{0,160}(?:\bnot|n't|\bno longer|\bunknown|\bunavailable)\b",
    re.IGNORECASE,
)


def measure_offers(
    models: Sequence[ModelCall], unanswered: Sequence[tuple[ModelCall, Ask]], trace: Trace
) -> Iterator[dict[str, Any]]:
    """A turn's rows of `trace_offers`.

    A model can ask for anything at all, so only what looks like a real tool is kept.
    """
    offered: set[str] = set().union(*(model.offers for model in models))
    asked = {ask.name for _, ask in unanswered}
    in_vain = {
        ask.name
        for model, ask in unanswered
        if ask.name not in offered and _is_turned_away(model, ask, trace)
    }
    for tool in offered.union(filter(_TOOL_NAME.fullmatch, in_vain if offered else asked)):
        if name := as_name(tool):
            yield {
                "lane": f"{Kind.TOOL}:{name}",
                "is_offered": tool in offered,
                "lacks_span": tool in asked and tool not in in_vain,
                "is_asked_in_vain": tool in in_vain,
            }


def _is_turned_away(model: ModelCall, ask: Ask, trace: Trace) -> bool:
    """Whether the model is told that there is no such tool, or the run fails for want of it."""
    ids = frozenset(filter(None, [ask.call_id]))
    later = trace.models[model.place + 1 : model.place + HORIZON]
    for each in later:
        if answers := each.prompt.results_of(ids, ask.name):
            answer = " ".join(leaves(answers[-1]))[:300]
            is_about_it = ask.name in answer or "tool" in answer.lower()
            return is_about_it and bool(_NO_SUCH_TOOL.search(answer))
    run = model.agent.span if model.agent else trace.top_of(model.span)
    return bool(model.offers) and not later and run.is_error
