"""Measure a call against the model inputs after it. `int_lanewatch__deliveries` judges it."""

import re
from typing import Any

from lanewatch.inputs.traces.conventions import ANY
from lanewatch.inputs.traces.damage import unrendered_chars
from lanewatch.inputs.traces.documents import match_documents
from lanewatch.inputs.traces.failures import measure_error_text
from lanewatch.inputs.traces.matching import Texts
from lanewatch.inputs.traces.results import match_result
from lanewatch.inputs.traces.steps import Fetch, Inputs, Item
from lanewatch.inputs.traces.trace import Trace
from lanewatch.inputs.traces.unseen import measure_unseen
from lanewatch.inputs.traces.values import first

Counts = dict[str, Any]
_FILE_NAME = re.compile(r"[\w.-]{1,100}\.\w{1,6}$", re.ASCII)


def measure_call(call: Fetch, trace: Trace) -> tuple[Counts, list[Counts]]:
    """Its columns of `trace_calls`, and its row of `trace_matches` for each item."""
    counts: Counts = {"code_location": _code_location(call.span.attributes)}
    if call.is_write:
        return counts | {"is_write": True}, []
    items = None if call.is_failed else call.items
    is_sized = items is not None and all(item.texts for item in items)
    counts |= {
        "chars": sum(map(len, call.texts)) if is_sized else None,
        "items_fetched": None if items is None else len(items),
        "is_result_hidden": call.is_hidden,
        "is_result_cut": call.is_cut,
    }
    if call.is_failed or items == []:
        return counts, []
    counts["unrendered_chars"] = unrendered_chars(call.texts)
    models = trace.models_after(call)
    answered = [model for model in models if not model.is_refused]
    if call.is_tool:
        counts |= measure_error_text(call.payload, first(call.span.attributes, ANY.arguments))
        matches = [match_result(call, answered, trace)]
    else:
        unexplained, matches = match_documents(call, answered, trace)
        counts |= unexplained
    refused = len(answered) < len(models) and Inputs([m for m in models if m.is_refused])
    for number, (match, item) in enumerate(zip(matches, items or [Item([])], strict=False), 1):
        match["item"], match["bytes"] = number, item.size
        if refused:
            match["words_refused"] = Texts(item.texts).quoted_in(refused)
    if not matches or any(match.get("words_missing") != 0 for match in matches):
        counts |= measure_unseen(call, models, trace)
    return counts, matches


def _code_location(attributes: dict[str, Any]) -> str | None:
    """The file's name and the line. Its folders are left out, since they may name a person."""
    if (path := first(attributes, ANY.code_file)) is None:
        return None
    file = _FILE_NAME.search(str(path)[-200:])
    line = str(first(attributes, ANY.code_line))
    return file and (f"{file[0]}:{line}" if re.fullmatch("[0-9]{1,7}", line) else file[0])
