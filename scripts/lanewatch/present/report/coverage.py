"""What the traces of each stack could show, and what would show the rest."""

from lanewatch.present.marts import Marts, Row


def by_stack(marts: Marts) -> dict[str | None, list[Row]]:
    """The cause of a gap is that of the version which had one last."""
    stacks: dict[str | None, list[Row]] = {}
    for row in marts.rows("""
        select
            stack, aspect, sum(spans_shown) as shown, sum(spans_missed) as missed,
            arg_max_null(label, (last_missed_at, version)) filter (spans_missed > 0) as label,
            arg_max_null(remedy, (last_missed_at, version)) filter (spans_missed > 0) as remedy,
            list(version order by last_missed_at desc, version)
                filter (spans_missed > 0 and version is not null) as versions,
            bool_or(spans_missed = 0) as has_whole_version
        from trace_coverage group by stack, aspect
        order by sum(missed) over (partition by stack) desc, stack, missed desc, aspect
    """):
        stacks.setdefault(row["stack"], []).append(row)
    return stacks
