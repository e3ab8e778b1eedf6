"""Find a `case` in compiled SQL, and make each small change to the order of its branches."""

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
