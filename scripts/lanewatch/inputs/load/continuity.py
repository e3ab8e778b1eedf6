"""Read only what a store with rising ids has added or changed, if it continues the mirror."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain

import pyarrow as pa
import pyarrow.compute as pc

from lanewatch.inputs.load.pages import Pages
from lanewatch.inputs.load.pairing import same_event
from lanewatch.inputs.load.workspace import Workspace
from lanewatch.inputs.stores.base import Selection, Store
from lanewatch.inputs.stores.sql import identifier

SAMPLE_ROWS = 1_000
_BLOCK_BITS = 10
_FOUND = "lanewatch_found"


@dataclass(frozen=True)
class Continuity:
    """Compares the store with `mirror`: every row from the position `start` on, and a sample."""

    workspace: Workspace
    store: Store
    selection: Selection
    mirror: str
    start: int

    def read_changes(self, incoming: str, pages: Pages) -> None:
        older = f"select position from {self.mirror} where position < {self.start}"
        sample = self.workspace.run(
            f"{older} order by hash(position, {self.start}) limit {SAMPLE_ROWS}"
        )
        batches = chain(
            self.store.read_at(self.selection, [position for (position,) in sample]),
            pages.read_changed(self.store, self.start),
        )
        self.workspace.fill(incoming, "events", batches, keep=self._unmirrored)

    def ids_name_the_same_events(self, incoming: str) -> bool:
        """An older row that has changed stands for many, unless it has only lost values."""
        changed = " or ".join(
            f"(new.{name} is not null and new.{name} is distinct from old.{name})"
            for name in map(identifier, self.workspace.shaper.empty("events").column_names)
            if name != '"digest"'
        )
        return not self.workspace.run(f"""
            select 1 from {incoming} as new inner join {self.mirror} as old using (position)
            where not ({same_event("new", "old")}) or (position < {self.start} and ({changed}))
            limit 1
        """)

    def nothing_has_moved(self, incoming: str) -> bool:
        """Whether the store still has the newest row, and all in a new row's turn or time."""
        new = f"(from {incoming} anti join {self.mirror} using (position))"
        near = self.workspace.table(f"""
            select position from {self.mirror} semi join {new} using (turn_id)
            union select position from {self.mirror} semi join {new} using (at_utc)
            union select max(position) from {self.mirror}
        """)["position"]
        if near.null_count:
            return False
        found = self._positions([(pc.min(near).as_py(), pc.max(near).as_py())])
        return bool(pc.all(pc.is_in(near, found["position"])).as_py())

    def gaps_are_empty(self, first: int) -> bool:
        """Whether no row has appeared from `first` to `start`. It could only be in a gap."""
        with self.workspace.lend(_FOUND, self._positions(list(self._gaps(first)))):
            return not self.workspace.run(
                f"select 1 from {_FOUND} anti join {self.mirror} using (position) limit 1"
            )

    def _unmirrored(self, chunk: pa.Table) -> pa.Table:
        """Hashing a row as it is read costs far less than parsing it."""
        positions, digests = chunk["position"], self.workspace.shaper.digests(chunk)
        with self.workspace.lend(_FOUND, pa.table({"position": positions, "digest": digests})):
            span = f"position between {pc.min(positions)} and {pc.max(positions)}"
            changed = self.workspace.table(
                f"select position from {_FOUND}"
                f" anti join (from {self.mirror} where {span}) using (position, digest)"
            )
        return chunk.filter(pc.is_in(positions, changed["position"]))

    def _positions(self, spans: list[tuple[int, int]]) -> pa.Table:
        bare = replace(self.selection, values={})
        batches = chain.from_iterable(self.store.read(bare, *span) for span in spans)
        return pa.Table.from_batches(batches, bare.schema)

    def _gaps(self, first: int) -> Iterator[tuple[int, int]]:
        """Ranges that cover every position from `first` to `start` that the mirror lacks."""
        full_blocks = self.workspace.run(f"""
            select position >> {_BLOCK_BITS} as block from {self.mirror}
            where position >= {max(first, 0)} and position < {self.start}
            group by block having count(*) = {1 << _BLOCK_BITS} order by block
        """)
        for (block,) in full_blocks:
            if first < block << _BLOCK_BITS:
                yield first, (block << _BLOCK_BITS) - 1
            first = (block + 1) << _BLOCK_BITS
        if first < self.start:
            yield first, self.start - 1
