"""Tell from its tables which program wrote a store."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from lanewatch.errors import LanewatchError
from lanewatch.inputs.load.mapping import has_column
from lanewatch.inputs.stores import open_store
from lanewatch.inputs.stores.base import matching
from lanewatch.inputs.traces import trace_format
from lanewatch.project.presets import Preset, preset_names, read_preset


def recognise(paths: Sequence[Path]) -> Preset | None:
    """The preset whose required stores are all among `paths`."""
    presets = map(read_preset, preset_names())
    return next((preset for preset in presets if not _lacking(preset, _place(preset, paths))), None)


def place_stores(preset: Preset, paths: Sequence[Path]) -> dict[str, Path]:
    """The name that the preset has for each of `paths`."""
    stores = _place(preset, paths)
    if lacking := _lacking(preset, stores):
        raise LanewatchError(
            f"--preset {preset.name} needs {_described(preset.stores[lacking[0]])}, and no --store "
            "is that. Add it, or leave --preset out."
        )
    if unused := [path for path in paths if path not in stores.values()]:
        raise LanewatchError(
            f"The preset {preset.name} has no use for {unused[0]}. It reads "
            f"{' and '.join(map(_described, preset.stores.values()))}. Leave that --store out, "
            "or map the stores yourself with --preset none."
        )
    return stores


def _place(preset: Preset, paths: Sequence[Path]) -> dict[str, Path]:
    stores: dict[str, Path] = {}
    for name, spec in preset.stores.items():
        free = (path for path in paths if path not in stores.values())
        if path := next((path for path in free if _is_store(path, spec)), None):
            stores[name] = path
    return stores


def _is_store(path: Path, spec: Mapping[str, Any]) -> bool:
    """A column without a table's name is sought in a store that is one table."""
    found = trace_format(path)
    if found or "format" in spec:
        return found == spec.get("format")
    with open_store(path) as store:
        tables = store.tables()
        only = tables[0] if len(tables) == 1 else None
        # Names come first, so that a damaged table in some other program's store is never opened.
        wanted = (column.rpartition(".")[0] for column in spec["holds"] if "." in column)
        return all(matching(tables, [table]) for table in wanted) and all(
            has_column(store, column, only) for column in spec["holds"]
        )


def _lacking(preset: Preset, stores: Mapping[str, Path]) -> list[str]:
    required = (name for name, spec in preset.stores.items() if not spec.get("optional"))
    return [name for name in required if name not in stores]


def _described(spec: Mapping[str, Any]) -> str:
    columns = f" (with {', '.join(spec['holds'])})" if "holds" in spec else ""
    return f"{spec['file']}{columns}"
