"""The plan for a preset's stores: given one by one, or found in the folder of an install."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from lanewatch.errors import LanewatchError
from lanewatch.files.seeds import SeedRow
from lanewatch.init.catalog import add_store
from lanewatch.init.request import Input, Plan, Request, check_option
from lanewatch.inputs.load.mapping import Status, choose_variant, resolve
from lanewatch.inputs.stores import Store, open_store
from lanewatch.project.package import macro_value
from lanewatch.project.presets import Preset
from lanewatch.project.registry import KINDS

_Seeds = dict[str, list[SeedRow]]


def add_preset(plan: Plan, preset: Preset, stores: dict[str, Path]) -> None:
    if preset not in plan.presets:
        plan.presets.append(preset)
    elif not preset.traces:
        raise LanewatchError(f"Two stores are of {preset.title}. Each needs a project of its own.")
    check_option("--store", "preset_part", "inputs", preset=[each.name for each in plan.presets])
    if preset.traces:
        plan.span_stores += [add_store(plan.stores, *store) for store in stores.items()]
        return
    plan.stores |= stores
    lacking = (spec for name, spec in preset.stores.items() if name not in stores)
    plan.notes += [spec["without"] for spec in lacking if "without" in spec]
    _find_inputs(plan, preset, stores)


def plan_install(preset: Preset, root: Path, request: Request) -> Plan:
    own = {kind: path for kind in KINDS if (path := root / f"{kind}.toml").exists()}
    marks = preset.install["marks"]
    if not (any((root / mark).exists() for mark in marks) or len(own) == len(KINDS)):
        raise LanewatchError(
            f"{root} is not a {preset.title} install: it has neither {' nor '.join(marks)}. "
            f"Give --{preset.name} the install's root folder, or use --store for another agent."
        )
    stores = {name: _store_path(spec, root) for name, spec in preset.stores.items()}
    present = {name: path for name, path in stores.items() if path.exists()}
    plan = Plan(
        registries=own | request.registries,
        trees=[root, *request.trees],
        stores=stores,
        optional_stores={
            name for name in stores if name not in present or preset.stores[name].get("optional")
        },
        presets=[preset],
    )
    plan.notes += [
        f"This install has no {kind}.toml, so no {kind} are declared."
        for kind in KINDS
        if kind not in plan.registries
    ]
    plan.notes += [
        f"This install has no {path}. It is marked optional, and is read once it exists."
        for name, path in stores.items()
        if name not in present
    ]
    _find_inputs(plan, preset, present)
    return plan


def _store_path(spec: Mapping[str, Any], root: Path) -> Path:
    """A variable can move a store. As for the program, the environment wins over its `.env`."""
    moved = ""
    if variable := spec.get("moved_by"):
        settings = root / ".env"
        text = settings.read_text("utf-8-sig", "replace") if settings.is_file() else ""
        assignment = (
            rf"""(?m)^\s*(?:export\s+)?{variable}[ \t]*=[ \t]*(?:(["'])(.*?)\1|([^#\n]*))"""
        )
        written = [quoted or bare for _, quoted, bare in re.findall(assignment, text)]
        moved = os.environ.get(variable, written[-1] if written else "").strip()
    return root / (moved or str(spec["file"]))


def install_seeds(preset: Preset, root: Path, seeds: _Seeds) -> _Seeds:
    """The rows that depend on what this install declares and ships."""
    lanes = seeds.get("lanes", [])
    entrypoints = (row["entrypoint"] or "" for row in seeds.get("stack_entrypoints", []))
    present = {lane["lane"] for lane in lanes} | {e for e in entrypoints if (root / e).is_file()}
    waivers: list[SeedRow] = [
        {"rule": known["rule"], "subject": subject, "reason": known["reason"]}
        for known in preset.install.get("known_findings", [])
        for subject in known["subjects"]
        if subject in present
    ]
    return {
        "external_producers": [
            {"lane": lane["lane"], "location": file}
            for lane in lanes
            if lane["emits"] != "none" and (file := _unshipped(preset, root, lane["injector"]))
        ],
        "waivers": seeds.get("waivers", []) + waivers,
    }


def _unshipped(preset: Preset, root: Path, injector: str | None) -> str | None:
    """A file that the injector names, among its prose, in a part that the install does not ship."""
    endings = tuple(preset.install["unshipped_endings"])
    files = (word for word in re.findall(r"[\w./-]*\w", injector or "") if word.endswith(endings))
    return next((file for file in files if not (root / file).exists()), None)


def _find_inputs(plan: Plan, preset: Preset, present: dict[str, Path]) -> None:
    """How much of the preset the stores have. Each build looks again, so this is only reported."""
    for role in macro_value("input_roles"):
        variants = preset.variants(role, plan.stores)
        if variants and (best := variants[0]) and best["store"] in present:
            with open_store(present[best["store"]]) as store:
                if table := _own_table_name(store, best.get("table")):
                    plan.renamed_tables[role] = table
                    variants = [variant and variant | {"table": table} for variant in variants]
                if config := choose_variant(store, variants):
                    _report_input(plan, store, role, config)
                else:
                    plan.notes.append(f"This version of {preset.title} records no {role}.")


def _own_table_name(store: Store, expected: str | None) -> str | None:
    """A file that is one table names it, and the user names the file."""
    is_renamed = expected and store.tables() == [store.path.stem] and store.path.stem != expected
    return store.path.stem if is_renamed else None


def _report_input(plan: Plan, store: Store, role: str, config: dict[str, Any]) -> None:
    found = resolve(store, role, config)
    if found.status is Status.LOADED:
        names = {c: name for c, name in config.get("columns", {}).items() if isinstance(name, str)}
        plan.inputs[role] = Input(
            config["store"],
            found.table or "a query",
            {column: names.get(column, column) for column in found.present},
            values=config.get("values", {}),
            from_preset=config,
        )
    elif found.status is Status.TABLE_MISSING:
        plan.notes.append(f"{store.path.name} has no table {found.table} yet.")
    else:
        plan.notes.append(f"{found.table} in {store.path.name} lacks a column of the {role}.")
