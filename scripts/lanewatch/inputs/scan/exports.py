"""The values that a script gives to the stack variable in its children's environment."""

import re
from collections import defaultdict
from collections.abc import Iterator

from lanewatch.inputs.scan.shapes import scripts
from lanewatch.inputs.scan.syntax import shell
from lanewatch.inputs.scan.syntax.bindings import bindings
from lanewatch.inputs.scan.syntax.tree import Syntax, parent_kind, unquote
from lanewatch.inputs.scan.syntax.values import literals

_EXPORTS = re.compile(r"export\s(?!\s*-n)|(declare|typeset|local)\s+-\w*x")
_PLAIN = re.compile(r"[^\s${}]+")


def exported(syntax: Syntax, variable: str) -> set[str]:
    values = _in_shell(syntax, variable) if syntax.name == "bash" else _in_code(syntax, variable)
    return set(filter(_PLAIN.fullmatch, values))


def in_script(script: str, variable: str) -> set[str]:
    return exported(Syntax(script, "bash"), variable) if variable in script else set()


def in_text(text: str, variable: str) -> set[str]:
    """For a file that cannot be parsed: assignments that start a line, in most languages' form."""
    assignment = rf"""
        ^[ \t]* (?: export[ ] | set[ ](?:-\w+[ ])? | \$env: | \$ENV\{{ | putenv\( ) ["']?
        {variable} ["'}}]* [ ]* (?:\|\||//)? [= ] [ ]* ["']? (?:\$\{{\w+:?[-=])? ([\w.-]+)
    """
    return set(re.findall(assignment, text, re.MULTILINE | re.VERBOSE))


def _in_shell(syntax: Syntax, variable: str) -> Iterator[str]:
    variables = defaultdict(list)
    given = []
    for name, value, node in shell.assignments(syntax):
        variables[name].append(value)
        if name == variable and parent_kind(node) == "command":
            given.append(value)
    if _marks_for_export(syntax, variable):
        given += variables[variable]
    for command in syntax.nodes("command", variable):
        words = shell.command_words(command)
        if script := shell.inner_script(words):
            yield from in_script(script, variable)
        given += _given_as_arguments(words, variable)
    for value in given:
        yield from shell.expand(value, variables)


def _marks_for_export(syntax: Syntax, variable: str) -> bool:
    for node in syntax.nodes("declaration_command", variable):
        if _EXPORTS.match(node.text()) and re.search(rf"\s{variable}(=|\s|$)", node.text()):
            return True
    settings = (" ".join(shell.command_words(node)) for node in syntax.nodes("command", "set"))
    return any(re.match(r"set (-[a-z]*a|.*-o allexport)", setting) for setting in settings)


def _given_as_arguments(words: list[str], variable: str) -> Iterator[str]:
    """As in `env V=x`, `docker run -e V=x` and `launchctl setenv V x`."""
    for at, word in enumerate(words):
        earlier = {before.rpartition("/")[2] for before in words[:at]}
        if earlier & shell.PRINTERS:
            return
        if match := re.fullmatch(rf"(--(?:set)?env=|-e)?{variable}=(.*)", word):
            takers = {"env", "sudo", "docker", "podman", "systemd-run", "set-environment"}
            if match[1] or earlier & takers:
                yield match[2]
        elif words[max(at - 2, 0) : at] == ["setenv", variable]:
            yield word


def _in_code(syntax: Syntax, variable: str) -> Iterator[str]:
    for binding in bindings(syntax, variable):
        if binding.name != variable or binding.is_variable:
            continue
        values = [binding.value]
        for name in re.findall(r"(?<![\w.'\"])[A-Za-z_]\w*(?=\)?$)", binding.value.text()):
            same = (other for other in bindings(syntax, name) if other.name == name)
            values += (constant.value for constant in same if constant.is_variable)
        yield from (unquote(literal) for value in values for literal in literals(value))
    if syntax.name == "go":
        for literal in syntax.nodes(syntax.grammar.literals, f'"{variable}='):
            yield unquote(literal).partition("=")[2]
    for _, script in scripts(syntax):
        yield from in_script(script, variable)
