"""A state of format 1 keeps its rows and its history, and loses its text."""

import duckdb
import pytest

from lanewatch.inputs.load.compaction import compact, needs_compacting
from support.loading import Loader, write_store

FORMAT_1 = """
    set force_compression = 'uncompressed';
    create schema raw;
    create table raw.event_mirror (
        install_id text, lane text, "at" text, turn_id text, seq text, kind text, source text,
        stack text, chars text, state text, id text, meta_stack text, meta_state text,
        meta_slot text, meta_evicted_tok text, meta_derive text, meta_unlogged_chars text,
        meta_is_torn boolean default false, is_garbled boolean default false, position bigint,
        is_gone boolean default false
    );
    insert into raw.event_mirror (turn_id, "at", lane, state, meta_stack, position) values
        ('1', '2026-01-01 10:00:00', 'a', 'error: SECRET', 'Error: SECRET at run', 1),
        ('2', '2026-01-02 10:00:00', 'declared.pdf', null, null, 2),
        ('3', 'Jan 3 2026', 'a', null, null, 3),
        ('since May', 'I think', 'my SECRET got worse', null, null, null);
    create table raw.event_mirror_other as from raw.event_mirror;
    create table raw.event_mirror_state as from (values
        ('{scope}', 'digest', true), ('other', 'digest', false)
    ) as state (scope, mapping, is_current);
    create table raw.saves as select 'https://example.invalid/SECRET' as source;
    create table raw.receipts as select '["a","SECRET.pdf"]' as lanes;
    create table journal as from (values
        ('undeclared_stack', 'Error: SECRET at run', 'Error: SECRET at run is in no list.'),
        ('undeclared_lane', 'my SECRET got worse', 'my SECRET got worse is in no list.'),
        ('undeclared_lane', 'SECRET.docx', 'SECRET.docx is on a receipt that is gone.'),
        ('extraction_failed', 'web', 'Also from https://example.invalid/SECRET.'),
        ('required_lane_missing', 'web/declared.pdf', 'It is absent.'),
        ('registry_out_of_sync', '/home/agent/lanes.toml', 'It differs.')
    ) as journal (topic, subject, detail);
    checkpoint;
"""
SCOPE_OF_EVENTS = "e9b450f459c39e4a"


@pytest.mark.parametrize("kind", ["sqlite", "csv"])
def test_an_upgrade_keeps_pruned_rows_and_clears_text_from_the_file(tmp_path, kind):
    working = tmp_path / "working.duckdb"
    loader = Loader(tmp_path, working)
    loader.con.execute(FORMAT_1.format(scope=SCOPE_OF_EVENTS))
    assert b"SECRET" in working.read_bytes()
    loader.names, loader.journal = ["declared.pdf"], "journal"
    rows = [{"id": n, "turn_id": n, "at": f"Jan {n} 2026", "lane": "a"} for n in (3, 4)]
    write_store(loader.store, kind, {"events": rows})

    for _ in range(2):
        assert loader.load(events={}).rows(
            "select turn_id, day(at_utc), lane, state from raw.events"
            " where not is_garbled order by 1"
        ) == [
            ("1", 1, "a", "error*"),
            ("2", 2, "declared.pdf", None),
            ("3", 3, "a", None),
            ("4", 4, "a", None),
        ]
    assert loader.column("select count(at_utc) from raw.event_mirror_other") == [3]
    assert loader.column("select subject from journal order by rowid") == [
        *("(unreadable 2)", "(unreadable 3)", "(unreadable 4)"),
        *("web", "web/declared.pdf", "/home/agent/lanes.toml"),
    ]

    assert needs_compacting(loader.con)
    compact(working, loader.con)
    assert b"SECRET" not in working.read_bytes()
    with duckdb.connect(working) as con:
        assert not needs_compacting(con)
        assert con.sql("select count(at_utc) from raw.events").fetchall() == [(4,)]
