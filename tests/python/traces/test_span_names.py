"""A span's own name becomes a lane only on evidence, and what was asked never does."""

import pytest

from support.projects import write
from support.tracing import Audit, Turn

QUERY, ARGUMENTS = "gen_ai.retrieval.query.text", "gen_ai.tool.call.arguments"
ONCE, DAILY = [1], [1, 25, 49]
# The span's name, its attributes, the hours at which it was seen, and its lane.
RETRIEVALS = [
    ("retrieval SECRET is my rash contagious", {}, ONCE, "unnamed"),
    ("retrieval SECRETword", {}, ONCE, "unnamed"),
    ("retrieval SECRET", {QUERY: "SECRET"}, DAILY, "unnamed"),
    ("retrieval SECRET我的皮疹", {QUERY: "SECRET我的皮疹"}, DAILY, "unnamed"),
    ("search: secret is my rash", {QUERY: "SECRET Is my rash"}, DAILY, "search:"),
    ("find('SECRET and a very long q", {QUERY: "SECRET and a very long query"}, DAILY, "find"),
    ("VectorStore", {QUERY: "store"}, ONCE, "VectorStore"),
    ("docs", {QUERY: '{"query": "bees", "index": "docs"}'}, ONCE, "docs"),
    ("Retriever", {}, [1, 2, 3], "Retriever"),
    ("Search notes", {}, DAILY, "Search notes"),
    ("retrieval SECRET", {"gen_ai.data_source.id": "Old notes"}, ONCE, "Old notes"),
]
TOOLS = [
    ("Bash: psql -p SECRET", {ARGUMENTS: '{"command": "psql -p SECRET"}'}, DAILY, "Bash:"),
    ("execute_tool read /home/SECRET/a", {ARGUMENTS: '{"path": "/home/SECRET/a"}'}, ONCE, "read"),
    ("execute_tool read /srv/SECRET", {}, ONCE, "unnamed"),
    ("execute_tool read SECRET", {"gen_ai.tool.name": "Read a file"}, ONCE, "Read a file"),
    ("execute_tool on_offer", {}, ONCE, "on_offer"),
]
CASES = [("retrieval", *case) for case in RETRIEVALS] + [("tool", *case) for case in TOOLS]


def line(stack, kind, name, attributes, hours_ago):
    turn = Turn(stack, hours_ago)
    turn.span({"tool": "execute_tool"}.get(kind, kind), attributes, name=name)
    turn.model(offers=["on_offer"])
    return turn.line()


def lanes(audit, stack):
    return [lane for (lane,) in audit.rows("select lane from lane_calls where stack = ?", stack)]


@pytest.fixture(scope="module")
def audit(tmp_path_factory):
    folder = tmp_path_factory.mktemp("names")
    for number, (kind, name, attributes, hours, _) in enumerate(CASES):
        for hour in hours:
            text = line(f"case{number}", kind, name, attributes, hour)
            write(folder / "traces" / f"{number}-{hour}.jsonl", text)
    return Audit(folder)


@pytest.mark.parametrize("number", range(len(CASES)), ids=[case[1] for case in CASES])
def test_the_lane_of_a_span(audit, number):
    kind, _, _, hours, lane = CASES[number]
    assert lanes(audit, f"case{number}") == [f"{kind}:{lane}"] * len(hours)


def test_the_state_holds_nothing_that_was_asked(audit):
    tables = audit.con.sql("select schema_name, table_name from duckdb_tables()").fetchall()
    kept = [audit.con.sql(f"from {schema}.{table}").fetchall() for schema, table in tables]
    assert "Search notes" in str(kept)
    assert "secret" not in str(kept).lower()


def test_a_name_earns_its_evidence_from_traces_that_are_gone(tmp_path):
    def next_day(hours_ago):
        for file in tmp_path.glob("traces/*"):
            file.unlink()
        text = line("web", "retrieval", "Search notes", {}, hours_ago)
        write(tmp_path / "traces" / f"{hours_ago}.jsonl", text)

    next_day(49)
    audit = Audit(tmp_path)
    next_day(25)
    assert lanes(audit.again(), "web") == ["retrieval:unnamed"] * 2
    next_day(1)
    assert lanes(audit.again(), "web") == ["retrieval:Search notes"] * 3
