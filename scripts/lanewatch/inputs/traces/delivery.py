"""Count how much of what a call fetched is in the model inputs after it. SQL gives the verdict."""

from collections.abc import Container, Iterable
from dataclasses import dataclass

from lanewatch.inputs.traces import matching
from lanewatch.inputs.traces.conventions import ANY, Kind
from lanewatch.inputs.traces.matching import Found
from lanewatch.inputs.traces.messages import Messages, Result
from lanewatch.inputs.traces.spans import Span
from lanewatch.inputs.traces.steps import Fetch, Item, ModelCall
from lanewatch.inputs.traces.trace import CLOCK_STEP, Trace
from lanewatch.inputs.traces.values import REDACTION, first, leaves


@dataclass(slots=True)
class Evidence:
    """Once every item is found whole, nothing more is looked at, and the flags stay false."""

    items_whole: int = 0
    items_in_part: int = 0
    items_unclear: int = 0
    items_faint: int = 0
    """Documents of which a few words are in a system prompt, and nothing more."""
    other_system_chars: int | None = None
    """The size of the system prompts without the documents that they hold."""
    items_without_text: int = 0
    is_blanked: bool = False
    has_no_later_input: bool = False
    has_hidden_input: bool = False
    has_cut_input: bool = False
    has_missing_spans: bool = False


def evidence_of(call: Fetch, trace: Trace) -> Evidence:
    evidence = Evidence()
    if call.is_failed or call.items == []:
        return evidence
    models = _models_that_may_hold(call, trace)
    if call.is_tool:
        found = [_find_result(call, models, trace, evidence)]
    else:
        found = _find_documents(call, models, trace, evidence)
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
        elif not model.is_visible or any(map(REDACTION.search, _all_texts(model.prompt))):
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


def _find_result(call: Fetch, models: list[ModelCall], trace: Trace, evidence: Evidence) -> Found:
    """Look under the call's id first, and then in whatever else is new in the prompts."""
    before = _prompt_before(call, trace)
    texts = call.items[0].texts if call.items else []
    under_id: list[Found] = []
    for model in models:
        for result in _new_results(call, model, before):
            if texts and result.payload == call.payload:
                return Found.WHOLE
            given = leaves(result.payload)
            if not texts:
                return _by_id_alone(given, model)
            found = matching.in_result(given, texts)
            if found is Found.WHOLE:
                return found
            if call.call_id or not _is_result_of_another(given, call, trace):
                under_id.append(found)
    if not texts:
        return Found.UNCLEAR
    if Found.PART in under_id:
        return Found.PART

    others = [each for each in trace.fetches if each is not call and each.span not in call.above]
    taken = {each_id for each in others for each_id in each.ids} | call.ids
    old = {*_all_texts(before)}
    gained = [
        [text for text in _all_texts(model.prompt, but_for=taken) if text not in old]
        for model in models
    ]
    new = list(dict.fromkeys(text for each in gained for text in each))
    if matching.is_distinctive(texts) and matching.holds(new, texts):
        return Found.WHOLE
    known = [*old, *_texts_of(each for each in others if call.span not in each.above)]
    found = matching.in_prompt(new, texts, known, ()) if new else Found.NOTHING
    if found is not Found.NOTHING:
        return Found.UNCLEAR if found is Found.FAINT else found
    # New words in the very next prompt may be the result in other words. A model's own are not.
    said = _replies(trace)
    if Found.UNCLEAR in under_id or (gained and matching.has_new_words(gained[0], [*known, *said])):
        return Found.UNCLEAR
    if matching.is_distinctive(texts) and _stands_anywhere(texts, models):
        return Found.UNCLEAR
    evidence.is_blanked = bool(under_id)
    return Found.NOTHING


def _prompt_before(call: Fetch, trace: Trace) -> Messages:
    if call.asker:
        return call.asker.prompt
    earlier = [
        model.prompt
        for model in trace.models
        if model.within is call.within and model.span.end <= call.span.start
    ]
    return earlier[-1] if earlier else Messages()


def _new_results(call: Fetch, model: ModelCall, before: Messages) -> list[Result]:
    """The results under the call's id, less those that were in the history before it ran."""
    if model.within is not call.within:
        return []

    def is_own(result: Result) -> bool:
        if result.call_id is None or not call.ids:
            return result.name == call.name
        return result.call_id in call.ids and result.name in (None, call.name)

    results = list(filter(is_own, model.prompt.results))
    for old in filter(is_own, before.results):
        if old in results:
            results.remove(old)
    return results


def _by_id_alone(given: list[str], model: ModelCall) -> Found:
    """With no text to compare, a result under its id counts unless it looks like a placeholder."""
    is_real = model.is_visible and not matching.is_placeholder(given)
    return Found.WHOLE if is_real else Found.UNCLEAR


def _is_result_of_another(given: list[str], call: Fetch, trace: Trace) -> bool:
    """Parallel calls of one tool that have no id of their own are told apart by their text."""
    twins = (each for each in trace.fetches if each is not call and each.ids == call.ids)
    return any(item.texts == given for each in twins for item in each.items or ())


def _find_documents(
    call: Fetch, models: list[ModelCall], trace: Trace, evidence: Evidence
) -> list[Found]:
    items = call.items or []
    plain = [text for model in models[:1] for text in (*model.prompt.system, *model.prompt.texts)]
    if all(matching.holds_exactly(plain, item.texts) for item in items):
        return [Found.WHOLE] * len(items)

    prompts = list(dict.fromkeys(text for model in models for text in _all_texts(model.prompt)))

    def is_whole(item: Item) -> bool:
        texts = item.texts
        return matching.holds_exactly(prompts, texts) or (
            matching.is_distinctive(texts) and matching.holds(prompts, texts)
        )

    missing = [item for item in items if not is_whole(item)]
    found = [Found.WHOLE] * (len(items) - len(missing))
    if not missing:
        return found
    others = (item for each in trace.fetches if not each.is_tool for item in each.items or ())
    known = [
        text for item in others if item not in missing and is_whole(item) for text in item.texts
    ]
    query = leaves(first(call.span.attributes, ANY.query))
    same_turn = [model for model in trace.models if model.turn == call.turn or model in models]
    system = {text for model in models for text in model.prompt.system}
    rest = [text for text in prompts if text not in system]
    evidence.other_system_chars = sum(
        len(text) - sum(len(each) for each in known if each in text) for text in system
    )
    for item in missing:
        if not matching.can_be_missed(item.texts):
            evidence.items_without_text += 1
            found.append(Found.NOTHING)
            continue
        match = matching.in_prompt(prompts, item.texts, known, query)
        if match in (Found.FAINT, Found.NOTHING) and (
            (match is Found.FAINT and matching.in_prompt(rest, item.texts, known, query) is match)
            or _is_named(item, prompts)
            or _stands_anywhere(item.texts, same_turn)
            or _tool_said_more(call, trace, [*known, *query])
        ):
            match = Found.UNCLEAR
        found.append(match)
    return found


def _is_named(item: Item, prompts: list[str]) -> bool:
    """Whether a prompt has the document's id or metadata in place of its text."""
    details = (text for text in leaves(item.record) if text not in item.texts)
    return any(
        matching.is_distinctive([text]) and matching.holds(prompts, [text]) for text in details
    )


def _tool_said_more(call: Fetch, trace: Trace, known: list[str]) -> bool:
    """Whether the tool that ran this retrieval gave what may be a digest of the documents."""
    if any(model.within is call.within for model in trace.models):
        return False
    tools = [each for each in trace.fetches if each.span is call.within]
    return any(each.is_hidden for each in tools) or matching.has_new_words(_texts_of(tools), known)


def _stands_anywhere(texts: list[str], models: list[ModelCall]) -> bool:
    """Whether the text is where it proves nothing: in the history, or in a span's raw request."""
    places = [text for model in models for text in _all_texts(model.prompt)]
    requests = (first(model.span.attributes, ANY.request) for model in models)
    places += [str(request) for request in requests if request]
    return matching.holds(list(dict.fromkeys(places)), texts)


def _replies(trace: Trace) -> list[str]:
    return [text for model in trace.models for text in model.said]


def _texts_of(calls: Iterable[Fetch]) -> list[str]:
    return [text for call in calls for item in call.items or () for text in item.texts]


def _all_texts(prompt: Messages, but_for: Container[str | None] = ()) -> list[str]:
    results = (result.payload for result in prompt.results if result.call_id not in but_for)
    return [*prompt.system, *prompt.texts, *(text for each in results for text in leaves(each))]
