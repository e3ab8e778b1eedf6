"""Find a registry's entries in a tree, whichever natural layout it has."""

from dataclasses import dataclass

from lanewatch.files.header import column_key
from lanewatch.project.registry.tree import Node, RegistryError, Table


@dataclass(frozen=True)
class Kind:
    plural: str
    singular: str
    fields: frozenset[str]

    @property
    def name_keys(self) -> tuple[str, ...]:
        """The keys that can hold an entry's name, the likeliest first."""
        return (self.singular, f"{self.singular}_name", "name", f"{self.singular}_id", "id")


def _kind(plural: str, singular: str, fields: str) -> tuple[str, Kind]:
    return plural, Kind(plural, singular, frozenset(fields.split()))


KINDS = dict(
    [
        _kind("lanes", "lane", "emits budget trust priority injector owner"),
        _kind("stacks", "stack", "processes optional lanes_on lanes_off exec_world entrypoints"),
        _kind("processes", "process", "kind port port_env optional"),
    ]
)

_ALIASES = {"is_optional": "optional", "entry_points": "entrypoints", "entrypoint": "entrypoints"}
_ABOUT_THE_FILE = {"schema_version", "version", "$schema", "title", "description"}
_SECTIONS = {name for kind in KINDS.values() for name in (kind.plural, kind.singular)}


@dataclass(frozen=True)
class Entry:
    name: str
    fields: dict[str, Node]


def field_key(key: str) -> str:
    key = column_key(key).replace("-", "_")
    return _ALIASES.get(key, key)


def find_entries(kind: Kind, document: Node) -> list[Entry]:
    """Every entry in the file's order, repeats included."""
    entries = [entry for part in _sections(kind, document) for entry in _entries(kind, part)]
    for entry in entries:
        if entry.name.lower() == "null":
            raise RegistryError(f"dbt reads the name {entry.name!r} as no value. Rename it.")
    return entries


def _sections(kind: Kind, document: Node) -> list[Node]:
    """The parts under the kind's own name, or else the whole document if it is made of entries."""
    if isinstance(document, str):
        raise _unrecognised(kind)
    if not isinstance(document, Table):
        return [document]
    own = (kind.plural, kind.singular)
    if sections := [value for key, value in document.pairs if field_key(key) in own]:
        return sections
    rest = [
        (key, value)
        for key, value in document.pairs
        if isinstance(value, Table) or field_key(key) not in _ABOUT_THE_FILE
    ]
    if not _are_entries(kind, rest):
        raise _unrecognised(kind)
    return [Table(rest)]


def _are_entries(kind: Kind, pairs: list[tuple[str, Node]]) -> bool:
    """Names with tables of this kind's fields: not another registry, nor some other settings."""
    if any(field_key(key) in _SECTIONS or isinstance(value, str | list) for key, value in pairs):
        return False
    used = {field_key(key) for _, v in pairs if isinstance(v, Table) for key, _ in v.pairs}
    return used <= _ABOUT_THE_FILE or bool(used & kind.fields)


def _entries(kind: Kind, section: Node) -> list[Entry]:
    if section is None:
        return []
    if isinstance(section, list):
        return [_listed(kind, item, number) for number, item in enumerate(section, 1)]
    if isinstance(section, str):
        raise _unrecognised(kind)
    if name := _own_name(kind, section):
        return [_entry(kind, name, section)]
    return [_entry(kind, key, body) for key, body in section.pairs]


def _listed(kind: Kind, item: Node, number: int) -> Entry:
    match item:
        case str() if item:
            return Entry(item, {})
        case Table() if name := _own_name(kind, item):
            return _entry(kind, name, item)
        case Table([(key, Table() | None as body)]) if field_key(key) not in kind.name_keys:
            return _entry(kind, key, body)
    raise RegistryError(f"{kind.singular} number {number} has no name. Give it a `name`.")


def _own_name(kind: Kind, table: Table) -> str | None:
    """The first name key that the table has decides: an empty name is not replaced by an id."""
    values = {field_key(key): value for key, value in table.pairs}
    name = next((values[key] for key in kind.name_keys if key in values), None)
    return name if isinstance(name, str) else None


def _entry(kind: Kind, name: str, body: Node) -> Entry:
    if not name:
        raise RegistryError(f"a {kind.singular} has an empty name. Name it, or remove it.")
    if isinstance(body, str | list):
        raise RegistryError(
            f"{kind.singular} {name!r} holds a bare value, which could mean any field. "
            f"Give it a table of fields ({', '.join(sorted(kind.fields))}), or nothing."
        )
    fields: dict[str, Node] = {}
    for written, value in body.pairs if body else []:
        key = field_key(written)
        if key in fields and fields[key] != value:
            raise RegistryError(f"{kind.singular} {name!r} sets `{key}` twice. Remove one.")
        if key in kind.fields or key in kind.name_keys:
            fields[key] = value
    return Entry(name, fields)


def _unrecognised(kind: Kind) -> RegistryError:
    return RegistryError(
        f"no {kind.plural} are recognised in it. Check that it is the right file, and list them "
        f"under `{kind.plural}`, each as a name or as a table with a `name`."
    )
