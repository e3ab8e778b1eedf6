"""Write the reference, and the descriptions of the rules' dbt tests, from the catalogs and YAML.

In the pages of docs/reference/, each part between `<!--NAME-->` and `<!--end-->` is replaced.
The text around those parts is written by hand.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from importlib import import_module
from pathlib import Path
from typing import Any

import yaml

from lanewatch.cli import COMMANDS
from lanewatch.project.package import macro_value

ROOT = Path(__file__).resolve().parents[1]
_PART = re.compile(r"<!--([\w:]+)-->\n.*?<!--end-->", re.DOTALL)


def generated_files() -> dict[Path, str]:
    """Each file as it should be."""
    parts = {
        "rules": _rules(),
        "settings": _settings(),
        "store_roles": _store_roles(),
        "values": _values(),
        "trace_roles": _trace_roles(),
        "seeds": _seeds(),
        "marts": _marts(),
        "commands": _commands(),
    }
    for topic, verdicts in macro_value("verdict_words").items():
        parts[f"verdicts:{topic}"] = _verdicts(verdicts)

    def fill(found: re.Match[str]) -> str:
        text = "\n".join(parts.pop(found[1])).strip()
        return f"<!--{found[1]}-->\n\n{text}\n\n<!--end-->"

    pages = sorted(ROOT.glob("docs/reference/*.md"))
    files = {page: _PART.sub(fill, page.read_text("utf-8")) for page in pages}
    if parts:
        raise SystemExit(f"No page of docs/reference/ has a place for: {', '.join(parts)}.")
    return files | {ROOT / "tests/invariants/_rules.yml": _test_descriptions()}


def _test_descriptions() -> str:
    tests = [
        {"name": name, "description": f"{rule['when']} Fix: {rule['fix']}"}
        for name, rule in macro_value("rule_catalog").items()
        if rule["severity"] != "info"
    ]
    header = "# Written by `make docs` from macros/rules/rule_catalog.sql.\n"
    return header + yaml.safe_dump({"data_tests": tests}, sort_keys=False, width=100)


def _rules() -> Iterator[str]:
    for topic, rules in macro_value("rule_topics").items():
        yield f"\n## {topic}\n"
        yield from _table(
            ["Rule (severity; subject)", "Fires when", "Fix"],
            (
                [f"`{name}` ({rule['severity']}; {rule['subject']})", rule["when"], rule["fix"]]
                for name, rule in rules.items()
            ),
        )


def _verdicts(verdicts: Iterable[tuple[str, str, str]]) -> Iterator[str]:
    for row, (code, _, meaning) in enumerate(verdicts, 1):
        yield f"{row}. `{code}`: {meaning}"


def _settings() -> Iterator[str]:
    return _table(
        ["Var (default)", "Sets"],
        (
            [f"`lanewatch_{name}`" + _aside([spec["default"]]), spec["sets"]]
            for name, spec in macro_value("setting_specs").items()
        ),
    )


def _store_roles() -> Iterator[str]:
    rows, spelled = [], set()
    for role, spec in _roles_of_stores().items():
        columns = []
        for name, names in spec["columns"].items():
            # Several roles share a column such as `version`. Its other names are given once.
            others = tuple(other for other in names if other != name)
            aside = "" if (name, others) in spelled else _aside(others)
            spelled.add((name, others))
            columns.append(_column(name, spec["required"]) + aside)
        rows.append([f"`{role}`" + _aside(spec["tables"]), ", ".join(columns)])
    return _table(["Role (recognised tables)", "Columns (other recognised names)"], rows)


def _values() -> Iterator[str]:
    return _table(
        ["Column", "Meanings (default values)"],
        (
            [
                f"`{role}.{column}`",
                ", ".join(
                    meaning + _aside(f"`{value}`" for value in values)
                    for meaning, values in meanings.items()
                ),
            ]
            for role, spec in _roles_of_stores().items()
            for column, meanings in spec["values"].items()
        ),
    )


def _roles_of_stores() -> dict[str, Any]:
    roles = macro_value("input_roles")
    return {role: spec for role, spec in roles.items() if role not in macro_value("trace_roles")}


def _trace_roles() -> Iterator[str]:
    for role, spec in macro_value("trace_roles").items():
        words = macro_value("trace_role_words")[role]
        yield f"\n### {role}\n\n{words['grain']}\n"
        for names, meaning in words["columns"].items():
            columns = (_column(name, spec["required"]) for name in names.split(", "))
            yield f"- {', '.join(columns)}: {meaning}"


def _seeds() -> Iterator[str]:
    described = _described("seeds")
    return _table(
        ["Seed", "Holds", "Columns"],
        (
            [
                f"`{name}`",
                described[name][1]["description"],
                ", ".join(
                    _column(column, seed["required"])
                    for column in [*seed["columns"], *seed.get("extra", [])]
                ),
            ]
            for name, seed in macro_value("seed_columns").items()
            if seed["from"] == "hand"
        ),
    )


def _marts() -> Iterator[str]:
    # A test on the manifest holds that only a mart's name lacks the package's.
    rows = []
    for name, (file, model) in _described("models").items():
        if "lanewatch_" not in name:
            link = f"[`{name}`](../../{file.relative_to(ROOT).as_posix()})"
            columns = ", ".join(column["name"] for column in model["columns"])
            rows.append([link, model["description"], columns])
    return _table(["Mart", "Holds", "Columns"], rows)


def _commands() -> Iterator[str]:
    return _table(
        ["Command", "Does"],
        ([f"`{name}`", str(import_module(f"lanewatch.cli.{name}").__doc__)] for name in COMMANDS),
    )


def _described(kind: str) -> Mapping[str, tuple[Path, Any]]:
    """Each model or seed that has YAML, with its file."""
    return {
        node["name"]: (file, node)
        for file in sorted(ROOT.glob(f"{kind}/**/*.yml"))
        for node in yaml.safe_load(file.read_bytes()).get(kind, [])
    }


def _column(name: str, required: list[str]) -> str:
    return f"**`{name}`**" if name in required else f"`{name}`"


def _aside(values: Iterable[Any]) -> str:
    listed = ", ".join(str(value) for value in values if value not in (None, [], {}))
    return f" ({listed})" if listed else ""


def _table(header: list[str], rows: Iterable[list[str]]) -> Iterator[str]:
    for row in [header, ["---"] * len(header), *rows]:
        cells = (" ".join(cell.split()).replace("|", r"\|") for cell in row)
        yield f"| {' | '.join(cells)} |"


if __name__ == "__main__":
    for path, content in generated_files().items():
        path.write_text(content, encoding="utf-8")
