"""Plan a project from a request, and write it."""

import re
from dataclasses import replace
from pathlib import Path

from lanewatch.errors import LanewatchError
from lanewatch.init import folder
from lanewatch.init.catalog import add_store, list_tables
from lanewatch.init.choices import Choice, parse_choices
from lanewatch.init.join import try_join
from lanewatch.init.mapping import map_inputs
from lanewatch.init.options import options_file
from lanewatch.init.preset_plan import add_preset, install_seeds, plan_install
from lanewatch.init.recognise import recognise
from lanewatch.init.render import project_files
from lanewatch.init.request import NO_PRESET, Plan, Request, check_option
from lanewatch.init.slices import check_slices
from lanewatch.init.stack_variable import find_stack_variable
from lanewatch.init.summary import summarise
from lanewatch.project.presets import read_preset
from lanewatch.project.registry import read_registry


def make_project(request: Request) -> str:
    """Write the project, and return what to tell the user."""
    try:
        request = _with_absolute_paths(request)
        _validate(request)
        plan = _plan(request)
        join = try_join(plan)
        folder.create(request.folder, plan, project_files(plan, request) | options_file(request))
    except OSError as error:
        raise LanewatchError(
            f"{error.filename} cannot be used: {error.strerror}. Check its path and permissions."
        ) from error
    return summarise(plan, request.folder, join)


def _plan(request: Request) -> Plan:
    plan = _plan_stores(request)
    plan.notes += check_slices(plan, request.slices)
    for preset in plan.presets:
        plan.seeds |= preset.seeds
    for kind, path in plan.registries.items():
        plan.seeds |= read_registry(kind, path)
    lanes = plan.seeds.get("lanes", [])
    dead = dict.fromkeys(lane["lane"] for lane in lanes if lane.get("emits") == "none")
    plan.seeds["known_dead_lanes"] = [{"lane": lane} for lane in dead]
    if request.vodou:
        plan.seeds |= install_seeds(plan.presets[0], request.vodou, plan.seeds)
    plan.stack_variable = request.stack_variable
    if not (request.stack_variable or any("stack_variable" in each.scan for each in plan.presets)):
        plan.stack_variable, notes = find_stack_variable(plan)
        plan.notes += notes
    return plan


def _plan_stores(request: Request) -> Plan:
    if request.vodou:
        return plan_install(read_preset("vodou"), request.vodou, request)
    plan, choices = Plan(request.registries, request.trees), parse_choices(request.maps)
    paths = list({path.resolve(): path for path in request.stores}.values())
    known = [] if request.preset == NO_PRESET else list(recognise(paths, request.preset))
    has_others = len(paths) > sum(len(stores) for _, stores in known)
    for preset, stores in known:
        if preset.inputs and choices and (choices.keys() & preset.inputs or not has_others):
            plan.notes.append(f"This is a store of {preset.title}. Leave --map out for its preset.")
            plan.notes += [f"However it is mapped, it cannot show: {x}" for x in preset.cannot_show]
        else:
            add_preset(plan, preset, stores)
    if (rest := [path for path in paths if path not in plan.stores.values()]) or choices:
        _map_stores(plan, {add_store(plan.stores, path.stem, path): path for path in rest}, choices)
    return plan


def _map_stores(plan: Plan, stores: dict[str, Path], choices: dict[str, Choice]) -> None:
    """Beside a preset's stores, these can play only the roles that it leaves free."""
    taken = {role: Choice(table="") for preset in plan.presets for role in preset.inputs}
    try:
        inputs, hints = map_inputs(list_tables(stores), choices | taken)
    except LanewatchError as error:
        if not plan.presets:
            raise
        unknown = " or ".join(map(str, stores.values())) or "what --map names"
        raise LanewatchError(f"No preset reads {unknown}. {error}") from None
    plan.inputs |= inputs
    plan.notes += hints


def _validate(request: Request) -> None:
    if not (request.vodou or request.stores or request.registries or request.trees):
        raise LanewatchError(
            "There is nothing to audit. Give --vodou ROOT, or any of --store, --lanes, --stacks, "
            "--processes and --source."
        )
    if request.vodou and (request.stores or request.maps):
        raise LanewatchError(
            "--vodou brings its own stores and mapping, so it takes no --store or --map. "
            "Change them afterwards in the project's dbt_project.yml."
        )
    _validate_preset(request)
    if request.maps and not request.stores:
        raise LanewatchError("--map names a store's tables and columns. Add --store PATH.")
    for path in filter(None, [request.vodou, *request.trees]):
        if not path.is_dir():
            state = "is not a folder" if path.exists() else "does not exist"
            raise LanewatchError(f"{path} {state}. --vodou and --source each take a folder.")
    if not re.fullmatch(r"[A-Za-z_]\w*", request.stack_variable or "_", re.ASCII):
        raise LanewatchError(
            f"--stack-variable {request.stack_variable} is not the name of an environment "
            "variable. Write it as in AGENT_STACK."
        )
    check_option("--time-zone", "setting", "time_zone", time_zone=request.time_zone)


def _validate_preset(request: Request) -> None:
    if request.preset is None:
        return
    if request.preset != NO_PRESET:
        check_option("--preset", "setting", "preset", preset=request.preset)
    if request.vodou:
        raise LanewatchError("--vodou brings its own preset. Leave --preset out.")
    if request.preset != NO_PRESET and (request.maps or not request.stores):
        raise LanewatchError(
            f"--preset {request.preset} maps a store by itself, so it takes --store PATH and no "
            "--map. Change the mapping afterwards in the project's dbt_project.yml."
        )


def _with_absolute_paths(request: Request) -> Request:
    return replace(
        request,
        folder=_absolute(request.folder),
        vodou=request.vodou and _absolute(request.vodou),
        stores=[_absolute(path) for path in request.stores],
        registries={kind: _absolute(path) for kind, path in request.registries.items()},
        trees=list(dict.fromkeys(_absolute(path) for path in request.trees)),
    )


def _absolute(path: Path) -> Path:
    """A symlink is kept, so that a link such as `current` is followed anew at each build."""
    path = path.expanduser().absolute()
    if re.search("[\x00-\x1f\x85\u2028\u2029\ud800-\udfff]", str(path)):
        raise LanewatchError(f"{str(path)!a} has a character that is not text. Rename it.")
    return path.resolve() if ".." in path.parts else path
