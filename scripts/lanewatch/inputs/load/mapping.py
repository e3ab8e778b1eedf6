"""Match a role's settings to the tables and columns that a store really has."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from lanewatch.errors import LanewatchError
from lanewatch.inputs.load.shapes import IS_SHORT, SLICE
from lanewatch.inputs.load.store_settings import with_settings
from lanewatch.inputs.roles import is_extra, named, recognised
from lanewatch.inputs.stores.base import Selection, Source, Store, matching
from lanewatch.inputs.stores.faults import MissingTableError
from lanewatch.inputs.stores.sql import enclosed, identifier
from lanewatch.project.package import macro_value


class Status(StrEnum):
    LOADED = "loaded"
    NOT_CONFIGURED = "not_configured"
    STORE_MISSING = "store_missing"
    TABLE_MISSING = "table_missing"
    COLUMN_MISSING = "column_missing"


@dataclass(frozen=True)
class Input:
    """What was found for a role. It has a `selection` exactly when it can be loaded."""

    status: Status
    table: str | None = None
    present: Sequence[str] = field(default_factory=list)
    missing: Sequence[str] = field(default_factory=list)
    selection: Selection | None = None


def choose_variant(store: Store, variants: Sequence[Any]) -> Any:
    """The first of a preset's mappings whose `needs` the store meets, or else the last."""
    for variant in variants[:-1]:
        if all(has_column(store, need, variant.get("table")) for need in variant.get("needs", [])):
            return variant
    return variants[-1]


def has_column(store: Store, name: str, table: str | None) -> bool:
    """`name` is TABLE.COLUMN, or a column of `table`."""
    own_table, _, column = name.rpartition(".")
    return bool(named(store.columns(own_table or table or ""), column))


def resolve(store: Store, role: str, config: Mapping[str, Any]) -> Input:
    config = choose_variant(store, [config, *config.get("fallbacks", [])])
    if config is None:
        return Input(Status.NOT_CONFIGURED)
    definition = macro_value("input_roles")[role]
    source = _find_source(store, role, config)
    if source is None:
        return Input(Status.TABLE_MISSING, config.get("table"))

    mapped = config.get("columns") or {}
    values: dict[str, str] = {}
    missing = []
    for column, known_names in definition["columns"].items():
        is_expected = mapped.get(column, known_names and not is_extra(role, column))
        if sql := _find_value(store, source, role, column, mapped):
            values[column] = sql
        elif is_expected or column in definition["required"]:
            missing.append(column)
    for name, choice in (config.get("slices") or {}).items():
        if sql := _chosen_value(store, source, choice, f"{role}.slices.{name}"):
            values[SLICE + name] = sql
    present = list(values)
    if any(column in missing for column in definition["required"]):
        return Input(Status.COLUMN_MISSING, source.table, present, missing)

    id_column = next(
        (name for name in source.columns if identifier(name) == values.get("id")), None
    )
    key = store.key(source, id_column)
    if key and id_column and key.column == id_column and role == "events":
        del values["id"]
    if is_short := store.short_rows(source):
        values[IS_SHORT] = is_short
    ids = [*macro_value("column_forms")["id"], *(name for name in values if name.startswith(SLICE))]
    selection = Selection(source, values, config.get("where"), key, ids)
    return Input(Status.LOADED, source.table, present, missing, selection)


def _find_source(store: Store, role: str, config: Mapping[str, Any]) -> Source | None:
    try:
        if config.get("query"):
            return store.query(with_settings(config["query"], store.path, config.get("settings")))
        if config.get("table"):
            found = named(store.tables(), config["table"])
        else:
            found = matching(store.tables(), macro_value("input_roles")[role]["tables"])
        name = _only(store, found, f"{role}.table")
        return None if name is None else store.table(name)
    except MissingTableError:
        return None


def _find_value(
    store: Store, source: Source, role: str, column: str, mapped: Mapping[str, Any]
) -> str | None:
    """The SQL for a column that is mapped to a name, an expression or null, or is left out."""
    setting = f"{role}.columns.{column}"
    if column in mapped:
        return _chosen_value(store, source, mapped[column], setting)
    name = _only(store, recognised(source.columns, role, column), setting)
    return None if name is None else identifier(name)


def _chosen_value(store: Store, source: Source, choice: Any, setting: str) -> str | None:
    if isinstance(choice, Mapping):
        is_possible = all(named(source.columns, name) for name in choice.get("needs") or [])
        return enclosed(choice["sql"]) if is_possible else None
    name = _only(store, named(source.columns, choice) if choice else [], setting)
    return None if name is None else identifier(name)


def _only(store: Store, found: list[str], setting: str) -> str | None:
    if len(found) > 1:
        raise LanewatchError(
            f"{store.path} has {' and '.join(map(repr, found))}, and either could be "
            f"lanewatch_inputs.{setting}. Set that to the right one, or rename the other."
        )
    return found[0] if found else None
