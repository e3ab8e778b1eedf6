"""Small changes to compiled SQL: to the branches of a `case`, and to the terms of a condition."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from sqlparse import tokens
from sqlparse.lexer import tokenize


@dataclass
class Case:
    is_searched: bool = False  # `case when ...`, and not `case value when ...`
    edges: list[int] = field(default_factory=list)  # where each branch starts, and the last ends
    results: list[str] = field(default_factory=list)
    has_else: bool = False


def _words(sql):
    offset = 0
    for kind, text in tokenize(sql):
        if kind not in tokens.Whitespace and kind not in tokens.Comment:
            yield offset, text.lower()
        offset += len(text)


def _cases(sql):
    unclosed, previous = [], None
    for offset, word in _words(sql):
        if word == "case":
            unclosed.append(Case())
        elif word in ("when", "else", "end"):
            case = unclosed[-1]
            case.is_searched |= previous == "case"
            if not case.has_else:
                case.edges.append(offset)
            case.has_else |= word == "else"
            if word == "end":
                yield unclosed.pop()
        if previous == "then":
            unclosed[-2 if word == "case" else -1].results.append(word.strip("'"))
        previous = word


def mutants(sql, result):
    """`{name: SQL}` for the `case` that can give the literal `result`, if `sql` has one."""
    found = {}
    for case in _cases(sql):
        if not case.is_searched or result not in case.results:
            continue
        names = [
            f"{name} #{case.results[:n].count(name) + 1}" if name in case.results[:n] else name
            for n, name in enumerate(case.results)
        ]
        branches = list(zip(names, pairwise(case.edges), strict=True))
        for name, (start, end) in branches:
            found[f"drop {name}"] = sql[:start] + sql[end:]
        for (first, (start, middle)), (second, (_, end)) in pairwise(branches):
            swapped = f"{sql[middle:end]}\n{sql[start:middle]}"
            found[f"swap {first}, {second}"] = sql[:start] + swapped + sql[end:]
    return found


_MOMENT = r"timestamp '.*?'( /\* clock \*/)?"
_CLAUSE_ENDS = ("group by", "having", "order by", "union", "union all", "window", ")")


def _terms(words, start):
    """Each term of the condition that begins at `words[start]`: its bounds and neutral value."""
    bounds, joints, depth, is_between = [start], [], 0, False
    for place in range(start, len(words)):
        word = words[place][1]
        if depth == 0 and word in _CLAUSE_ENDS:
            break
        depth += (word in ("(", "case")) - (word in (")", "end"))
        if depth == 0 and word in ("and", "or") and not is_between:
            bounds += [place, place + 1]
            joints.append(word)
        if depth == 0 and word in ("between", "and"):
            is_between = word == "between"
    bounds.append(place)
    for number, (first, last) in enumerate(zip(bounds[::2], bounds[1::2], strict=True)):
        beside = joints[max(number - 1, 0) : number + 1]
        yield first, last, "false" if set(beside) == {"or"} else "true"
        if (words[first][1], words[last - 1][1]) == ("(", ")") and words[first + 1][1] != "select":
            yield from _terms(words, first + 1)


def condition_mutants(sql):
    """`{term: SQL without it}` for each term of each `where` and `having`."""
    words = [*_words(sql), (len(sql), ")")]
    found = {}
    for place, (_, word) in enumerate(words):
        if word in ("where", "having"):
            for first, last, neutral in _terms(words, place + 1):
                start, end = words[first][0], words[last][0]
                term = re.sub(_MOMENT, "TIME", " ".join(sql[start:end].split()))
                term = term.split(" --")[0]
                while term in found:
                    term += " again"
                found[term] = f"{sql[:start]} {neutral} {sql[end:]}"
    return found


# The mutants that only traces can tell from the original, by the model and a result of its `case`.
OF_OFFERS = {
    ("lane_liveness", "undeclared"): {
        "drop cant_tell/uninstrumented",
        "drop retired/withdrawn",
        "swap cant_tell/other_letter_case, cant_tell/uninstrumented",
    },
    ("int_lanewatch__lane_sources", "only_mentioned"): {
        "drop offered",
        "swap external, offered",
        "swap offered, not_scanned",
    },
}
