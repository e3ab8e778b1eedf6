"""Publish the marts of the warehouse's last build, in the types of their contracts."""

from collections.abc import Sequence
from functools import partial

import duckdb
import pyarrow as pa
from dbt_common.exceptions import DbtRuntimeError

from lanewatch.errors import LanewatchError
from lanewatch.inputs.stores.sql import identifier
from lanewatch.marts.fetch.warehouse import Warehouse, open_warehouse
from lanewatch.marts.publish import Node, publishing, write_marts
from lanewatch.project.config import Project

_ARROW_TYPES = {
    "string": pa.string(),
    "bigint": pa.int64(),
    "decimal(18,2)": pa.decimal128(18, 2),
    "decimal(10,9)": pa.decimal128(10, 9),
    "boolean": pa.bool_(),
    "date": pa.timestamp("us"),
    "timestamp": pa.timestamp("us"),
}
_WHOLE_BUILD_MARK = "audit_lanewatch__barrier"  # See macros/hooks/whole_build.sql.
_BUILD_AGAIN = "Run `dbt build` to its end with the same target and vars, then fetch again."


def fetch(project: Project, dbt_options: Sequence[str]) -> dict[str, int]:
    """Replace the published file. Gives the number of rows in each mart."""
    with open_warehouse(project, dbt_options) as warehouse, duckdb.connect() as con:
        marts = [name for name, node in warehouse.models.items() if node.access == "public"]
        try:
            for name in [*marts, "lanewatch_journal"]:
                if not warehouse.has(name):
                    relation = warehouse.models[name].relation_name
                    raise LanewatchError(f"{relation} has not been built. {_BUILD_AGAIN}")
            if not warehouse.has(_WHOLE_BUILD_MARK):
                raise LanewatchError(
                    f"The last run of lanewatch's models was partial, failed, or is still under "
                    f"way. {_BUILD_AGAIN}"
                )
            build = _completed_build(warehouse)
            with publishing(con, project.published) as draft:
                models = {name: node.to_dict() for name, node in warehouse.models.items()}
                write_marts(con, draft, models, partial(_copy, warehouse, con))
                counts = {name: con.sql(f"from {draft}.{name}").shape[0] for name in marts}
                if _completed_build(warehouse) != build:
                    raise LanewatchError("A build ended during the fetch. Fetch again.")
        except DbtRuntimeError as error:
            raise LanewatchError(f"The marts cannot be read: {error}\n{_BUILD_AGAIN}") from error
    return counts


def _completed_build(warehouse: Warehouse) -> str:
    """Only a build in which every model succeeded reaches the journal. A look back never does."""
    history, journal, mark = (
        warehouse.models[name].relation_name
        for name in ("build_history", "lanewatch_journal", _WHOLE_BUILD_MARK)
    )
    newest = warehouse.read(f"""
        select build_id from {history} cross join {mark}
        where build_number = (select max(build_number) from {history})
            and (is_look_back or build_id in (select build_id from {journal}))
    """)
    builds = [row[0] for batch in newest for row in batch]
    if not builds:
        raise LanewatchError(f"The build that made {history} did not complete. {_BUILD_AGAIN}")
    return str(builds[0])


def _copy(warehouse: Warehouse, con: duckdb.DuckDBPyConnection, node: Node, table: str) -> None:
    types = {name: column["data_type"] for name, column in node["columns"].items()}
    columns = ", ".join(f"{identifier(name)} {data_type}" for name, data_type in types.items())
    con.execute(f"create table {table} ({columns})")
    values = ", ".join(warehouse.column(name, data_type) for name, data_type in types.items())
    schema = pa.schema({name: _ARROW_TYPES[data_type] for name, data_type in types.items()})
    for rows in warehouse.read(f"select {values} from {node['relation_name']}"):
        con.register("batch", pa.table(list(zip(*rows, strict=True)), schema=schema))
        con.execute(f"insert into {table} from batch")
