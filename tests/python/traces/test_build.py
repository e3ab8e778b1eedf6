"""A real build, from `lanewatch init` on: its findings, and that no text leaves the traces."""

import duckdb

from support.builds import build
from support.projects import init, write
from support.tracing import AS_OF, SECRETS, sample


def test_a_folder_of_traces_needs_nothing_else_and_keeps_its_text(tmp_path):
    for name in ("langgraph", "strands", "vercel-ai", "stories/pydantic-ai"):
        write(tmp_path / "traces" / name, sample(f"{name}.jsonl"))
    write(tmp_path / "traces" / "torn", sample("strands.jsonl")[:5000] + b"\n")
    project = init(tmp_path / "audit", "--store", tmp_path / "traces").root
    done = build(project, variables={"as_of": AS_OF})

    assert (done.status, done.nodes("fail")) == (1, {"outage"})  # Cron drops all 48 results.
    assert done.nodes("warn") >= {"lane_failing", "lane_not_delivered", "unreadable_rows"}
    assert "retrieval:user_memory is fetched in the stack cron and reaches no prompt" in done.output

    # A subject with no input has its marts and its rules' status, but no other model and no test.
    assert not {"stg_lanewatch__saves", "broken_link", "receipt_missing"} & done.results.keys()
    assert done.rows("from capture_outcomes") == []
    status = "select status from rule_status where rule = 'broken_link'"
    assert done.rows(status) == [("not_checked",)]
    assert "WARNING" not in done.output

    written = [done.output.encode()]
    for folder in ("state", "output", "logs", "target"):
        for file in filter(lambda path: path.is_file(), (project / folder).rglob("*")):
            written.append(file.read_bytes())
    for file in [*project.glob("state/*.duckdb"), *project.glob("output/*.duckdb")]:
        with duckdb.connect(file, read_only=True) as con:  # It compresses its text.
            for schema, table in con.sql(
                "select schema_name, table_name from duckdb_tables()"
            ).fetchall():
                written.append(str(con.sql(f'from "{schema}"."{table}"').fetchall()).encode())
    assert any(b"tool:lookup_order" in content for content in written[-40:])
    for secret in (*SECRETS, b"teapots", b"backend down"):
        assert not any(secret in content for content in written)
