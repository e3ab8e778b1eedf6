"""Arrange the spans of one trace into turns, model calls and fetches."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter

from lanewatch.inputs.traces.conventions import ANY, Kind
from lanewatch.inputs.traces.messages import Ask, Messages
from lanewatch.inputs.traces.spans import Span
from lanewatch.inputs.traces.steps import Fetch, ModelCall, Step, fetch, model_call
from lanewatch.inputs.traces.values import decoded, first

CLOCK_STEP = 1_000_000
"""Node rounds the start of a span to the millisecond, so closer times say nothing of order."""
HORIZON = 50
"""So many steps on either side of a call are looked at, however long its trace is."""

_PLACE, _START = attrgetter("place"), attrgetter("span.start")
_ORDER = attrgetter("span.start", "span.end", "span.span_id")
_HOSTS = (Kind.AGENT, Kind.TOOL)
_Open = tuple[ModelCall, Ask]


@dataclass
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
    unanswered: list[_Open]
    """What a model asked for and no span records."""
    _tops: dict[Span, Span]
    _runs: dict[tuple[int, Step | None], list[ModelCall]]
    _later: dict[Fetch, list[ModelCall]] = field(default_factory=dict)

    def top_of(self, span: Span) -> Span:
        return self._tops[span]

    def beside(self, call: Fetch) -> list[Fetch]:
        near = self.fetches[max(call.place - HORIZON, 0) : call.place + HORIZON]
        return [each for each in near if each is not call]

    def models_beside(self, call: Fetch) -> list[ModelCall]:
        place = bisect_left(self.models, call.span.start, key=_START)
        return self.models[max(place - HORIZON, 0) : place + HORIZON]

    def model_before(self, call: Fetch) -> ModelCall | None:
        if call.asker:
            return call.asker
        run = self._runs.get((call.turn, call.within), [])
        place = bisect_left(run, call.span.start + 1, key=_START)
        earlier = run[max(place - HORIZON, 0) : place]
        return next((each for each in earlier[::-1] if each.span.end <= call.span.start), None)

    def prompt_before(self, call: Fetch) -> Messages:
        return model.prompt if (model := self.model_before(call)) else Messages()

    def models_after(self, call: Fetch) -> list[ModelCall]:
        """The model calls that the result could have reached. Unclear order counts as later."""
        if (models := self._later.get(call)) is None:
            models = self._later[call] = self._models_after(call)
        return models

    def _models_after(self, call: Fetch) -> list[ModelCall]:
        if not call.is_tool and len(self.agents) < 2:
            return _after(call, self.models)
        if not call.is_tool:
            # Documents can serve the next agents of a trace too, until their source is asked again.
            later = self.fetches[call.place : call.place + HORIZON]
            turns = (
                each.turn for each in later if each.turn > call.turn and each.name == call.name
            )
            again = next(turns, len(self.agents) + 1)
            return [model for model in _after(call, self.models) if model.turn < again]
        runs = {call.within, call.within and call.within.within, None}
        models = [m for run in runs for m in _after(call, self._runs.get((call.turn, run), []))]
        if models:
            return sorted(models, key=_PLACE)
        return [m for m in _after(call, self.models) if m.within in runs][:1]

    @cached_property
    def is_filtered(self) -> bool:
        """Whether its export names spans that it lacks."""
        return any("spans" in span.left_out for span in self.spans.values())

    @cached_property
    def unread_until(self) -> int:
        """The last time at which a model call may hide in a span that could not be read."""
        lost = (s for s in self.spans.values() if s.has_lost_attributes and s.kind is Kind.OTHER)
        if self.is_filtered:
            return 2**63
        return max([*(s.start for s in lost), *(agent.end for agent in self.idle_agents), -1])

    @cached_property
    def last_tops(self) -> list[tuple[Span, bool]]:
        """The tops that end last, each with whether a model call is under it."""
        of_models = {self.top_of(model.span) for model in self.models}
        return [
            (top, top in of_models) for top in sorted(self.tops, key=lambda s: -s.end)[:HORIZON]
        ]


def _after(call: Fetch, models: list[ModelCall]) -> list[ModelCall]:
    if call.asker:  # Their order is sure, even if the tool ran on a machine with another clock.
        place = bisect_left(models, call.asker.place + 1, key=_PLACE)
        return models[place : place + HORIZON]
    place = bisect_left(models, call.span.start, key=_START)
    running = [m for m in models[max(place - HORIZON, 0) : place] if m.span.end >= call.span.end]
    return [m for m in running + models[place : place + HORIZON] if not call.encloses(m)]


def arrange(spans: Mapping[str, Span]) -> Trace:
    trace = _arranged(spans)
    untyped = _untyped_tools(trace) if trace.unanswered else {}
    for span, name in untyped.items():
        span.kind, span.attributes[ANY.tool_name[0]] = Kind.TOOL, name
    return _arranged(spans) if untyped else trace


def _untyped_tools(trace: Trace) -> dict[Span, str]:
    """A plain span is a tool's if it has the name of one that was asked for and has no span."""
    typed = {call.name for call in trace.fetches}
    asked_at: dict[str, int] = {}
    for model, ask in trace.unanswered:
        asked_at[ask.name] = min(model.span.start, asked_at.get(ask.name, model.span.start))
    return {
        span: name
        for span in trace.spans.values()
        if span.kind is Kind.OTHER
        and (name := span.name.removeprefix("tool.")) in asked_at
        and name not in typed
        and span.start > asked_at[name]
    }


def _arranged(spans: Mapping[str, Span]) -> Trace:
    children: dict[str | None, list[Span]] = defaultdict(list)
    for span in spans.values():
        children[span.parent_id if span.parent_id in spans else None].append(span)
    steps, tops = _walk(children)
    layers = [step for step in steps if type(step) is ModelCall]
    _add_instructions(layers)
    models = _one_per_model_call(layers)
    fetches = _one_per_fetch([step for step in steps if type(step) is Fetch])
    for calls in (models, fetches):
        calls.sort(key=_ORDER)
        for place, call in enumerate(calls):
            call.place = place

    outermost = [step for step in steps if step.span.kind is Kind.AGENT and not step.host]
    with_models, with_fetches = {m.agent for m in models}, {call.agent for call in fetches}
    agents = sorted((a for a in outermost if a in with_models or a in with_fetches), key=_START)
    _place(steps, agents, {call for call in fetches if call.is_tool})
    runs = defaultdict(list)
    for model in models:
        runs[model.turn, model.within].append(model)
    idle = [agent.span for agent in outermost if agent not in with_models]
    turns, unanswered = [agent.span for agent in agents], _pair(models, fetches)
    return Trace(spans, children[None], turns, idle, models, fetches, unanswered, tops, runs)


def _walk(children: Mapping[str | None, list[Span]]) -> tuple[list[Step], dict[Span, Span]]:
    """The steps, each before those inside it, and the top of every span."""
    steps: list[Step] = []
    tops: dict[Span, Span] = {}
    waiting: list[tuple[Span, Span, Step | None]] = [(s, s, None) for s in children[None][::-1]]
    while waiting:
        span, top, parent = waiting.pop()
        tops[span] = top
        if (kind := span.kind) is not Kind.OTHER:
            host = parent and (parent if parent.span.kind in _HOSTS else parent.host)
            if kind is Kind.MODEL:
                step: Step = model_call(span, parent, host)
            else:
                step = Step(span, parent) if kind is Kind.AGENT else fetch(span, parent)
            step.host, step.first, step.last = host, len(steps), len(steps)
            step.agent = host and (host.agent if host.host or type(host) is Fetch else host)
            steps.append(parent := step)
        if span.span_id in children:
            waiting += [(child, top, parent) for child in children[span.span_id][::-1]]
    for step in reversed(steps):
        if step.parent and step.parent.last < step.last:
            step.parent.last = step.last
    return steps, tops


def _add_instructions(models: list[ModelCall]) -> None:
    """An agent's system prompt stands for that of its model calls, unless they record their own."""
    recording = {model.parent for model in models if model.prompt.system}
    for model in models:
        if (agent := model.parent) and agent.span.kind is Kind.AGENT and agent not in recording:
            model.prompt.add(decoded(first(agent.span.attributes, ANY.system)), model.prompt.system)


def _one_per_model_call(models: list[ModelCall]) -> list[ModelCall]:
    """Of the layers that record one call, the innermost is kept, filled in from the rest."""
    inner: dict[ModelCall, list[ModelCall]] = defaultdict(list)
    for model in models:
        if isinstance(model.parent, ModelCall):
            inner[model.parent].append(model)
    for outer, layers in inner.items():
        outer.settle()
        for layer in layers:
            layer.offers = layer.offers or outer.offers
            layer.layers.append(outer.span)
        if outer.is_refused and not any(each.has_reply for each in layers):
            for layer in layers:  # A gateway may leave the status of its attempts unset.
                layer.span.is_error = True
        if len(layers) == 1:
            layer = layers[0]
            if not layer.prompt.is_visible and outer.is_visible:
                layer.prompt = outer.prompt
                layer.span.has_lost_attributes |= outer.is_cut
            if not layer.has_reply:
                layer.asks, layer.said, layer.has_reply = outer.asks, outer.said, outer.has_reply
    kept = [model for model in models if model not in inner]
    for model in kept:
        model.settle()
    return kept


def _one_per_fetch(fetches: list[Fetch]) -> list[Fetch]:
    """The outermost record of a call stands for it, filled in from the rest."""
    kept: list[Fetch] = []
    stands_for: dict[Step | None, Fetch] = {}
    by_id: dict[tuple[str | None, str, Step | None], Fetch] = {}
    for call in fetches:
        key = call.call_id, call.name, call.parent
        outer = stands_for.get(call.parent)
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
                outer.items, outer.texts, outer.payload = call.items, call.texts, call.payload
                outer.is_hidden, outer.is_cut = False, call.is_cut
        stands_for[call] = outer or call
    return kept


def _is_layer_of(call: Fetch, outer: Fetch) -> bool:
    if call.is_tool != outer.is_tool or call.is_write != outer.is_write:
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


def _place(steps: list[Step], agents: list[Step], tools: set[Fetch]) -> None:
    """A step outside every agent span belongs to the next agent, as retrieval ahead of one does."""
    numbers: dict[Step | None, int] = {agent: number for number, agent in enumerate(agents)}
    for step in steps:
        if len(agents) > 1:
            following = min(bisect_left(agents, step.span.start, key=_START), len(agents) - 1)
            step.turn = numbers.get(step.agent, following)
        if parent := step.parent:
            step.within = parent if parent in tools else parent.within


def _pair(models: list[ModelCall], fetches: list[Fetch]) -> list[_Open]:
    """Give each tool call the model call that asked for it. Returns the asks that are left over.

    Ids repeat across steps and agents, and some tool spans have none. So a call takes the latest
    open ask of its own run that has its name, and its id if it has one.
    """
    coming = [(model, ask) for model in models for ask in model.asks][::-1]
    open_asks: dict[tuple[Step | None, str], list[_Open]] = defaultdict(list)
    for call in fetches:
        if not call.is_tool:
            continue
        while coming and coming[-1][0].span.start <= call.span.start + CLOCK_STEP:
            model, ask = coming.pop()
            open_asks[model.within, ask.name].append((model, ask))
        asks = open_asks[call.within, call.name]
        fitting = [
            place
            for place in range(max(len(asks) - HORIZON * 10, 0), len(asks))
            if not call.call_id or asks[place][1].call_id in (None, call.call_id)
        ]
        if len(fitting) > 1:
            fitting = sorted(fitting[-HORIZON:], key=lambda n: _closeness(asks[n][0], call))
        if fitting:
            call.asker = asks.pop(fitting[-1])[0]
        if call.call_id:
            call.ids = frozenset([call.call_id])
        elif call.asker:
            same_name = (ask.call_id for ask in call.asker.asks if ask.name == call.name)
            call.ids = frozenset(filter(None, same_name))
    return [*coming, *(pair for asks in open_asks.values() for pair in asks)]


def _closeness(model: ModelCall, call: Fetch) -> tuple[int, bool, int]:
    """First by the innermost step that is around both."""
    shared = model.parent
    while shared and not shared.encloses(call):
        shared = shared.parent
    return shared.first if shared else -1, model.span.end <= call.span.end, model.span.start
