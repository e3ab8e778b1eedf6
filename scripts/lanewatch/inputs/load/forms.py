"""Keep each value only in the form that `column_forms` gives its column.

Columns repeat few values, so Python sees each distinct one once, and no common number or time.
"""

import json
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import partial
from itertools import chain
from typing import Any

import duckdb
import pyarrow as pa
import pyarrow.compute as pc

from lanewatch.files.flags import parse_flag
from lanewatch.inputs.load.name_columns import in_doubt, recognised_columns, sightings_in
from lanewatch.inputs.load.names import SECRET, Names, normal_name, without_secret
from lanewatch.inputs.load.times import Times
from lanewatch.inputs.stores.text import GARBLED
from lanewatch.project.package import macro_value

OTHER = "(other)"
"""Stands for a state, a role or a scope that has no meaning in the mapping."""

_FORMS = macro_value("column_forms")
_FORM_OF = {column: form for form, columns in _FORMS.items() for column in columns}
_NUMBER = r"^[-+.,'_eE\d\s\x{a0}\x{202f}]{0,40}$"
_DATE_LIKE = r"\d+\D\d+\D\d+|\d{6}"
_MAX_TIME_LENGTH = 64
_SHAPE_LENGTH = 32


class Forms:
    def __init__(
        self, con: duckdb.DuckDBPyConnection, settings: Mapping[str, Any], declared: Iterable[str]
    ) -> None:
        groups = (settings.get("traces") or {}).get("lanes") or {}
        self.names = Names(declared, chain.from_iterable(groups.values()))
        self._con = con
        self._times = Times(con, settings["times"])
        self._settings = settings

    def fingerprints(self) -> dict[str, Any]:
        """All else on which an event's kept values depend."""
        return {
            "times": [
                self._settings["times"][key] for key in ("time_zone", "date_order", "time_format")
            ],
            "words": [self._patterns("events", "state"), sorted(self.names.exceptions)],
            "kinds": self._patterns("events", "kind"),
        }

    def apply(self, role: str, rows: pa.Table, is_short: pa.ChunkedArray | None) -> pa.Table:
        """`is_short` says of each line of a CSV file whether it has too few cells."""
        rows = self.with_times(rows)
        if is_short is not None:
            rows = _garbled(rows, _is_overflow(role, rows, is_short))
        for index, column in enumerate(rows.column_names):
            if column in _FORM_OF and rows[column].null_count < rows.num_rows:
                rows = rows.set_column(index, column, self._kept(role, column, rows))
        for index, column in enumerate(rows.column_names):
            if rows[column].null_count == rows.num_rows:
                continue
            if column in recognised_columns(role):
                rows = rows.set_column(index, column, self._with_evidence(role, column, rows))
            elif column == "slices":
                secrets = _with_secrets(rows[column])
                rows = rows.set_column(index, column, _mapped(rows[column], _slices, secrets))
        return rows

    def name_of(self, role: str, column: str, text: str) -> str:
        is_doubted = column in recognised_columns(role) and not self._is_preset(role)
        return self.names.read(text, may_be_hash=column == "version" or not is_doubted)

    def evident(
        self,
        run: Callable[..., list[tuple[Any, ...]]],
        rows: str,
        present: Collection[str],
        role: str,
        column: str,
        values: Iterable[str],
    ) -> dict[str, str]:
        """What to keep of those `values` of a recognised column of `rows` that are in doubt."""
        if self._is_preset(role) or not (doubted := in_doubt(self.names, role, column, values)):
            return {}
        mapped = {
            ("events", "kind"): self._patterns("events", "kind"),
            ("saves", "source"): self._settings.get("labelled_sources", []),
        }.get((role, column), [])
        return {
            name: self.names.sight(name, seen)
            if _pattern_of(mapped, name) == OTHER
            else self.names.accept(name)
            for name, seen in sightings_in(run, rows, present, role, column, doubted)
        }

    def _with_evidence(self, role: str, column: str, rows: pa.Table) -> pa.ChunkedArray:
        def run(sql: str, *parameters: Any) -> list[tuple[Any, ...]]:
            return self._con.register("shaped", rows).execute(sql, parameters).fetchall()

        values = pc.unique(rows[column]).drop_null().to_pylist()
        kept = self.evident(run, "shaped", rows.column_names, role, column, values)
        return _mapped(rows[column], lambda name: kept.get(name, name)) if kept else rows[column]

    def _is_preset(self, role: str) -> bool:
        return bool(self._settings["inputs"].get(role, {}).get("is_preset"))

    def with_times(self, rows: pa.Table) -> pa.Table:
        """Each time stays as text, for other settings to read, and gains a column `<name>_utc`."""
        for column in _FORMS["time"]:
            if column in rows.column_names:
                others = [name for name in rows.column_names if name != f"{column}_utc"]
                rows = rows.select(others).append_column(
                    f"{column}_utc", self._times.read(rows[column])
                )
        return rows

    def _kept(self, role: str, column: str, rows: pa.Table) -> pa.ChunkedArray:
        values = rows[column]
        match _FORM_OF[column]:
            case "id":
                return _mapped(values, without_secret, among=_with_secrets(values))
            case "name":
                return _mapped(values, partial(self.name_of, role, column))
            case "names":
                return _mapped(values, self._name_list)
            case "meaning":
                return _mapped(values, partial(_pattern_of, self._patterns(role, column)))
            case "marker":
                marker = _FORMS["marker"][column]
                return _mapped(values, lambda text: text if text == marker else OTHER)
            case "flag":
                return _mapped(values, _flag_or_shape)
            case "number":
                distinct = pc.unique(values)
                is_odd = pc.invert(pc.match_substring_regex(distinct, _NUMBER))
                return _mapped(values, _shape, among=distinct.filter(is_odd))
            case "time":
                unread = values.filter(pc.is_null(rows[f"{column}_utc"]))
                return _mapped(values, _time_or_shape, among=unread)
        return values

    def _name_list(self, text: str) -> str:
        if not text:
            return text
        names = [name and self.names.read(name) for name in json.loads(text)]
        kept = [None if name == GARBLED or "\0" in (name or "") else name for name in names]
        return json.dumps(kept, ensure_ascii=False, separators=(",", ":"))

    def _patterns(self, role: str, column: str) -> list[str]:
        """The values that have a meaning: whole words first, and then the longest beginnings."""
        mapped = self._settings["inputs"].get(role, {}).get("values")
        meanings = (macro_value("input_roles")[role]["values"] | (mapped or {}))[
            column.removeprefix("meta_")
        ]
        patterns = {
            str(value).lower()
            for values in meanings.values()
            for value in (values if isinstance(values, list) else [values])
        }
        return sorted(patterns, key=lambda pattern: (pattern.endswith("*"), -len(pattern), pattern))


def _mapped(
    values: pa.ChunkedArray, read: Callable[[str], str], among: pa.ChunkedArray | None = None
) -> pa.ChunkedArray:
    """`values`, with `read` applied to all of them, or to those that are `among` some."""
    texts = pc.unique(values if among is None else among).drop_null().to_pylist()
    changes = {text: new for text in texts if text != GARBLED and (new := read(text)) != text}
    if not changes:
        return values
    places = pc.index_in(values, pa.array(changes.keys(), pa.string()))
    return pc.coalesce(pa.array(changes.values(), pa.string()).take(places), values)


def _with_secrets(values: pa.ChunkedArray) -> pa.ChunkedArray:
    distinct = pc.unique(values)
    return distinct.filter(pc.match_substring_regex(distinct, SECRET.pattern, ignore_case=True))


def _slices(text: str) -> str:
    kept = {name: without_secret(value) for name, value in json.loads(text).items()}
    return json.dumps(kept, ensure_ascii=False, separators=(",", ":"))


def _pattern_of(patterns: list[str], text: str) -> str:
    """The narrowest pattern that the text matches. Staging finds the same meanings in both."""
    text = normal_name(text).lower()
    matching = (p for p in patterns if text == p or (p.endswith("*") and text.startswith(p[:-1])))
    return text and next(matching, OTHER)


def _shape(text: str) -> str:
    """As the macro `shape_of`: `12 KB` is `## a`."""
    return re.sub("[0-9]", "#", re.sub("[^ -@]+", "a", normal_name(text)))[:_SHAPE_LENGTH]


def _flag_or_shape(text: str) -> str:
    return _shape(text) if parse_flag(text) is None else text.strip()


def _time_or_shape(text: str) -> str:
    """What is mostly digits stays, since a setting may yet make a time of it."""
    digits, letters = sum(map(str.isdigit, text)), sum(map(str.isalpha, text))
    is_plausible = len(text) <= _MAX_TIME_LENGTH and digits >= letters
    return text if is_plausible else _flag_or_shape(text)


def _is_overflow(role: str, rows: pa.Table, is_short: pa.ChunkedArray) -> pa.ChunkedArray:
    """Whether a line is no row, but the rest of a text whose line break was not quoted."""
    required = macro_value("input_roles")[role]["required"]
    time = next((column for column in required if _FORM_OF[column] == "time"), None)
    if time is None:
        return pc.and_(is_short, pc.match_substring_regex(rows[required[0]], r"\S\s+\S"))
    if not rows[f"{time}_utc"].null_count:
        return pc.is_null(rows[f"{time}_utc"])
    is_date_like = pc.match_substring_regex(rows[time], _DATE_LIKE).fill_null(False)
    is_words = pc.match_substring_regex(rows[time], r"^\D*\pL\D*$").fill_null(False)
    is_timeless = pc.and_not(pc.is_null(rows[f"{time}_utc"]), is_date_like)
    return pc.and_(is_timeless, pc.or_(is_short, is_words))


def _garbled(rows: pa.Table, which: pa.ChunkedArray) -> pa.Table:
    which = which.fill_null(False)
    if not pc.any(which).as_py():
        return rows
    for index, (name, values) in enumerate(zip(rows.column_names, rows.columns, strict=True)):
        if name == "is_garbled":
            rows = rows.set_column(index, name, pc.or_(values, which))
        elif name == "slices":
            rows = rows.set_column(index, name, pc.if_else(which, None, values))
        elif name in _FORM_OF:
            is_lost = pc.and_(which, pc.is_valid(values))
            rows = rows.set_column(index, name, pc.if_else(is_lost, GARBLED, values))
    return rows
