"""The plan for a preset's stores: given one by one, or found in the folder of an install."""

from pathlib import Path

from lanewatch.errors import LanewatchError
from lanewatch.files.seeds import SeedRow
from lanewatch.inputs.load.mapping import Status, choose_variant, resolve
from lanewatch.inputs.stores import Store, open_store
from lanewatch.project.init.request import Input, Plan, Request
from lanewatch.project.package import macro_value
from lanewatch.project.presets import Preset
from lanewatch.project.registry import KINDS


def plan_stores(preset: Preset, stores: dict[str, Path], request: Request) -> Plan:
    plan = Plan(request.registries, request.trees, stores, preset=preset)
    plan.notes += [
        spec["without"]
        for name, spec in preset.stores.items()
        if name not in stores and "without" in spec
    ]
    _find_inputs(plan, preset, stores)
    return plan


def plan_install(preset: Preset, root: Path, request: Request) -> Plan:
    own = {kind: path for kind in KINDS if (path := root / f"{kind}.toml").exists()}
    marks = preset.install["marks"]
    if not (any((root / mark).exists() for mark in marks) or len(own) == len(KINDS)):
        raise LanewatchError(
            f"{root} is not a {preset.title} install: it has neither {' nor '.join(marks)}. "
            f"Give --{preset.name} the install's root folder, or use --store for another agent."
        )
    stores = {name: root / spec["file"] for name, spec in preset.stores.items()}
    present = {name: path for name, path in stores.items() if path.exists()}
    plan = Plan(
        registries=own | request.registries,
        trees=[root, *request.trees],
        stores=stores,
        optional_stores={
            name for name in stores if name not in present or preset.stores[name].get("optional")
        },
        preset=preset,
    )
    plan.notes += [
        f"This install has no {kind}.toml, so no {kind} are declared."
        for kind in KINDS
        if kind not in plan.registries
    ]
    plan.notes += [
        f"This install has no {spec['file']}. It is marked optional, and is read once it exists."
        for name, spec in preset.stores.items()
        if name not in present
    ]
    _find_inputs(plan, preset, present)
    return plan


def external_producers(preset: Preset, root: Path, lanes: list[SeedRow]) -> list[SeedRow]:
    """The lanes whose injector is in a part of the source that the install does not ship."""
    endings = tuple(preset.install["unshipped_endings"])
    return [
        {"lane": lane["lane"], "location": injector}
        for lane in lanes
        if lane["emits"] != "none"
        and (injector := lane["injector"] or "").endswith(endings)
        and not (root / injector).exists()
    ]


def _find_inputs(plan: Plan, preset: Preset, present: dict[str, Path]) -> None:
    """How much of the preset the stores have. Each build looks again, so this is only reported."""
    for role in macro_value("input_roles"):
        variants = preset.variants(role, present)
        if variants and (best := variants[0]):
            with open_store(present[best["store"]]) as store:
                if table := _own_table_name(store, best.get("table")):
                    plan.renamed_tables[role] = table
                    variants = [variant and variant | {"table": table} for variant in variants]
                if config := choose_variant(store, variants):
                    _report_input(plan, store, role, config)


def _own_table_name(store: Store, expected: str | None) -> str | None:
    """A file that is one table names it, and the user names the file."""
    is_renamed = expected and store.tables() == [store.path.stem] and store.path.stem != expected
    return store.path.stem if is_renamed else None


def _report_input(plan: Plan, store: Store, role: str, config: dict[str, str]) -> None:
    found = resolve(store, role, config)
    if found.status is Status.LOADED:
        columns = {column: column for column in found.present}
        plan.inputs[role] = Input(config["store"], found.table or "a query", columns)
    elif found.status is Status.TABLE_MISSING:
        plan.notes.append(f"{store.path.name} has no table {found.table} yet.")
    else:
        plan.notes.append(f"{found.table} in {store.path.name} lacks a column of the {role}.")
