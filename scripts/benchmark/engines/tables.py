"""Write the tables of SQLite stores as typed Parquet files, without any user text."""

from collections.abc import Mapping
from pathlib import Path

import duckdb
import pyarrow as pa

from lanewatch.demo.schema import Stores
from lanewatch.inputs.stores import open_store
from lanewatch.inputs.stores.base import Selection
from lanewatch.inputs.stores.sql import identifier, literal
from lanewatch.project.package import macro_value
from lanewatch.project.presets import read_preset

# For each role of the preset, the columns that are not text, with DuckDB's name for the type.
_VODOU_TYPES = {
    "events": {
        "id": "bigint",
        "seq": "integer",
        "at": "timestamptz",
        "chars": "integer",
        "meta": "json",
    },
    "receipts": {
        "id": "bigint",
        "at": "timestamptz",
        "lanes": "struct(lane text, chars integer)[]",
    },
    "saves": {"created_at": "timestamp", "deleted_at": "timestamp"},
    "watermark": {},
    "messages": {"id": "bigint", "is_readable": "boolean", "is_placeholder": "boolean"},
    "extractions": {
        "facts_written": "decimal(9, 2)",
        "span_end": "double",
        "updated_at": "timestamptz",
    },
    "memories": {"created_at": "timestamptz", "archived": "boolean"},
}


def export_table(
    store: Path, table: str, values: Mapping[str, str], types: Mapping[str, str], file: Path
) -> None:
    """`values` gives each column's SQL in the store. A column that `types` leaves out is text."""
    file.parent.mkdir(parents=True, exist_ok=True)
    columns = []
    for name in values:
        column, data_type = identifier(name), types.get(name, "text")
        source = f"cast({column} as json)" if data_type.endswith("[]") else column
        columns.append(f"cast({source} as {data_type}) as {column}")
    with open_store(store) as opened, duckdb.connect() as con:
        selection = Selection(opened.table(table), values)
        batches = pa.RecordBatchReader.from_batches(selection.schema, opened.read(selection))
        con.register("batches", batches)
        con.execute("set TimeZone = 'UTC'")
        con.execute(f"copy (select {', '.join(columns)} from batches) to {literal(str(file))}")


def export_vodou(install: Path, folder: Path) -> dict[str, dict[str, object]]:
    """Write one file for each role, in native types. Gives what to lay over the preset's inputs."""
    inputs: dict[str, dict[str, object]] = {}
    for role, mapping in read_preset("vodou").inputs.items():
        store = getattr(Stores.under(install), mapping["store"])
        recognised = macro_value("input_roles")[role]["columns"].values()
        wanted = {"key", *(name for names in recognised for name in names)}
        with open_store(store) as opened:
            values = {c: identifier(c) for c in opened.columns(mapping["table"]) if c in wanted}
        computed = {c: how["sql"] for c, how in mapping["columns"].items() if isinstance(how, dict)}
        file = folder / f"{role}.parquet"
        export_table(store, mapping["table"], values | computed, _VODOU_TYPES[role], file)
        inputs[role] = {"columns": {column: column for column in computed}}
    return inputs
