"""Each preset on a store that its program wrote."""

import pytest

from support.memory_stores import OUTCOMES, unpack, wrong_outcomes

# The warnings that are true of each sample, and words of its messages and memories.
SAMPLES = {
    "claude-mem": (set(), "pottery|shelf|warps"),
    "mem0": (set(), "allotment|bean|waters"),
    "hindsight": ({"extraction_failed"}, "beekeeping|queen|made up"),
    "hermes": ({"extraction_failed"}, "baking|sourdough|loaf"),
}


def tables_that_say(marts, words):
    tables = marts.con.execute(
        "select schema_name || '.' || table_name from duckdb_tables()"
    ).fetchall()
    query = "select 1 from working.{} as t where regexp_matches(cast(t as text), ?, 'i') limit 1"
    return {t for (t,) in tables if marts.con.execute(query.format(t), [words]).fetchall()}


@pytest.mark.parametrize("name", SAMPLES)
def test_every_outcome_is_true_and_no_text_is_copied(tmp_path, audit, name):
    warnings, words = SAMPLES[name]
    marts = audit(name, unpack(name, tmp_path))
    assert wrong_outcomes(name, marts.rows(OUTCOMES.format(schema=""))) == {}
    assert (marts.raised("error"), marts.raised("warn")) == (set(), warnings)
    assert tables_that_say(marts, words) == set()
    assert any(table.endswith("raw.saves") for table in tables_that_say(marts, "2026"))
    if name == "hermes":
        lanes = marts.rows("select lane, status from lane_liveness order by 1")
        assert lanes == [("memory", "live"), ("user_profile", "live")]
