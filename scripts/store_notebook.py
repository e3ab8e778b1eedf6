"""Store the notebook with its outputs, so that it can be read without being run.

Give it built projects, the demo first. Each cell keeps its output from the first of them that has
rows for it. Charts are stored as PNG, which is smaller than their SVG and shows everywhere.
"""

import argparse
from base64 import b64encode
from io import BytesIO
from pathlib import Path
from typing import Any

import nbformat
import vl_convert
from nbclient import NotebookClient
from PIL import Image

NOTEBOOK = Path(__file__).parents[1] / "notebooks" / "lanewatch.ipynb"


def outputs_on(project: Path) -> dict[str, dict[str, Any]]:
    """What each cell shows, without the cells that only say that there are no rows."""
    notebook = nbformat.read(NOTEBOOK, 4)
    NotebookClient(notebook, resources={"metadata": {"path": project}}).execute()
    shown = {cell.id: out.data for cell in notebook.cells for out in cell.get("outputs", [])}
    return {name: data for name, data in shown.items() if "text/markdown" not in data}


def as_stored(data: dict[str, Any]) -> dict[str, str]:
    if svg := data.get("image/svg+xml"):
        picture, small = Image.open(BytesIO(vl_convert.svg_to_png(svg))), BytesIO()
        picture.convert("RGB").quantize().save(small, "PNG", optimize=True)
        return {"image/png": b64encode(small.getvalue()).decode()}
    return {"text/html": data["text/html"]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", nargs="+", type=Path)
    shown: dict[str, dict[str, Any]] = {}
    for project in parser.parse_args().projects:
        shown = outputs_on(project) | shown
    notebook = nbformat.read(NOTEBOOK, 4)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            found = [shown[cell.id]] if cell.id in shown else []
            cell.outputs = [nbformat.v4.new_output("display_data", as_stored(d)) for d in found]
    nbformat.write(notebook, NOTEBOOK)


if __name__ == "__main__":
    main()
