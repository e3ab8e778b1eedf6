"""Find the rows that a typed id names, or say what may have been meant."""

import re
from typing import NamedTuple

from lanewatch.errors import LanewatchError
from lanewatch.marts.masking import masked
from lanewatch.present.marts import Marts, Row
from lanewatch.present.words import inert, listed, plain


class _Place(NamedTuple):
    mart: str
    column: str
    condition: str = "true"


# Tried in order. A receipt that names no turn has a row of its own among the turns.
_PLACES = {
    "lane": [_Place("lane_liveness", "lane")],
    "turn": [
        _Place("turn_reconciliation", "turn_id"),
        _Place("turn_reconciliation", "receipt_id", "turn_id is null"),
    ],
    "receipt": [_Place("turn_reconciliation", "receipt_id")],
    "save": [_Place("capture_outcomes", "save_id")],
}
_LEAST_SIMILARITY = 0.85
_LONG_ID = 24


def find(marts: Marts, kind: str, typed: str, install: str | None) -> list[Row]:
    """One row for each install that has the id."""
    typed = typed.encode(errors="replace").decode()
    for mart, column, condition in _PLACES[kind]:
        for spelling in _spellings(typed):
            query = f"from {mart} where {column} = $id and {condition}"
            if rows := marts.rows(query, id=spelling):
                return _of_install(rows, install, f"{kind} {typed}")
    similar = _similar(marts, _PLACES[kind][0], typed.strip().lower())
    hint = f"Did you mean {' or '.join(similar)}?" if similar else _advice(kind)
    raise LanewatchError(inert(plain(f'The last build has no {kind} "{typed}". {hint}')))


def _spellings(typed: str) -> list[str]:
    """As typed, and as an id is shown: trimmed, masked, and 2 for 2.0."""
    return list(dict.fromkeys([typed, re.sub(r"^(-?\d+)\.0+$", r"\1", masked(typed.strip()))]))


def _of_install(rows: list[Row], install: str | None, name: str) -> list[Row]:
    rows.sort(key=lambda row: row.get("install_id") or "")
    if install is None:
        return rows
    if chosen := [row for row in rows if row.get("install_id") in _spellings(install)]:
        return chosen
    owners = [row["install_id"] for row in rows if row.get("install_id")]
    hint = f"It is in {listed(owners)}." if owners else "Leave out --install."
    raise LanewatchError(inert(plain(f'The install "{install}" has no {name}. {hint}')))


def _similar(marts: Marts, place: _Place, typed: str) -> list[str]:
    """Up to three ids that hold what was typed, or are spelled nearly like it."""
    # Two slips leave a third of a long id whole, and looking for that is far cheaper than scoring.
    third = len(typed) // 3 if len(typed) >= _LONG_ID else 0
    rows = marts.rows(
        f"""
        with ids as (select {place.column} as id, lower(id) as folded from {place.mart})
        select distinct id, greatest(
            jaro_winkler_similarity(folded, $typed, {_LEAST_SIMILARITY}),
            case when length($typed) > 2 and contains(folded, $typed) then 0.95 end
        ) as score
        from ids
        where score >= {_LEAST_SIMILARITY}
            and (contains(folded, $start) or contains(folded, $middle) or contains(folded, $end))
        order by score desc, id
        limit 3
        """,
        typed=typed,
        start=typed[:third],
        middle=typed[third : 2 * third],
        end=typed[len(typed) - third :],
    )
    return [row["id"] for row in rows if row["score"] > rows[0]["score"] - 0.02]


def _advice(kind: str) -> str:
    advice = f"Those that it has are in the {_PLACES[kind][0].mart} mart."
    if kind == "receipt":
        return f"{advice} A turn with several receipts is listed under the lowest id."
    return advice
