"""Count the words of a fetched text that a prompt holds, in any language and however escaped."""

import html
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, pairwise
from urllib.parse import unquote

Run = tuple[str, ...]

_RUN_WORDS, _RUN_LETTERS = 4, 12
"""A run is so many words in a row, or so many letters of a script that has no spaces."""
_KEY_CHARS = 5
_CACHED_CHARS = 500_000

_UNSPACED = re.compile(
    "[\u0e00-\u109f\u1780-\u17ff\u3040-\u9fff\uac00-\ud7af\U00020000-\U0003ffff]"
)
_ESCAPES = re.compile(r"\\\\*(?:(u[\da-fA-F]{4}|x[\da-fA-F]{2}|U000[\da-fA-F]{5})|[nrtbf]|)")
_TAG = re.compile(r"</?[a-zA-Z][a-zA-Z0-9]*/?>")
_SIGN, _POINT = re.compile(r"-(?<![\w-]-)\$?(?=\.?\d)"), re.compile(r"\.(?=\d)(?<![^\d N]\.)")
_NO_FRACTION = re.compile(r"P0+\b")
_LINE_NUMBER = re.compile(r"\n *\d+(?=\W)")
_SENTENCE_END = re.compile(r"\.\s|[\n!?;\u061f\u0964\u3002]")


class _Letters(dict[int, str]):
    """For `str.translate`: keeps what words and numbers are made of, and makes the rest a gap."""

    def __missing__(self, code: int) -> str:
        char, category = chr(code), unicodedata.category(chr(code))
        if category[0] in "LMN" and not 0xFE00 <= code <= 0xFE0F:
            self[code] = f" {char} " if _UNSPACED.match(char) else char
        else:
            self[code] = "$" if category == "Sc" else " "
        return self[code]


_LETTERS = _Letters({ord("."): ".", ord("-"): "-", ord("\u2212"): "-"})


def _plain(text: str) -> str:
    """In lower case, without the escapes of JSON, Python, HTML and URLs, and without bare tags."""
    for _ in range(4):  # One escape can be inside another.
        before = text
        text = html.unescape(unquote(text))
        if "\\" in text:
            text = _ESCAPES.sub(_unescaped, text)
            text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        if text == before:
            break
    return unicodedata.normalize("NFKC", _TAG.sub(" ", text)).casefold()


def _unescaped(escape: re.Match[str]) -> str:
    return chr(int(escape[1][1:], 16)) if escape[1] else "\n" if escape[0][-1] != "\\" else " "


def _words(plain: str) -> list[str]:
    """A number keeps its sign and its point, as the capitals N and P that no other word has."""
    text = _POINT.sub("P", _SIGN.sub("N", f" {plain}".translate(_LETTERS)))
    text = _NO_FRACTION.sub("", text) if "P0" in text else text
    return text.replace(".", " ").replace("-", " ").replace("$", " ").split()


def _runs(words: list[str], length: int) -> Iterator[Run]:
    return zip(*[words[step:] for step in range(length)], strict=False)


class Text:
    """A text taken apart. Get one from `read`."""

    def __init__(self, text: str) -> None:
        self._plain = _plain(text)
        self.words = words = _words(self._plain)
        self._is_unspaced = not self._plain.isascii() and 2 * len(words) > sum(map(len, words))
        self.run_length = min(len(words), _RUN_LETTERS if self._is_unspaced else _RUN_WORDS)
        self._runs: dict[int, set[Run]] = {}

    def runs(self, length: int) -> set[Run]:
        """Line numbers break up a quotation, so it is also read without them."""
        if length not in self._runs:
            self._runs[length] = runs = set(_runs(self.words, length))
            unnumbered, lines = _LINE_NUMBER.subn("\n", self._plain)
            runs.update(_runs(_words(unnumbered), length) if lines else ())
        return self._runs[length]

    @cached_property
    def keys(self) -> set[str]:
        """The starts of its longer words: in any language the commonest words are the shortest."""
        keys = {word[:_KEY_CHARS] for word in self.words if len(word) > 3}
        if not self._plain.isascii():
            keys.update(word for word in self.words if len(word) == 3 and not word.isascii())
            keys.update(filter(_is_pair, map("".join, pairwise(self.words))))
        return keys

    @cached_property
    def longest_word(self) -> int:
        return max(map(len, self.words), default=0)

    @cached_property
    def sentences(self) -> list["Text"]:
        return [Text(part) for part in dict.fromkeys(_SENTENCE_END.split(self._plain)) if part]

    def quoted_in(self, prompt: "Texts", known: "Texts | None" = None) -> list[str]:
        """Its words that stand in a run which `prompt` holds, and which is not `known` already."""
        words, length = self.words, self.run_length
        held = prompt.runs(length).intersection(_runs(words, length))
        if held and known:
            held -= known.runs(length)
        if not held:
            return []
        starts = [place for place, run in enumerate(_runs(words, length)) if run in held]
        ends = [*starts[1:], len(words)]
        spans = (words[a : min(a + length, b)] for a, b in zip(starts, ends, strict=True))
        return list(chain.from_iterable(spans))


def _is_pair(letters: str) -> bool:
    """Two letters stand for a word where there are no spaces. Hiragana mostly spell endings."""
    is_unspaced = len(letters) == 2 and all(map(_UNSPACED.match, letters))
    return is_unspaced and not all("\u3040" <= letter <= "\u309f" for letter in letters)


class _Cache(dict[str, Text]):
    """Each prompt repeats the last one, so a text is taken apart once."""

    chars = 0

    def __missing__(self, text: str) -> Text:
        self.chars += len(text) + 100
        if self.chars > _CACHED_CHARS:
            self.clear()
            self.chars = len(text)
        return self.setdefault(text, Text(text))


_CACHE = _Cache()
read, forget = _CACHE.__getitem__, _CACHE.clear


class Texts:
    """Texts in which to look, or to look for. They are taken apart only if that is needed."""

    def __init__(self, texts: Iterable[str]) -> None:
        self.texts = list(texts)
        self._runs: dict[int, set[Run]] = {}

    @cached_property
    def parts(self) -> list[Text]:
        return list(map(read, self.texts))

    def runs(self, length: int) -> set[Run]:
        if length not in self._runs:
            each = [part.runs(length) for part in self.parts]
            self._runs[length] = each[0] if len(each) == 1 else set().union(*each)
        return self._runs[length]

    @cached_property
    def keys(self) -> set[str]:
        each = [part.keys for part in self.parts]
        return each[0] if len(each) == 1 else set().union(*each)

    @property
    def words(self) -> int:
        return sum([len(part.words) for part in self.parts])

    @cached_property
    def word_counts(self) -> Counter[str]:
        return Counter(chain.from_iterable(part.words for part in self.parts))

    def quoted_in(self, prompt: "Texts", known: "Texts | None" = None) -> int:
        """How many of the words `prompt` quotes. A number counts only as often as it is there."""
        quoted = [word for part in self.parts for word in part.quoted_in(prompt, known)]
        if not quoted:
            return 0
        numbers = Counter(word for word in quoted if word[-1].isdigit())
        held = prompt.word_counts
        return len(quoted) - sum(max(count - held[word], 0) for word, count in numbers.items())

    def closest_sentence(self, keys: set[str]) -> tuple[int, int]:
        """Of the sentence that is most like a text: the keys that they share, and all its own."""
        likenesses = [
            (shared / (min(len(sentence.keys), len(keys)) + 1), shared, len(sentence.keys))
            for part in self.parts
            if not part.keys.isdisjoint(keys)
            for sentence in part.sentences
            if (shared := len(sentence.keys & keys))
        ]
        return max(likenesses)[1:] if likenesses else (0, 0)

    def without(self, known: "Texts") -> "Texts":
        """What is left when the `known` texts go, and the sentences that quote them."""
        left = []
        for text in self.texts:
            for each in known.texts:
                text = text.replace(each, "\n") if each == text or len(each) > 12 else text
            if text.strip() and known.texts and _quotes(part := read(text), known):
                text = "\n".join(s._plain for s in part.sentences if not _quotes(s, known))
            left.append(text)
        return Texts(filter(str.strip, left))


def _quotes(text: Text, known: Texts) -> bool:
    length = max(text.run_length, _RUN_WORDS)
    return not text.runs(length).isdisjoint(known.runs(length))


def holds_copy(prompt: Iterable[str], texts: Sequence[str]) -> bool:
    """A quick way to see that nothing is missing. A number at either end must end there."""
    text = texts[0] if len(texts) == 1 else ""
    for each in prompt if text else ():
        if (start := each.find(text)) >= 0:
            before, after = each[start - 1 : start], each[start + len(text) :][:2]
            is_clear_before = text[0] not in "0123456789." or not before.strip("\n \t>\"':")
            return is_clear_before and not (text[-1].isdigit() and after.lstrip(".")[:1].isdigit())
    return False
