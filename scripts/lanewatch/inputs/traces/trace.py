"""Arrange the spans of one trace into turns, model calls and fetches."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from lanewatch.inputs.traces.conventions import Kind
from lanewatch.inputs.traces.messages import Ask
from lanewatch.inputs.traces.spans import Span
from lanewatch.inputs.traces.steps import Fetch, ModelCall, Step, fetch, model_call

CLOCK_STEP = 1_000_000
"""Node rounds the start of a span to the millisecond, so closer times say nothing of order."""

_Above = tuple[Span, ...]


@dataclass(slots=True)
class Trace:
    spans: Mapping[str, Span]
    tops: list[Span]
    """The spans whose parent was not recorded. A complete trace has one."""
    agents: list[Span]
    """The outermost agent spans, each of which is a turn. With none, the trace is one turn."""
    idle_agents: list[Span]
    """Outermost agent spans under which no model call was recorded."""
    models: list[ModelCall]
    fetches: list[Fetch]
    unanswered: list[tuple[ModelCall, Ask]]
    """What a model asked for and no span records."""

    def top_of(self, span: Span) -> Span:
        while parent := self.spans.get(span.parent_id or ""):
            span = parent
        return span


def arrange(spans: Mapping[str, Span]) -> Trace:
    children: dict[str | None, list[Span]] = defaultdict(list)
    for span in spans.values():
        children[span.parent_id if span.parent_id in spans else None].append(span)

    agents: list[Span] = []
    models: list[ModelCall] = []
    fetches: list[Fetch] = []
    waiting: list[tuple[Span, _Above]] = [(span, ()) for span in children[None]]
    for span, above in waiting:  # The list grows as it is walked, parents before children.
        if (kind := span.kind) is not Kind.OTHER:
            if kind is Kind.MODEL:
                models.append(model_call(span, above))
            elif kind is not Kind.AGENT:
                fetches.append(fetch(span, above))
            elif not any(each.kind in (Kind.AGENT, Kind.TOOL) for each in above):
                agents.append(span)
            above = (*above, span)
        if span.span_id in children:
            waiting += [(child, above) for child in children[span.span_id]]

    models = sorted(_one_per_model_call(models), key=_order)
    fetches = sorted(_one_per_fetch(fetches), key=_order)
    steps: list[Step] = [*models, *fetches]
    around_models = {span for model in models for span in model.above}
    idle = [agent for agent in agents if agent not in around_models]
    around_steps = {span for step in steps for span in step.above} if idle else around_models
    agents = sorted((each for each in agents if each in around_steps), key=lambda s: s.start)
    _place(steps, agents, {call.span for call in fetches if call.is_tool})
    return Trace(spans, children[None], agents, idle, models, fetches, _pair(models, fetches))


def _order(step: Step) -> tuple[int, int, str]:
    return step.span.start, step.span.end, step.span.span_id


def _one_per_model_call(models: list[ModelCall]) -> list[ModelCall]:
    """Of the layers that record one call, the innermost is kept, filled in from the rest."""
    kept = {model.span: model for model in models}
    inner: dict[Span, list[ModelCall]] = defaultdict(list)
    for model in models:
        if model.above and model.above[-1] in kept:
            inner[model.above[-1]].append(model)
    for span, layers in inner.items():
        outer = kept.pop(span)
        for layer in layers:
            layer.offers = layer.offers or outer.offers
        if len(layers) == 1:
            layer = layers[0]
            if not layer.is_visible and outer.is_visible:
                layer.prompt = outer.prompt
                layer.span.has_lost_attributes |= outer.is_cut
            if not layer.has_reply:
                layer.asks, layer.said, layer.has_reply = outer.asks, outer.said, outer.has_reply
    return list(kept.values())


def _one_per_fetch(fetches: list[Fetch]) -> list[Fetch]:
    """The outermost record of a call stands for it, filled in from the rest."""
    kept: list[Fetch] = []
    by_span: dict[Span, Fetch] = {}
    by_id: dict[tuple[str | None, str, _Above], Fetch] = {}
    for call in fetches:
        key = call.call_id, call.name, call.above
        outer = by_span.get(call.above[-1]) if call.above else None
        if not (outer and _is_layer_of(call, outer)):
            outer = by_id.get(key) if call.call_id else None
            if outer and not _is_beside(call.span, outer.span):
                outer = None
        if outer is None:
            kept.append(call)
            by_id[key] = call
        else:
            outer.call_id = outer.call_id or call.call_id
            outer.is_failed |= call.is_failed and (call.is_tool or not outer.items)
            if call.has_source and not outer.has_source:
                outer.name, outer.has_source = call.name, True
            if outer.is_hidden and not call.is_hidden:
                outer.items, outer.payload = call.items, call.payload
                outer.is_hidden, outer.is_cut = False, call.is_cut
        by_span[call.span] = outer or call
    return kept


def _is_layer_of(call: Fetch, outer: Fetch) -> bool:
    if call.is_tool != outer.is_tool:
        return False
    if call.is_tool:
        # A layer may add a prefix to the name. An id alone is no sign: sub-agents reuse them.
        is_prefixed = outer.name.endswith(call.name) and call.call_id in (None, outer.call_id)
        return call.name == outer.name or is_prefixed
    return call.name == outer.name or not (call.has_source and outer.has_source)


def _is_beside(one: Span, other: Span) -> bool:
    """Whether two spans with one call id are records of one call by two libraries."""
    overlap = min(one.end, other.end) - max(one.start, other.start)
    return overlap > 0 and one.attributes.keys() != other.attributes.keys()


def _place(steps: list[Step], agents: list[Span], tools: set[Span]) -> None:
    """A step outside every agent span belongs to the next agent, as retrieval ahead of one does."""
    numbers = {agent: number for number, agent in enumerate(agents)}
    starts = [agent.start for agent in agents]
    for step in steps:
        if len(agents) > 1:
            following = min(bisect_left(starts, step.span.start), len(agents) - 1)
            step.turn = next((numbers[each] for each in step.above if each in numbers), following)
        for span in step.above:
            if span in tools:
                step.within = span


def _pair(models: list[ModelCall], fetches: list[Fetch]) -> list[tuple[ModelCall, Ask]]:
    """Give each tool call the model call that asked for it. Returns the asks that are left over.

    Ids repeat across steps and agents, and some tool spans have none. So a call takes the latest
    open ask of its own run that has its name, and its id if it has one.
    """
    open_asks: dict[tuple[Span | None, str], list[tuple[ModelCall, Ask]]] = defaultdict(list)
    for model in models:
        for ask in model.asks:
            open_asks[model.within, ask.name].append((model, ask))
    for call in fetches:
        if not call.is_tool:
            continue
        asks = open_asks[call.within, call.name]
        fitting = [
            (model, ask)
            for model, ask in asks
            if model.span.start <= call.span.start + CLOCK_STEP
            and (not call.call_id or ask.call_id in (None, call.call_id))
        ]
        if len(fitting) > 1:
            fitting.sort(key=lambda pair: _closeness(pair[0], call))
        if fitting:
            asks.remove(fitting[-1])
            call.asker = fitting[-1][0]
        if call.call_id:
            call.ids = frozenset([call.call_id])
        elif call.asker:
            same_name = (ask.call_id for ask in call.asker.asks if ask.name == call.name)
            call.ids = frozenset(filter(None, same_name))
    return [pair for asks in open_asks.values() for pair in asks]


def _closeness(model: ModelCall, call: Fetch) -> tuple[int, bool, int]:
    shared = len(set(model.above) & set(call.above))
    return shared, model.span.end <= call.span.end, model.span.start
