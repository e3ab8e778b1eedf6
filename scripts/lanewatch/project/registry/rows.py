"""Turn entries into the rows of their seeds. What is odd but readable is left for SQL to judge."""

import re
from collections.abc import Callable, Iterator

from lanewatch.files.flags import parse_flag
from lanewatch.files.seeds import SeedRow
from lanewatch.project.registry.entries import Entry
from lanewatch.project.registry.tree import RegistryError, Table, parse_json

Rows = Iterator[tuple[str, SeedRow]]

_WHOLE_NUMBER = re.compile(r"([1-9]\d{0,2}(?:[,._'\s]\d{3})+|\d+)(?:[.,]00?)?")


def _lane(entry: Entry) -> Rows:
    row = {
        "lane": entry.name,
        "emits": (_text(entry, "emits") or "log").lower(),
        "budget": _count(entry, "budget"),
        "trust": _text(entry, "trust"),
        "priority": _text(entry, "priority"),
        "injector": _text(entry, "injector"),
    }
    owner = _text(entry, "owner")
    yield "lanes", row | ({"owner": owner} if owner else {})


def _process(entry: Entry) -> Rows:
    row = {
        "process": entry.name,
        "kind": _text(entry, "kind"),
        "port": _count(entry, "port"),
        "port_env": _text(entry, "port_env"),
        "is_optional": _flag(entry, "optional"),
    }
    yield "processes", row


def _stack(entry: Entry) -> Rows:
    stack = entry.name
    lanes = {key: _names(entry, key) for key in ("lanes_on", "lanes_off")}
    declared = {f"has_{key}": str(names is not None).lower() for key, names in lanes.items()}
    yield "stacks", {"stack": stack, "exec_world": _text(entry, "exec_world"), **declared}
    for key, is_optional in (("processes", "false"), ("optional", "true")):
        for name in _names(entry, key) or []:
            yield "stack_processes", {"stack": stack, "process": name, "is_optional": is_optional}
    for key, names in lanes.items():
        for name in names or []:
            yield "stack_lanes", {"stack": stack, "lane": name, "listed_in": key}
    for name in _names(entry, "entrypoints") or []:
        yield "stack_entrypoints", {"stack": stack, "entrypoint": name}


ROWS_OF: dict[str, Callable[[Entry], Rows]] = {
    "lanes": _lane,
    "processes": _process,
    "stacks": _stack,
}


def _text(entry: Entry, key: str) -> str | None:
    value = entry.fields.get(key)
    if isinstance(value, Table):
        raise RegistryError(f"`{key}` of {entry.name!r} is a table. Give it one value.")
    if isinstance(value, list):
        value = ", ".join(_names(entry, key) or [])
    return value or None


def _count(entry: Entry, key: str) -> str | None:
    """A whole number loses a spreadsheet's formatting: `2,000` and `2000.0` are both `2000`."""
    text = _text(entry, key)
    if number := _WHOLE_NUMBER.fullmatch(text or ""):
        return "".join(str(int(digit)) for digit in number[1] if digit.isdecimal())
    return text


def _flag(entry: Entry, key: str) -> str:
    text = (_text(entry, key) or "false").lower()
    if (flag := parse_flag(text)) is None:
        raise RegistryError(f"`{key}` of {entry.name!r} is {text!r}. Write true or false.")
    return str(flag).lower()


def _names(entry: Entry, key: str) -> list[str] | None:
    """A list, or a cell that holds one. None is an absent list, which is not an empty one."""
    value = entry.fields.get(key)
    if value is None or value == "":
        return None
    if isinstance(value, str) and value.startswith('["'):
        value = parse_json(value)
    if isinstance(value, str):
        inside = value[1:-1] if value[0] + value[-1] == "[]" else value
        return [name for part in re.split(r"[,;|\n]", inside) if (name := part.strip(" '"))]
    if isinstance(value, list) and all(isinstance(name, str) for name in value):
        return [str(name) for name in value if name]
    raise RegistryError(f"`{key}` of {entry.name!r} is not a list of names. Write it as one.")
