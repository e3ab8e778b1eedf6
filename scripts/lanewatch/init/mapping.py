"""Decide which table and columns play each role. Where two could, the user decides."""

import shlex
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from lanewatch.errors import LanewatchError
from lanewatch.init.catalog import Table
from lanewatch.init.choices import Choice
from lanewatch.init.request import Input
from lanewatch.inputs.stores.base import matching
from lanewatch.project.package import Macros, macro_value
from lanewatch.project.presets import preset_names, read_preset

_NEED_SAVES = ("watermark", "messages", "extractions")


class _IncompleteError(LanewatchError):
    """A table lacks a required column."""


def map_inputs(
    tables: list[Table], choices: dict[str, Choice]
) -> tuple[dict[str, Input], list[str]]:
    """The inputs, and a hint for each table left out. Raises with all that is to be settled."""
    inputs: dict[str, Input] = {}
    hints: list[str] = []
    problems: list[str] = []
    for role in macro_value("input_roles"):
        if role in _NEED_SAVES and role not in choices and "saves" not in inputs:
            continue
        try:
            if found := _map_role(role, tables, choices.get(role), hints):
                inputs[role] = found
        except LanewatchError as error:
            problems.append(str(error))
    if problems:
        raise LanewatchError("\n".join(problems))
    if not inputs:
        for table in (table for table in tables if table.name == "memory_history"):
            if matching(table.columns(), ["previous_value"]):
                raise LanewatchError(
                    f"{table.path} is the history of mem0 for Node. The preset mem0 reads only "
                    "that of mem0 for Python, whose tables differ. Map this one with --map."
                )
        raise LanewatchError("\n".join(["No table can be mapped.", *(hints or [_offer(tables)])]))
    return inputs, hints


def _map_role(
    role: str, tables: list[Table], choice: Choice | None, hints: list[str]
) -> Input | None:
    if choice and choice.table == "":
        return None
    candidates = _candidates(role, tables, choice.table if choice else None)
    if role == "events" and not candidates and _is_lone_log(tables, choice):
        candidates = tables
    complete: list[Table] = []
    lacks: list[str] = []
    for table in candidates:
        try:
            _require_columns(role, table, choice or Choice())
            complete.append(table)
        except _IncompleteError as error:
            lacks.append(str(error))
    if len(complete) > 1:
        options = _either(_option(role, _label(table, tables)) for table in complete)
        raise LanewatchError(f"{len(complete)} tables could be the {role}. Choose with {options}.")
    if choice and not complete:
        raise LanewatchError("\n".join(lacks or [f"No table is named as {role}. {_offer(tables)}"]))
    hints += [f"Left out: {lack}" for lack in lacks]
    return _input(role, complete[0], choice or Choice()) if complete else None


def _is_lone_log(tables: list[Table], choice: Choice | None) -> bool:
    """A store's only table, such as run-7.jsonl, is a log if it has lanes and no role's name."""
    names = [name for spec in macro_value("input_roles").values() for name in spec["tables"]]
    if len(tables) != 1 or matching([tables[0].name], names):
        return False
    return bool(choice or matching(tables[0].columns(), ["lane"]))


def _candidates(role: str, tables: list[Table], chosen: str | None) -> list[Table]:
    if chosen is None:
        names = macro_value("input_roles")[role]["tables"]
        if role == "watermark":
            present = [table.name for table in tables]
            names = names + [mark["table"] for mark, log in _marks() if matching(present, [log])]
        return [table for table in tables if matching([table.name], names)]
    found = [table for table in tables if chosen in (table.name, str(table))] or [
        table for table in tables if matching([table.name, str(table)], [chosen])
    ]
    if not found:
        raise LanewatchError(f"{_option(role, chosen)}: there is no such table. {_offer(tables)}")
    return found


def _require_columns(role: str, table: Table, choice: Choice) -> None:
    spec = macro_value("input_roles")[role]
    columns = table.columns()
    wanted = {column: spec["columns"][column] for column in spec["required"]}
    wanted |= {column: [name] for column, name in choice.columns.items() if name}
    if off := [column for column in spec["required"] if choice.columns.get(column) == ""]:
        raise LanewatchError(f"{role}.{off[0]} is required, and cannot be switched off.")
    if absent := [column for column, names in wanted.items() if not matching(columns, names)]:
        sought = " and none named ".join(" or ".join(wanted[column]) for column in absent)
        options = " ".join(f"--map {role}.{column}=NAME" for column in absent)
        raise _IncompleteError(
            f"{table.name} in {table.path} has no column named {sought}. "
            f"To use it as the {role}, add {options}. Its columns: {_listed(columns)}."
        )


def _input(role: str, table: Table, choice: Choice) -> Input:
    available = table.columns()
    columns = _map_columns(role, table, available, choice)
    if unmapped := [column for column in choice.values if not columns.get(column)]:
        raise LanewatchError(
            f"Values are mapped for {role}.{unmapped[0]}, but no column of {table.name} plays it. "
            f"Add --map {role}.{unmapped[0]}=NAME."
        )
    found = Input(table.store, table.name, columns, values=choice.values)
    if role == "watermark" and matching(available, ["key"]):
        filters = (mark["where"] for mark, _ in _marks() if matching([table.name], [mark["table"]]))
        return replace(found, where=next(filters, None))
    return found


def _map_columns(
    role: str, table: Table, available: list[str], choice: Choice
) -> dict[str, str | None]:
    spec = macro_value("input_roles")[role]
    taken = matching(available, choice.columns.values())
    among_all, among_free = (
        Macros()["column_candidates"](role, {"columns": choice.columns}, names)
        for names in (available, [name for name in available if name not in taken])
    )
    columns: dict[str, str | None] = {}
    doubts = []
    for column, found in among_all.items():
        if not found and column not in choice.columns:
            continue
        columns[column] = None
        # A column that --map gave one meaning gets no second one by its name alone.
        if column not in choice.columns:
            found = among_free[column] or (found if column in spec["required"] else [])
        if len(found) == 1:
            columns[column] = found[0]
        elif found:
            options = _either(_option(f"{role}.{column}", name) for name in found)
            doubts.append(
                f"{len(found)} columns of {table.name} could be {role}.{column}. "
                f"Choose with {options}."
            )
    if doubts:
        raise LanewatchError("\n".join(doubts))
    return columns


def _marks() -> list[tuple[Any, str]]:
    """Each preset's watermark, and the table of messages beside which alone it means that."""
    inputs = (read_preset(name).inputs for name in preset_names())
    return [(own["watermark"], own["messages"]["table"]) for own in inputs if "watermark" in own]


def _label(table: Table, tables: list[Table]) -> str:
    is_unique = len(matching((other.name for other in tables), [table.name])) == 1
    return table.name if is_unique else str(table)


def _offer(tables: list[Table]) -> str:
    if not tables:
        return (
            "The stores hold no tables. In a folder, only Parquet, CSV and JSON files are read. "
            "Give --store a database file itself."
        )
    return (
        f"The tables are {', '.join(_label(table, tables) for table in tables)}. Name one with "
        f"--map ROLE=TABLE, where ROLE is one of {', '.join(macro_value('input_roles'))}."
    )


def _listed(columns: list[str]) -> str:
    """A file that lacks its header has a row's text in its place, which must not be shown."""
    is_header = all(len(name) <= 40 and len(name.split()) <= 3 for name in columns)
    is_header = is_header and not any(name[:1].isdigit() for name in columns)
    return ", ".join(columns) if columns and is_header else "none, or its header is missing"


def _option(key: str, name: str) -> str:
    return f"--map {shlex.quote(f'{key}={name}')}"


def _either(options: Iterable[str]) -> str:
    return " or ".join(options)
