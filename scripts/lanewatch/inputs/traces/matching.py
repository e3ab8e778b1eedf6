"""Look for a fetched text in a prompt that may hold it escaped, wrapped, trimmed or reworded."""

import html
import re
import unicodedata
from collections.abc import Iterable, Sequence
from enum import Enum, auto
from functools import lru_cache
from urllib.parse import unquote

_RUN = 4
"""This many words in a row count as a quotation."""
_QUOTED_WORDS = 8
_DISTINCTIVE_CHARS = 12
_STEM_CHARS = 5

_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_WORD = re.compile(f"[{_UNSPACED}]|[^\\W_{_UNSPACED}]+")
_ASCII_WORD = re.compile("[a-z0-9]+")
_ESCAPES = re.compile(r"(?:\\+u[0-9a-fA-F]{4}|\\+x[0-9a-fA-F]{2})+|\\+[nrt]")
_TAG = re.compile(r"</?[a-zA-Z][a-zA-Z0-9]*/?>")
_SENTENCE_END = re.compile(r"[.!?;]\s|[\n\u3002]")
_COMMON = frozenset(
    word[:_STEM_CHARS]
    for word in re.split(
        " ",
        "the and for are was were you your not but with this that from have has had will can"
        " they them their its our his her she what when which who how all any into than then"
        " there about would should been also does",
    )
)
_PLACEHOLDER = re.compile(
    r"\b(?:cleared|removed|omitted|elided|pruned|dropped|deleted|evicted|expired|discarded|stripped"
    r"|blanked|truncated|trimmed|compacted|empty|none|null|placeholder|unavailable|n a"
    r"|no (?:longer|output|result|content))\b"
)
_PLACEHOLDER_WORDS = 16
_STAND_IN = re.compile(
    r"summar\w*[^.\n]{0,40}[:>]|truncated[^.\n]{0,30}\W*$|(?<![a-z0-9+/])[a-z0-9+/]{60}"
)
"""Signs that a prompt holds something in another form: a summary, a cut, or base64."""


class Found(Enum):
    WHOLE = auto()
    PART = auto()
    UNCLEAR = auto()
    """Something is there that may stand for it."""
    FAINT = auto()
    """A few of its words are there, as they may be in any text on the same subject."""
    NOTHING = auto()


def is_distinctive(texts: Sequence[str]) -> bool:
    """Whether it is too long to turn up in a prompt by chance."""
    return sum(map(len, texts)) >= _DISTINCTIVE_CHARS


def holds_exactly(prompt: Sequence[str], texts: Sequence[str]) -> bool:
    return len(texts) == 1 and is_distinctive(texts) and any(texts[0] in each for each in prompt)


def holds(prompt: Sequence[str], texts: Sequence[str]) -> bool:
    """Whether the words of each of `texts` stand in `prompt`, in their order."""
    phrases = _phrases(texts)
    joined = "".join(map(_phrase, prompt))
    return bool(phrases) and all(phrase in joined for phrase in phrases)


def in_result(result: Sequence[str], texts: Sequence[str]) -> Found:
    """How much of a tool's result is in what a prompt gives under that call's id."""
    own, given = "".join(_phrases(texts)).split(), "".join(_phrases(result)).split()
    if result == texts or holds(result, texts):
        return Found.WHOLE
    # A result that was printed on one side and serialised on the other differs in its keys alone.
    if len(texts) == 1 and texts[0][0] in "{[" and _is_printed_form(texts[0], given):
        return Found.WHOLE
    quoted = _quoted_words(texts, f" {' '.join(given)} ")
    if own and quoted == len(own):
        return Found.WHOLE
    if quoted >= 2 or (len(given) >= 2 and own[:2] == given[:2]):
        return Found.PART
    is_blank = is_placeholder(result) and _stems(given).isdisjoint(_stems(own))
    return Found.NOTHING if is_blank and own else Found.UNCLEAR


def is_placeholder(result: Sequence[str]) -> bool:
    """Whether it is blank, or a short note such as "[old result cleared]"."""
    words = "".join(_phrases(result)).split()
    is_note = len(words) <= _PLACEHOLDER_WORDS and _PLACEHOLDER.search(" ".join(words))
    return not words or bool(is_note)


def in_prompt(
    prompt: Iterable[str], texts: Sequence[str], known: Sequence[str], query: Sequence[str]
) -> Found:
    """How much of `texts` is in a prompt, apart from the passages that are `known` to be others."""
    prompt = list(prompt)
    sentences = _sentences_without(prompt, [*known, *query])
    joined = f" {' '.join(word for sentence in sentences for word in sentence)} "
    words = "".join(_phrases(texts)).split()
    quoted = _quoted_words(texts, joined)
    # Line numbers and the like break up a quotation, and leave out none of its words.
    if quoted >= max(_RUN, 0.8 * len(words)) and set(words) <= set(joined.split()):
        return Found.WHOLE
    if quoted >= _QUOTED_WORDS or quoted >= max(_RUN, len(words) / 2):
        return Found.PART
    if f" {' '.join(words[:3])} " in joined or any(map(_has_stand_in, prompt)):
        return Found.UNCLEAR
    return _resemblance(sentences, _stems(words), _stems("".join(_phrases(query)).split()))


def can_be_missed(texts: Sequence[str]) -> bool:
    """Whether it has enough words for their absence to mean something."""
    return len(_stems("".join(_phrases(texts)).split())) >= 2


def has_new_words(prompt: Iterable[str], known: Sequence[str]) -> bool:
    """Whether a prompt has a word that `known` lacks. Numbers, as of a clock, do not count."""
    old = _stems("".join(_phrases(known)).split())
    new = _stems("".join(_phrases(list(prompt))).split()) - old
    return any(stem.isalpha() for stem in new)


def forget() -> None:
    """Let go of the text that is cached."""
    _phrase.cache_clear()
    _sentences.cache_clear()


def _is_printed_form(printed: str, given: list[str]) -> bool:
    values = re.sub(r"""['"]?\w+['"]?\s*[:=]|\bNone\b|\w+\(""", " ", printed)
    return bool(words := _phrase(values).split()) and set(words) <= set(given)


def _resemblance(sentences: list[list[str]], stems: set[str], query: set[str]) -> Found:
    """How well a sentence would do as a summary of a text with these stems."""
    everywhere: set[str] = set()
    is_faint = False
    for sentence in sentences:
        own = _stems(sentence)
        shared = own & stems
        everywhere |= shared
        shorter = min(len(own), len(stems))
        if len(shared) >= max(3, shorter / 2):
            return Found.UNCLEAR
        is_faint |= len(shared) >= max(2, shorter / 4) or (shorter <= 2 and bool(shared - query))
    is_faint |= len(everywhere - query) >= max(2, len(stems) / 2)
    return Found.FAINT if is_faint else Found.NOTHING


def _has_stand_in(text: str) -> bool:
    return _STAND_IN.search(text.lower()) is not None


def _quoted_words(texts: Sequence[str], prompt: str) -> int:
    """How many words of `texts` the prompt quotes: a short text in full, a longer one in runs."""
    runs = set(_runs(prompt.split()))
    count = 0
    for phrase in _phrases(texts):
        words = phrase.split()
        if len(words) < _RUN:
            count += len(words) * (phrase in prompt)
        else:
            starts = [place for place, run in enumerate(_runs(words)) if run in runs]
            count += len({start + step for start in starts for step in range(_RUN)})
    return count


def _runs(words: list[str]) -> Iterable[tuple[str, ...]]:
    return zip(*(words[step:] for step in range(_RUN)), strict=False)


def _sentences_without(prompt: list[str], known: Sequence[str]) -> list[list[str]]:
    phrases = [phrase for phrase in _phrases(known) if len(phrase) > _DISTINCTIVE_CHARS]
    passages = "|".join(phrases)
    left = []
    for sentence in dict.fromkeys(each for text in prompt for each in _sentences(text)):
        if len(sentence) <= _DISTINCTIVE_CHARS or sentence not in passages:
            for phrase in phrases:
                sentence = sentence.replace(phrase, " ")
            left.append(sentence.split())
    return left


def _stems(words: Iterable[str]) -> set[str]:
    telling = (word for word in words if len(word) > 2 or not word.isascii() or _is_figure(word))
    return {word[:_STEM_CHARS] for word in telling} - _COMMON


def _is_figure(word: str) -> bool:
    return len(word) == 2 and word.isdigit()


def _phrases(texts: Sequence[str]) -> list[str]:
    return [phrase for phrase in map(_phrase, texts) if phrase]


@lru_cache(maxsize=256)
def _phrase(text: str) -> str:
    """Its words alone, in lower case, each between spaces."""
    return _spaced(_plain(text))


@lru_cache(maxsize=256)
def _sentences(text: str) -> list[str]:
    return list(filter(None, map(_spaced, _SENTENCE_END.split(_plain(text)))))


def _spaced(plain: str) -> str:
    words = (_ASCII_WORD if plain.isascii() else _WORD).findall(plain)
    return f" {' '.join(words)} " if words else ""


def _plain(text: str) -> str:
    """The text without the escapes of JSON, Python, HTML and URLs, and without bare tags."""
    if "\\" in text:
        text = _ESCAPES.sub(_unescaped, text)
    if "&" in text:
        text = html.unescape(html.unescape(text))
    if "<" in text:
        text = _TAG.sub(" ", text)
    return unicodedata.normalize("NFKC", unquote(text)).casefold()


def _unescaped(escapes: re.Match[str]) -> str:
    codes = re.findall("[ux]([0-9a-fA-F]+)", escapes[0])
    text = "".join(chr(int(code, 16)) for code in codes) or "\n"
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
