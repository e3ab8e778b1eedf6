"""A local Spark, as dbt-spark's session method starts it, with its metastore in a folder.

That metastore takes one process at a time, so each use of it here is a process of its own.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any
from unittest.mock import patch

from benchmark.engines.base import SCHEMA, Rows
from lanewatch.errors import LanewatchError


class Spark:
    def __init__(self, folder: Path) -> None:
        self.title = f"Spark {version('pyspark')}"
        self._folder = folder
        self.settings = {
            "spark.master": "local[*]",
            "spark.driver.memory": "4g",
            "spark.driver.extraJavaOptions": f"-Dderby.system.home={folder}",
            "spark.ui.enabled": "false",
            "spark.ui.showConsoleProgress": "false",
            "spark.log.level": "ERROR",
            "spark.sql.ansi.enabled": "true",
            "spark.sql.session.timeZone": "UTC",
            "spark.sql.shuffle.partitions": str(os.cpu_count() or 2),
            "spark.sql.warehouse.dir": str(folder / "warehouse"),
        }

    @property
    def profile(self) -> dict[str, Any]:
        return {
            "type": "spark",
            "method": "session",
            "host": "127.0.0.1",
            "schema": SCHEMA,
            "threads": 2,
            "server_side_parameters": self.settings,
        }

    def load(self, schemas: Mapping[str, Path]) -> None:
        statements = []
        for schema, folder in schemas.items():
            statements.append(f"create schema {schema}")
            for file in sorted(folder.glob("*.parquet")):
                # The log is copied, so that rows can be added to it.
                rows = (
                    f"as select * from parquet.`{file}`"
                    if file.stem == "events"
                    else f"location '{file}'"
                )
                statements.append(f"create table {schema}.{file.stem} using parquet {rows}")
        self.query(statements)

    def query(self, statements: Sequence[str]) -> list[Rows]:
        exchange = self._folder / "exchange.pickle"
        exchange.write_bytes(pickle.dumps((self.settings, statements)))
        done = subprocess.run(
            [sys.executable, "-m", __name__, exchange],
            cwd=self._folder,
            env={**os.environ, "PYTHONPATH": str(Path(__file__).parents[2])},
            capture_output=True,
            text=True,
        )
        if done.returncode:
            raise LanewatchError(f"Spark failed:\n{done.stdout}{done.stderr}")
        answers: list[Rows] = pickle.loads(exchange.read_bytes())
        return answers


@contextmanager
def start(folder: Path) -> Iterator[Spark]:
    folder.mkdir(parents=True, exist_ok=True)
    with patch.dict(os.environ, SPARK_LOCAL_IP="127.0.0.1"):
        yield Spark(folder)


def _answer(exchange: Path) -> None:
    from pyspark.sql import SparkSession

    settings, statements = pickle.loads(exchange.read_bytes())
    with SparkSession.builder.enableHiveSupport().config(map=settings).getOrCreate() as session:
        answers = [[tuple(row) for row in session.sql(sql).collect()] for sql in statements]
    exchange.write_bytes(pickle.dumps(answers))


if __name__ == "__main__":
    _answer(Path(sys.argv[1]))
