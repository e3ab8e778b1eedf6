"""The mart incidents joins the faults that the rows show to the findings that builds saw."""

from support.projects import write
from support.tracing import Audit, Turn, ask, result

HISTORY = """
    select * replace (opened_at::timestamp as opened_at, cleared_at::timestamp as cleared_at)
    from (values
        ('lane_failing', 'web/tool:track', '2026-09-01', '2026-09-05'),
        ('undeclared_lane', 'notes', '2026-10-01', '2026-10-03'),
        ('undeclared_lane', 'notes', '2026-10-20', null),
        ('undeclared_lane', 'ancient', '2026-01-01', '2026-01-03'),
        ('lane_in_no_stack', 'notes', '2026-10-01', null)
    ) as history (rule, subject, opened_at, cleared_at)
"""


def test_each_incident_is_one_row_with_its_dates_and_versions(tmp_path):
    lines = []
    for day in range(100, 0, -1):
        version = "1" if day > 80 else "2" if day > 76 else "3" if day > 3 else "4"
        for hour in range(4):
            turn = Turn("web", 24 * day - hour, version)
            turn.model(asks=[ask("track")])
            turn.tool("It is on the van.", status={"code": 2 if version in "24" else 0})
            turn.model(ask("track"), result("It is on the van."))
            lines.append(turn.line())
    write(tmp_path / "traces" / "all.jsonl", b"".join(lines).decode())
    marts = Audit(tmp_path)
    marts.given("finding_history", HISTORY)
    assert marts.rows("""
        select rule, started_at::date::text, ended_at::date::text, turns, versions
        from incidents order by started_at
    """) == [
        ("lane_failing", "2026-08-30", "2026-09-02", 16, "2"),
        ("undeclared_lane", "2026-10-01", "2026-10-03", None, None),
        ("undeclared_lane", "2026-10-20", None, None, None),
        ("lane_failing", "2026-11-15", None, 12, "4"),
    ]
    first_days = marts.rows("select first_seen_at::date::text from stack_versions order by version")
    assert first_days == [("2026-08-10",), ("2026-08-30",), ("2026-09-03",), ("2026-11-15",)]
