"""The content of each file of a new project."""

import json
import os
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

import jinja2
import yaml

from lanewatch.files.seeds import columns_for, render_seed
from lanewatch.init.request import Plan, Request
from lanewatch.project.package import macro_value, package_dir

_TEMPLATES = Path(__file__).with_name("templates")


def project_files(plan: Plan, request: Request) -> dict[str, bytes]:
    seeds = {
        name: seed["columns"]
        for name, seed in macro_value("seed_columns").items()
        if seed["from"] != "scan"
    }
    rows = {name: plan.seeds.get(name, []) for name in seeds}
    package = package_dir()
    profile = (package / "profiles.yml").read_bytes()
    return {
        "dbt_project.yml": _project_file(plan, request, seeds),
        "profiles.yml": profile.replace(b"lanewatch_demo:", b"lanewatch:"),
        "README.md": (_TEMPLATES / "README.md").read_bytes(),
        ".gitignore": (_TEMPLATES / "gitignore").read_bytes(),
        **{f"notebooks/{f.name}": _unrun(f) for f in package.glob("notebooks/*.ipynb")},
        **{f"seeds/{n}.csv": render_seed(columns_for(n, rows[n]), rows[n]) for n in seeds},
    }


def _unrun(notebook: Path) -> bytes:
    """Its stored outputs are of other data, and must not pass for the user's."""
    content = json.loads(notebook.read_bytes())
    for cell in content["cells"]:
        cell.get("outputs", []).clear()
    return json.dumps(content, indent=1).encode()


def _project_file(plan: Plan, request: Request, seeds: dict[str, list[str]]) -> bytes:
    def written(path: Path) -> str:
        return _written(path, request.folder, portable=not plan.stores)

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["yaml"] = _inline_yaml
    text = environment.get_template("dbt_project.yml.jinja").render(
        seeds=seeds,
        presets=[preset.name for preset in plan.presets],
        span_stores=plan.span_stores,
        renamed_tables=plan.renamed_tables,
        stores={
            name: {"path": written(path)}
            | ({"optional": True} if name in plan.optional_stores else {})
            for name, path in plan.stores.items()
        },
        inputs={role: asdict(it) for role, it in plan.inputs.items() if not it.from_preset},
        registries={kind: written(path) for kind, path in plan.registries.items()},
        trees=[written(tree) for tree in plan.trees],
        stack_variable=plan.stack_variable,
        request=request,
    )
    return text.encode()


def _written(path: Path, folder: Path, portable: bool) -> str:
    """Relative if it moves with the project, as in its repository. Otherwise absolute."""
    place, home = path.parent.resolve() / path.name, folder.resolve()
    repository = next((up for up in (home, *home.parents) if (up / ".git").exists()), home)
    if place.anchor == home.anchor and (portable or place.is_relative_to(repository)):
        relative = Path(os.path.relpath(place, home)).as_posix()
        return f"./{relative}" if relative.startswith("~") else relative
    return str(path)


def _inline_yaml(value: Any) -> str:
    """One line of YAML. dbt does not render what is nested in a var, so braces stay text."""
    text = yaml.safe_dump(
        [value], default_flow_style=True, allow_unicode=True, sort_keys=False, width=sys.maxsize
    )
    return text.strip()[1:-1]
