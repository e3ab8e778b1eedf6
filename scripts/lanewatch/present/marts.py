"""The published marts as rows, with the build that made them and the words for their verdicts."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import duckdb

from lanewatch.marts.connection import damaged, open_published
from lanewatch.marts.masking import mask_marts
from lanewatch.present.words import moment

Row = dict[str, Any]


class Verdict(NamedTuple):
    label: str
    meaning: str = "The vocabulary has no words for this verdict."
    table_row: int | None = None
    shares_row: bool = False


class Marts:
    def __init__(self, con: duckdb.DuckDBPyConnection) -> None:
        self._con = con

    def rows(self, sql: str, **parameters: object) -> list[Row]:
        result = self._con.execute(sql, parameters)
        names = [column[0] for column in result.description]
        return [dict(zip(names, row, strict=True)) for row in result.fetchall()]

    def row(self, sql: str, **parameters: object) -> Row:
        """The result of a query that always has one row."""
        return self.rows(sql, **parameters)[0]

    @cached_property
    def inputs(self) -> set[str]:
        """The inputs that the project configures, whether or not the store has them."""
        rows = self.rows("from source_health where status <> 'not_configured'")
        return {row["input"] for row in rows}

    @cached_property
    def build(self) -> Row:
        return self.row("from build_history order by build_number desc limit 1")

    @property
    def origin(self) -> str:
        """One sentence on where the rows come from."""
        build = self.build
        demo = " of the DEMO, on synthetic data" if build["is_demo"] else ""
        if build["is_look_back"]:
            return f"A look back{demo}, as of {moment(build['as_of'])}. It is not in the history."
        return f"Build {build['build_number']}{demo}, as of {moment(build['as_of'])}."

    def verdict(self, topic: str, status: str, reason: str | None = None) -> Verdict:
        """The words for a status and its reason, or else for the status alone."""
        entries = [e for e in self._vocabulary if (e["topic"], e["status"]) == (topic, status)]
        for wanted in (reason, None):
            for entry in entries:
                if entry["reason"] == wanted:
                    return Verdict(*(entry[field] for field in Verdict._fields))
        return Verdict(entries[-1]["label"] if entries else status)

    @cached_property
    def _vocabulary(self) -> list[Row]:
        return self.rows("""
            select *, count(*) over (partition by topic, table_row) > 1 as shares_row
            from vocabulary order by topic, table_row
        """)


@contextmanager
def read_marts(file: Path, *, is_masked: bool = True) -> Iterator[Marts]:
    with open_published(file) as con:
        try:
            if is_masked:
                mask_marts(con)
            yield Marts(con)
        except (
            duckdb.BinderException,
            duckdb.CatalogException,
            duckdb.FatalException,
            duckdb.OperationalError,
        ) as error:
            raise damaged(file) from error
