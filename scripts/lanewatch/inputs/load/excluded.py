"""Mirrored rows that were not pruned, but no longer meet the filter."""

from collections.abc import Iterator
from dataclasses import replace

import pyarrow as pa

from lanewatch.inputs.load.workspace import Workspace
from lanewatch.inputs.stores.base import Selection, Store

_EXCLUDED = "lanewatch_excluded"


def excluded_rows(
    workspace: Workspace, store: Store, selection: Selection, mirror: str, first: int
) -> Iterator[str]:
    """Each is a table and a `where`, good until the next. No excluded row is ever stored."""
    if not selection.where:
        return
    excluded = replace(selection, where=f"not coalesce({selection.condition}, false)")
    for batch in _candidates(workspace, store, excluded, mirror, first):
        with workspace.lend(_EXCLUDED, workspace.shaper.shape("events", pa.table(batch))):
            yield f"""{mirror} as old where exists (
                from {_EXCLUDED} as new
                where new.at_utc = old.at_utc
                    and new.install_id is not distinct from old.install_id
                    and new.turn_id is not distinct from old.turn_id
                    and (new.position = old.position or (new.turn_id <> '' and new.lane = old.lane))
            )"""


def _candidates(
    workspace: Workspace, store: Store, excluded: Selection, mirror: str, first: int
) -> Iterator[pa.RecordBatch]:
    """Where rows have ids, those alone show that nearly none was ever mirrored."""
    if not excluded.key:
        return store.read(excluded)
    bare = replace(excluded, values={})
    with workspace.lend(_EXCLUDED, pa.Table.from_batches(store.read(bare, first), bare.schema)):
        [(low, high)] = workspace.run(
            f"select min(position), max(position) from {_EXCLUDED}"
            f" semi join {mirror} using (position)"
        )
    return iter(()) if low is None else store.read(excluded, low, high)
