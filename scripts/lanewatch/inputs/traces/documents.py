"""Count retrieved documents in later prompts. No convention links the two, so it is by text."""

from typing import Any

from lanewatch.inputs.traces.conventions import ANY
from lanewatch.inputs.traces.damage import count_objects, measure_cut
from lanewatch.inputs.traces.matching import Texts, holds_copy, read
from lanewatch.inputs.traces.messages import Messages, Voice
from lanewatch.inputs.traces.steps import Fetch, Inputs, Item, ModelCall, texts_of
from lanewatch.inputs.traces.trace import Trace
from lanewatch.inputs.traces.values import checksum, first, leaves

_NEAR_FETCHES = 16
"""So many fetches on either side may explain a passage that is not this call's."""
_ASSENT_CHARS = 80
"""A reply such as "Understood, I will use these notes" is no longer."""
_UNSTEADY = dict.fromkeys(b"0123456789 \t\r\n")
"""A clock, a counter and spacing change a prompt without adding to it."""


def match_documents(
    call: Fetch, models: list[ModelCall], trace: Trace
) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    """What nothing else explains in the prompts, and the counts of each document."""
    items = _counted(call, models)
    if all(item.words_missing == 0 for item in items):
        return {}, [{"words_missing": 0} for _ in items]

    others = [each for each in trace.beside(call) if each.turn == call.turn]
    whole = [item for item in items if item.words_missing == 0]
    for other in others:
        if not other.is_tool and abs(other.place - call.place) <= _NEAR_FETCHES:
            answered = [model for model in trace.models_after(other) if not model.is_refused]
            whole += [item for item in _counted(other, answered) if item.words_missing == 0]
    query = leaves(first(call.span.attributes, ANY.query))
    known = Texts([*(text for item in whole for text in item.texts), *query])

    # No summary of a new document stands in the history, a reply or another tool's result.
    prompt = Inputs(models)
    system = Texts(dict.fromkeys(text for model in models for text in model.prompt.system))
    tools = (each for each in others if each.is_tool and not each.encloses(call))
    settled = {*system.texts, *texts_of(tools)}
    settled.update(*(model.said for model in models), *(m.prompt.history() for m in models[:1]))
    settled.update(*(_earlier_texts(model.prompt) for model in models[:1]))
    unsettled = [text for text in prompt.texts if text not in settled]
    quotable = [*query, *call.texts, *texts_of(each for each in others if not each.is_tool)]
    objects = count_objects([*system.texts, *unsettled])
    objects = objects and max(objects - count_objects(quotable), 0)
    fresh = Texts(unsettled).without(known)
    system = system.without(known)
    near = [*models, *(m for m in trace.models_beside(call) if m.turn == call.turn)]
    inputs_near, new_words = (
        Inputs([m for m in dict.fromkeys(near) if not m.is_refused]),
        _digest_words(call, known, near),
    )

    def match(item: Item) -> dict[str, Any]:
        if item.words_missing == 0:
            return {"words_missing": 0}
        own = Texts(item.texts)
        words = own.words
        row = {"words": words, "words_missing": item.words_missing, "new_words": new_words}
        row["key_words"] = len(own.keys)
        row["words_quoted"] = own.quoted_in(prompt, known) if item.words_missing != words else 0
        row["objects_added"] = objects
        if row["words_quoted"]:
            row |= measure_cut(item.texts, prompt)
        row["shared_words"], row["sentence_words"] = fresh.closest_sentence(own.keys)
        row["system_shared_words"], row["system_sentence_words"] = system.closest_sentence(own.keys)
        row["copy_bytes"] = item.size if inputs_near.mention(own) else _label_bytes(item, prompt)
        return row

    instructions = "".join(system.texts)
    _, colon, labelled = instructions.rstrip().rpartition("\n")[2].rpartition(": ")
    steady = instructions.translate(_UNSTEADY)
    return {
        "other_system_chars": len(steady),
        "other_system_checksum": checksum([steady]),
        "documents_checksum": checksum(sorted(t.translate(_UNSTEADY) for t in call.texts)),
        "other_message_chars": len("".join(fresh.texts).translate(_UNSTEADY)),
        "labelled_words": len(read(labelled).words) if colon else 0,
        "longest_word": max((p.longest_word for p in (*system.parts, *fresh.parts)), default=0),
    }, list(map(match, items))


def _label_bytes(item: Item, prompt: Texts) -> int:
    """The size of the longest id, title or the like of the document that the prompt holds."""
    size = 0
    for text in leaves(item.record):
        if text not in item.texts and holds_copy(prompt.texts, [text]):
            size = max(size, Item([text]).size)
    return size


def _earlier_texts(prompt: Messages) -> list[str]:
    """What tools gave before the user last spoke, and a first message that was really answered.

    An application may put its context first, but then the model at most acknowledges it.
    """
    voices = [part.voice for part in prompt.parts]
    while voices and voices.pop() is not Voice.USER:
        pass
    earlier = prompt.results[: voices.count(Voice.RESULT)]
    texts = [text for result in earlier for text in leaves(result.payload)]
    if voices[:2] == [Voice.USER, Voice.ASK] or (
        voices[:2] == [Voice.USER, Voice.MODEL] and len(prompt.parts[1].text) > _ASSENT_CHARS
    ):
        texts.append(prompt.parts[0].text)
    return texts


def _counted(call: Fetch, models: list[ModelCall]) -> list[Item]:
    """Its documents, each with its `words_missing` if it has any words."""
    nearest, prompt = models[0].prompt.all_texts() if models else [], None
    for item in call.items or ():
        if item.words_missing is None and holds_copy(nearest, item.texts):
            item.words_missing = 0
        elif item.words_missing is None and (words := (own := Texts(item.texts)).words):
            prompt = prompt or Inputs(models)
            item.words_missing = words - own.quoted_in(prompt)
    return call.items or []


def _digest_words(call: Fetch, known: Texts, models: list[ModelCall]) -> int | None:
    """The words that the tool around a retrieval added, which may be a digest of the documents."""
    tool = call.within
    if not isinstance(tool, Fetch) or any(model.within is tool for model in models):
        return 0
    return (
        None if tool.is_hidden else sum(map(str.isalpha, Texts(texts_of([tool])).keys - known.keys))
    )
