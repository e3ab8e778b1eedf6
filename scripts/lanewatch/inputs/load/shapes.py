"""Turn a store's rows into those of a raw table, and leave the text in their JSON behind."""

from collections.abc import Collection, Iterable, Mapping
from functools import cache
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

PAGE = "page"
"""A column of each raw table but the log's: the start of the store's page that holds the row."""

MAX_JSON_BYTES = 1_000_000
MAX_JSON_DEPTH = 200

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
        return _raw_schema(role).empty_table()

    def shape(self, role: str, chunk: pa.Table) -> pa.Table:
        """The raw rows of `role`, from rows with a `position` and any of its columns.

        Only what has to be computed passes through DuckDB.
        """
        present = [name for name in chunk.column_names[1:] if name != PAGE]
        parts = [chunk, self._query(_computed(role, present), chunk)]
        if role == "events":
            parts.append(self._meta_columns(chunk))
        elif role == "receipts" and "lanes" in present:
            parts.append(self._query(_lane_names(), chunk))
        columns = {name: part[name] for part in parts for name in part.column_names}
        schema = _raw_schema(role)
        rows = pa.table(
            [columns.get(each.name, pa.nulls(len(chunk), each.type)) for each in schema],
            schema=schema,
        )
        is_short = pc.equal(chunk[IS_SHORT], "true") if IS_SHORT in present else None
        return self.forms.apply(role, rows, is_short).select(schema.names)

    def digests(self, chunk: pa.Table) -> pa.ChunkedArray:
        """A hash of each row that has a position, by which the next load sees that it changed."""
        return self._query(f"select {_digest(chunk.column_names[1:])} from chunk", chunk)[0]

    def _meta_columns(self, chunk: pa.Table) -> pa.Table:
        """Each distinct `meta` is parsed once."""
        metas = chunk["meta"] if "meta" in chunk.column_names else pa.nulls(len(chunk), pa.string())
        distinct = pc.unique(metas)
        parsed = self._query(_meta_scalars(), pa.table({"meta": distinct}))
        return parsed.take(pc.index_in(metas, distinct))

    def _query(self, sql: str, chunk: pa.Table) -> pa.Table:
        return self._con.register("chunk", chunk).sql(sql).to_arrow_table()


@cache
def _raw_schema(role: str) -> pa.Schema:
    """No setting changes the columns of a raw table."""
    spec = macro_value("input_roles")[role]
    texts = [*spec["columns"], *(["slices"] if spec.get("is_sliced") else [])]
    times = [f"{name}_utc" for name in macro_value("column_forms")["time"] if name in texts]
    flags, numbers = ["is_garbled"], {PAGE: pa.int64()}
    if role == "events":
        texts = [name for name in texts if name != "meta"]
        texts += [f"meta_{key}" for key in macro_value("meta_keys")]
        flags += ["meta_is_torn", "is_gone"]
        numbers = {"position": pa.int64(), "digest": pa.uint64()}
    return pa.schema(
        dict.fromkeys(texts, pa.string())
        | dict.fromkeys(flags, pa.bool_())
        | dict.fromkeys(times, pa.timestamp("us"))
        | numbers
    )


def _computed(role: str, present: Collection[str]) -> str:
    spec = macro_value("input_roles")[role]
    slices = [name for name in present if name.startswith(SLICE)]
    checks = [
        f"{identifier(name)} is not distinct from {_GARBLED}"
        for name in present
        if name not in (*spec.get("extra", ()), *slices)
    ]
    columns = {"is_garbled": " or ".join(checks) or "false"}
    if slices:
        columns["slices"] = _slices(slices)
    id_ = "chunk.id" if "id" in present else "null::varchar"
    if role == "events":
        integer_id = f"""
            case when chunk.position is null and regexp_full_match({id_}, '{_WHOLE_NUMBER}')
                then try_cast({id_} as bigint)
            end
        """
        columns |= {
            "digest": _digest(present),
            "id": f"case when {integer_id} is null then {id_} end",
            "position": f"coalesce(chunk.position, {integer_id})",
            "is_gone": "false",
        }
    elif role == "receipts":
        columns["id"] = f"coalesce({id_}, cast(position as varchar))"
    return f"select {', '.join(f'{sql} as {name}' for name, sql in columns.items())} from chunk"


def _digest(present: Collection[str]) -> str:
    columns = ", ".join(["position", *map(identifier, present)])
    return f"if(position is not null, hash({columns}), null)"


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
    values = f"json_merge_patch('{{}}', json_object({', '.join(pairs)}))"
    return f"nullif({values}::varchar, '{{}}')"


def _meta_scalars() -> str:
    keys = macro_value("meta_keys")
    paths = ", ".join(literal(f"$.{key}") for key in keys)
    meta_columns = ", ".join(
        f"{_scalar(f'scalars[{index}]')} as meta_{key}" for index, key in enumerate(keys, start=1)
    )
    return f"""
        with checked as (
            select meta, case when {_is_readable("meta")} then json_type(meta) end as meta_type
            from chunk
        ),
        parsed as (
            select *, case when meta_type = 'OBJECT' then json_value(meta, [{paths}]) end as scalars
            from checked
        )
        select
            {meta_columns},
            case
                when meta is null or meta_type in ('OBJECT', 'NULL') then false
                else trim(meta, {_BLANK}) <> ''
            end as meta_is_torn
        from parsed
    """


def _lane_names() -> str:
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
            select lanes, {_is_readable("lanes")} as is_readable from chunk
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
        select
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
