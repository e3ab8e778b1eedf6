"""A trace gives the same rows from every product, and what an export lacks is never a fault."""

import base64
import gzip
import io
import json
import random
import re
import tempfile
from collections import defaultdict
from datetime import timedelta
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from google.protobuf.json_format import ParseDict
from hypothesis import given, settings
from hypothesis import strategies as st
from opentelemetry.proto.logs.v1.logs_pb2 import LogsData
from opentelemetry.proto.trace.v1.trace_pb2 import TracesData

from lanewatch.errors import LanewatchError
from lanewatch.files import follow
from lanewatch.files.frames import Frames
from lanewatch.inputs.traces import reader, trace_format
from lanewatch.inputs.traces.assembly import assemble
from lanewatch.inputs.traces.conventions import MESSAGE_EVENTS
from lanewatch.inputs.traces.files import TraceFiles
from lanewatch.inputs.traces.formats import mlflow, spans_in
from lanewatch.inputs.traces.formats.columns import Row
from lanewatch.inputs.traces.formats.protobuf import parse_request
from lanewatch.inputs.traces.rows import Labels, rows_of
from lanewatch.inputs.traces.source import parsed
from support import exports
from support.exports import (
    as_csv,
    camel_case,
    clickhouse,
    langfuse,
    langsmith,
    lines,
    logged,
    otlp,
    parquet,
    story,
)
from support.projects import write
from support.tracing import Audit, text

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=4)


def each(writer, steps):
    return [writer(step) for step in steps]


def spans_of(row):
    return spans_in(json.loads(lines([row])))


def without(rows, *columns):
    return [{key: value for key, value in row.items() if key not in columns} for row in rows]


def protobuf(request):
    text = re.sub(
        r'(?<=Id": ")[0-9a-f]+',
        lambda found: base64.b64encode(bytes.fromhex(found[0])).decode(),
        json.dumps(request),
    )
    message = LogsData() if "resourceLogs" in request else TracesData()
    return ParseDict(json.loads(text), message).SerializeToString()


def framed(bodies, pack=bytes):
    return b"".join(len(body).to_bytes(4) + body for body in map(pack, bodies))


def zstd(body):
    return pa.compress(body, "zstd", asbytes=True)


def with_logs(steps):
    return [record for step in steps for record in logged(step)]


def langfuse_trace(steps):
    row = langfuse(steps[0])
    own = {key: row[key] for key in ("session_id", "release", "environment")}
    return own | {"id": row["trace_id"], "timestamp": row["start_time"], "bookmarked": False}


def legacy_blob(steps):
    return {
        "manifests/1.json": lines([{"version": 1, "exportSource": "TRACES_OBSERVATIONS"}]),
        "observations/1.csv": as_csv(without(each(langfuse, steps), "session_id", "release")),
        "scores/1.jsonl": lines([{"id": "s", "observation_id": None, "data_type": "NUMERIC"}]),
        "traces/1.csv.gz": gzip.compress(as_csv([langfuse_trace(steps)])),
    }


def download(steps):
    rows = without(each(langfuse, steps), "session_id", "release")
    twice = [row | {"input": row["input"] and json.dumps(row["input"])} for row in rows]
    return lines([{"trace": langfuse_trace(steps), "observations": each(camel_case, twice)}])


def posts_and_patches(steps):
    runs = each(langsmith, steps)
    posts = without(runs, "outputs", "end_time", "error")
    patches = without(runs, "inputs", "start_time", "run_type", "extra")
    return {
        "a": lines(patch | {"operation": "patch"} for patch in patches),
        "b": lines(post | {"operation": "post"} for post in posts),
    }


def newer_api(run):
    ancestors = [parent] if (parent := run.pop("parent_run_id")) else []
    return run | {"run_type": run["run_type"].upper(), "parent_run_ids": ancestors}


def nested_runs(steps):
    root, *others = without(each(langsmith, steps), "trace_id", "parent_run_id")
    return lines([root | {"child_runs": others}])


def compact(rows):
    data = [list(row.values()) for row in rows]
    return lines([{"meta": [{"name": name} for name in rows[0]], "data": data, "rows": len(rows)}])


FORMS = {
    "Langfuse blob": lambda s: lines(each(langfuse, s)),
    "Langfuse Parquet": lambda s: parquet(each(langfuse, s), ["metadata", "tool_definitions"]),
    "Langfuse legacy tables": legacy_blob,
    "Langfuse batch": lambda s: lines([each(camel_case, each(langfuse, s))]),
    "Langfuse batch CSV": lambda s: as_csv(each(camel_case, each(langfuse, s))),
    "Langfuse download": download,
    "Langfuse pages": lambda s: lines({"data": [camel_case(langfuse(x))], "meta": {}} for x in s),
    "LangSmith": lambda s: lines([{"runs": each(langsmith, s)}]),
    "LangSmith newer API": lambda s: lines([{"items": each(newer_api, each(langsmith, s))}]),
    "LangSmith nested": nested_runs,
    "LangSmith patches": posts_and_patches,
    "LangSmith Parquet": lambda s: parquet(each(langsmith, s)),
    "ClickHouse": lambda s: lines(each(clickhouse, s)),
    "ClickHouse by session": lambda s: lines([{"chat-7": each(clickhouse, s)}]),
    "ClickHouse JSONCompact": lambda s: compact(each(clickhouse, s)),
    "ClickHouse CSV": lambda s: as_csv(each(clickhouse, s), repr),
    "ClickHouse Parquet": lambda s: parquet(each(clickhouse, s), ["SpanAttributes"]),
    "MLflow": lambda s: lines([exports.mlflow(s)]),
    "Phoenix": lambda s: lines([{"data": each(exports.phoenix, s), "next_cursor": None}]),
    "protobuf request": lambda s: b"".join(each(protobuf, each(otlp, s))),
    "protobuf frames": lambda s: framed(each(protobuf, with_logs(s))),
    "protobuf frames in zstd": lambda s: framed(each(protobuf, each(otlp, s)), zstd),
    "JSON frames in zstd": lambda s: framed((lines([otlp(step)]) for step in s), zstd),
    "log records, twice": lambda s: lines(with_logs(s)[::-1] * 2),
}
COMPARED = {
    "trace_turns": ["stack", "version", "conversation_id", "model", "started_at", "ended_at"],
    "trace_model_calls": ["called_at", "input_tokens", "system_chars", "result_chars"],
    "trace_calls": ["called_at", "is_failed", "chars", "items_fetched", "has_missing_spans"],
    "trace_offers": ["lane", "is_offered", "lacks_span", "definition_chars"],
    "trace_matches": ["item", "bytes", "words_missing", "is_under_id"],
}


def save(folder, content):
    for name, part in (content if isinstance(content, dict) else {"export": content}).items():
        write(Path(folder) / name, part)
    return Path(folder)


def read(content):
    """The spans of a single trace, and the bookmarks."""
    with tempfile.TemporaryDirectory() as folder:
        source = TraceFiles(save(folder, content), [], 1)
        records = {}
        for record in source.new_records():
            spans, tally = parsed(record, source.parse)
            source.count(record.place, tally)
            records |= {span.span_id + span.part: span for span in spans}
        source.finish()
        assert trace_format(Path(folder)) == "otlp"
    return assemble(records.values()), source.bookmarks


def measured(content):
    spans, bookmarks = read(content)
    assert not any(mark.bad_records or mark.problem for mark in bookmarks)
    found = defaultdict(list)
    for role, row in rows_of(spans, Labels()):
        found[role].append({column: row.get(column) for column in COMPARED.get(role, ())})
    return {role: sorted(found[role], key=str) for role in COMPARED}


@pytest.mark.parametrize("form", FORMS)
@seeded
@given(st.text("ab é,;'\"\\\n\t{}\U0001f600", max_size=12), st.booleans(), st.booleans())
def test_the_same_trace_gives_the_same_rows(form, noise, is_dropped, is_failed):
    steps = story("web", f"Left {noise} on Monday.", is_dropped=is_dropped, is_failed=is_failed)
    expected = measured(lines(each(otlp, steps)))
    assert [len(rows) for rows in expected.values()] == [1, 2, 2, 2, 2 - is_failed]
    if form == "Phoenix":  # It keeps no resource.
        expected["trace_turns"][0]["version"] = None
    assert measured(FORMS[form](steps)) == expected


def last_changed(rows, **columns):
    return [*rows[:-1], rows[-1] | columns]


def cut_at_200(steps):
    rows = [row | {"span_id": row.pop("id")} for row in each(langfuse, steps)]
    return last_changed(rows, input=rows[-1]["input"][:200])


def with_media(steps):
    rows = each(langfuse, steps)
    marked = rows[-1]["input"].replace("Where is", "@@@langfuseMedia:type=text/plain|id=a@@@")
    return last_changed(rows, input=marked)


GAPS = {
    "no-io": (lambda s: without(each(langfuse, s), "input", "output"), {"input", "output"}),
    "one-input": (
        lambda s: [*each(langfuse, s[:4]), *without([langfuse(s[4])], "input")],
        {"input"},
    ),
    "events-core": (cut_at_200, {"input"}),
    "overflow": (
        lambda s: last_changed(each(langfuse, s), input="@@@langfuseMedia:a@@@"),
        {"input"},
    ),
    "media": (with_media, set()),
    "generations": (lambda s: each(langfuse, s[2::2]), {"spans"}),
    "no-root": (lambda s: each(langfuse, s[1:]), {"spans"}),
    "listed": (
        lambda s: [langfuse_trace(s) | {"observations": [*"abcdef"]}, *each(langfuse, s)],
        {"spans"},
    ),
    "hidden": (lambda s: last_changed(each(langsmith, s), inputs={}), {"input"}),
    "running": (
        lambda s: [langsmith(s[0]) | {"end_time": None}, *each(langsmith, s[1:])],
        {"spans"},
    ),
    "named-child": (
        lambda s: [langsmith(s[0]) | {"direct_child_run_ids": [*"abcde"]}, *each(langsmith, s[1:])],
        {"spans"},
    ),
    "no-attributes": (
        lambda s: without(each(clickhouse, s), "SpanAttributes"),
        {"metadata"},
    ),
    "logs-to-come": (lambda s: with_logs(s)[:-2], set()),
    "stray-logs": (lambda s: [*with_logs(s), *list(logged(s[4] | {"id": 7}))[1:]], {"spans"}),
}


@pytest.mark.parametrize("gap", GAPS)
def test_a_span_says_what_its_export_left_out(gap):
    writer, expected = GAPS[gap]
    spans, _ = read(lines(writer(story(gap))))
    assert {each for span in spans.values() for each in span.left_out} == expected


def test_only_a_whole_export_shows_a_drop_or_an_unused_tool(tmp_path):
    for number, form in enumerate(FORMS.values()):
        save(tmp_path / "traces" / str(number), form(story(f"whole-{number}", is_dropped=True)))
    for gap, (writer, _) in GAPS.items():
        write(tmp_path / "traces" / gap, lines(writer(story(gap, is_dropped=True))))
    audit = Audit(tmp_path)
    found = {key[0]: verdicts for key, verdicts in audit.deliveries().items() if "track" in key[1]}
    assert audit.bad_records() == 0
    assert found.keys() >= GAPS.keys() - {"generations", "no-attributes"}
    assert {stack: verdict.partition("/")[0] for stack, (verdict,) in found.items()} == {
        **{f"whole-{number}": "dropped" for number in range(len(FORMS))},
        **dict.fromkeys(found.keys() & GAPS.keys(), "cant_tell"),
    }
    offers = "select stack, offer_status from lane_delivery where lane = 'tool:track'"
    assert dict(audit.rows(offers))["generations"] == "uninstrumented"


def test_an_export_that_ends_or_is_filtered_within_a_trace_drops_nothing(tmp_path):
    """The note is in no kept prompt. Only the trace that is surely whole can show that."""

    def steps(stack, kept, hours_ago, tail_ms=800):
        found = story(stack)
        found[1]["output"] = [{"content": "Wool gives him rashes, so suggest bamboo base layers."}]
        for step in found:
            if step["kind"] == "model":
                step["input"] = [text("system", "Be brief."), *step["input"][1:]]
            for edge in ("start", "end"):
                step[edge] -= timedelta(hours=hours_ago)
        found[0]["end"] += timedelta(milliseconds=tail_ms)
        return [found[place] for place in kept]

    cases = {
        "whole": steps("whole", range(5), 2),
        "after-an-ask": steps("after-an-ask", range(4), 2),
        "at-the-edge": steps("at-the-edge", range(5), 0),
        "no-models": steps("no-models", [0, 1, 3], 2, 0),
        "no-first-model": steps("no-first-model", [0, 1, 3, 4], 2, 0),
        "no-tools": steps("no-tools", [0, 2, 4], 2, 0),
    }
    for writer in (langfuse, clickhouse):
        folder = tmp_path / writer.__name__
        write(folder / "traces", lines(writer(step) for case in cases.values() for step in case))
        audit = Audit(folder)
        found = {key[0]: v[0] for key, v in audit.deliveries().items() if "track" not in key[1]}
        assert found == {
            "whole": "dropped/left_out",
            **dict.fromkeys(["after-an-ask", "at-the-edge"], "cant_tell/unseen_input"),
            "no-models": "cant_tell/no_later_model_call",
            "no-first-model": "cant_tell/incomplete_trace",
        }
        offers = "select stack, offer_status from lane_delivery where lane = 'tool:track'"
        assert dict(audit.rows(offers))["no-tools"] == "uninstrumented"


def test_a_later_export_without_content_replaces_nothing(tmp_path):
    rows = each(langfuse, story("web"))
    write(tmp_path / "traces" / "monday", lines(rows))
    calls = (audit := Audit(tmp_path)).calls()
    write(tmp_path / "traces" / "tuesday", lines(without(rows, "input", "output")))
    assert audit.again().calls() == calls


@pytest.mark.parametrize("kind", [pa.binary(), pa.string()])
def test_half_a_character_in_parquet_spoils_one_value(kind):
    table = pq.read_table(io.BytesIO(parquet(each(langfuse, story("web")))))
    names = pa.array([b"caf\xc3", *[b"whole"] * 4]).view(kind)
    pq.write_table(table.drop_columns("name").append_column("name", names), out := io.BytesIO())
    spans, _ = read(out.getvalue())
    assert [span.name for span in spans.values()] == ["caf\ufffd", *["whole"] * 4]


@pytest.mark.parametrize(("error", "is_error"), [("ParentCommand(x)", False), ("OSError()", True)])
def test_a_handoff_of_langgraph_s_is_no_failure(error, is_error):
    (span,) = spans_of(langsmith(story("web")[3]) | {"status": "error", "error": error})
    assert span.is_error is is_error


def test_log_records_that_come_a_night_later(tmp_path):
    records = with_logs(story("web", is_dropped=True))
    spans, logs = (
        [protobuf(r) for r in records if key in r] for key in ("resourceSpans", "resourceLogs")
    )
    write(tmp_path / "traces" / "spans", framed(spans))
    write(tmp_path / "traces" / "logs", framed(logs)[:-9])
    audit = Audit(tmp_path)
    assert audit.deliveries()["web", "tool:track"][0].startswith("cant_tell")
    write(tmp_path / "traces" / "logs", framed(logs))
    assert audit.again().deliveries()["web", "tool:track"][0].startswith("dropped")
    assert audit.bad_records() == 0


@pytest.mark.parametrize("pack", [lambda rows: gzip.compress(lines(rows)), as_csv, parquet])
def test_a_table_sorted_by_name_is_read_a_few_times_however_long(tmp_path, monkeypatch, pack):
    monkeypatch.setattr(reader, "WINDOW_BYTES", 500)
    opened, open_file = [], TraceFiles._open
    monkeypatch.setattr(TraceFiles, "_open", lambda *given: opened.append(1) or open_file(*given))
    rows = [clickhouse(step) for number in range(60) for step in story(f"s{number}")]
    write(tmp_path / "traces", pack(sorted(rows, key=lambda row: row["SpanName"])))
    verdicts = Audit(tmp_path).deliveries()
    assert list(verdicts.values()) == [["reached"]] * 120
    assert len(opened) <= 9


def test_langfuse_s_wrappers_are_no_model_calls():
    rows = each(langfuse, story("web"))
    rows[0]["type"] = "GENERATION"
    spans, _ = read(lines(rows))
    assert [span.kind for span in spans.values()] == [
        "other",
        "retrieval",
        "model",
        "tool",
        "model",
    ]


def test_langfuse_keeps_the_instrumentation_s_attributes_unless_they_are_cut():
    row = langfuse(story("web")[3])
    attributes = json.dumps({"gen_ai.tool.name": "track", "note": "x" * 200})
    for metadata, name, left_out in [
        ({"attributes": attributes}, "track", ()),
        ({"attributes.gen_ai.tool.name": "track"}, "track", ()),
        ({"attributes": attributes[:200]}, None, ("metadata",)),
    ]:
        (span,) = spans_of(row | {"metadata": metadata})
        assert (span.attributes.get("gen_ai.tool.name"), span.left_out) == (name, left_out)


def test_langfuse_s_lists_of_span_events_are_messages_again():
    steps = story("web")
    rows = each(langfuse, steps)
    sent = {"role": "tool", "id": "c1", "content": json.dumps([{"text": exports.RESULT}])}
    rows[-1] |= {
        "metadata": {"attributes": {"gen_ai.operation.name": "chat"}},
        "input": [{"role": "user", "content": '[{"text": "Where is it?"}]'}, sent],
        "output": {"message": '[{"text": "Soon."}]', "finish_reason": "end_turn"},
    }
    (match,) = (row for row in measured(lines(rows))["trace_matches"] if row["is_under_id"])
    assert match["words_missing"] == 0


@pytest.mark.parametrize("columns", [{"environment": "langfuse-llm-as-a-judge"}, {"is_deleted": 1}])
def test_langfuse_s_judges_and_deleted_rows_are_passed_over(columns):
    assert spans_of(langfuse(story("web")[2]) | columns) == []


def test_an_id_that_is_a_user_s_text_is_not_kept():
    (span,) = spans_of(langfuse(story("web")[2]) | {"trace_id": "ada@example.com asks"})
    assert re.fullmatch("[0-9a-f]{32}", span.trace_id)


def test_traces_without_observations_are_refused():
    with pytest.raises(LanewatchError, match="without their observations"):
        read(as_csv([langfuse_trace(story("web"))]))


@pytest.mark.parametrize("pack", [as_csv, parquet])
def test_a_table_that_is_cut_off_is_named(pack, monkeypatch):
    monkeypatch.setattr(follow, "WRITING_SECONDS", -1)
    rows = each(langfuse, story("web"))
    spans, marks = read({"a": pack(rows[:2]), "b": pack(rows[2:])[:-90]})
    assert len(spans) == (4 if pack is as_csv else 2)
    assert [mark.problem for mark in marks] == [None, "is damaged or cut off"]


def test_times_that_a_spreadsheet_rewrote_are_named():
    _, (mark,) = read(as_csv([langsmith(story("web")[2]) | {"start_time": "11/10/2026 23:00"}]))
    assert "not in ISO 8601" in mark.problem


def test_a_message_that_is_logged_twice_at_one_time_counts_twice():
    span, *logs = logged(story("web")[2])
    logs[1]["resourceLogs"] *= 2
    (model,) = read(lines([span, *logs]))[0].values()
    assert [each["role"] for each in model.attributes[MESSAGE_EVENTS]] == ["system", "user", "user"]


@pytest.mark.parametrize(
    "row",
    [
        {"id": 1, "trace_id": "ab", "run_type": "scheduled", "start_time": "2026-11-01"},
        {"id": 1, "trace_id": "ab", "type": "turn", "start_time": "2026-11-01"},
        {"id": "a", "timestamp": "2026-11-01", "bookmarked": True},
        {"observations": [{"id": 1, "type": "bugfix"}]},
    ],
)
@pytest.mark.parametrize("pack", [lines, as_csv, parquet])
def test_a_log_with_a_vendor_s_column_is_no_export(tmp_path, row, pack):
    assert trace_format(write(tmp_path / "log", pack([row]))) is None


@pytest.mark.parametrize(("messages", "is_cut"), [(20, False), (63, True)])
def test_a_span_that_was_full_before_langfuse_took_out_its_messages(messages, is_cut):
    row = langfuse(story("web")[2]) | {
        "metadata": {"scope": {"name": "opentelemetry.instrumentation.openai.v1"}},
        "input": [{"role": "user", "content": "Hello."}] * messages,
    }
    assert spans_of(row)[0].has_lost_attributes is is_cut


@pytest.mark.parametrize(("count", "is_cut"), [(127, False), (128, True), (140, False)])
def test_a_span_of_clickhouse_s_that_is_just_full_may_be_cut(count, is_cut):
    row = clickhouse(story("web")[2]) | {"SpanAttributes": {f"a{n}": "" for n in range(count)}}
    assert spans_of(row)[0].has_lost_attributes is is_cut


@pytest.mark.parametrize("lacking", [["trace_id"], ["trace_id", "parent_run_id", "run_type"]])
def test_a_home_made_dump_of_runs_is_told_what_it_lacks(lacking):
    message = {"lc": 1, "id": ["langchain", "schema", "messages", "HumanMessage"]}
    run = langsmith(story("web")[2]) | {"inputs": {"messages": [[message]]}}
    _, (mark,) = read(lines(without([run], *lacking)))
    assert "lack run_type, trace_id" in mark.problem


def test_phoenix_takes_any_text_as_an_id():
    ids = {"context": {"trace_id": "trace-1", "span_id": "s02"}, "parent_id": "s01"}
    (span,) = spans_of(exports.phoenix(story("web")[2]) | ids)
    assert (span.trace_id, span.span_id, span.parent_id) == ("trace-1", "s02", "s01")


def test_an_archived_trace_of_mlflow_is_passed_over():
    assert list(mlflow.spans({"content": "", "tags": None, "metadata": None})) == []


@seeded
@given(st.integers(0, 4), st.binary(min_size=1, max_size=40), st.sampled_from([bytes, zstd]))
def test_a_damaged_frame_costs_only_itself(place, noise, pack):
    bodies = [pack(protobuf(otlp(step))) for step in story("web")]
    bodies[place] = b"\xff" + noise
    records = list(Frames(io.BytesIO(framed(bodies)), parse_request))
    assert [bool(record.fault) for record in records] == [each == place for each in range(5)]


@seeded
@given(st.integers(2 * 10**8, 4 * 10**9), st.integers(0, 999))
def test_a_time_in_any_unit(seconds, milliseconds):
    count = seconds * 1000 + milliseconds
    spellings = [count, count * 1000, str(count * 10**6), f"{seconds}.{milliseconds:03}"]
    assert {Row({"Start Time": each}).time("starttime") for each in spellings} == {count * 10**6}


@pytest.mark.parametrize("writer", [langfuse, langsmith, clickhouse, exports.phoenix])
def test_a_misshapen_row_is_refused_or_measured(writer):
    rows, choices = json.loads(lines([each(writer, story("web"))])), random.Random(1)
    odd = [None, "", "x", "{", -1, 1e99, True, [], [[1]], ["x"], {}, {"a": None}]
    read_whole = 0
    for _ in range(300):
        changed = [dict(row) for row in rows]
        row = choices.choice(changed)
        row[choices.choice(list(row))] = choices.choice(odd)
        try:
            spans = spans_in(changed)
        except ValueError:
            continue
        read_whole += bool(list(rows_of(assemble(spans), Labels())))
    assert read_whole > 100
