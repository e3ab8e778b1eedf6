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
_QUOTED_WORDS = 10
_DISTINCTIVE_CHARS = 12
_STEM_CHARS = 5
_SHORT_TEXT_STEMS = 12

_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_WORD = re.compile(f"[{_UNSPACED}]|[^\\W_{_UNSPACED}]+")
_ASCII_GAPS = {code: chr(code) if chr(code).isalnum() else " " for code in range(128)}
_ESCAPES = re.compile(r"(?:\\+u[0-9a-fA-F]{4}|\\+x[0-9a-fA-F]{2})+|\\+[nrt]")
_TAG = re.compile(r"</?[a-zA-Z][a-zA-Z0-9]*/?>")
_SENTENCE_END = re.compile(r"[.!?;]\s|[\n\u3002]")
_COMMON_WORDS = (
    "the and for are was were you your not but with this that from have has had will can they them"
    " their its our his her she what when which who how all any into than then there about would"
    " should been also does did being could may must only other some such these those more most"
    " each both where while after before over under out because very just"
)
_COMMON = {"", *(word[:_STEM_CHARS] for word in _COMMON_WORDS.split())}
_PLACEHOLDER = re.compile(
    r"\b(?:cleared|removed|omitted|elided|pruned|dropped|deleted|evicted|expired|discarded|stripped"
    r"|blanked|truncated|trimmed|compacted|empty|none|null|placeholder|unavailable|n a"
    r"|no (?:longer|output|result|content))\b"
)
_PLACEHOLDER_WORDS = 16
_SUMMARY = re.compile(r"summar\w*[^.\n]{0,40}[:>]")
_CUT = re.compile(r"truncated[^.\n]{0,30}\W*$")
_BASE_64 = re.compile(r"[a-z0-9+/]{60}")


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
    if len(texts) == 1 and len(text := texts[0]) >= _DISTINCTIVE_CHARS:
        for each in prompt:
            if text in each:
                return True
    return False


def holds(prompt: Sequence[str], texts: Sequence[str]) -> bool:
    """Whether the words of each of `texts` stand in `prompt`, in their order."""
    phrases = _phrases(texts)
    joined = "".join(map(_phrase, prompt))
    return bool(phrases) and all(phrase in joined for phrase in phrases)


def may_hold(text: str, texts: Sequence[str]) -> bool:
    """A quick test that spares `holds` a long text: are the longest words there at all?"""
    words = sorted(filter(str.isascii, _words(texts)), key=len)[-_RUN:]
    lowered = text.lower()
    return all(word in lowered for word in words)


def in_result(result: Sequence[str], texts: Sequence[str]) -> Found:
    """How much of a tool's result is in what a prompt gives under that call's id."""
    if result == texts or holds_exactly(result, texts) or holds(result, texts):
        return Found.WHOLE
    own, given = _words(texts), _words(result)
    # A result that was printed on one side and serialised on the other differs in its keys alone.
    if len(texts) == 1 and texts[0][0] in "{[" and _is_printed_form(texts[0], given):
        return Found.WHOLE
    count = _quoted_words(texts, f" {' '.join(given)} ")
    if own and count == len(own):
        return Found.WHOLE
    if count >= 2 or (len(given) >= 2 and own[:2] == given[:2]):
        return Found.PART
    is_blank = is_placeholder(result) and _stems(given).isdisjoint(_stems(own))
    return Found.NOTHING if is_blank and own else Found.UNCLEAR


def is_placeholder(result: Sequence[str]) -> bool:
    """Whether it is blank, or a short note such as "[old result cleared]"."""
    words = _words(result)
    is_note = len(words) <= _PLACEHOLDER_WORDS and _PLACEHOLDER.search(" ".join(words))
    return not words or bool(is_note)


def quoted(prompt: Sequence[str], texts: Sequence[str], known: Sequence[str]) -> Found:
    """How much of `texts` a prompt quotes, apart from passages that are `known` to be others."""
    words = _words(texts)
    opening = f" {' '.join(words[:3])} "
    related = _related(prompt, _stems(words), opening)
    joined = f" {' '.join(map(' '.join, _without(related, known)))} "
    count = _quoted_words(texts, joined)
    # Line numbers and the like break up a quotation, and leave out none of its words.
    if count >= max(_RUN, 0.8 * len(words)) and set(words) <= set(_words(prompt)):
        return Found.WHOLE
    if count >= max(_RUN, min(len(words) / 2, _QUOTED_WORDS)):
        return Found.PART
    is_begun = opening in joined and len(_stems(words[:3])) >= 2
    return Found.UNCLEAR if is_begun or any(map(_has_stand_in, prompt)) else Found.NOTHING


def reworded(
    prompt: Sequence[str], texts: Sequence[str], known: Sequence[str], query: Sequence[str] = ()
) -> Found:
    """How well a sentence of a prompt would do as a summary of `texts`."""
    stems, asked = _stems(_words(texts)), _stems(_words(query))
    found = Found.NOTHING
    for sentence in _without(_related(prompt, stems), [*known, *query]):
        own = _stems(sentence)
        shared, shorter = own & stems, min(len(own), len(stems))
        # A long text shares words with whatever is on its subject, so its likeness is only faint.
        if len(shared) >= max(3, 0.6 * shorter) and len(stems) <= _SHORT_TEXT_STEMS:
            return Found.UNCLEAR
        if len(shared) >= max(2, shorter / 3) or (shorter <= 2 and shared - asked):
            found = Found.FAINT
    return found


def can_be_missed(texts: Sequence[str]) -> bool:
    """Whether it has enough words for their absence to mean something."""
    return len(_stems(_words(texts))) >= 2


def has_new_words(prompt: Iterable[str], known: Sequence[str]) -> bool:
    """Whether a prompt has a word that `known` lacks. Numbers, as of a clock, do not count."""
    old = _stems(_words(known))
    new = _stems(_words(list(prompt))) - old
    return any(stem.isalpha() for stem in new)


def forget() -> None:
    """Let go of the text that is cached."""
    for cached in (_phrase, _sentences, _stem, _has_stand_in):
        cached.cache_clear()


def _is_printed_form(printed: str, given: list[str]) -> bool:
    values = re.sub(r"""['"]?\w+['"]?\s*[:=]|\bNone\b|\w+\(""", " ", printed)
    return bool(words := _phrase(values).split()) and set(words) <= set(given)


def _related(prompt: Sequence[str], stems: set[str], opening: str = "\0") -> list[str]:
    """The few sentences of a prompt that are worth a closer look."""
    return [
        sentence
        for text in prompt
        for sentence, own in _sentences(text)
        if (shared := len(own & stems))
        and (shared >= _RUN or 3 * shared >= min(len(own), len(stems)) or opening in sentence)
    ]


@lru_cache(maxsize=256)
def _has_stand_in(text: str) -> bool:
    """Whether a text shows signs of holding something in another form."""
    text = text.lower()
    long_words = (word for word in text.split() if len(word) >= 60)
    return bool(_SUMMARY.search(text) or _CUT.search(text) or any(map(_BASE_64.search, long_words)))


def _quoted_words(texts: Sequence[str], prompt: str) -> int:
    """How many words of `texts` the prompt quotes: a short text in full, a longer one in runs."""
    runs = set(_runs(prompt.split()))
    count = 0
    for phrase in _phrases(texts):
        words = phrase.split()
        if len(words) < _RUN:
            count += len(words) * (phrase in prompt)
        elif not runs.isdisjoint(_runs(words)):
            starts = [place for place, run in enumerate(_runs(words)) if run in runs]
            count += len({start + step for start in starts for step in range(_RUN)})
    return count


def _runs(words: list[str]) -> Iterable[tuple[str, ...]]:
    return zip(*(words[step:] for step in range(_RUN)), strict=False)


def _without(sentences: list[str], known: Sequence[str]) -> list[list[str]]:
    if not sentences:
        return []
    phrases = [phrase for phrase in _phrases(known) if len(phrase) > _DISTINCTIVE_CHARS]
    passages = "|".join(phrases)
    left = []
    for sentence in dict.fromkeys(sentences):
        if len(sentence) <= _DISTINCTIVE_CHARS or sentence not in passages:
            for phrase in phrases:
                sentence = sentence.replace(phrase, " ")
            left.append(sentence.split())
    return left


def _stems(words: Iterable[str]) -> set[str]:
    return set(map(_stem, words)) - _COMMON


@lru_cache(maxsize=65_536)
def _stem(word: str) -> str:
    """Its first letters. A word that is too short to tell anything has none."""
    is_telling = len(word) > 2 or not word.isascii() or (len(word) == 2 and word.isdigit())
    return word[:_STEM_CHARS] if is_telling else ""


def _words(texts: Sequence[str]) -> list[str]:
    return "".join(map(_phrase, texts)).split()


def _phrases(texts: Sequence[str]) -> list[str]:
    return [phrase for phrase in map(_phrase, texts) if phrase]


@lru_cache(maxsize=256)
def _phrase(text: str) -> str:
    """Its words alone, in lower case, each between spaces."""
    return _spaced(_plain(text))


@lru_cache(maxsize=256)
def _sentences(text: str) -> list[tuple[str, set[str]]]:
    """Each as a phrase, with its stems."""
    phrases = map(_spaced, _SENTENCE_END.split(_plain(text)))
    return [(phrase, _stems(phrase.split())) for phrase in phrases if phrase]


def _spaced(plain: str) -> str:
    words = plain.translate(_ASCII_GAPS).split() if plain.isascii() else _WORD.findall(plain)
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
