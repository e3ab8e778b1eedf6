"""Count a tool's result in later prompts: under the call's id, and then in all that is new."""

import re
from collections.abc import Iterator
from typing import Any

from lanewatch.inputs.traces.damage import count_objects, lacks_only_scores, measure_cut
from lanewatch.inputs.traces.matching import Texts, holds_copy
from lanewatch.inputs.traces.messages import Messages
from lanewatch.inputs.traces.steps import NOTHING, Fetch, Inputs, ModelCall, texts_of
from lanewatch.inputs.traces.trace import Trace
from lanewatch.inputs.traces.values import checksum, decoded, leaves

_NOTE = re.compile(r"""\s*[\[<(][^\[\]<>()'":]*[\]>)]\s*""")
_PRINTED_KEY = re.compile(r"""\b[^\W\d]\w*(?:['"]?\s*[:=]|\()|\bNone\b""")


def match_result(call: Fetch, models: list[ModelCall], trace: Trace) -> dict[str, Any]:
    before, texts = trace.prompt_before(call), call.texts
    if isinstance(value := decoded(call.payload), dict) and "structuredContent" in value:
        # MCP gives a result in two forms, of which one is sent.
        texts = half if (half := leaves(value["structuredContent"])) * 2 == texts else texts
    stand_ins: dict[tuple[str, ...], None] = {}
    for payload in _under_its_id(call, models, before):
        given = texts if payload == call.payload else leaves(payload)
        if texts and (given == texts or holds_copy(given, texts)):
            return {"words_missing": 0, "is_under_id": True}
        stand_ins[() if payload in NOTHING else tuple(given)] = None

    others = [each for each in trace.beside(call) if not each.encloses(call)]
    if not call.call_id:  # Parallel calls of one tool are told apart by their text.
        for other in others:
            if other.items and other.ids == call.ids:
                stand_ins.pop(tuple(other.items[0].texts), None)
    result = Texts(texts)
    compared = ((_compared(result, given), Texts(["\n".join(given)])) for given in stand_ins)
    match, sent = max(compared, key=lambda pair: _closeness(pair[0]), default=({}, Texts([])))
    if not texts or match.get("words_missing") == 0:
        return match

    taken, old = call.ids.union(*(each.ids for each in others)), set(_loose(before, frozenset()))
    gained = [[t for t in _loose(model.prompt, taken) if t and t not in old] for model in models]
    new = Texts(dict.fromkeys(text for each in gained for text in each))
    known = Texts([*old, *texts_of(each for each in others if not call.encloses(each))])
    missing = result.words - result.quoted_in(new)
    quoted = result.quoted_in(new, known)
    if not match or not missing or quoted > max(match["words_quoted"], match["stand_in_words"]):
        match |= {"words_missing": missing, "words_quoted": quoted, "is_under_id": False}
        sent = new
    match |= {"words": result.words, "key_words": len(result.keys)}
    match["objects_added"] = max(count_objects(sent.texts) - count_objects(texts), 0)
    if match["words_missing"] and match["words_quoted"]:
        match |= measure_cut(call.payload, sent)
        if match["has_main_field"] and lacks_only_scores(call.payload, sent):
            match["words_missing"] = 0
    if new.texts:
        # New words in the very next prompt may be the result in other words. A model's own are not.
        said = Texts(text for model in trace.models_beside(call) for text in model.said)
        match["new_words"] = sum(map(str.isalpha, Texts(gained[0]).keys - known.keys - said.keys))
        likeness = new.without(known).closest_sentence(result.keys)
        match["shared_words"], match["sentence_words"] = likeness
    if not match["words_quoted"] and Inputs(models).mention(result):
        match["copy_bytes"] = call.items[0].size if call.items else None
    return match


def _compared(result: Texts, given: tuple[str, ...]) -> dict[str, Any]:
    stand_in = Texts(["\n".join(given)])
    quoted = result.quoted_in(stand_in)
    # A result that was printed on one side and serialised on the other differs in its keys alone.
    if len(result.texts) == 1 and result.texts[0][0] in "{[":
        values = Texts(_PRINTED_KEY.split(result.texts[0]))
        quoted = result.words if 0 < values.words == values.quoted_in(stand_in) else quoted
    return {
        "words_missing": result.words - quoted if result.words else None,
        "words_quoted": quoted,
        "is_under_id": True,
        "stand_in_words": stand_in.words,
        "stand_in_shared_words": len(stand_in.keys & result.keys),
        "stand_in_checksum": checksum(given),
        "is_stand_in_bracketed": bool(_NOTE.fullmatch(stand_in.texts[0])),
    }


def _closeness(match: dict[str, Any]) -> tuple[int, bool, int]:
    return match["words_quoted"], not match["is_stand_in_bracketed"], match["stand_in_words"]


def _under_its_id(call: Fetch, models: list[ModelCall], before: Messages) -> Iterator[Any]:
    """The results that answer the call, less those that were in the history before it ran."""
    old = before.results_of(call.ids, call.name) if before.results else []
    for model in models:
        if model.within is call.within and (call.items or model.is_visible):
            payloads = model.prompt.results_of(call.ids, call.name)
            for payload in old:
                if payload in payloads:
                    payloads.remove(payload)
            yield from payloads


def _loose(prompt: Messages, taken: frozenset[str]) -> list[str]:
    """The texts of a prompt that stand under none of these ids."""
    results = (result.payload for result in prompt.results if result.call_id not in taken)
    return [*prompt.system, *prompt.texts, *("\n".join(leaves(each)) for each in results)]
