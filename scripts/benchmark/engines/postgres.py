"""A PostgreSQL server of our own: in a temporary folder, on a free port of the loopback."""

import os
import secrets
import shutil
import socket
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb
import psycopg2

from benchmark.engines.base import SCHEMA, Rows
from lanewatch.errors import LanewatchError
from lanewatch.inputs.stores.sql import identifier

# A zone and a collation that would show in any result that depended on them.
_LOCALE = ["--encoding=UTF8", "--locale=C", "--locale-provider=icu", "--icu-locale=en-US"]
_SETTINGS = {
    "listen_addresses": "127.0.0.1",
    "unix_socket_directories": "",
    "timezone": "Pacific/Auckland",
    "shared_buffers": "1GB",
    "work_mem": "256MB",
    "max_wal_size": "4GB",
}
_TYPES = {"VARCHAR": "text", "DOUBLE": "double precision", "JSON": "jsonb"}


class Postgres:
    def __init__(self, port: int, password: str) -> None:
        self._login: dict[str, Any] = {
            "host": "127.0.0.1",
            "port": port,
            "user": "lanewatch",
            "password": password,
            "dbname": "postgres",
        }
        self.title = f"PostgreSQL {self.query(['show server_version'])[0][0][0].split()[0]}"

    @property
    def profile(self) -> dict[str, Any]:
        return {"type": "postgres", "schema": SCHEMA, "threads": 2, **self._login}

    def load(self, schemas: Mapping[str, Path]) -> None:
        with self._cursor() as cursor:
            for schema, folder in schemas.items():
                cursor.execute(f"create schema {schema}")
                for file in sorted(folder.glob("*.parquet")):
                    _load_table(cursor, f"{schema}.{file.stem}", file)

    def query(self, statements: Sequence[str]) -> list[Rows]:
        answers = []
        with self._cursor() as cursor:
            for statement in statements:
                cursor.execute(statement)
                answers.append(cursor.fetchall() if cursor.description else [])
        return answers

    @contextmanager
    def _cursor(self) -> Iterator[Any]:
        with closing(psycopg2.connect(**self._login)) as connection:
            connection.autocommit = True
            yield connection.cursor()


@contextmanager
def start(folder: Path) -> Iterator[Postgres]:
    """The server cannot run as root, so its files are not in `folder`, which may be root's."""
    binaries, password = _binaries(), secrets.token_hex()
    user = "nobody" if os.geteuid() == 0 else None
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix="lanewatch-postgres-") as home:
        data, secret, log = (Path(home, name) for name in ("data", "password", "server.log"))

        def run(program: str, *arguments: str) -> None:
            command = [str(binaries / program), f"--pgdata={data}", *arguments]
            done = subprocess.run(command, user=user, cwd=home, capture_output=True, text=True)
            if done.returncode:
                said = log.read_text(errors="replace") if log.exists() else ""
                raise LanewatchError(f"PostgreSQL's {program} failed:\n{done.stderr}{said}")

        secret.write_text(password)
        if user:
            for path in (home, secret):
                shutil.chown(path, user)
        run(
            "initdb", "--username=lanewatch", "--auth=scram-sha-256", f"--pwfile={secret}", *_LOCALE
        )
        port = _free_port()
        with (data / "postgresql.conf").open("a") as file:
            file.writelines(f"{k} = '{v}'\n" for k, v in {**_SETTINGS, "port": port}.items())
        run("pg_ctl", "start", "--wait", f"--log={log}")
        try:
            yield Postgres(port, password)
        finally:
            run("pg_ctl", "stop", "--mode=immediate")
            shutil.copyfile(log, folder / log.name)


def _binaries() -> Path:
    folders = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    if shutil.which("pg_config"):
        named = subprocess.run(["pg_config", "--bindir"], capture_output=True, text=True)
        folders.insert(0, Path(named.stdout.strip()))
    for folder in folders:
        if (folder / "initdb").is_file():
            return folder
    raise LanewatchError("PostgreSQL's server is not installed. Run scripts/test-engines.sh.")


def _free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def _load_table(cursor: Any, table: str, file: Path) -> None:
    """A log with a native time is partitioned by week, as a large one would be."""
    with duckdb.connect() as con, TemporaryDirectory() as scratch:
        con.execute("set TimeZone = 'UTC'")
        con.read_parquet(str(file)).create_view("rows")
        types = {identifier(row[0]): row[1] for row in con.execute("describe rows").fetchall()}
        nested = {column for column, data_type in types.items() if data_type.endswith("[]")}
        columns = [f"{c} {'jsonb' if c in nested else _TYPES.get(t, t)}" for c, t in types.items()]
        is_log = file.stem == "events" and types['"at"'].startswith("TIMESTAMP")
        partitioning = "partition by range (at)" if is_log else ""
        cursor.execute(f"create table {table} ({', '.join(columns)}) {partitioning}")
        if is_log:
            weeks = con.execute("""select distinct date_trunc('week', "at")::date from rows""")
            for (week,) in weeks.fetchall():
                cursor.execute(
                    f"create table {table}_{week:%Y%m%d} partition of {table} for values "
                    f"from ('{week} 00:00Z') to (timestamptz '{week} 00:00Z' + interval '168h')"
                )
        csv = Path(scratch, "rows.csv")
        values = ", ".join(f"to_json({c})" if c in nested else c for c in types)
        con.sql(f"select {values} from rows").write_csv(str(csv), header=False)
        with csv.open("rb") as rows:
            cursor.copy_expert(f"copy {table} from stdin (format csv, encoding utf8)", rows)
    cursor.execute(f"vacuum analyze {table}")
