"""The plan for a Vodou install: where its files are, and what its registries leave unsaid."""

from pathlib import Path

from lanewatch.errors import LanewatchError
from lanewatch.files.seeds import SeedRow
from lanewatch.inputs.stores.base import matching
from lanewatch.project.init.catalog import list_tables
from lanewatch.project.init.request import Input, Plan, Request
from lanewatch.project.package import macro_value
from lanewatch.project.registry import KINDS

_CONSOLE = "MCP-servers/Vodou-Console"
_STORES = {"core": "vodou-core.db", "gateway": f"{_CONSOLE}/gateway.db", "memory": "memory.db"}
_ENTRY_PATHS = (
    ("gateway", "web", "true"),
    ("hook", "headless", "false"),
    ("capture", None, "false"),
    ("mcp", "mcp", "false"),
)
_BUDGETED_IN_TOKENS = ("memory", "tool_results", "skill", "rolling_summary", "texting_style")
_PROVENANCE_KEYS = ("memory_source", "receipt_lanes", "receipt_turn")


def plan_vodou(root: Path, request: Request) -> Plan:
    own = {kind: path for kind in KINDS if (path := root / f"{kind}.toml").exists()}
    if not ((root / _STORES["core"]).exists() or (root / _CONSOLE).exists() or len(own) == 3):
        raise LanewatchError(
            f"{root} is not a Vodou install: it has neither {_STORES['core']} nor {_CONSOLE}. "
            "Give --vodou the install's root folder, or use --store for another agent."
        )
    stores = {name: root / file for name, file in _STORES.items()}
    present = {name: path for name, path in stores.items() if path.exists()}
    plan = Plan(
        registries=own | request.registries,
        trees=[root, *request.trees],
        stores=stores,
        optional_stores={"memory", *(stores.keys() - present.keys())},
        preset="vodou",
    )
    plan.notes += [
        f"This install has no {kind}.toml, so no {kind} are declared."
        for kind in KINDS
        if kind not in plan.registries
    ]
    plan.notes += [
        f"This install has no {file}. It is marked optional, and is read once it exists."
        for name, file in _STORES.items()
        if name not in present
    ]
    _find_inputs(plan, present)
    return plan


def hand_seeds(root: Path, lanes: list[SeedRow]) -> dict[str, list[SeedRow]]:
    return {
        "entry_paths": [
            {"source": source, "stack": stack, "writes_receipts": writes}
            for source, stack, writes in _ENTRY_PATHS
        ],
        "budget_units": [{"lane": lane, "unit": "tokens"} for lane in _BUDGETED_IN_TOKENS],
        "provenance_cuts": [{"key": key} for key in _PROVENANCE_KEYS],
        "external_producers": [
            {"lane": lane["lane"], "location": lane["injector"]}
            for lane in lanes
            if lane["emits"] != "none" and _is_unshipped_rust(root, lane["injector"] or "")
        ],
        "waivers": [
            {
                "rule": "receipt_claim_not_logged",
                "subject": "hook_*",
                "reason": "A receipt may hold hook_memory or hook_intent where the log does not.",
            }
        ],
    }


def _is_unshipped_rust(root: Path, injector: str) -> bool:
    return injector.endswith(".rs") and not (root / injector).exists()


def _find_inputs(plan: Plan, present: dict[str, Path]) -> None:
    """How much of the preset this install has. It is only reported: the preset does the mapping."""
    tables = {(table.store, table.name.lower()): table for table in list_tables(present)}
    for role, preset in macro_value("presets")["vodou"]["inputs"].items():
        if table := tables.get((preset["store"], preset["table"])):
            available = table.columns()
            names = macro_value("input_roles")[role]["columns"] | {
                column: [name]
                for column, name in preset["columns"].items()
                if isinstance(name, str)
            }
            columns = {c: found[0] for c in names if (found := matching(available, names[c]))}
            plan.inputs[role] = Input(table.store, table.name, columns, preset.get("where"))
        elif preset["store"] in present:
            plan.notes.append(f"{_STORES[preset['store']]} has no table {preset['table']} yet.")
