"""After a full read of the log: which mirrored rows does the store no longer hold?

Each row of the store claims at most one mirrored row as its twin, and the unclaimed ones are kept.
Nothing is inferred from the span that the store covers, since one late row would widen that.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from lanewatch.inputs.load.workspace import Workspace
from lanewatch.inputs.stores.sql import identifier, literal
from lanewatch.inputs.stores.text import GARBLED

_TIME = "at_utc"
_NAMES = ("install_id", "turn_id", "lane", "kind")
IDENTITY = (*_NAMES, _TIME)
"""Two events that agree on these are twins."""

_DETAILS = "hash(seq, chars, source, stack, state)"
_SPELLING = """regexp_replace("at", '[0-9]+', '#', 'g')"""
_GARBLED = literal(GARBLED)
_OLD, _NEW, _PAIRS = "lanewatch_old", "lanewatch_new", "lanewatch_pairs"
_MESSAGE = "events: looking for mirrored rows that the store lacks"


def twins(one: str, other: str) -> str:
    return " and ".join(f"{one}.{name} is not distinct from {other}.{name}" for name in IDENTITY)


@dataclass(frozen=True)
class _Round:
    """Pairs off rows that agree on `key`, among the old and new ones that meet the conditions."""

    key: Sequence[str]
    old: str = "true"
    new: str = "true"


# An export that has ruined the times must not take the place of the rows that had them.
_LOST_TIME = _Round(_NAMES, f"{_TIME} is not null", f"{_TIME} is null and turn_id is not null")


def keep_unclaimed(
    workspace: Workspace, old: str, incoming: str, remapped: Collection[str]
) -> None:
    """Add to `incoming` the rows of `old` that it lacks. `remapped` columns may have changed."""
    _set_aside_uneven_rows(workspace, old, incoming)
    if workspace.value(f"select count(*) from {_OLD}"):
        for each in _rounds(incoming, remapped):
            if _pair_off(workspace, each):
                workspace.run(f"delete from {_OLD} where row_id in (select old_id from {_PAIRS})")
                workspace.run(f"delete from {_NEW} where row_id in (select new_id from {_PAIRS})")
        if _pair_off(workspace, _LOST_TIME):
            workspace.run(f"delete from {incoming} where rowid in (select new_id from {_PAIRS})")
        # A torn line has neither a time nor a lane. Once it is mended, nothing is left to keep.
        workspace.run_long(
            f"""insert into {incoming} by name
            select * exclude (row_id, position, is_gone), true as is_gone from {_OLD}
            where not ({_TIME} is null and is_garbled and coalesce(lane = {_GARBLED}, true))""",
            _MESSAGE,
        )
    for table in (_OLD, _NEW, _PAIRS):
        workspace.run(f"drop table if exists {table}")


def keep_computed(workspace: Workspace, old: str, incoming: str, columns: Collection[str]) -> None:
    """Restore values that were computed from a payload which the store has since pruned."""
    for name in map(identifier, columns):
        workspace.run_long(
            f"""update {incoming} as incoming set {name} = old.{name} from {old} as old
            where incoming.position = old.position and {twins("incoming", "old")}
                and incoming.{name} is null and old.{name} is not null""",
            _MESSAGE,
        )


def _rounds(incoming: str, remapped: Collection[str]) -> Iterator[_Round]:
    yield _Round([*IDENTITY, _DETAILS])
    yield _Round(IDENTITY)
    # A spreadsheet or another exporter has written the times anew, and less or more exactly.
    yield _Round(
        [*_NAMES, f"date_trunc('minute', {_TIME})"],
        f"{_TIME} is not null and {_SPELLING} not in"
        f" (select distinct {_SPELLING} from {incoming} where {_TIME} is not null)",
    )
    # What could not be read has been mended.
    yield _Round([*_NAMES, "chars"], f"{_TIME} is null")
    yield _Round([_TIME], f"{_TIME} is not null and {_GARBLED} in ({', '.join(_NAMES)})")
    same_names = [name for name in _NAMES if name not in remapped]
    if "at" in remapped:
        # With no turn to go by, a row from before the store's oldest cannot be in the store.
        has_turn = "turn_id is not null" if "turn_id" in same_names else "false"
        is_older = f"{_TIME} < (select min({_TIME}) from {incoming})"
        yield _Round(same_names or ["null"], f"{has_turn} or ({is_older}) is not true")
    elif len(same_names) < len(_NAMES):
        yield _Round([*same_names, _TIME])


def _set_aside_uneven_rows(workspace: Workspace, old: str, incoming: str) -> None:
    """Nearly all rows stand as often on both sides, and need no pairing."""
    identity = ", ".join(IDENTITY)
    workspace.run_long(
        f"""create or replace temp table {_PAIRS} as
        select {identity}
        from (
            select {identity}, 1 as weight from {old}
            union all
            select {identity}, -1 from {incoming}
        )
        group by all
        having sum(weight) <> 0""",
        _MESSAGE,
    )
    for aside, table in ((_OLD, old), (_NEW, incoming)):
        workspace.run_long(
            f"""create or replace temp table {aside} as
            select events.rowid as row_id, events.* from {table} as events
            semi join {_PAIRS} as uneven on {twins("events", "uneven")}""",
            _MESSAGE,
        )


def _pair_off(workspace: Workspace, each: _Round) -> bool:
    """Among equals, the newest rows and those that the store last held are paired first."""
    if not workspace.value(
        f"select exists (from {_OLD} where {each.old}) and exists (from {_NEW} where {each.new})"
    ):
        return False
    key = f"to_json(struct_pack({', '.join(f'k{n} := {sql}' for n, sql in enumerate(each.key))}))"
    copy = f"row_number() over (partition by key order by {_TIME} desc, position nulls last)"
    workspace.run_long(
        f"""create or replace temp table {_PAIRS} as
        with new as (select row_id, {_TIME}, position, {key} as key from {_NEW} where {each.new}),
        old as (select row_id, {_TIME}, position, {key} as key from {_OLD} where {each.old})
        select old_id, new_id
        from (select row_id as old_id, key, {copy} as copy from old semi join new using (key))
        inner join (select row_id as new_id, key, {copy} as copy from new) using (key, copy)""",
        _MESSAGE,
    )
    return True
