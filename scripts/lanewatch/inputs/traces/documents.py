"""Look for retrieved documents in later prompts. No convention links the two, so it is by text."""

from lanewatch.inputs.traces import matching
from lanewatch.inputs.traces.conventions import ANY
from lanewatch.inputs.traces.evidence import Evidence
from lanewatch.inputs.traces.matching import Found
from lanewatch.inputs.traces.steps import Fetch, Item, ModelCall, texts_of
from lanewatch.inputs.traces.trace import Trace
from lanewatch.inputs.traces.values import first, leaves


def find_documents(
    call: Fetch, models: list[ModelCall], trace: Trace, evidence: Evidence
) -> list[Found]:
    items = call.items or []
    nearest = models[0].prompt.all_texts() if models else []
    if all(matching.holds_exactly(nearest, item.texts) for item in items):
        return [Found.WHOLE] * len(items)

    search = _Search(call, models, trace)
    evidence.other_system_chars = sum(
        len(text) - sum(len(each) for each in search.delivered if each in text)
        for text in search.system
    )
    found = []
    for item in items:
        if item in search.whole:
            found.append(Found.WHOLE)
        elif matching.can_be_missed(item.texts):
            found.append(search.find(item))
        else:
            evidence.items_without_text += 1
            found.append(Found.NOTHING)
    return found


class _Search:
    """The prompts after one retrieval, and what in them is known to come from somewhere else."""

    def __init__(self, call: Fetch, models: list[ModelCall], trace: Trace) -> None:
        self._call, self._models, self._trace = call, models, trace
        self._texts = list(dict.fromkeys(t for model in models for t in model.prompt.all_texts()))
        self._query = leaves(first(call.span.attributes, ANY.query))
        self.system = list(dict.fromkeys(t for model in models for t in model.prompt.system))
        fetches = [each for each in trace.fetches if each.turn == call.turn]
        documents = (item for each in fetches if not each.is_tool for item in each.items or ())
        self.whole = [item for item in documents if self._holds(item.texts)]
        self.delivered = [text for item in self.whole for text in item.texts]

        # No summary of a new document stands in the history, a reply or another tool's result.
        tools = (each for each in fetches if each.is_tool and each.span not in call.above)
        settled = {*self.system, *texts_of(tools)}
        settled.update(*(model.said for model in models), *(m.prompt.history() for m in models[:1]))
        self._fresh = [text for text in self._texts if text not in settled]

    def find(self, item: Item) -> Found:
        texts, known, query = item.texts, self.delivered, self._query
        found = matching.quoted(self._texts, texts, [*known, *query])
        if found is not Found.NOTHING:
            return found
        same_turn = (model for model in self._trace.models if model.turn == self._call.turn)
        if (
            matching.reworded(self._fresh, texts, known, query) is not Found.NOTHING
            or any(self._holds([text]) for text in leaves(item.record) if text not in texts)
            or any(model.mentions(texts) for model in {*self._models, *same_turn})
            or self._has_tool_said_more()
        ):
            return Found.UNCLEAR
        return matching.reworded(self.system, texts, known, query)

    def _holds(self, texts: list[str]) -> bool:
        return matching.holds_exactly(self._texts, texts) or (
            matching.is_distinctive(texts) and matching.holds(self._texts, texts)
        )

    def _has_tool_said_more(self) -> bool:
        """Whether the tool that ran the retrieval gave what may be a digest of the documents."""
        tool = next((each for each in self._trace.fetches if each.span is self._call.within), None)
        if tool is None or any(model.within is tool.span for model in self._trace.models):
            return False
        known = [*self.delivered, *self._query]
        return tool.is_hidden or matching.has_new_words(texts_of([tool]), known)
