"""Look for a tool's result in later prompts: under the call's id, and then in all that is new."""

from lanewatch.inputs.traces import matching
from lanewatch.inputs.traces.evidence import Evidence
from lanewatch.inputs.traces.matching import Found
from lanewatch.inputs.traces.messages import Messages, Result
from lanewatch.inputs.traces.steps import Fetch, ModelCall, texts_of
from lanewatch.inputs.traces.trace import Trace
from lanewatch.inputs.traces.values import leaves


def find_result(call: Fetch, models: list[ModelCall], trace: Trace, evidence: Evidence) -> Found:
    before = _prompt_before(call, trace)
    texts = call.items[0].texts if call.items else []
    under_id: list[Found] = []
    for model in models:
        for result in _new_results(call, model, before):
            if texts and result.payload == call.payload:
                return Found.WHOLE
            given = leaves(result.payload)
            if not texts:  # Only the id is known, so whatever stands under it has to be trusted.
                is_real = model.is_visible and not matching.is_placeholder(given)
                return Found.WHOLE if is_real else Found.UNCLEAR
            if (found := matching.in_result(given, texts)) is Found.WHOLE:
                return found
            if call.call_id or not _is_result_of_another(given, call, trace):
                under_id.append(found)
    if not texts:
        return Found.UNCLEAR
    if Found.PART in under_id:
        return Found.PART
    found = _find_elsewhere(call, texts, before, models, trace)
    if found is Found.NOTHING and Found.UNCLEAR in under_id:
        return Found.UNCLEAR
    evidence.is_blanked = found is Found.NOTHING and bool(under_id)
    return found


def _find_elsewhere(
    call: Fetch, texts: list[str], before: Messages, models: list[ModelCall], trace: Trace
) -> Found:
    others = [each for each in trace.fetches if each is not call and each.span not in call.above]
    taken = call.ids.union(*(each.ids for each in others))
    old = set(before.all_texts())
    gained = [[text for text in _loose(model.prompt, taken) if text not in old] for model in models]
    new = list(dict.fromkeys(text for each in gained for text in each))
    is_distinctive = matching.is_distinctive(texts)
    if new:
        if is_distinctive and matching.holds(new, texts):
            return Found.WHOLE
        known = [*old, *texts_of(each for each in others if call.span not in each.above)]
        if (found := matching.quoted(new, texts, known)) is not Found.NOTHING:
            return found
        # New words in the very next prompt may be the result in other words. A model's own are not.
        said = [text for model in trace.models for text in model.said]
        if matching.has_new_words(gained[0], [*known, *said]):
            return Found.UNCLEAR
        if matching.reworded(new, texts, known) is not Found.NOTHING:
            return Found.UNCLEAR
    is_somewhere = is_distinctive and any(model.mentions(texts) for model in models)
    return Found.UNCLEAR if is_somewhere else Found.NOTHING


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
    results = _own(call, model.prompt)
    for old in _own(call, before) if before.results else ():
        if old in results:
            results.remove(old)
    return results


def _own(call: Fetch, prompt: Messages) -> list[Result]:
    return [
        result
        for result in prompt.results
        if (
            result.call_id in call.ids and result.name in (None, call.name)
            if result.call_id and call.ids
            else result.name == call.name
        )
    ]


def _is_result_of_another(given: list[str], call: Fetch, trace: Trace) -> bool:
    """Parallel calls of one tool that have no id of their own are told apart by their text."""
    twins = (each for each in trace.fetches if each is not call and each.ids == call.ids)
    return any(item.texts == given for each in twins for item in each.items or ())


def _loose(prompt: Messages, taken: frozenset[str]) -> list[str]:
    """The texts of a prompt that stand under none of these ids."""
    results = (result.payload for result in prompt.results if result.call_id not in taken)
    return [*prompt.system, *prompt.texts, *(text for each in results for text in leaves(each))]
