import ast
import json
import re

import nbformat

from support.builds import CHECKOUT
from support.published import run_notebook

NOTEBOOK = CHECKOUT / "notebooks" / "lanewatch.ipynb"


def queries():
    """The SQL of each `query("...")`, which is how the notebook asks everything."""
    code = "\n".join(c.source for c in nbformat.read(NOTEBOOK, 4).cells if c.cell_type == "code")
    for node in ast.walk(ast.parse(code)):
        match node:
            case ast.Call(ast.Name("query"), [sql]):
                yield ast.literal_eval(sql)


def test_it_is_stored_with_small_pictures_of_its_charts():
    stored = nbformat.read(NOTEBOOK, 4)
    nbformat.validate(stored)
    shown = {cell.id: out.data for cell in stored.cells for out in cell.get("outputs", [])}
    pictures = {name for name, data in shown.items() if "image/png" in data}
    assert pictures == {"shifts", "activity", "stacks", "turns", "saves", "calls", "parts"}
    assert NOTEBOOK.stat().st_size < 200_000


def test_it_answers_the_demos_questions_with_charts(publish):
    shown = run_notebook(publish())
    charts = {
        name: data["image/svg+xml"] for name, data in shown.items() if "image/svg+xml" in data
    }
    assert set(charts) == {"activity", "stacks", "turns", "saves", "parts"}
    assert ">hook_memory<" in charts["activity"]
    assert ">cut<" in charts["saves"]
    assert "hook_intent, lenses, rolling_summary" in shown["lanes"]["text/html"]
    assert "hook_memory" in shown["gaps"]["text/html"]
    assert "before_key" in shown["outcomes"]["text/html"]


def test_each_exposure_names_the_marts_that_it_reads(demo):
    code = CHECKOUT / "scripts" / "lanewatch"
    modules = [
        *code.glob("present/report/*.py"),
        code / "present/costs.py",
        code / "present/delivery.py",
        code / "present/hits.py",
        code / "present/marts.py",
        code / "present/findings/listing.py",
    ]
    sources = {
        "lanewatch_report": "".join(module.read_text("utf-8") for module in modules),
        "lanewatch_notebook": " ".join(queries()),
    }
    marts = {name for (name,) in demo.rows("show tables")}
    manifest = json.loads((demo.project / "target" / "manifest.json").read_bytes())
    for name, source in sources.items():
        nodes = manifest["exposures"][f"exposure.lanewatch.{name}"]["depends_on"]["nodes"]
        read = marts & set(re.findall(r"(?:from|join) (\w+)", source))
        assert {node.rpartition(".")[2] for node in nodes} == read
