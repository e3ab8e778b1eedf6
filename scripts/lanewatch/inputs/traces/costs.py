"""Count how much of a turn's prompts each call and each tool's definition takes up.

Only a prompt that was answered and recorded whole is counted, as in `int_lanewatch__prompt_parts`.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

from lanewatch.inputs.traces.conventions import Kind
from lanewatch.inputs.traces.matching import Texts
from lanewatch.inputs.traces.messages import as_sent
from lanewatch.inputs.traces.steps import Fetch, ModelCall, Step
from lanewatch.inputs.traces.trace import Trace
from lanewatch.inputs.traces.values import as_name

Counts = dict[str, Any]
Sizes = dict[ModelCall, int]


def measure_definitions(models: Sequence[ModelCall]) -> dict[str, Counts]:
    """For each tool's lane, its columns of `trace_offers`."""
    sizes: dict[str, int | None] = {}
    for model in models:
        sizes.update(model.offers)
    counted = [model.offers for model in models if _is_counted(model)]
    prompts = Counter(chain.from_iterable(counted))
    return {
        f"{Kind.TOOL}:{as_name(tool)}": {
            "definition_chars": size,
            "prompts_offered": prompts[tool] if counted else None,
        }
        for tool, size in sizes.items()
    }


class CallCosts:
    """The calls of one turn. Its `main` model call is the one whose system prompt is measured."""

    def __init__(
        self,
        calls: Sequence[Fetch],
        models: Sequence[ModelCall],
        main: ModelCall | None,
        trace: Trace,
    ) -> None:
        self._main, self._later = main, {call: trace.models_after(call) for call in calls}
        self._results = _results(self._later, models)

    def measure(self, call: Fetch, matches: Sequence[Mapping[str, Any]]) -> Counts:
        """Its columns of `trace_calls`. The `matches` say which items are worth looking for."""
        models = list(filter(_is_counted, self._later[call]))
        if not models:
            return {"chars_read": 0}
        if call.within and not call.is_tool:  # Outside the tool, the text is that tool's.
            models = [model for model in models if model.within is call.within]
        texts = [
            text
            for item, match in zip(call.items or (), matches, strict=False)
            if not match.get("is_under_id")
            and (match.get("words_missing") == 0 or match.get("words_quoted"))
            for text in item.texts
        ]
        sizes, in_system = self._results[call].copy(), {}
        for model, of_system, of_all in _quotations(texts, models) if texts else ():
            in_system[model] = of_system
            sizes[model] = sizes.get(model, 0) + of_all
        return {
            "placed_chars": max(sizes.values()) if sizes else 0,
            "chars_read": sum(sizes.values()),
            "system_placed_chars": in_system.get(self._main, 0) if self._main else 0,
            "system_chars_read": sum(in_system.values()),
        }


def _is_counted(model: ModelCall) -> bool:
    return model.is_visible and not (model.is_refused or model.is_cut)


def _results(
    later: Mapping[Fetch, Sequence[ModelCall]], models: Iterable[ModelCall]
) -> dict[Fetch, Sizes]:
    """What stands as each tool call's result in each prompt, whatever it says.

    Ids repeat and may be missing, so a prompt's last results are matched with the latest calls.
    Any that are left over belong to earlier turns.
    """
    due: dict[ModelCall, list[Fetch]] = defaultdict(list)
    for call, after in later.items():
        if call.is_tool and after:
            due[after[0]].append(call)
    made: dict[tuple[Step | None, str | None], list[Fetch]] = defaultdict(list)
    sizes: dict[Fetch, Sizes] = defaultdict(dict)
    for model in models if due else ():
        for call in due[model]:
            for key in call.ids or [call.name]:
                made[call.within, key].append(call)
        taken: dict[str | None, int] = defaultdict(int)
        for result in reversed(model.prompt.results if _is_counted(model) else []):
            label = result.call_id if (model.within, result.call_id) in made else result.name
            calls = made.get((model.within, label), [])
            taken[label] += 1
            if taken[label] <= len(calls):
                size = sizes[calls[-taken[label]]]
                size[model] = size.get(model, 0) + len(as_sent(result.payload))
    return sizes


def _quotations(
    texts: Sequence[str], models: Sequence[ModelCall]
) -> Iterator[tuple[ModelCall, int, int]]:
    """How much of the texts each system prompt holds, and how much all of the prompt does."""
    seen: dict[tuple[str, ...], list[int]] = {}

    def held(*prompt: str) -> list[int]:
        if prompt not in seen:
            whole, words = "\n".join(prompt), Texts(prompt)
            seen[prompt] = [len(t) if t in whole else _quoted_chars(t, words) for t in texts]
        return seen[prompt]

    size = sum(map(len, texts))
    for model in models:
        system = held(*model.prompt.system)
        messages = system if sum(system) == size else held(*model.prompt.texts)
        yield model, sum(system), sum(map(max, system, messages))


def _quoted_chars(text: str, prompt: Texts) -> int:
    """A text that was escaped or trimmed counts by the share of its words that are quoted."""
    own = Texts([text])
    return len(text) * own.quoted_in(prompt) // own.words if own.words else 0
