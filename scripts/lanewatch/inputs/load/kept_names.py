"""Carry the evidence for names from one load to the next, and give rows the names that earned it.

A value without evidence is in the state only as its stand-in, with the digests of a few occasions.
Its text is at hand when the evidence comes, since that takes a new row.
"""

from collections.abc import Collection, Mapping

import pyarrow as pa

from lanewatch.inputs.load.mirror import CHANGES, MIRROR
from lanewatch.inputs.load.names import STAND_IN, Sightings, stand_in
from lanewatch.inputs.load.workspace import Workspace
from lanewatch.inputs.stores.sql import identifier
from lanewatch.project.package import macro_value

_KNOWN, _SIGHTINGS = "known_names", "name_sightings"
_LENT = "lanewatch_lent"
_TEXTS = pa.list_(pa.string())
_COLUMNS = (*macro_value("name_form")["recognised"], "lane", "name")


def recall_names(workspace: Workspace, journal: str | None) -> None:
    """Before a load. What has been declared since the last one gets its name at once."""
    names = workspace.shaper.forms.names
    known, sightings = workspace.name(_KNOWN), workspace.name(_SIGHTINGS)
    workspace.run(f"create table if not exists {known} (known varchar)")
    workspace.run(
        f"create table if not exists {sightings}"
        " (stand_in varchar, occasions varchar[], days varchar[])"
    )
    names.known = {name for (name,) in workspace.run(f"from {known}")}
    names.stored = {
        key: Sightings(tuple(occasions), tuple(days))
        for key, occasions, days in workspace.run(f"from {sightings}")
    }
    for prefix in {key[: key.index("(")] for key in names.stored}:
        for name in (prefix + each.removeprefix(prefix) for each in names.declared):
            if prefix + stand_in(name) in names.stored:
                names.accept(name, prefix)
    if names.earned:
        settle_names(workspace, journal)


def settle_names(workspace: Workspace, journal: str | None) -> None:
    """After a load, or a part of one."""
    with workspace.transaction():
        save_names(workspace, journal)


def save_names(workspace: Workspace, journal: str | None) -> None:
    names = workspace.shaper.forms.names
    if earned := names.earned:
        for table, column in text_columns(workspace, _COLUMNS):
            replace_values(workspace, table, column, earned)
        if journal:
            _rename_in_history(workspace, journal, earned)
    names.known.update(earned.values())
    seen = {key: each for key, each in names.sightings.items() if key not in earned}
    seen = {key: each for key, each in seen.items() if each != names.stored.get(key)}
    sightings, known = workspace.name(_SIGHTINGS), workspace.name(_KNOWN)
    with workspace.lend(_LENT, pa.table({"key": pa.array([*earned, *seen], pa.string())})):
        workspace.run(f"delete from {sightings} where stand_in in (from {_LENT})")
    columns = {
        "stand_in": pa.array(list(seen), pa.string()),
        "occasions": pa.array([each.occasions for each in seen.values()], _TEXTS),
        "days": pa.array([each.days for each in seen.values()], _TEXTS),
    }
    with workspace.lend(_LENT, pa.table(columns)):
        workspace.run(f"insert into {sightings} from {_LENT}")
    with workspace.lend(_LENT, pa.table({"known": pa.array(list(names.known), pa.string())})):
        workspace.run(f"insert into {known} from {_LENT} except from {known}")
    names.stored = {key: each for key, each in (names.stored | seen).items() if key not in earned}
    names.sightings, names.earned = {}, {}


def text_columns(workspace: Workspace, wanted: Collection[str]) -> list[tuple[str, str]]:
    """Each raw table and column of one of these names, whichever reader keeps the table."""
    found = workspace.run(
        """
        select schema_name, table_name, column_name
        from duckdb_columns() semi join duckdb_tables() using (table_oid, database_name)
        where database_name = current_database() and data_type = 'VARCHAR' and column_name in ?
        order by all
        """,
        list(wanted),
    )
    return [
        (table, column)
        for schema, table, column in found
        if workspace.name(table).lower().startswith(identifier(schema).lower())
    ]


def replace_values(
    workspace: Workspace, table: str, column: str, changes: Mapping[str, str]
) -> None:
    has_changed = update_values(workspace, workspace.name(table), column, changes)
    if has_changed and table == MIRROR and workspace.columns(CHANGES):
        name = workspace.name(CHANGES)  # A change with no day has all days summed anew.
        workspace.run(
            f"insert into {name} (change) select coalesce(max(change), 0) + 1 from {name}"
        )


def update_values(
    workspace: Workspace, relation: str, column: str, changes: Mapping[str, str]
) -> bool:
    """Whether any row had one of the old values."""
    pairs = [(old, new) for old, new in changes.items() if old != new]
    if not pairs:
        return False
    name = identifier(column)
    with workspace.lend(_LENT, pa.table(list(zip(*pairs, strict=True)), ["was", "becomes"])):
        sql = f"update {relation} set {name} = becomes from {_LENT} where {name} = was"
        return bool(workspace.value(sql))


def _rename_in_history(workspace: Workspace, journal: str, earned: Mapping[str, str]) -> None:
    """So a finding is still the same one, and is not announced again."""
    bare = {key[key.index("(") :]: name[key.index("(") :] for key, name in earned.items()}
    for column in ("subject", "detail"):
        old = workspace.run(f"select distinct {column} from {journal} where {column} like '%(%'")
        changes = {
            words: STAND_IN.sub(lambda found: bare.get(found[0], found[0]), words)
            for (words,) in old
        }
        update_values(workspace, journal, column, changes)
