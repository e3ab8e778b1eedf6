"""A shell script's commands, as lists of words."""

import re
from collections.abc import Iterator, Mapping, Sequence

from ast_grep_py import SgNode

from lanewatch.inputs.scan.syntax.names import word_set
from lanewatch.inputs.scan.syntax.tree import Syntax, parts

PRINTERS = word_set("echo printf print")
_WRAPPERS = word_set("""
    builtin caffeinate command doas env exec gosu ionice nice npx retry run stdbuf sudo time
    timeout xargs
""")
_TAKES_VALUE = word_set("-u -g --user --group")
_DEFAULT = re.compile(r"\$\{\w+:?[-=](.*)\}")
_VARIABLE = re.compile(r"\$\{?(\w+)\}?")
_SUBSTITUTION = re.compile(r"\$\(.*\)|`.*`", re.DOTALL)


def bare(word: str) -> str:
    return word.replace('"', "").replace("'", "")


def word_of(node: SgNode) -> str:
    text = node.text()
    return text[1:-1] if node.kind() in ("string", "raw_string") else bare(text)


def word_nodes(command: SgNode) -> list[SgNode]:
    return [*command.field_children("name"), *command.field_children("argument")]


def command_words(command: SgNode) -> list[str]:
    return [word_of(node) for node in word_nodes(command)]


def unwrap(words: Sequence[str]) -> list[str]:
    """The command that `sudo -u app env A=1 /usr/bin/nohup x` comes to: `nohup x`."""
    at = 0
    while at < len(words):
        word = words[at]
        program = word.rpartition("/")[2]
        if word == "command" and words[at + 1 : at + 2] in (["-v"], ["-V"]):
            break
        is_prefix = re.match(r"-|\d|\w+=|\$\{?\w*sudo", word, re.IGNORECASE)
        if not is_prefix and program not in _WRAPPERS:
            return [program, *words[at + 1 :]]
        at += 2 if word in _TAKES_VALUE else 1
    return []


def inner_script(words: Sequence[str]) -> str | None:
    """The script in `bash -c SCRIPT`, `eval SCRIPT`, `ssh HOST SCRIPT` or `run SCRIPT`."""
    if len(words) == 2 and words[0] == "run":
        return words[1]
    program, *arguments = unwrap(words) or [""]
    if program == "eval":
        return " ".join(arguments)
    if program == "ssh":
        return arguments[-1] if len(arguments) > 1 else None
    if program in ("sh", "bash", "zsh", "dash", "su", "runuser", "flock"):
        for flag, script in zip(arguments, arguments[1:], strict=False):  # noqa: RUF007
            if re.fullmatch(r"-[a-z]*c", flag):
                return script
    return None


def assignments(syntax: Syntax) -> Iterator[tuple[str, str, SgNode]]:
    """Each `NAME=value` and `${NAME:=value}`."""
    for node in syntax.nodes("variable_assignment"):
        name, operator, value = node.text().partition("=")
        if operator and not name.endswith("+"):
            yield name, bare(value), node
    for node in syntax.nodes("expansion", "="):
        if match := re.fullmatch(r"\$\{(\w+):?=(.*)\}", node.text()):
            yield match[1], bare(match[2]), node


def expand(value: str, variables: Mapping[str, Sequence[str]]) -> set[str]:
    """The texts that a value comes to when the caller sets nothing; none if it is computed."""
    found, seen, pending = set(), set(), [bare(value)]
    while pending:
        text = pending.pop()
        if text in seen or _SUBSTITUTION.search(text):
            continue
        seen.add(text)
        if default := _DEFAULT.fullmatch(text):
            pending.append(default[1])
        elif variable := _VARIABLE.fullmatch(text):
            pending += variables.get(variable[1], ())
        elif text and "$" not in text:
            found.add(text)
    return found


def printer_of(node: SgNode) -> SgNode | None:
    """The `echo` or `printf` command that has this node in an argument."""
    for above in node.ancestors():
        if above.kind() == "command":
            return above if PRINTERS.intersection(command_words(above)[:1]) else None
    return None


def is_misread_prose(node: SgNode, syntax: Syntax) -> bool:
    """After a quote that the parser misreads, the text of a later `echo` looks like commands."""
    if not syntax.has_errors:
        return False
    start = node.range().start.index
    before = syntax.text[syntax.text.rfind("\n", 0, start) + 1 : start]
    return bool(re.match(r"\s*(#|echo\s|printf\s)", before))


def is_captured(command: SgNode) -> bool:
    """Whether what it prints goes to a file or another program, and not to a person."""
    holder = command.parent()
    if holder and holder.kind() == "redirected_statement":
        return not parts(holder)[-1].text().endswith(("&2", "/dev/stderr"))
    return bool(holder and holder.kind() in ("pipeline", "command_substitution"))
