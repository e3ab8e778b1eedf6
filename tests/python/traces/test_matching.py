"""Properties of the counts, on seeded texts in eight scripts."""

import html
import json
import random
import textwrap
from urllib.parse import quote, quote_plus

import pytest

from lanewatch.inputs.traces.matching import Texts, holds_copy

# The letters of each, and what stands between its words.
SCRIPTS = {
    "latin": ("abcdefghijklmnopqrstuvwxyz", " "),
    "accents": ("aäbcçdeéfgñoøßtuü", " "),
    "cyrillic": ("абвгдежзиклмнопрстуя", " "),
    "arabic": ("ابتثجحخدذرزسشصضطعغفق", " "),
    "devanagari": (["का", "कि", "मी", "रु", "से", "तो", "नं", "प", "ल", "द्य"], " "),
    "chinese": ("的一是不了人我在有他这中大来上国个到说们为子和你地出道也时年", ""),
    "thai": ([a + b for a in "กขคงจดตนปมรลวสห" for b in "าีุูะำ"], ""),
    "hangul": ("가나다라마바사아자차카타파하거너더러머버", " "),
}
MARKS = [
    ". ",
    ", ",
    "\n",
    "\t",
    ' "',
    "' ",
    " & ",
    " < ",
    " > ",
    " \\ ",
    "% ",
    " / ",
    " \U0001f600 ",
]
ESCAPES = [
    json.dumps,
    lambda text: json.dumps(text, ensure_ascii=False),
    repr,
    ascii,
    html.escape,
    lambda text: text.encode("ascii", "xmlcharrefreplace").decode(),
    lambda text: quote(text, safe=""),
    quote_plus,
]
WRAPPERS = [
    lambda text: f"Use these notes:\n<note id='a'>{text}</note>\nBe brief.",
    lambda text: textwrap.indent(text, "> "),
    lambda text: "".join(f"\n{n:>4}\t{line}" for n, line in enumerate(text.split("\n"), 7000)),
    str.upper,
]


def prose(rng, script, words):
    letters, gap = SCRIPTS[script]
    pieces = ("".join(rng.choices(letters, k=rng.randint(2, 8))) for _ in range(words))
    return "".join(piece + (rng.choice(MARKS) if rng.random() < 0.2 else gap) for piece in pieces)


def quoted(text, prompt):
    return Texts([text]).quoted_in(Texts([prompt]))


def is_whole(text, prompt):
    return holds_copy([prompt], [text]) or quoted(text, prompt) == Texts([text]).words


@pytest.fixture(params=SCRIPTS)
def trials(request):
    """A generator of random numbers, and a function that makes text of so many words."""
    rngs = (random.Random(f"{request.param} {seed}") for seed in range(40))
    return [(rng, lambda n, rng=rng: prose(rng, request.param, n)) for rng in rngs]


def test_wrapping_or_escaping_a_text_never_lowers_its_count(trials):
    for rng, make in trials:
        text = f"{make(rng.randint(1, 20))} {rng.choice(['', '-7', '0.25', '$9'])} {make(3)}"
        sent = rng.choice([text, text[: len(text) // 2]])
        changed = rng.choice(WRAPPERS)(sent)
        for escape in rng.sample(ESCAPES, rng.randint(0, 2)):
            changed = escape(changed)
        assert quoted(text, changed) >= quoted(text, sent), (text, changed)
        assert sent != text or is_whole(text, changed), (text, changed)


def test_changing_a_number_or_its_sign_never_leaves_a_text_whole(trials):
    for rng, make in trials:
        number = str(rng.randint(1, 999))
        before, after = (make(rng.choice([0, 1, 9])) for _ in range(2))
        # Some texts have the same passage twice, and only one of the two is changed.
        again = rng.choice(["", f"{before} {number} {after}\n"])
        others = ("-{}", "\u2212{}", "{}0", "1{}", "{}.5", "0.{}", "-${}")
        for other in (each.format(number) for each in others):
            one, two = (f"{again}{before} {each} {after}".strip() for each in (number, other))
            assert not is_whole(one, two), (one, two)
            assert not is_whole(two, one), (two, one)


def test_a_longer_part_never_counts_less_and_only_all_of_it_is_whole(trials):
    for _, make in trials:
        pieces = [f"{make(6)} " for _ in range(4)]
        text = "".join(pieces)
        counts = [quoted(text, "".join(pieces[:n])) for n in range(5)]
        assert counts[0] == 0
        assert counts == sorted(set(counts))
        assert counts[-1] == Texts([text]).words


def test_another_text_in_the_same_script_is_no_quotation(trials):
    for _, make in trials:
        assert quoted(make(30), make(200)) == 0


def test_a_passage_that_is_known_to_be_another_s_does_not_count(trials):
    for _, make in trials:
        shared = f"{make(12)} "
        other, text = shared + "one two three", shared + make(12)
        assert quoted(text, other) > 0
        assert Texts([text]).quoted_in(Texts([other]), Texts([other])) == 0


@pytest.mark.parametrize(
    ("text", "prompt"),
    [("250", "250.0"), ("[1,2,3]", "1, 2, 3"), ("250 euros", "- 250 euros"), ("A-17", "a 17")],
)
def test_what_leaves_a_number_as_it_was(text, prompt):
    assert is_whole(text, prompt)
