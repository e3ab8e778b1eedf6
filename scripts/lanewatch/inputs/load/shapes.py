"""Turn a store's rows into those of a raw table, and leave the text in their JSON behind."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

import duckdb
import pyarrow as pa
import pyarrow.compute as pc

from lanewatch.inputs.load.forms import Forms
from lanewatch.inputs.stores.sql import identifier, literal
from lanewatch.inputs.stores.text import GARBLED
from lanewatch.project.package import macro_value

IS_SHORT = "is_short"
"""A value that is read along with a CSV file's: whether the line has too few cells."""

SLICE: str = macro_value("slice_form")["prefix"]
"""What stands before a slice's name, among the values that are read."""

MAX_JSON_BYTES = 1_000_000
MAX_JSON_DEPTH = 200

_EMPTY: dict[str, pa.Table] = {}  # No setting changes the columns of a raw table.
_GARBLED = literal(GARBLED)
_WHOLE_NUMBER = r"(0|-?[1-9]\d*)(\.0+)?"
_BLANK = "' ' || chr(9) || chr(10) || chr(13)"


class Shaper:
    """Works in a DuckDB of its own that never writes to disk, and keeps the rows in order."""

    def __init__(self, settings: Mapping[str, Any], declared: Iterable[str]) -> None:
        self._con = duckdb.connect(
            config={"autoinstall_known_extensions": False, "temp_directory": ""}
        )
        self._con.execute("set TimeZone = 'UTC'; set enable_progress_bar = false")
        self.forms = Forms(self._con, settings, declared)

    def close(self) -> None:
        self._con.close()

    def empty(self, role: str) -> pa.Table:
        if role not in _EMPTY:
            _EMPTY[role] = self.shape(role, pa.table({"position": pa.array([], pa.int64())}))
        return _EMPTY[role]

    def shape(self, role: str, chunk: pa.Table) -> pa.Table:
        """The raw rows of `role`, from rows with a `position` and any of its columns."""
        sql = _raw_rows(role, chunk.column_names[1:], "chunk")
        rows = self._con.register("chunk", chunk).sql(sql).to_arrow_table()
        is_short = pc.equal(chunk[IS_SHORT], "true") if IS_SHORT in chunk.column_names else None
        rows = self.forms.apply(role, rows, is_short)
        return rows.append_column("digest", self.digests(chunk)) if role == "events" else rows

    def digests(self, chunk: pa.Table) -> pa.ChunkedArray:
        """A hash of each row that has a position, by which the next load sees that it changed."""
        columns = ", ".join(map(identifier, chunk.column_names))
        sql = f"select if(position is not null, hash({columns}), null) from chunk"
        return self._con.register("chunk", chunk).sql(sql).to_arrow_table()[0]


def _raw_rows(role: str, present: Collection[str], batch: str) -> str:
    names = macro_value("input_roles")[role]["columns"]
    filled = ", ".join(
        identifier(name) if name in present else f"null::varchar as {identifier(name)}"
        for name in names
    )
    if macro_value("input_roles")[role].get("is_sliced"):
        filled += f", {_slices([name for name in present if name.startswith(SLICE)])} as slices"
    checks = [
        f"{identifier(name)} is not distinct from {_GARBLED}"
        for name in present
        if not (name in macro_value("input_roles")[role].get("extra", ()) or name.startswith(SLICE))
    ]
    rows = (
        f"(select {filled}, {' or '.join(checks) or 'false'} as is_garbled, position from {batch})"
    )
    if role == "events":
        return _events(rows, [name for name in [*names, "slices"] if name not in ("id", "meta")])
    if role == "receipts":
        return _receipts(rows)
    return f"select * exclude (position) from {rows}"


def _slices(columns: list[str]) -> str:
    form = macro_value("slice_form")
    pairs = []
    for column in sorted(columns):
        text = f"trim({identifier(column)}, ' ')"
        pairs.append(f"""{literal(column.removeprefix(SLICE))}, case
            when length({text}) <= {form["max_length"]}
                and regexp_matches({text}, {literal(form["pattern"])}) then {text}
            when {text} <> '' then {literal(form["otherwise"])}
        end""")
    values = f"json_merge_patch('{{}}', json_object({', '.join(pairs)}))" if pairs else "null"
    return f"nullif({values}::varchar, '{{}}')"


def _events(rows: str, plain: list[str]) -> str:
    keys = macro_value("meta_keys")
    paths = ", ".join(literal(f"$.{key}") for key in keys)
    meta_columns = ", ".join(
        f"{_scalar(f'scalars[{index}]')} as meta_{key}" for index, key in enumerate(keys, start=1)
    )
    return f"""
        with checked as (
            select
                *,
                case when {_is_readable("meta")} then json_type(meta) end as meta_type,
                case when position is null and regexp_full_match(id, '{_WHOLE_NUMBER}')
                    then try_cast(id as bigint)
                end as integer_id
            from {rows}
        ),
        parsed as (
            select *, case when meta_type = 'OBJECT' then json_value(meta, [{paths}]) end as scalars
            from checked
        )
        select
            {", ".join(map(identifier, plain))},
            case when integer_id is null then id end as id,
            {meta_columns},
            case
                when meta is null or meta_type in ('OBJECT', 'NULL') then false
                else trim(meta, {_BLANK}) <> ''
            end as meta_is_torn,
            is_garbled,
            coalesce(position, integer_id) as position,
            false as is_gone
        from parsed
    """


def _receipts(rows: str) -> str:
    """An array in which every element has a `lane` takes a short cut, with fewer parses."""
    name = """
        case
            when json_type(element) = 'VARCHAR' then element
            when json_type(element, 'lane') = 'VARCHAR' then json_extract(element, 'lane')
            when json_type(element, 'name') = 'VARCHAR' then json_extract(element, 'name')
            else 'null'::json
        end
    """
    return f"""
        with checked as (
            select *, {_is_readable("lanes")} as is_readable from {rows}
        ),
        parsed as (
            select
                *,
                case when is_readable then list_transform(
                    json_transform(lanes, '[{{"lane": "JSON"}}]'),
                    lambda element: coalesce(element.lane::varchar, '')
                ) end as names
            from checked
        )
        select * exclude (position, is_readable, names) replace (
            coalesce(id, cast(position as varchar)) as id,
            case
                when lanes is null or lanes = '' then lanes
                when not is_readable then {_GARBLED}
                when list_bool_and(list_transform(names, lambda name: name ^@ '"'))
                    then '[' || array_to_string(names, ',') || ']'
                when json_type(lanes) = 'ARRAY' then to_json(
                    list_transform(json_extract(lanes, '$[*]'), lambda element: {name})
                )::varchar
                when json_type(lanes) <> 'NULL' then {_GARBLED}
            end as lanes
        )
        from parsed
    """


def _scalar(value: str) -> str:
    return rf"""
        case
            when {value} is null then null
            when contains({value}, '\u0000') then {_GARBLED}
            else json_extract_string({value}, '$')
        end
    """


def _is_readable(column: str) -> str:
    """Whether `column` is JSON within the limits. Depth is measured only where in doubt."""
    opened = f"strlen({column}) - strlen(replace(replace({column}, '[', ''), '{{', ''))"
    brackets = rf"""regexp_replace({column}, '"(?:[^"\\]|\\.)*"|[^\[\]{{}}"]+', '', 'g')"""
    # One pass over the brackets, which keeps the depth and sticks once that is past the limit.
    depth = f"""
        list_reduce(
            [if(mark in ('[', '{{'), 1, -1) for mark in string_split({brackets}, '')],
            lambda depth, step: if(depth > {MAX_JSON_DEPTH}, depth, depth + step)
        )
    """
    return f"""
        case
            when {column} is null or strlen({column}) > {MAX_JSON_BYTES} then false
            when not json_valid({column}) then false
            when strlen({column}) <= {2 * MAX_JSON_DEPTH} then true
            when {opened} <= {MAX_JSON_DEPTH} then true
            else {depth} <= {MAX_JSON_DEPTH}
        end
    """
