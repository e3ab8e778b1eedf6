"""Many rows of SQLite as one, in which each column's values are joined.

SQLite joins values in half the time that it takes to hand them over one by one. So rows are
compared in this form, and taken apart only if they have changed.
"""

import pyarrow as pa
import pyarrow.compute as pc

from lanewatch.inputs.stores.base import Selection
from lanewatch.inputs.stores.sql import literal

_BETWEEN = "\x1f"
_NULL = "\x1e\ufdd0"  # Unicode keeps U+FDD0 for a program's own use.


def packed_columns(selection: Selection) -> list[str]:
    values = [f"ifnull({sql}, {literal(_NULL)})" for sql in selection.values.values()]
    joined = [f"group_concat({sql}, {literal(_BETWEEN)})" for sql in [selection.position, *values]]
    return ["count(*)", *joined]


def unpacked(selection: Selection, packed: pa.RecordBatch) -> pa.RecordBatch | None:
    """The rows, unless one of their values holds the mark that separates them."""
    count, *joined = packed.columns
    if not count[0].as_py():
        return pa.RecordBatch.from_pylist([], selection.schema)
    columns = [pc.split_pattern(each.cast(pa.binary()), _BETWEEN).flatten() for each in joined]
    if any(len(column) != count[0].as_py() for column in columns):
        return None
    positions, *values = columns
    return selection.batch([positions.cast(pa.int64()), *map(_with_nulls, values)])


def _with_nulls(values: pa.Array) -> pa.Array:
    is_null = pc.equal(values, pa.scalar(_NULL.encode()))
    return (
        pc.if_else(is_null, pa.scalar(None, pa.binary()), values) if is_null.true_count else values
    )
