"""Match a role's settings to the tables and columns that a store really has."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from lanewatch.errors import LanewatchError
from lanewatch.inputs.load.shapes import IS_SHORT, SLICE
from lanewatch.inputs.load.store_settings import with_settings
from lanewatch.inputs.stores.base import Selection, Source, Store, matching
from lanewatch.inputs.stores.faults import MissingTableError
from lanewatch.inputs.stores.sql import enclosed, identifier
from lanewatch.project.package import Macros, SettingError, macro_value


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
    return bool(matching(store.columns(own_table or table or ""), [column]))


def resolve(store: Store, role: str, config: Mapping[str, Any]) -> Input:
    config = choose_variant(store, [config, *config.get("fallbacks", [])])
    if config is None:
        return Input(Status.NOT_CONFIGURED)
    source = _find_source(store, role, config)
    if source is None:
        return Input(Status.TABLE_MISSING, config.get("table"))

    try:
        choice = Macros()["choose_columns"](role, config, source.columns)
    except SettingError as error:
        raise LanewatchError(f"{store.path}: {error} Set that, or rename the other.") from None
    values = {
        column: identifier(how) if isinstance(how, str) else enclosed(how["sql"])
        for column, how in choice["chosen"].items()
    }
    present, missing = list(values), choice["missing"]
    if not choice["is_complete"]:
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
            found = matching(store.tables(), [config["table"]])
            found = [name for name in found if name == config["table"]] or found
        else:
            found = matching(store.tables(), macro_value("input_roles")[role]["tables"])
        if len(found) > 1:
            raise LanewatchError(
                f"{store.path} has {' and '.join(map(repr, found))}, and either could be "
                f"lanewatch_inputs.{role}.table. Set that to the right one, or rename the other."
            )
        return store.table(found[0]) if found else None
    except MissingTableError:
        return None
