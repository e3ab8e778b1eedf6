"""Tell from its tables which program wrote a store."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from lanewatch.errors import LanewatchError
from lanewatch.inputs.load.mapping import has_column
from lanewatch.inputs.stores import open_store
from lanewatch.inputs.stores.base import matching
from lanewatch.inputs.traces import trace_format
from lanewatch.project.presets import Preset, preset_names, read_preset

Stores = dict[str, Path]


def recognise(paths: Sequence[Path], chosen: str | None) -> Iterator[tuple[Preset, Stores]]:
    """Each preset whose required stores are among `paths`, with its name for each of them."""
    free = {path: trace_format(path) for path in paths}
    for preset in map(read_preset, filter(None, dict.fromkeys([chosen, *preset_names()]))):
        required = [name for name, spec in preset.stores.items() if not spec.get("optional")]
        while (stores := _place(preset, free)).keys() >= set(required):
            yield preset, stores
            free = {path: found for path, found in free.items() if path not in stores.values()}
        if preset.name == chosen and len(free) == len(paths):
            spec = next(preset.stores[name] for name in required if name not in stores)
            columns = f" (with {', '.join(spec['holds'])})" if "holds" in spec else ""
            raise LanewatchError(
                f"--preset {preset.name} needs {spec['file']}{columns}, and no --store is that. "
                "Add it, or leave --preset out."
            )


def _place(preset: Preset, formats: Mapping[Path, str | None]) -> Stores:
    stores: Stores = {}
    for name, spec in preset.stores.items():
        free = (path for path in formats if path not in stores.values())
        fitting = (path for path in free if formats[path] == spec.get("format"))
        if path := next((path for path in fitting if formats[path] or _holds(path, spec)), None):
            stores[name] = path
    return stores


def _holds(path: Path, spec: Mapping[str, Any]) -> bool:
    """A column without a table's name is sought in a store that is one table."""
    with open_store(path) as store:
        tables = store.tables()
        only = tables[0] if len(tables) == 1 else None
        # Names come first, so that a damaged table in some other program's store is never opened.
        wanted = (column.rpartition(".")[0] for column in spec["holds"] if "." in column)
        return all(matching(tables, [table]) for table in wanted) and all(
            has_column(store, column, only) for column in spec["holds"]
        )
