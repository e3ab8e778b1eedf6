"""Parse TOML, YAML and JSON into one kind of tree: every scalar is text, and keys may repeat."""

import json
import re
import tomllib
from dataclasses import dataclass
from typing import Any, TypeAlias

import yaml

from lanewatch.files.text import compose

MAX_DEPTH = 32
MAX_VALUES = 200_000
MAX_CHARACTERS = 10_000_000


@dataclass(frozen=True)
class Table:
    pairs: list[tuple[str, "Node"]]


Node: TypeAlias = "Table | list[Node] | str | None"


class RegistryError(Exception):
    """A cause and its fix. `read_registry` adds the file."""


_TOO_DEEP = f"it nests more than {MAX_DEPTH} levels deep, which is the limit. Flatten it."
# tomllib takes quadratic time over the parts of one key.
_KEY_PART = r"""(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+')[ \t]*+\.[ \t]*+"""
_DEEP_TOML_KEY = re.compile(rf"(?m)(?:^|[{{,])[ \t\[]*+(?:{_KEY_PART}){{{MAX_DEPTH}}}")
_YAML_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_YAML_NULL = "tag:yaml.org,2002:null"
_YAML_MERGE = "tag:yaml.org,2002:merge"


@dataclass
class _Allowance:
    """What a tree may still grow by. YAML's aliases can make a small file a huge one."""

    values: int = MAX_VALUES
    characters: int = MAX_CHARACTERS

    def spend(self, value: object) -> None:
        self.values -= 1
        self.characters -= len(value.value) if isinstance(value, yaml.ScalarNode) else 0
        if self.values < 0 or self.characters < 0:
            raise RegistryError(
                f"it expands to more than {MAX_VALUES:,} values or {MAX_CHARACTERS:,} characters, "
                "which is the limit. Shorten it."
            )


def parse_toml(text: str) -> Node:
    if _DEEP_TOML_KEY.search(text):
        raise RegistryError(_TOO_DEEP)
    try:
        return _tree(tomllib.loads(text), _Allowance())
    except RecursionError as error:
        raise RegistryError(_TOO_DEEP) from error
    except ValueError as error:
        raise RegistryError(f"it is not valid TOML: {error}. Mend that line.") from error


def parse_json(text: str) -> Node:
    try:
        value = json.loads(
            text.rstrip() or "null", object_pairs_hook=Table, parse_int=str, parse_float=str
        )
    except RecursionError as error:
        raise RegistryError(_TOO_DEEP) from error
    except ValueError as error:
        raise RegistryError(f"it is not valid JSON: {error}. Mend that line.") from error
    return _tree(value, _Allowance())


def parse_yaml(text: str) -> Node:
    """Stops at YAML's nodes, before `no` becomes false, `007` seven, or a repeated key is lost."""
    try:
        _check_yaml_depth(text)
        return _tree(yaml.compose(text, _YAML_LOADER), _Allowance())
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        where = f" (at line {mark.line + 1}, column {mark.column + 1})" if mark else ""
        problem = getattr(error, "problem", "it holds a control character")
        raise RegistryError(f"it is not valid YAML: {problem}{where}. Mend that line.") from error


def _check_yaml_depth(text: str) -> None:
    """The composer recurses in C, where too deep a document would crash the process."""
    depth = 0
    for event in yaml.parse(text, _YAML_LOADER):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_DEPTH:
            raise RegistryError(_TOO_DEEP)


def _tree(value: Any, allowance: _Allowance, depth: int = 0) -> Node:
    if depth > MAX_DEPTH:
        raise RegistryError(_TOO_DEEP)
    allowance.spend(value)

    def child(item: Any) -> Node:
        return _tree(item, allowance, depth + 1)

    def name(key: yaml.Node) -> str:
        allowance.spend(key)
        return _yaml_key(key)

    match value:
        case None:
            return None
        case bool():
            return str(value).lower()
        case yaml.ScalarNode():
            return None if value.tag == _YAML_NULL else _text(value.value)
        case list(items) | yaml.SequenceNode(value=items):
            return [child(item) for item in items]
        case dict():
            return Table([(_text(key), child(item)) for key, item in value.items()])
        case Table(pairs):
            return Table([(_text(key), child(item)) for key, item in pairs])
        case yaml.MappingNode(value=pairs):
            own = [(name(key), child(item)) for key, item in pairs if key.tag != _YAML_MERGE]
            return _merged(own, [child(item) for key, item in pairs if key.tag == _YAML_MERGE])
        case _:
            return _text(value)


def _text(value: object) -> str:
    return compose(str(value)).strip()


def _yaml_key(key: yaml.Node) -> str:
    if not isinstance(key, yaml.ScalarNode):
        line = key.start_mark.line + 1
        raise RegistryError(f"a key on line {line} is not text. Put quotes around the value.")
    return _text(key.value)


def _merged(own: list[tuple[str, Node]], bases: list[Node]) -> Table:
    """YAML's `<<`: a mapping's own keys win, then those of the earlier base."""
    pairs = list(own)
    taken = {key for key, _ in own}
    for base in (b for item in bases for b in (item if isinstance(item, list) else [item])):
        if isinstance(base, Table):
            pairs += [(key, item) for key, item in base.pairs if key not in taken]
            taken.update(key for key, _ in base.pairs)
    return Table(pairs)
