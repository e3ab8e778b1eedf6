"""Saves go on and memories stop: four saves a day, kept for two weeks and then never."""

import json
from datetime import datetime, timedelta

import pytest

from support.memory_stores import edit, unpack

START = datetime(2026, 11, 22)
GOOD, BAD = 56, 20
SAVES = "with saves(n, t, is_kept) as (values {})".format(
    ", ".join(
        f"({n}, '{START + timedelta(hours=6 * n):%Y-%m-%dT%H:%M:%SZ}', {n < GOOD and n % 7 > 0})"
        for n in range(GOOD + BAD)
    )
)
INSERTS = {
    "claude-mem": [
        """sdk_sessions (content_session_id, memory_session_id, project, started_at,
            started_at_epoch, status) select n, n, 'p', t, 0, 'completed' from saves""",
        """observations (memory_session_id, project, type, created_at, created_at_epoch)
            select n, 'p', 'discovery', t, 0 from saves where is_kept""",
    ],
    "mem0": [
        "messages (id, session_scope, created_at) select n, 'run_id=' || n, t from saves",
        "history (id, event, created_at) select n, 'ADD', t from saves where is_kept",
    ],
}


@pytest.mark.parametrize("name", INSERTS)
def test_an_outage_of_five_days_is_a_warning(tmp_path, audit, name):
    """Neither has a read marker, and mem0, with only its history.db, has no key."""
    store = unpack(name, tmp_path)[0]
    edit(store, "".join(f"{SAVES} insert into {rows};" for rows in INSERTS[name]))
    marts = audit(name, [store], as_of=str(START + timedelta(hours=6 * (GOOD + BAD))))
    assert marts.raised("warn") == {"memories_stopped"}


@pytest.mark.parametrize(("goes_on", "warnings"), [(True, set()), (False, {"memories_stopped"})])
def test_an_old_export_of_mem0_is_no_outage_and_hides_none(tmp_path, audit, goes_on, warnings):
    history, payloads = unpack("mem0", tmp_path)
    saves, additions = INSERTS["mem0"]
    additions += f" or n >= {GOOD}" * goes_on
    edit(history, f"{SAVES} insert into {saves}; {SAVES} insert into {additions};")
    with payloads.open("a") as export:
        for n in range(GOOD):
            at = (START + timedelta(hours=6 * n)).isoformat()
            export.write(f"{json.dumps({'run_id': n, 'created_at': at})}\n" * (n % 7 > 0))
    marts = audit("mem0", [history, payloads], as_of=str(START + timedelta(hours=6 * (GOOD + BAD))))
    assert marts.raised("warn") == warnings
