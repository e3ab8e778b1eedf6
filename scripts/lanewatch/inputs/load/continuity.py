"""Is the store still the log that was mirrored, only longer or pruned?"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain

import pyarrow as pa

from lanewatch.inputs.load.twins import twins
from lanewatch.inputs.load.workspace import Workspace
from lanewatch.inputs.stores.base import Selection, Store
from lanewatch.inputs.stores.sql import identifier

SAMPLE_ROWS = 1_000
_BLOCK_BITS = 10
_FOUND = "lanewatch_found"


@dataclass(frozen=True)
class Continuity:
    """Checks of a store against `mirror`, whose highest position is `newest`."""

    workspace: Workspace
    store: Store
    selection: Selection
    mirror: str
    newest: int

    def samples_agree(self) -> bool:
        """Compare the newest rows, whose ids are the first to be reused, and a spread of the rest.

        Any may have been pruned but the very newest: a store without that has been set back.
        Pruning also sets values to NULL, so outside the identity a NULL agrees with anything.
        """
        positions = f"select position from {self.mirror} where position is not null"
        count = self.workspace.value(f"select count(position) from {self.mirror}")
        sample = self.workspace.run(f"""
            ({positions} order by position desc limit {SAMPLE_ROWS})
            union
            {positions} and hash(position) % {max(1, count // SAMPLE_ROWS)} = 0
        """)
        batches = self.store.read_at(self.selection, [position for (position,) in sample])
        found = pa.Table.from_batches(batches, self.selection.schema)
        if self.newest not in found["position"].to_pylist():
            return False
        rows = self.workspace.shaper.shape("events", found)
        with self.workspace.lend(_FOUND, rows):
            values = [
                f"(found.{name} is null or found.{name} is not distinct from mirrored.{name})"
                for name in map(identifier, rows.column_names)
            ]
            agreeing = self.workspace.value(f"""
                select count(*)
                from {_FOUND} as found
                inner join {self.mirror} as mirrored using (position)
                where if({twins("found", "mirrored")} and {" and ".join(values)}, true, false)
            """)
        return bool(agreeing == found.num_rows)

    def gaps_are_empty(self, start: int) -> bool:
        """Whether no row has appeared from `start` to `newest`. It could only be in a gap."""
        positions = replace(self.selection, values={})
        batches = chain.from_iterable(self.store.read(positions, *gap) for gap in self._gaps(start))
        found = pa.Table.from_batches(batches, positions.schema)
        with self.workspace.lend(_FOUND, found):
            return not found.num_rows or not self.workspace.run(
                f"select 1 from {_FOUND} anti join {self.mirror} using (position) limit 1"
            )

    def are_new(self, incoming: str) -> bool:
        """Whether none of the rows past `newest` is an old one, back under another id."""
        old = self.workspace.run(f"""
            select mirrored.position
            from {self.mirror} as mirrored
            semi join {incoming} as incoming on {twins("mirrored", "incoming")}
            order by mirrored.position nulls first
            limit {SAMPLE_ROWS}
        """)
        positions = [position for (position,) in old]
        if None in positions:
            return False
        still_there = self.store.read_at(replace(self.selection, values={}), positions)
        return bool(sum(batch.num_rows for batch in still_there) == len(positions))

    def _gaps(self, first: int) -> Iterator[tuple[int, int]]:
        """Ranges that cover every position from `first` to `newest` that the mirror lacks."""
        full_blocks = self.workspace.run(f"""
            select position >> {_BLOCK_BITS} as block
            from {self.mirror}
            where position >= {max(first, 0)}
            group by block
            having count(*) = {1 << _BLOCK_BITS}
            order by block
        """)
        for (block,) in full_blocks:
            if first < block << _BLOCK_BITS:
                yield first, (block << _BLOCK_BITS) - 1
            first = (block + 1) << _BLOCK_BITS
        if first <= self.newest:
            yield first, self.newest
