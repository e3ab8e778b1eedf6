"""Cuts, unrendered objects and error texts, on generated results."""

import json
import random

import pytest

from lanewatch.inputs.traces.damage import count_objects, measure_cut, unrendered_chars
from lanewatch.inputs.traces.delivery import _code_location
from lanewatch.inputs.traces.failures import declares_error, measure_error_text, reads_like_error
from lanewatch.inputs.traces.matching import Texts

WORDS = ["tent", "stove", "depot", "loan", "damp", "strap", "canoe", "größe", "helmet", "van"]
OBJECTS = (
    "[object Object]",
    "<app.Note object at 0x7f3a2c1d9e50>",
    "<generator object search.<locals>.<genexpr> at 0x10b2f4c40>",
    "com.shop.Parcel@1b6d3586",
    "System.Collections.Generic.List`1[System.String]",
)


def sentence(rng, length=20):
    return " ".join(rng.choices(WORDS, k=length))


def records(rng):
    return [{"text": sentence(rng), "score": rng.random()} for _ in range(rng.randint(7, 30))]


@pytest.mark.parametrize("seed", range(20))
def test_a_cut_loses_what_was_left_off_and_metadata_loses_nothing(seed):
    rng = random.Random(seed)
    found = records(rng)
    texts, kept = [record["text"] for record in found], rng.randint(1, len(found) - 1)
    for gave in (found, json.dumps(found), repr(found)):
        whole = measure_cut(gave, Texts(["\n".join(texts)]))
        assert whole == {"chars_cut": 0, "has_main_field": True}
        cut = measure_cut(gave, Texts(["\n".join(texts[:kept])]))
        assert cut["chars_cut"] == pytest.approx(len("".join(texts[kept:])), rel=0.25)
        tail = measure_cut(gave, Texts(["\n".join(texts[-2:])]))
        assert tail["chars_cut"] == pytest.approx(len("".join(texts[:-2])), rel=0.25)
        scores = Texts([str(record["score"]) for record in found])
        assert not measure_cut(gave, scores)["has_main_field"]


@pytest.mark.parametrize("seed", range(10))
def test_the_end_of_a_text_is_a_cut_and_a_page_without_its_markup_is_none(seed):
    rng = random.Random(seed)
    lines = [sentence(rng) for _ in range(30)]
    text = "\n".join(lines)
    cut = measure_cut(text, Texts([f"[2900 chars truncated] {text[-600:]}"]))
    assert cut["chars_cut"] == pytest.approx(len(text) - 600, rel=0.1)
    markup = '<div class="row wide dark" data-track="main list item" style="margin: 0 auto">'
    for gave in (
        "".join(markup + line for line in lines),
        f"Title of the page, from its site\n{text}",
    ):
        assert measure_cut(gave, Texts([text]))["chars_cut"] == 0


@pytest.mark.parametrize("mark", OBJECTS)
def test_an_object_is_unrendered_alone_and_quoted_in_a_sentence(mark):
    rng = random.Random(mark)
    for line in (mark, f"- {mark}", f"2. {mark},{mark}", f"Notes: {mark}", f"<doc>{mark}</doc>"):
        assert unrendered_chars([f"{sentence(rng)}\n{line}\n{sentence(rng)}"]) == len(line)
    quoted = f"{sentence(rng, 3)} {mark} {sentence(rng, 3)}"
    assert (unrendered_chars([quoted]), count_objects([quoted])) == (0, 1)


@pytest.mark.parametrize("seed", range(10))
def test_an_error_keeps_its_checksum_whatever_it_echoes(seed):
    rng = random.Random(seed)
    for form in ("SQL Error: no table {} ({})", '{{"ok": false, "error": "{} is missing, {}"}}'):
        rows = [
            measure_error_text(form.format(word, rng.randrange(999)), {"table": word})
            for word in rng.sample(WORDS, 2)
        ]
        assert rows[0]["error_checksum"] == rows[1]["error_checksum"]
        assert rows[0]["arguments_checksum"] != rows[1]["arguments_checksum"]
    assert not reads_like_error(f"{sentence(rng)} Error: {sentence(rng)}")
    assert not reads_like_error({"error": "timeout", "hits": records(rng)})


def test_a_printed_mcp_result_declares_its_error():
    printed = "meta=None content=[TextContent(text='{}')] is_error={} result_type='complete'"
    assert declares_error(printed.format("Locked.", True))
    assert not declares_error(printed.format("It logged is_error=True", False))


def test_a_code_location_names_no_folder():
    assert (
        _code_location({"code.file.path": "/home/zed/tools.py", "code.line.number": 7})
        == "tools.py:7"
    )
    assert _code_location({"code.filepath": "C:\\Users\\zed\\tools.ts"}) == "tools.ts"
    assert _code_location({}) is None
