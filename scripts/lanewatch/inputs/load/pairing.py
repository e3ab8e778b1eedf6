"""After a full read of the log: which mirrored rows does the store no longer hold?

Each row of the store takes the place of at most one mirrored row: an equal one, or else the one
it was edited from. All other mirrored rows stay, so an old backup or a late row loses nothing.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from lanewatch.inputs.load.workspace import Workspace
from lanewatch.inputs.stores.sql import identifier, literal
from lanewatch.inputs.stores.text import GARBLED

_ID, _TURN, _TIME = "coalesce(id, position::varchar)", "turn_id", "at_utc"
_LANE, _SIZE = "hash(lane, kind)", "chars"
IDENTITY = ("install_id", _TURN, _TIME, "lane", "kind")
"""Two rows that agree on these are the same event."""

# What tells an edit from a new row that came as an old one was pruned. A new row is no older than
# the mirror's newest, a mended zone moves a time by hours, and chance does not repeat itself.
_PAST_CHANGED = "min(new.at_utc) over () < {newest}"
_SAME_DAY = "abs(epoch(new.at_utc - old.at_utc)) <= 14 * 3600"
_NO_CHANCE = "(new.chars is not null or count(*) over () >= 10)"

_SPELLING = """regexp_replace("at", '[0-9]+', '#', 'g')"""
_GARBLED = literal(GARBLED)
_OLD, _NEW, _PAIRS = "lanewatch_old", "lanewatch_new", "lanewatch_pairs"
_MESSAGE = "events: looking for mirrored rows that the store lacks"


def same_event(one: str, other: str) -> str:
    return " and ".join(f"{one}.{name} is not distinct from {other}.{name}" for name in IDENTITY)


@dataclass(frozen=True)
class _Rule:
    """Pairs rows that agree on `key`, where `among` holds for the old one, `if_` for both."""

    key: Sequence[str]
    among: str = "true"
    if_: str = "true"
    per_install: bool = True


def _rules(incoming: str, remapped: Collection[str], has_ids: bool) -> Iterator[_Rule]:
    """The surest first. Without `has_ids` a position is a mere row number, which can be reused."""
    details = "hash(seq, chars, source, stack, state)"
    for closeness in ([details, _ID], [details], []):
        yield _Rule([_TURN, _TIME, _LANE, *closeness])
    # A spreadsheet or another exporter has written the times anew, and less or more exactly.
    spellings = f"select distinct {_SPELLING} from {incoming} where {_TIME} is not null"
    minute = f"date_trunc('minute', {_TIME})"
    yield _Rule([_TURN, minute, _LANE], f"{_TIME} is not null and {_SPELLING} not in ({spellings})")

    # An edit leaves some of a row's id, turn, time, lane and size as they were.
    has_turn, has_time = f"{_TURN} is not null", f"{_TIME} is not null"
    moved, same_id = f"({_PAST_CHANGED} or {_SAME_DAY})", "(old.own_id = new.own_id) is true"
    sure_id = "true" if has_ids else _NO_CHANCE
    yield _Rule([_TURN, _TIME, _SIZE], f"{has_turn} and {has_time}")
    yield _Rule([_TURN, _LANE, _SIZE], f"{has_turn} or not {has_time}", moved)
    yield _Rule([_TURN, _SIZE], has_turn, f"{moved} and {_NO_CHANCE}")
    yield _Rule([_ID, _TURN], f"{has_turn} and {_ID} is not null", f"{moved} and {sure_id}")
    yield _Rule([_TIME, _LANE, _SIZE], has_time, f"{same_id} or {_PAST_CHANGED} and {_NO_CHANCE}")
    yield _Rule([_TIME, _SIZE], f"{has_time} and not {has_turn}", f"{same_id} or {_PAST_CHANGED}")
    yield _Rule(
        [_ID, _LANE, _SIZE],
        f"{_ID} is not null and not {has_turn}",
        f"{_PAST_CHANGED} and {sure_id}",
    )
    had_none = "coalesce(old.install_id, '') = ''"
    yield _Rule([_TURN, _TIME, _LANE], has_time, f"{same_id} or {had_none}", per_install=False)
    yield _Rule([_TIME], f"{has_time} and {_GARBLED} in ({_TURN}, lane, kind)")

    same = [name for name in IDENTITY if name.removesuffix("_utc") not in remapped]
    if len(same) < len(IDENTITY):
        # With no turn to go by, a row from before the store's oldest cannot be in the store.
        is_older = f"{_TIME} < (select min({_TIME}) from {incoming})"
        in_turn = has_turn if _TURN in same else "false"
        yield _Rule(same, f"{in_turn} or ({is_older}) is not true")


def keep_missing(
    workspace: Workspace, old: str, incoming: str, remapped: Collection[str], has_ids: bool
) -> None:
    """Add to `incoming` the rows of `old` that it lacks. `remapped` columns may have changed."""
    _set_aside_uneven_rows(workspace, old, incoming)
    newest = f"(select max({_TIME}) from {old} where {_TIME} <= timezone('UTC', now()))"
    for rule in _rules(incoming, remapped, has_ids):
        if not workspace.value(f"select exists (from {_OLD}) and exists (from {_NEW})"):
            break
        install = ["install_id"] if rule.per_install and "install_id" not in remapped else []
        key = f"hash({', '.join([*install, *rule.key]) or 'null'})"
        is_candidate = f"({rule.among}) and {key} in (select {key} from {_NEW})"
        if workspace.run(f"select 1 from {_OLD} where {is_candidate} limit 1"):
            _pair_off(workspace, incoming, key, rule.among, rule.if_.format(newest=newest))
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
            where incoming.position = old.position and {same_event("incoming", "old")}
                and incoming.{name} is null and old.{name} is not null""",
            _MESSAGE,
        )


def _set_aside_uneven_rows(workspace: Workspace, old: str, incoming: str) -> None:
    """Nearly all events stand as often on both sides, and need no pairing."""
    identity = ", ".join(IDENTITY)
    workspace.run_long(
        f"""create or replace temp table {_PAIRS} as
        select {identity}
        from (
            select {identity}, 1 as weight from {old}
            union all select {identity}, -1 from {incoming}
        )
        group by all
        having sum(weight) <> 0""",
        _MESSAGE,
    )
    for aside, table in ((_OLD, old), (_NEW, incoming)):
        workspace.run_long(
            f"""create or replace temp table {aside} as
            select events.rowid as row_id, events.* from {table} as events
            semi join {_PAIRS} as uneven on {same_event("events", "uneven")}""",
            _MESSAGE,
        )


def _pair_off(workspace: Workspace, incoming: str, key: str, among: str, condition: str) -> None:
    """Among equals, the newest rows and those that the store last held are paired first."""
    columns = f'row_id, "at", {_TIME}, position, install_id, chars, {_ID} as own_id, {key} as key'
    copy = (
        f"row_number() over (partition by key order by {_TIME} desc, position nulls last) as copy"
    )
    workspace.run_long(
        f"""create or replace temp table {_PAIRS} as
        with appeared as (select {columns} from {_NEW}),
        vanished as (select {columns} from {_OLD} where {among})
        select old.row_id as old_id, new.row_id as new_id, old."at", old.{_TIME},
            ({condition}) is not false as is_pair
        from (select *, {copy} from vanished semi join appeared using (key)) as old
        inner join (select *, {copy} from appeared semi join vanished using (key)) as new
            using (key, copy);
        delete from {_PAIRS} where not is_pair""",
        _MESSAGE,
    )
    # An export that has ruined the times must not take them from the rows that had them.
    workspace.run(
        f"""update {incoming} as incoming set "at" = pairs."at", {_TIME} = pairs.{_TIME}
        from {_PAIRS} as pairs
        where incoming.rowid = new_id and incoming.{_TIME} is null and pairs.{_TIME} is not null"""
    )
    workspace.run(f"delete from {_OLD} where row_id in (select old_id from {_PAIRS})")
    workspace.run(f"delete from {_NEW} where row_id in (select new_id from {_PAIRS})")
