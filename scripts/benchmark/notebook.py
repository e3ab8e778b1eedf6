"""Time each query of the notebook on a project's published marts."""

import ast
import json
import time
from pathlib import Path

import lanewatch
from lanewatch.project.package import package_dir

NOTEBOOK = package_dir() / "notebooks" / "lanewatch.ipynb"


def queries() -> dict[str, str]:
    """The SQL of each `name = query("...")`, which is how the notebook asks everything."""
    found = {}
    for cell in json.loads(NOTEBOOK.read_bytes())["cells"]:
        code = "".join(cell["source"]) if cell["cell_type"] == "code" else ""
        for statement in ast.parse(code).body:
            match statement:
                case ast.Assign([ast.Name(name)], ast.Call(ast.Name("query"), [sql])):
                    found[name] = ast.literal_eval(sql)
    return found


def time_queries(project: Path) -> dict[str, float]:
    """Seconds to each data frame, in the notebook's order, once each on a new connection."""
    seconds = {}
    with lanewatch.connect(project) as con:
        con.sql("select 1").df()  # This imports pandas, which is no part of a query.
        for name, sql in queries().items():
            started = time.perf_counter()
            con.sql(sql).df()
            seconds[name] = time.perf_counter() - started
    return seconds
