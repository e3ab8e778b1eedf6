"""What is kept of the names, ids, folders and command lines in a coding agent's log."""

import re
import shlex
from functools import lru_cache
from itertools import groupby, pairwise

from lanewatch.inputs.load.names import digest, has_name_form, normal_name, without_secret

UNNAMED = "unnamed"

_NAME = re.compile(r"\w[\w.:@/+\[\]-]{0,99}( [\w.:+-]{1,30}){0,3}")
_ID = re.compile(r"[\w.:-]{1,128}", re.ASCII)
_HOME = re.compile(r"(?:/(?:home|users)/[^/]+|^/root|^~)$", re.IGNORECASE)
_PLUGIN = re.compile(r"/plugins/(?:cache/[^/]+|marketplaces(?:/[^/]+/\w*plugins)?)/([\w.-]+)")
_SENTENCE = re.compile(r"(?:[A-Z][a-z]+|[^\0-\x7f]\S*)(?:[ ,]|\.\.\.|$)")
_REDIRECT = re.compile(r"[\d&]?>>?&?\s*[\w./$~-]+")
_PROGRAM = re.compile(r"[A-Za-z][\w-]{0,39}", re.ASCII)
_SHELL_WORDS = frozenset({"if", "then", "else", "do", "!", "{", "env", "exec", "nohup", "run"})
_BUILT_IN = re.compile(
    r"\[\[?|[.:}]|test|command|which|cd|export|set|source|echo|printf|exit|true|fi|for|done|sleep"
)
_RUNNER = re.compile(r"(ba|z|da|pw)?sh|node|bunx?|deno|npx|tsx|python[\d.]*|uvx?|ruby|perl")


@lru_cache(maxsize=10_000)
def name_of(text: str | None) -> str | None:
    """None for what has not the form of a name."""
    name = normal_name(text or "")
    return without_secret(name) if _NAME.fullmatch(name) and has_name_form(name) else None


def lane_of(kind: str, name: str | None) -> str:
    return f"{kind}:{name_of(name) or UNNAMED}"


def server_lane(server: str) -> str:
    """A server goes by the spelling that it has in the names of its tools."""
    return (
        lane_of("mcp", re.sub(r"[^A-Za-z0-9_-]", "_", server)) if name_of(server) else "mcp:unnamed"
    )


@lru_cache(maxsize=10_000)
def tool_lane(tool: str) -> str:
    """All the tools of a server, which are named `mcp__SERVER__TOOL`, are one lane."""
    return server_lane(tool.split("__")[1]) if tool.startswith("mcp__") else lane_of("tool", tool)


def id_of(text: str) -> str:
    return text if _ID.fullmatch(text) else digest(ascii(text))


def project_of(folder: str) -> str:
    """The last part of the path. A worktree that the agent made belongs to its repository."""
    path = folder.replace("\\", "/").partition("/.claude/worktrees/")[0].rstrip("/")
    if _HOME.search(path):
        return "(home)"
    return name_of(path.rpartition("/")[2].lstrip(".")) or f"({UNNAMED} {digest(ascii(path))})"


@lru_cache(maxsize=1000)
def hook_name(command: str) -> str:
    """The plugin that the command lies in, or else the program that it runs. Never an argument."""
    if _SENTENCE.match(command):  # A log may give a hook's status text or prompt as its command.
        return UNNAMED
    plugin = _PLUGIN.search(command.replace("\\", "/"))
    return name_of(plugin[1] if plugin else _program(command[:10_000], depth=3)) or UNNAMED


def _program(script: str, depth: int) -> str | None:
    script = re.sub(r"\\(?=[\w.])", "/", _REDIRECT.sub(" ", script))
    lexer = shlex.shlex(script, posix=True, punctuation_chars="();|&\n")
    lexer.whitespace, lexer.whitespace_split = " \t\r", True
    try:
        groups = groupby(lexer, key=lambda word: not word.strip("();|&\n"))
        commands = [list(words) for is_between, words in groups if not is_between]
    except ValueError:
        return None
    for command in commands:
        words = [word for word in command if word not in _SHELL_WORDS]
        while words and re.match(r"\w+=", words[0]):
            del words[0]
        if words and not _BUILT_IN.fullmatch(words[0]):
            return _script_of(words, depth) or _stem(words[0])
    return None


def _script_of(words: list[str], depth: int) -> str | None:
    """What an interpreter runs. After an option that is not known, a word may be its value."""
    for before, word in pairwise(words):
        if before in ("-c", "-lc") and words[0].endswith("sh") and depth:
            return _program(word, depth - 1)
        if before not in ("-y", "-m", "-u") and not _RUNNER.fullmatch(_stem(before) or ""):
            break
        if not (word.startswith("-") or _RUNNER.fullmatch(word)):
            return _stem(word)
    return None


def _stem(path: str) -> str | None:
    default = re.sub(r"\$\{\w+:-([^}]*)\}", r"\1", path)
    stem = re.split("[.@]", default.rpartition("/")[2])[0]
    return stem if _PROGRAM.fullmatch(stem) and not _HOME.search(default) else None
