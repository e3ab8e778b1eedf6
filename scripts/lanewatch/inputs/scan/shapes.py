"""The shapes in which code starts something that outlives it."""

import re
import shlex
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ast_grep_py import SgNode

from lanewatch.inputs.scan.syntax import shell
from lanewatch.inputs.scan.syntax.bindings import bindings
from lanewatch.inputs.scan.syntax.calls import Call
from lanewatch.inputs.scan.syntax.names import fold, word_set
from lanewatch.inputs.scan.syntax.tree import Syntax, is_literal, line_of, parts, unquote

_DETACHERS = word_set("nohup setsid disown daemonize")
_SUBCOMMANDS = word_set("launchctl systemctl docker docker-compose pm2")
_STARTS = {
    "launchctl load",
    "launchctl bootstrap",
    "launchctl kickstart",
    "systemctl start",
    "systemctl enable",
    "docker run",
    "docker compose up",
    "pm2 start",
}
_TAKES_VALUE = word_set("""
    -c -f -H -M -p --config --context --env-file --file --host --profile --project-directory
    --project-name
""")
_FLAGS = {
    "detached": "detached: true",
    "start_new_session": "start_new_session=True",
    "Setsid": "setsid",
}
# Calls that run a command, by their name in lower case without underscores.
_RUNNERS = word_set("""
    $ call checkcall checkoutput command commandcontext createsubprocessexec createsubprocessshell
    exec execa execasync execfile execfilesync execsync popen processbuilder run sh spawn spawnsync
    system
""")
_LISTS = word_set("list tuple array array_expression array_literal reference_expression")
_HINTS = (*_DETACHERS, *_SUBCOMMANDS, *_FLAGS)


class Launch(NamedTuple):
    line: int
    shape: str


def could_launch(text: str) -> bool:
    return any(hint in text for hint in _HINTS)


def first_launch(syntax: Syntax) -> Launch | None:
    return min(_launches(syntax), key=lambda launch: launch.line, default=None)


def in_script(script: str, line: int) -> Launch | None:
    """The first launch in a command that a file holds as text, on that line of the file."""
    launch = first_launch(Syntax(script, "bash")) if could_launch(script) else None
    return launch and Launch(line, launch.shape)


def _launches(syntax: Syntax) -> Iterator[Launch]:
    if syntax.name == "bash":
        for command in syntax.nodes("command"):
            shape = could_launch(command.text()) and _shape(shell.command_words(command))
            if shape and not shell.is_misread_prose(command, syntax):
                yield Launch(line_of(command), shape)
        return
    for flag, shape in _FLAGS.items():
        for binding in bindings(syntax, flag):
            is_on = binding.name == flag and binding.value.text().lower() == "true"
            if is_on and binding.node.kind() in ("pair", "keyword_argument", "keyed_element"):
                yield Launch(line_of(binding.node), shape)
    for binding in bindings(syntax, "preexec_fn"):
        if binding.value.text().endswith("setsid"):
            yield Launch(line_of(binding.node), "setsid")
    for name in ("setsid", "daemonize"):
        for call in map(Call.of, syntax.nodes(syntax.grammar.calls, name)):
            if call.name.lower() == name:
                yield Launch(line_of(call.node), name)
    for line, script in scripts(syntax):
        if launch := in_script(script, line):
            yield launch


def scripts(syntax: Syntax) -> Iterator[tuple[int, str]]:
    """The commands that code hands to a shell or a new process, each with its line."""
    for node in syntax.nodes("subshell"):
        yield line_of(node), node.text().removeprefix("%x")[1:-1]
    for call in map(Call.of, syntax.nodes(syntax.grammar.calls)):
        name = fold(call.name)
        if name in _RUNNERS or call.callee.endswith("Command::new"):
            given = call.arguments[1:] if name == "commandcontext" else call.arguments
            words = [word for value in given + _chained(call) for word in _words(value, syntax)]
            if words:
                yield line_of(call.node), words[0] if " " in words[0] else shlex.join(words)


def _chained(call: Call) -> list[SgNode]:
    """The arguments that Rust adds with `.arg(...)` and `.args(...)`."""
    added = []
    for above in call.node.ancestors() if call.name == "new" else ():
        if above.kind() not in ("field_expression", "call_expression"):
            break
        if above.kind() == "call_expression" and (link := Call.of(above)).name in ("arg", "args"):
            added += link.arguments
    return added


def _words(value: SgNode, syntax: Syntax | None) -> list[str]:
    """With `syntax`, a variable stands for the first value that the file gives it."""
    if is_literal(value):
        return [unquote(value)]
    if value.kind() in _LISTS:
        return [word for part in parts(value) for word in _words(part, None)]
    if value.kind() in ("binary_expression", "binary_operator"):
        while value.kind() in ("binary_expression", "binary_operator"):
            value = parts(value)[0]
        return _words(value, None)
    if syntax and value.kind() == "identifier":
        for binding in bindings(syntax, value.text()):
            if binding.name == value.text() and binding.is_variable:
                return _words(binding.value, None)
    return ["_"]


def _shape(words: Sequence[str]) -> str | None:
    if script := shell.inner_script(words):
        launch = in_script(script, 1)
        return launch.shape if launch else None
    program, *arguments = shell.unwrap(words) or [""]
    if program in _DETACHERS:
        return None if arguments[:1] in (["--help"], ["--version"]) else program
    if program not in _SUBCOMMANDS:
        return None
    operands = (
        word
        for before, word in zip(["", *arguments], arguments, strict=False)
        if before not in _TAKES_VALUE and not re.match(r"[-$]|container$", word)
    )
    command = " ".join([program.replace("-", " "), *operands, ""])
    return next((start for start in _STARTS if command.startswith(f"{start} ")), None)
