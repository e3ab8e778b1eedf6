"""Traces are roles like any other: beside a log and a memory, as Parquet, and mapped by hand."""

from datetime import datetime

import pyarrow.parquet as pq
import pytest

from lanewatch import cli
from support.memory_stores import unpack
from support.projects import init, write
from support.replay import ProjectReplay
from support.tracing import AS_OF, SECRETS, Turn, every_kind_of_trace, sample, text

CLOCK = {"as_of": AS_OF, "liveness_days": 400}
NOTE = "The parcel left the depot on Monday."
# It marks no turn's start or end, has words of its own, and its times are those of Paris.
LOG = "at,turn_id,lane,chars,state,stack,body\n" + "".join(
    f"2026-11-{day} 09:00,t{day},{lane},40,{state},desk,{SECRETS[0].decode()}\n"
    for day in range(12, 17)
    for lane, state in [("persona", "failed over"), ("recall", "broke" * (day == 16))]
)
OF_THE_LOG = ["--map=events.state.failed=broke", "--time-zone=Europe/Paris"]


def turn_of(customer, conversation):
    turn = Turn("shop")
    turn.span("request", {"app.customer": customer, "session.id": conversation, "body": NOTE})
    turn.retrieval(NOTE)
    turn.model(text("user", NOTE))
    return turn


@pytest.fixture(scope="module")
def together(tmp_path_factory):
    root = tmp_path_factory.mktemp("together")
    essay = "I would like to know where my parcel is, since it is late"
    turns = [turn_of("acme", "c1"), turn_of(7, "c2"), turn_of(essay, essay)]
    write(root / "traces/agent.jsonl", b"".join(turn.line() for turn in turns))
    stores = [
        root / "traces",
        write(root / "phoenix.db", sample("phoenix.db")),
        *unpack("claude-mem", root),
        write(root / "log/events.csv", LOG).parent,
    ]
    options = [f"--store={store}" for store in stores]
    project = init(root / "audit", *options, *OF_THE_LOG, "--by=app.customer")
    assert project.vars["lanewatch_preset"] == ["claude-mem", "otlp", "phoenix"]
    return ProjectReplay(project.root, CLOCK)


def staged(replay, model, query):
    replay.rows("from turn_lanes")
    return replay.con.execute(query.format(replay.nodes[model]["relation_name"])).fetchall()


def test_every_store_is_audited_and_named(together):
    assert together.rows(
        "select input, store from source_health where status = 'ok' order by 1"
    ) == [
        ("events", "log"),
        ("memories", "claude_mem"),
        ("saves", "claude_mem"),
        ("traces", "traces, traces_2"),
    ]
    stores = dict(together.rows("select distinct stack = 'shop', store from lane_calls"))
    assert stores == {True: "traces", False: "traces_2"}
    assert together.rows("from capture_outcomes where outcome = 'kept'")


def test_traces_put_no_blame_on_a_log_beside_them(together):
    live = together.rows("select lane from lane_liveness where status = 'live'")
    assert {("persona",), ("recall",), ("retrieval:notes",)} <= set(live)
    assert not together.rows("from findings where rule in ('undeclared_lane', 'no_evidence')")
    states = "select distinct log_state from {} where stack in ('desk', 'shop')"
    assert staged(together, "int_lanewatch__turns", states) == [("whole",)]


def test_a_turn_has_its_conversation_and_slices_but_no_text(together):
    query = "select conversation_id, slices ->> '/app.customer' from {} where stack = 'shop'"
    found = set(staged(together, "int_lanewatch__turns", query))
    assert found == {("c1", "acme"), ("c2", "7"), (None, "(unreadable)")}


def test_a_store_of_traces_that_is_gone_is_named_and_the_other_still_counts(together):
    database = together.project.parent / "phoenix.db"
    moved = database.rename(database.with_suffix(".moved"))
    replay = ProjectReplay(together.project, CLOCK)
    moved.rename(database)
    assert replay.rows("select subject from findings where rule = 'no_evidence'") == [("traces_2",)]
    assert replay.rows("select distinct store from lane_calls") == [("traces",)]
    assert replay.rows("select status from source_health where input = 'traces'") == [("missing",)]


def test_a_presets_own_lanes_are_no_registry_for_the_traces_beside_it(tmp_path):
    [store] = unpack("hermes", tmp_path)
    traces = write(tmp_path / "traces.jsonl", turn_of("acme", "c1").line())
    replay = ProjectReplay(
        init(tmp_path / "audit", "--store", store, "--store", traces).root, CLOCK
    )
    status = "select status from lane_liveness where lane = 'retrieval:notes'"
    assert replay.rows(status) == [("live",)]


@pytest.fixture
def beside_a_bare_log(tmp_path):
    log = write(tmp_path / "events.csv", "at,turn_id,lane\n2026-11-17 09:00,t1,persona\n")
    traces = write(tmp_path / "traces/agent.jsonl", turn_of("acme", "c1").line()).parent
    return ProjectReplay(init(tmp_path / "audit", "--store", log, "--store", traces).root, CLOCK)


def test_a_log_without_states_or_sizes_gains_none_from_traces(beside_a_bare_log):
    usage = "select lane, failures, chars from lane_usage where lane <> 'system' order by 1"
    assert beside_a_bare_log.rows(usage) == [
        ("persona", None, None),
        ("retrieval:notes", 0, len(NOTE)),
    ]


def test_a_store_that_never_held_a_trace_is_not_green_beside_one_with_rows(
    beside_a_bare_log, tmp_path
):
    query = "select subject from findings where rule = 'input_missing'"
    assert beside_a_bare_log.rows(query) == []
    (tmp_path / "traces/agent.jsonl").unlink()
    assert ProjectReplay(beside_a_bare_log.project, CLOCK).rows(query) == [("traces",)]


def test_pruned_traces_follow_their_store_to_a_new_name(beside_a_bare_log, tmp_path):
    replay = beside_a_bare_log
    (tmp_path / "traces/agent.jsonl").unlink()
    facts = [
        (
            fact,
            content.replace('"traces": {"path"', '"spans": {"path"').replace(
                '["traces"]', '["spans"]'
            ),
        )
        for fact, content in replay._facts()
    ]
    replay._ingest(replay.project, facts)
    assert replay.rows("select store, delivery from lane_calls") == [("spans", "reached")]


@pytest.fixture(scope="module")
def measured(tmp_path_factory):
    """Two machines write to one folder. Both have seen the same last trace."""
    root = tmp_path_factory.mktemp("measured")
    *first, last = every_kind_of_trace(datetime.fromisoformat(AS_OF)).splitlines(keepends=True)
    write(root / "traces/one/a.jsonl", b"".join([*first, last]))
    write(root / "traces/two/a.jsonl", last + turn_of("bolt", "c3").line())
    write(root / "traces/two/torn.jsonl", last[:300] + b"\n")
    write(root / "log/events.csv", LOG)
    command = ["measure", f"--out={root / 'rows'}", "--by=app.customer"]
    log = [f"--store={root / 'log'}", *OF_THE_LOG]
    assert cli.main([*command, f"--store={root / 'traces/one'}", *log]) == 0
    assert cli.main([*command, f"--store={root / 'traces/two'}"]) == 1  # It says what is torn.
    (root / "traces/two/torn.jsonl").unlink()
    return root


def test_measured_rows_give_the_marts_of_their_stores(measured):
    direct, later = (
        ProjectReplay(init(measured / name, *options, "--by=app.customer").root, CLOCK)
        for name, options in [
            (
                "direct",
                [f"--store={measured / 'traces'}", f"--store={measured / 'log'}", *OF_THE_LOG],
            ),
            ("later", [f"--store={measured / 'rows'}"]),
        ]
    )
    assert len(list(measured.glob("rows/trace_turns/*.parquet"))) == 2
    for query in [
        "select * exclude (store) from lane_calls order by all",
        *(
            f"from {mart} order by all"
            for mart in ("lane_delivery", "lane_liveness", "lane_usage", "turn_lanes", "findings")
        ),
    ]:
        assert later.rows(query) == direct.rows(query) != []
    failures = "select lane, failures from lane_usage where lane in ('persona', 'recall')"
    assert dict(later.rows(failures)) == {"persona": 0, "recall": 1}


def test_measured_rows_hold_no_text(measured):
    written = str([pq.read_table(file).to_pylist() for file in measured.glob("rows/*/*")]).encode()
    assert b"tool:lookup_order" in written
    assert not [secret for secret in (*SECRETS, b"depot") if secret in written]


def test_a_memory_store_is_not_measured(tmp_path, capsys):
    [store] = unpack("claude-mem", tmp_path)
    assert cli.main(["measure", f"--store={store}", f"--out={tmp_path / 'rows'}"]) == cli.BAD_INPUT
    assert "no traces and no log" in capsys.readouterr().err
    assert not (tmp_path / "rows").exists()


def test_tables_of_ones_own_can_play_the_roles_and_what_they_lack_blames_nothing(tmp_path):
    write(tmp_path / "own/runs.csv", "run,began\nr1,2026-11-17 10:00\nr2,2026-11-17 11:00\n")
    write(
        tmp_path / "own/trace_calls.csv",
        "turn_id,call_id,lane,called_at,is_failed,items_fetched\n"
        "r1,1,tool:find,2026-11-17 10:00,no,2\n"
        "r1,2,tool:find,2026-11-17 10:01,yes,\n"
        "r2,1,tool:find,2026-11-17 11:00,no,several\n"
        "r2,2,,2026-11-17 11:01,no,1\n",
    )
    maps = ["trace_turns=runs", "trace_turns.turn_id=run", "trace_turns.started_at=began"]
    project = init(tmp_path / "audit", "--store", tmp_path / "own", *(f"--map={m}" for m in maps))
    replay = ProjectReplay(project.root, CLOCK)
    deliveries = replay.rows("select delivery from lane_calls order by called_at")
    assert deliveries == [("cant_tell",), ("failed",), ("cant_tell",)]
    [(message,)] = replay.rows("select message from findings where subject = 'trace_calls'")
    assert message.startswith("2 rows of trace_calls")
    states = dict(staged(replay, "int_lanewatch__turns", "select turn_id, log_state from {}"))
    assert states == {"r1": "whole", "r2": "unfinished"}
