"""What is measured of one prompt, and of its tokens."""

import random
import re

import pytest

from lanewatch.inputs.traces.messages import read_messages
from lanewatch.inputs.traces.prompts import measure_model_call, measure_prompt
from lanewatch.inputs.traces.spans import new_span
from lanewatch.inputs.traces.tokens import read_tokens
from lanewatch.inputs.traces.trace import arrange
from support.tracing import ask, result, text

PARTS = ("system_chars", "history_chars", "request_chars", "step_chars", "result_chars")


@pytest.mark.parametrize("seed", range(40))
def test_the_parts_add_up_and_copies_are_counted(seed):
    chance = random.Random(seed)
    said = [
        [
            text("user", f"{number}" + "q" * chance.randrange(40)),
            *[ask("look"), result("r" * chance.randint(1, 40))] * chance.randrange(3),
            text("assistant", "a" * chance.randint(1, 40)),
        ]
        for number in range(chance.randrange(6))
    ]
    copies = chance.choices(said, k=chance.randrange(5)) if said else []
    history = chance.sample(said + copies, len(said + copies))

    def size(exchanges):
        parts = (message["parts"][0] for exchange in exchanges for message in exchange)
        return sum(len(p.get("content") or p.get("response") or p["name"]) for p in parts)

    current = [text("user", "Now?"), ask("look"), result("Soon.")]
    messages = [text("system", "Be brief."), *(m for each in history for m in each), *current]
    counts = measure_prompt(read_messages(messages))
    assert [counts[part] for part in PARTS] == [9, size(history), 4, 4, 5]
    assert (counts["exchanges"], counts["extra_copies"]) == (len(history), len(copies))
    assert counts["extra_chars"] == size(copies)


def test_the_checksum_of_instructions_is_of_their_opening_and_of_no_short_text():
    def checksum(system):
        return measure_prompt(read_messages([text("system", system)]))["system_checksum"]

    rules = (
        "Quote every price with tax, and never promise a refund or a date of delivery to anyone."
    )
    assert checksum("The code word is heron.") is None
    assert checksum(f"2026-01-02. {rules}") == checksum(f"2026-11-18. {rules} Notes: none.")
    assert checksum(rules) != checksum(f"Be brief. {rules}")


@pytest.mark.parametrize(
    ("usage", "expected"),
    [
        ({"input_tokens": 900, "cache_read.input_tokens": 800}, (900, 800, None)),
        ({"input_tokens": 4, "cache_read_input_tokens": 800}, (804, 800, None)),
        ({"input_tokens": 0, "cache_creation_input_tokens": 800}, (800, 800, None)),
        (
            {"input_tokens": 900, "cache_write_input_tokens": 800, "total_tokens": 1705}
            | {"output_tokens": 5},
            (1700, 800, 5),
        ),
        ({"prompt_tokens": "12", "completion_tokens": 3.0}, (12, None, 3)),
        ({"input_tokens": 0, "output_tokens": 0}, (None, None, 0)),
        *(({"input_tokens": bad}, (None,) * 3) for bad in (-1, "NaN", True, [3], 10**30, "²")),
    ],
)
def test_input_tokens_include_the_cached_ones_once(usage, expected):
    assert read_tokens({f"gen_ai.usage.{key}": count for key, count in usage.items()}) == expected


def test_tokens_may_stand_in_one_object():
    usage = '{"input_tokens": 70, "output_tokens": 9}'
    assert read_tokens({"mlflow.chat.tokenUsage": usage}) == (70, None, 9)


@pytest.mark.parametrize(
    ("name", "kept"),
    [("billing_desk", "billing_desk"), ("Divorce of Ada Byron Researcher", "unnamed-")],
)
def test_an_agents_name_is_kept_only_if_it_is_one_word(name, kept):
    attributes = {"gen_ai.operation.name": "chat", "gen_ai.agent.name": name}
    span = new_span(
        ("1", "2", None),
        "chat",
        (1, 2),
        attributes,
        (),
        {},
        is_error=False,
        has_lost_attributes=False,
    )
    [model] = arrange({span.span_id: span}).models
    assert re.fullmatch(f"{kept}([0-9a-f]{{2}})?", measure_model_call(model)["agent"])
