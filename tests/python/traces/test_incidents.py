"""The mart incidents joins the faults that the rows show to the findings that builds saw."""

from itertools import product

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
WAIVER = "values ('undeclared_lane', 'not*', 'Known.', null::text, null::text)"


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
    marts.given(
        "waivers", f"select * from ({WAIVER}) as t (rule, subject, reason, expires_on, is_exact)"
    )
    assert marts.rows("""
        select rule, started_at::date::text, ended_at::date::text, turns, versions
        from incidents order by started_at
    """) == [
        ("lane_failing", "2026-08-30", "2026-09-02", 16, "2"),
        ("undeclared_lane", "2026-10-01", "2026-10-03", None, None),
        ("undeclared_lane", "2026-10-20", None, None, None),
        ("lane_failing", "2026-11-15", None, 12, "4"),
    ]
    waived = marts.rows("select rule, ended_at is null from incidents where is_waived order by all")
    assert waived == [("undeclared_lane", False), ("undeclared_lane", True)]
    first_days = marts.rows("select first_seen_at::date::text from stack_versions order by version")
    assert first_days == [("2026-08-10",), ("2026-08-30",), ("2026-09-03",), ("2026-11-15",)]


def test_a_system_prompt_that_only_lost_its_memory_is_no_second_incident(tmp_path):
    memory = "This customer prefers evening slots, and has a locker in Headingley. " * 5
    rules, lines = "Answer briefly, and never guess. " * 5, []
    for day in range(20, 0, -1):
        systems = {
            "memory_lost": rules + memory * (day > 4),
            "rules_grew": rules * (1 if day > 4 else 9) + memory,
            "both_apart": rules * (20 if day > 4 else 90) + memory * (day > 12),
        }
        for hour, (stack, system) in product(range(12), systems.items()):
            turn = Turn(stack, 24 * day - hour)
            turn.retrieval(memory.strip())
            turn.model(system=system)
            lines.append(turn.line())
    write(tmp_path / "traces" / "all.jsonl", b"".join(lines))
    marts = Audit(tmp_path)
    assert set(marts.rows("select rule, subject from incidents")) == {
        ("lane_not_delivered", "memory_lost/retrieval:notes"),
        ("lane_size_shifted", "rules_grew/system"),
        ("lane_not_delivered", "both_apart/retrieval:notes"),
        ("lane_size_shifted", "both_apart/system"),
    }
    assert marts.findings("lane_size_shifted").keys() == {"rules_grew/system", "both_apart/system"}
