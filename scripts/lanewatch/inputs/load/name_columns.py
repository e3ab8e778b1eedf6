"""Gather the evidence for the values of a column that was only recognised."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Any

from lanewatch.inputs.load.names import ENOUGH, Names, Sightings, digest
from lanewatch.inputs.stores.sql import identifier
from lanewatch.project.package import macro_value

_FORM = macro_value("name_form")


def recognised_columns(role: str) -> list[str]:
    return list(_FORM["recognised"]) if role in _FORM["occasions"] else []


def in_doubt(names: Names, role: str, column: str, values: Iterable[str]) -> list[str]:
    word = re.compile(_FORM["word_in"].get(f"{role}.{column}", _FORM["word"]))
    return [name for name in values if names.needs_evidence(name) and not word.search(name)]


def sightings_in(
    run: Callable[..., list[tuple[Any, ...]]],
    rows: str,
    present: Collection[str],
    role: str,
    column: str,
    values: list[str],
) -> Iterator[tuple[str, Sightings]]:
    """Where each of `values` is seen in the relation `rows`, which has the `present` columns."""
    time, ids = (_FORM["occasions"][role][part] for part in ("time", "ids"))
    choices = ", ".join(f"nullif({identifier(id)}, '')" for id in (*ids, time) if id in present)
    found = run(
        f"""
        with sighted as (
            select
                {identifier(column)} as name,
                concat(install_id, '/', coalesce({choices})) as occasion,
                cast({time}_utc as date) as day
            from {rows}
            where {identifier(column)} in (select unnest(?::varchar[]))
        )
        select name, min(distinct occasion, {ENOUGH}), min(distinct day, {ENOUGH})::varchar[]
        from sighted
        group by name
        """,
        values,
    )
    for name, occasions, days in found:
        yield name, Sightings(tuple(map(digest, occasions)), tuple(days or ()))
