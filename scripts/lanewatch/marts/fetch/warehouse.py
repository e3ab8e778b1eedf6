"""The warehouse of a project's dbt profile, read through dbt's own adapter."""

from collections.abc import Iterator, Sequence
from contextlib import chdir, contextmanager
from itertools import islice
from typing import Any

from dbt.adapters.factory import get_adapter_by_type
from dbt.cli.main import dbtRunner

from lanewatch.errors import LanewatchError
from lanewatch.project.config import Project

BATCH_ROWS = 20_000
Batch = Sequence[Sequence[Any]]

# Times travel as numbers, since drivers shift them into the zone of this machine.
_MICROS = {
    "duckdb": "epoch_us({})",
    "postgres": "cast(extract(epoch from {}) * 1000000 as bigint)",
    "spark": "unix_micros({})",
}


class Warehouse:
    def __init__(self, adapter: Any, manifest: Any) -> None:
        self._adapter = adapter
        self.engine: str = adapter.type()
        self.models: dict[str, Any] = {
            node.name: node
            for node in manifest.nodes.values()
            if node.package_name == "lanewatch" and node.resource_type == "model"
        }

    def has(self, model: str) -> bool:
        node = self.models[model]
        return self._adapter.get_relation(node.database, node.schema, node.alias) is not None

    def column(self, name: str, data_type: str) -> str:
        """SQL for a column. A date or a timestamp comes as microseconds since 1970."""
        quoted: str = self._adapter.quote(name)
        if data_type in ("date", "timestamp"):
            return _MICROS[self.engine].format(f"cast({quoted} as timestamp)")
        return quoted

    def read(self, sql: str) -> Iterator[Batch]:
        """The rows of a query, never all in memory at once."""
        connection = self._adapter.connections.get_thread_connection()
        with self._adapter.connections.exception_handler(sql):
            if self.engine == "postgres":
                # Only a named cursor leaves the rows on the server. Under `autocommit` it must
                # outlast its transaction.
                with connection.handle.cursor(name="lanewatch_fetch", withhold=True) as cursor:
                    cursor.execute(sql)
                    yield from iter(lambda: cursor.fetchmany(BATCH_ROWS), [])
                return
            cursor = connection.handle.cursor()
            cursor.execute(sql)
            if self.engine == "spark":
                # These are private to dbt-spark. Its public `fetchall` holds a whole mart in
                # memory, and paging in SQL would read the mart once for each page.
                cursor = cursor._cursor
                if connection.credentials.method == "session":
                    rows = cursor._df.toLocalIterator()
                    yield from iter(lambda: list(islice(rows, BATCH_ROWS)), [])
                    return
            yield from iter(lambda: cursor.fetchmany(BATCH_ROWS), [])


@contextmanager
def open_warehouse(project: Project, dbt_options: Sequence[str]) -> Iterator[Warehouse]:
    """Relative paths in the profile start at the project."""
    with chdir(project.root):
        manifest = _parse(project, dbt_options)
        adapter = get_adapter_by_type(manifest.metadata.adapter_type)
        warehouse = Warehouse(adapter, manifest)
        if not warehouse.models:
            raise LanewatchError(
                f"{project.root} does not use lanewatch. Add it to packages.yml and run `dbt deps`."
            )
        if warehouse.engine not in _MICROS:
            raise LanewatchError(
                f"lanewatch does not run on {warehouse.engine}. "
                f"Choose a --target of one of these types: {', '.join(_MICROS)}."
            )
        with adapter.connection_named("lanewatch fetch"):
            try:
                list(warehouse.read("select 1"))
            except Exception as error:  # Each driver has errors of its own.
                raise LanewatchError(
                    f"The warehouse of {project.root} cannot be reached: {error}\n"
                    "Check the profile with `dbt debug`, and --profiles-dir and --target."
                ) from error
            yield warehouse


def _parse(project: Project, dbt_options: Sequence[str]) -> Any:
    silent = ["--log-level=none", "--log-level-file=none", "--no-send-anonymous-usage-stats"]
    parsed = dbtRunner().invoke(["parse", f"--project-dir={project.root}", *silent, *dbt_options])
    if not parsed.success:
        raise LanewatchError(
            f"dbt cannot read {project.root}: {parsed.exception}\n"
            "Pass the --profiles-dir, --target and --vars with which it is built."
        )
    return parsed.result
