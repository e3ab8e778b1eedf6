"""The rows that each preset reads from other versions of its schema, and from rarer histories."""

import json

import pytest

from lanewatch.inputs.load.mapping import choose_variant, resolve
from lanewatch.inputs.stores import open_store
from lanewatch.project.presets import read_preset
from support.memory_stores import edit, unpack
from support.projects import write


def read(name, path, role, *columns, store=None):
    """The rows as the loader gets them, or None if the preset leaves the role out."""
    preset = read_preset(name)
    with open_store(path) as opened:
        config = choose_variant(opened, preset.variants(role, [store or next(iter(preset.stores))]))
        if config is None:
            return None
        batches = opened.read(resolve(opened, role, config).selection)
        return [tuple(row.get(c) for c in columns) for b in batches for row in b.to_pylist()]


def test_an_old_claude_mem_has_another_key_and_a_queue(tmp_path):
    [store] = unpack("claude-mem", tmp_path)
    memories = read("claude-mem", store, "memories", "save_id")
    edit(
        store,
        "".join(
            f"alter table {table} rename memory_session_id to sdk_session_id;"
            for table in ("sdk_sessions", "observations", "session_summaries")
        )
        + """drop table schema_versions; drop table pending_messages;
        create table pending_messages (session_db_id, status);
        insert into pending_messages values (1, 'processed'), (4, 'failed'), (24, 'processing')""",
    )
    assert read("claude-mem", store, "memories", "save_id") == memories
    assert len(read("claude-mem", store, "saves", "id")) == 24
    queue = read("claude-mem", store, "extractions", "save_id", "state")
    assert queue == [("4", "failed"), ("24", "processing")]


@pytest.mark.parametrize(("schema", "rows"), [(32, [("4",)]), (33, [])])
def test_a_claude_mem_queue_counts_only_while_something_drains_it(tmp_path, schema, rows):
    [store] = unpack("claude-mem", tmp_path)
    edit(
        store,
        f"""delete from schema_versions where version > {schema}; drop table pending_messages;
        create table pending_messages as select 4 as session_db_id, 'pending' as status""",
    )
    assert read("claude-mem", store, "extractions", "save_id") == rows
    assert {*read("claude-mem", store, "memories", "kind")} == {("observation",), ("summary",)}


def test_a_claude_mem_with_an_unknown_key_cannot_tell(tmp_path, audit):
    [store] = unpack("claude-mem", tmp_path)
    edit(
        store, "alter table observations rename memory_session_id to x; drop table pending_messages"
    )
    marts = audit("claude-mem", [store])
    assert marts.rows("select distinct outcome, reason from capture_outcomes") == [
        ("cant_tell", "no_key")
    ]
    assert marts.raised("error") | marts.raised("warn") == set()


@pytest.mark.parametrize(
    "scopes",
    [
        {"user_id=ada": {"user_id": "ada"}},
        {"agent_id=7&run_id=007": {"run_id": "007", "agent_id": 7}},
        {
            "agent_id=a&run_id=r&user_id=u": {"user_id": "u", "run_id": "r", "agent_id": "a"},
            "user_id=a%3Db%26c%25": {"user_id": "a=b&c%", "run_id": ""},
        },
    ],
)
def test_a_payload_is_keyed_by_its_scope(tmp_path, scopes):
    lines = (json.dumps(ids | {"created_at": "2026-11-03"}) for ids in scopes.values())
    file = write(tmp_path / "payloads.jsonl", "\n".join(lines))
    assert read("mem0", file, "memories", "save_id", store="payloads") == [(s,) for s in scopes]


@pytest.mark.parametrize("role", [{}, {"role": None}])
def test_a_memory_of_an_agent_may_be_procedural_and_have_no_save(tmp_path, role):
    payloads = [{"agent_id": "planner"}, {"user_id": "ada"}]
    lines = (json.dumps(ids | role | {"created_at": "2026-11-03"}) for ids in payloads)
    file = write(tmp_path / "payloads.jsonl", "\n".join(lines))
    origins = read("mem0", file, "memories", "save_id", "scope", store="payloads")
    assert origins == [("agent_id=planner", "direct"), ("user_id=ada", "extracted")]


def test_a_mem0_without_messages_has_no_saves(tmp_path):
    history, _ = unpack("mem0", tmp_path)
    edit(history, "drop table messages")
    assert read("mem0", history, "saves") is None


CLEAN = {"unit_ids_count": 0, "extraction_errors_count": 0}
ERRORS = {"unit_ids_count": 0, "extraction_errors_count": 2}


def test_hindsight_operations(tmp_path):
    [store] = unpack("hindsight", tmp_path)
    # The hour of each, its status, its documents and its counts.
    operations = [
        (1, "completed", ["errors"], ERRORS),
        (1, "completed", ["batch a", "batch b"], ERRORS),
        (1, "completed", ["uncounted"], {}),
        (1, "completed", ["deleted"], CLEAN),
        (1, "cancelled", ["cancelled"], {}),
        (0, "failed", ["sent again in sync"], {}),
        (0, "completed", ["failed last"], CLEAN),
        (1, "failed", ["failed last"], {}),
        (1, "pending", [], {}),
    ]
    documents = ["errors", "batch a", "batch b", "uncounted", "sent again in sync", "failed last"]
    script = "delete from documents; delete from async_operations;"
    for n, (hour, status, ids, counts) in enumerate(operations):
        at, result = f"2026-11-03 0{hour}:00:00+00", json.dumps({"document_ids": ids, **counts})
        script += f"""insert into async_operations by name select {n} as operation_id,
            'ada' as bank_id, 'retain' as operation_type, '{status}' as status,
            '{at}' as created_at, '{at}' as updated_at, '{result}' as result_metadata;"""
    script += f"""insert into documents (bank_id, id, created_at, updated_at)
        select 'ada', unnest({documents}), '2026-11-03', '2026-11-03 01:00:00+00'"""
    edit(store, script)
    assert {*read("hindsight", store, "saves", "id")} == {(d,) for d in [*documents, "operation:8"]}
    assert dict(read("hindsight", store, "extractions", "save_id", "state")) == {
        "errors": "failed",
        "failed last": "failed",
        "operation:8": "pending",
    }


def test_an_old_hindsight_proves_no_read(tmp_path):
    [store] = unpack("hindsight", tmp_path)
    edit(
        store,
        """drop table invalidated_memory_units; update async_operations set result_metadata = '{}';
        update memory_units set fact_type = 'observation' where document_id = 'chat-01'""",
    )
    assert {*read("hindsight", store, "extractions", "state")} == {("failed",), ("pending",)}
    units = {*read("hindsight", store, "memories", "save_id", "kind")}
    assert {("chat-02", "fact"), (None, "observation")} <= units
    assert "chat-01" not in dict(units)


def test_a_hindsight_file_that_is_not_converted_is_a_save(tmp_path):
    [store] = unpack("hindsight", tmp_path)
    before = {*read("hindsight", store, "extractions", "save_id", "state")}
    edit(
        store,
        """insert into async_operations by name select
            status as operation_id, 'ada' as bank_id, 'file_convert_retain' as operation_type,
            status, '2026-11-03' as created_at, '2026-11-03' as updated_at,
            json_object('document_id', status) as result_metadata
        from unnest(['failed', 'pending', 'completed']) as t(status)""",
    )
    added = {*read("hindsight", store, "extractions", "save_id", "state")} - before
    assert added == {("failed", "failed"), ("pending", "pending")}
    assert ("failed",) in read("hindsight", store, "saves", "id")


def hermes_rows(store):
    return [
        sorted(read("hermes", store, "events", "turn_id", "kind", "lane"), key=str),
        sorted(read("hermes", store, "extractions", "save_id", "state", "facts_written")),
        sorted(read("hermes", store, "memories", "save_id")),
    ]


@pytest.mark.parametrize(
    "script",
    [
        "update messages set tool_name = null",
        """create table system_prompts as select id as hash, system_prompt as prompt from sessions;
        alter table sessions add system_prompt_hash;
        update sessions set system_prompt = null, system_prompt_hash = id""",
        """insert into messages (session_id, role, content, tool_call_id, tool_name, timestamp)
        select session_id, role, content, tool_call_id, tool_name, timestamp from messages
        where role = 'tool'""",
    ],
    ids=["older", "newer", "compacted"],
)
def test_hermes_reads_the_same(tmp_path, script):
    [store] = unpack("hermes", tmp_path)
    before = hermes_rows(store)
    edit(store, script)
    assert hermes_rows(store) == before


def batch(call_id, *actions):
    operations = [{"action": action, "content": '"action": "add"'} for action in actions]
    return {"id": call_id, "function": {"arguments": json.dumps({"operations": operations})}}


def reply(content, call_id="a"):
    return ("tool", json.dumps(content), call_id, "memory", None)


PROMPT, ANSWER = ("user", "", None, None, None), ("assistant", "", None, None, None)
APPLIED = {"success": True, "entry_count": 1, "message": "Applied 2 operation(s)."}
CALLS = json.dumps([batch("a", "remove"), batch("b", "add", "remove", "replace")])


@pytest.mark.parametrize(
    ("messages", "state", "entries"),
    [
        ([(*ANSWER[:4], CALLS), reply(APPLIED)], "done", 0),
        ([(*ANSWER[:4], CALLS), reply(APPLIED), reply(APPLIED, "b")], "done", 2),
        ([reply(APPLIED)], None, 0),
        ([reply({"success": False}), reply(APPLIED | {"message": "Entry added."})], "done", 1),
        ([reply({"success": True, "staged": True})], None, 0),
        ([reply({"error": "Memory is not available.", "success": False})], None, 0),
        ([reply(APPLIED | {"message": "Entry removed."})], "done", 0),
        ([reply(APPLIED | {"message": "Entry patched."})], None, 0),
        ([reply(APPLIED | {"message": "Entry already exists (no duplicate added)."})], None, 0),
        ([(*ANSWER[:4], json.dumps([batch("a", "remove", "patch")])), reply(APPLIED)], None, 0),
        ([ANSWER, PROMPT] * 8, "done", 0),
        ([ANSWER, PROMPT] * 9, None, 0),
    ],
)
def test_a_hermes_session(tmp_path, messages, state, entries):
    [store] = unpack("hermes", tmp_path)
    rows = ", ".join(
        "({}, 's09', 1794776401)".format(", ".join(f"'{v}'" if v else "null" for v in message))
        for message in [PROMPT, *messages, ANSWER]
    )
    edit(
        store,
        f"""delete from messages where session_id = 's09'; insert into messages
        (role, content, tool_call_id, tool_name, tool_calls, session_id, timestamp)
        values {rows}""",
    )
    assert dict(read("hermes", store, "extractions", "save_id", "state")).get("s09") == state
    assert read("hermes", store, "memories", "save_id").count(("s09",)) == entries


def test_a_hermes_branch_does_not_own_the_writes_that_it_copied(tmp_path):
    [store] = unpack("hermes", tmp_path)
    edit(
        store,
        """delete from messages where session_id = 's09';
        insert into messages (session_id, role, content, tool_call_id, tool_name, timestamp)
        select 's09', role, content, tool_call_id, tool_name, timestamp from messages
        where session_id = 's08' order by id""",
    )
    assert ("s09",) in read("hermes", store, "memories", "save_id")
    edit(store, "update sessions set parent_session_id = 's08' where id = 's09'")
    writers = {*read("hermes", store, "memories", "save_id")}
    assert ("s08",) in writers
    assert ("s09",) not in writers


PLUGIN_BLOCK = "char(10) || '# Mem0 Memory' || char(10) || 'Active. Mode: OSS.'"


@pytest.mark.parametrize(
    ("config", "script", "read_to_the_end"),
    [
        ("model: stub", "", {"s03", "s09"}),
        ("memory: {provider: '', nudge_interval: 2}", "", {"s03", "s09"}),
        ("memory: {nudge_interval: 0}", "", {"s03", "s09"}),
        ("memory: {nudge_interval: 1}", "", set()),
        ("memory: {provider: honcho}", "", set()),
        ("memory: {", "", set()),
        ("", f"update sessions set system_prompt = system_prompt || {PLUGIN_BLOCK}", set()),
        ("", "update messages set tool_name = 'mem0_search' where session_id = 's07'", {"s03"}),
        ("", "update sessions set api_call_count = 1 + (id = 's03')", {"s09"}),
    ],
)
def test_hermes_may_write_and_leave_no_row(tmp_path, config, script, read_to_the_end):
    [store] = unpack("hermes", tmp_path)
    write(store.with_name("config.yaml"), config)
    edit(store, script)
    states = dict(read("hermes", store, "extractions", "save_id", "state"))
    assert states.keys() & {"s03", "s09"} == read_to_the_end
    assert states["s08"] == "done"
