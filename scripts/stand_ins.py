"""Write macros/subjects/stand_ins.sql from a build of the demo, which has every model."""

import json
import re
import textwrap
from collections import defaultdict
from pathlib import Path
from typing import Any

import duckdb

ROOT = Path(__file__).resolve().parents[1]
FILE = ROOT / "macros" / "subjects" / "stand_ins.sql"
_HEAD = """\
{#-
    Written by `make stand-ins`. By subject, the columns of each model that another subject reads.
    A column with no type is text.
-#}
{% macro stand_ins() %}
    {{ return({
"""
_TAIL = "    }) }}\n{% endmacro %}\n"
_SPELLINGS = {"varchar": "", "hugeint": "bigint"}


def subjects_of(node: dict[str, Any]) -> set[str]:
    """Those of which the model needs one to be built."""
    found = re.search(r"enabled=lanewatch\.has_input\('(.*?)'\)", node["raw_code"])
    return set(found[1].split(" or ")) if found else set()


def stand_ins(demo: Path) -> str:
    nodes = json.loads((demo / "target" / "manifest.json").read_bytes())["nodes"]
    read = {
        parent
        for node in nodes.values()
        for parent in node["depends_on"].get("nodes", [])
        if parent in nodes and subjects_of(nodes[parent])
        if not set() < subjects_of(node) <= subjects_of(nodes[parent])
    }
    groups: dict[str, str] = defaultdict(str)
    with duckdb.connect(demo / "state" / "working.duckdb", read_only=True) as con:
        for node in map(nodes.get, sorted(read)):
            groups[" or ".join(sorted(subjects_of(node)))] += _entry(con, node)
    lines = (
        f"        '{subjects}': {{\n{groups[subjects]}        }},\n" for subjects in sorted(groups)
    )
    return _HEAD + "".join(lines) + _TAIL


def _entry(con: duckdb.DuckDBPyConnection, node: dict[str, Any]) -> str:
    rows = con.sql(
        f"from {node['relation_name']}" if node["relation_name"] else node["compiled_code"]
    )
    types = (re.sub(r"\(.*", "", str(kind).lower()) for kind in rows.types)
    columns = (f"{n}:{_SPELLINGS.get(t, t)}" for n, t in zip(rows.columns, types, strict=True))
    entry = f"'{node['name']}': '{' '.join(column.rstrip(':') for column in columns)}',"
    return textwrap.fill(entry, 120, initial_indent=" " * 12, subsequent_indent=" " * 16) + "\n"


if __name__ == "__main__":
    FILE.write_text(stand_ins(ROOT), encoding="utf-8")
