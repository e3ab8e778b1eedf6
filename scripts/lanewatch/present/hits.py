"""The turns and saves that a finding hit, from finding_evidence."""

from lanewatch.present.marts import Marts, Row
from lanewatch.present.words import counted

_OF_FINDING = """
    from finding_evidence
    where rule = $rule and subject = $subject and ($install is null or install_id = $install)
        and coalesce("at" >= $since, true)
"""
_COUNTS = """
    count(turn_id) as turns, count(save_id) as saves,
    count(distinct (install_id, conversation_id)) filter (conversation_id is not null)
        as conversations,
    min("at") as first_at, max("at") as last_at,
    arg_max(coalesce(turn_id, save_id), ("at", turn_id, save_id)) as newest
"""
# A longer time with no bad row sets two incidents apart.
_DAYS_APART = 7
_CAP = 10_000  # finding_evidence keeps no more of one install, so such a count may be too low.


def totals(marts: Marts) -> list[Row]:
    """For each open finding, what it hit since it began."""
    return _worded(
        marts.rows(f"""
            select rule, subject, {_COUNTS}
            from finding_evidence join findings using (rule, subject)
            where coalesce("at" >= since_at - interval 1 hour, true)
            group by all
        """)
    )


def incidents(marts: Marts, **finding: object) -> list[Row]:
    """What one rule hit of one subject, for each time that it did, the newest first."""
    query = f"""
        with spaced as (select *, "at" - lag("at") over (order by "at") as pause {_OF_FINDING}),
        numbered as (
            select *, count(*) filter (pause > interval {_DAYS_APART} day) over (order by "at")
                as incident
            from spaced
        )
        select {_COUNTS} from numbered group by incident order by incident desc
    """
    return _worded(marts.rows(query, since=None, **finding))


def shares(marts: Marts, **finding: object) -> list[Row]:
    """How many of the rows have each value of each slice, the commonest first."""
    query = f"""
        with hit as ({_OF_FINDING}),
        named as (
            unpivot (select install_id as install, stack, source, version from hit)
            on columns(*) into name slice value value
        ),
        sliced as (
            select entry.key as slice, entry.value ->> '$' as value
            from hit, json_each(hit.slices) as entry
        )
        select slice, value, count(*) as hits
        from (from named union all from sliced) where value <> 'unknown'
        group by all order by slice, hits desc, value
    """
    return marts.rows(query, **finding)


def examples(marts: Marts, most: int, **finding: object) -> list[Row]:
    """The first row and the newest ones, in order of time."""
    query = f"""
        {_OF_FINDING}
        qualify row_number() over (order by "at", turn_id, save_id) = 1
            or row_number() over (order by "at" desc, turn_id desc, save_id desc) < $most
        order by "at", turn_id, save_id
    """
    return marts.rows(query, most=most, **finding)


def _worded(rows: list[Row]) -> list[Row]:
    for row in rows:
        amount = counted(row["turns"], "turn") if row["turns"] else counted(row["saves"], "save")
        spread = f" in {counted(row['conversations'], 'conversation')}"
        least = "at least " if row["turns"] + row["saves"] >= _CAP else ""
        row["extent"] = least + amount + (spread if row["conversations"] else "")
    return rows
