"""Copies of the stores that memory systems wrote, and the truth about their saves."""

import gzip
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import duckdb

from support.projects import write

SAMPLES = Path(__file__).parents[1] / "presets" / "samples"
STORES = {
    "claude-mem": ["claude-mem.db"],
    "mem0": ["history.db", "payloads.jsonl"],
    "hindsight": ["tables"],
    "hermes": ["state.db"],
}
OUTCOMES = (
    "select concat_ws('/', install_id, save_id), outcome, reason, memory_count"
    " from {schema}capture_outcomes"
)


def unpack(name, folder):
    """The paths to give to --store."""
    for file in (SAMPLES / name).rglob("*.gz"):
        copy = folder / file.relative_to(SAMPLES / name).with_suffix("")
        write(copy, gzip.decompress(file.read_bytes()))
    return [folder / store for store in STORES[name]]


def truth(name):
    return json.loads((SAMPLES / name / "truth.json").read_bytes())


def wrong_outcomes(name, rows):
    """The saves in which `rows` of OUTCOMES differ from the truth, or that only one side has."""
    keys = ("outcome", "reason", "memory_count")
    found = {save: dict(zip(keys, rest, strict=True)) for save, *rest in rows}
    true = {save: told for save, told in truth(name)["saves"].items() if told["outcome"]}
    return {
        save: (found.get(save), true.get(save))
        for save in found.keys() | true.keys()
        if save not in found.keys() & true.keys()
        or any(found[save][key] != true[save][key] for key in keys if key in true[save])
    }


def edit(store, script):
    """Run SQL on a SQLite file, or on a folder of CSV files, which then holds what is left."""
    if store.is_file():
        with closing(sqlite3.connect(store)) as connection:
            connection.executescript(script)
        return
    with duckdb.connect() as con:
        for file in store.iterdir():
            con.read_csv(str(file), all_varchar=True).create(file.stem)
            file.unlink()
        con.execute(script)
        for (table,) in con.execute("show tables").fetchall():
            con.table(table).write_csv(str(store / f"{table}.csv"))
