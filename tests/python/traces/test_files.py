"""However the same spans are saved, and whenever they arrive, the marts are the same."""

import base64
import gzip
import json
import random
import sqlite3
from contextlib import closing
from datetime import UTC, datetime

import pytest

from lanewatch.files import follow
from lanewatch.inputs.traces import files, reader, trace_format
from support.projects import write
from support.tracing import Audit, as_lines, sample, spans_of

LINES = b"".join(sample("strands.jsonl").splitlines(keepends=True)[-8:])
REQUESTS = [json.loads(line) for line in LINES.splitlines()]
CALL_ID = 9


@pytest.fixture(scope="module")
def calls(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clean")
    write(folder / "traces", LINES)
    found = (audit := Audit(folder)).calls()
    assert audit.con.description[CALL_ID][0] == "call_id"
    assert {row[4] for row in found} == {"reached", "dropped", "failed", "empty", "cant_tell"}
    return found


def each_span():
    for request in spans_of(LINES):
        (batch,) = request["resourceSpans"]
        yield batch, batch["scopeSpans"][0]["spans"][0]


def plain(owner):
    pairs = owner.get("attributes", [])
    return {pair["key"]: next(iter(pair["value"].values())) for pair in pairs}


def tags(values):
    return [{"key": key, "value": value} for key, value in values.items()]


def is_error(span):
    return span["status"].get("code") == 2


def protobuf_json():
    for batch, span in each_span():
        for key in span.keys() & {"traceId", "spanId", "parentSpanId"}:
            span[key] = base64.b64encode(bytes.fromhex(span[key])).decode()
        span["status"] = {"code": "STATUS_CODE_ERROR" if is_error(span) else "STATUS_CODE_OK"}
        yield {"resourceSpans": [batch]}


def tempo():
    for batch, span in each_span():
        span["traceId"] = span["traceId"].upper().lstrip("0")
        span["startTimeUnixNano"] = int(span["startTimeUnixNano"])
        batch["instrumentationLibrarySpans"] = batch.pop("scopeSpans")
        yield batch


def jaeger():
    for batch, span in each_span():
        start, end = (int(span[f"{edge}TimeUnixNano"]) // 1000 for edge in ("start", "end"))
        parents = filter(None, [span.get("parentSpanId")])
        events = span.get("events", [])
        found = {
            **{"traceID": span["traceId"], "spanID": span["spanId"], "processID": "p1"},
            **{"operationName": span["name"], "startTime": start, "duration": end - start},
            "references": [{"refType": "CHILD_OF", "spanID": parent} for parent in parents],
            "tags": tags(plain(span) | {"error": is_error(span)}),
            "logs": [{"fields": tags(plain(each) | {"event": each["name"]})} for each in events],
        }
        service = plain(batch["resource"])["service.name"]
        yield {"spans": [found], "processes": {"p1": {"serviceName": service}}}


def console():
    def moment(nanoseconds):
        seconds, rest = divmod(int(nanoseconds), 10**9)
        return datetime.fromtimestamp(seconds, UTC).replace(microsecond=rest // 1000).isoformat()

    for batch, span in each_span():
        events = span.get("events", [])
        yield {
            "name": span["name"],
            "context": {"trace_id": f"0x{span['traceId']}", "span_id": f"0x{span['spanId']}"},
            "parent_id": "parentSpanId" in span and f"0x{span['parentSpanId']}",
            **{f"{edge}_time": moment(span[f"{edge}TimeUnixNano"]) for edge in ("start", "end")},
            "status": {"status_code": "ERROR" if is_error(span) else "UNSET"},
            "attributes": plain(span),
            "events": [{"name": each["name"], "attributes": plain(each)} for each in events],
            "resource": {"attributes": plain(batch["resource"])},
        }


FORMS = {
    "gzip": lambda: gzip.compress(LINES),
    "saved on Windows": lambda: b"\xef\xbb\xbf" + LINES.replace(b"\n", b"\r\n\r\n").rstrip(),
    "carriage returns": lambda: LINES.replace(b"\n", b"\r"),
    "UTF-16": lambda: LINES.decode().encode("utf-16"),
    "with metrics": lambda: b'{"resourceMetrics": [{}]}\n' * 5_000 + LINES,
    "half a character": lambda: LINES.replace(b'"Do it."', rb'"Do it \ud83d"'),
    "one request": lambda: json.dumps(
        {"resourceSpans": [each for request in REQUESTS for each in request["resourceSpans"]]},
        indent=1,
    ),
    "array, base64 and enum names": lambda: json.dumps(list(protobuf_json())),
    "Tempo": lambda: json.dumps({"batches": list(tempo())}),
    "Jaeger": lambda: json.dumps({"data": list(jaeger())}, indent=1),
    "flat spans with sorted keys": lambda: "\n".join(
        json.dumps(span, sort_keys=True) for span in console()
    ),
    "console exporter": lambda: "\n".join(json.dumps(span, indent=4) for span in console()),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_form_of_the_same_spans(tmp_path, calls, form):
    write(tmp_path / "traces" / "old" / "export.dat", FORMS[form]())
    write(tmp_path / "traces" / ".DS_Store", b"\0\1")
    assert trace_format(tmp_path / "traces") == "otlp"
    audit = Audit(tmp_path)
    assert audit.calls() == calls
    assert audit.bad_records() == 0


def test_spans_that_are_shuffled_repeated_and_far_apart(tmp_path, calls, monkeypatch):
    monkeypatch.setattr(reader, "WINDOW_BYTES", 9_000)
    spans = spans_of(LINES)
    spans += spans[::3]
    random.Random(1).shuffle(spans)
    write(tmp_path / "traces" / "a", as_lines(spans[::3]))
    write(tmp_path / "traces" / "b", gzip.compress(as_lines(spans[1::3])))
    write(tmp_path / "traces" / "c", json.dumps(spans[2::3], indent=1))
    assert Audit(tmp_path).calls() == calls


def test_a_log_that_grows_is_cut_rotated_and_pruned(tmp_path, calls, monkeypatch):
    content, log = as_lines(spans_of(LINES)), tmp_path / "traces" / "log"
    dropped = {row[CALL_ID] for row in calls if row[4] == "dropped"}
    write(log, b"")
    audit = Audit(tmp_path)
    for end in range(700, len(content), len(content) // 7):
        write(log, content[:end])
        assert {row[CALL_ID] for row in audit.again().calls() if row[4] == "dropped"} <= dropped
    rotation = content.index(b"\n", end) + 1
    write(log.with_name("log.1.gz"), gzip.compress(content[:rotation]))
    write(log, content[rotation:])

    read = []
    parse = files.spans_in
    monkeypatch.setattr(files, "spans_in", lambda record: read.append(record) or parse(record))
    assert audit.again().calls() == calls
    assert 0 < len(read) < content.count(b"\n") / 3
    assert audit.bad_records() == 0

    read.clear()
    log.with_name("log.1.gz").unlink()
    assert (audit.again().calls(), read) == (calls, [])


def test_a_trace_whose_first_part_is_gone_drops_nothing_and_counts_once(tmp_path, calls):
    spans = spans_of(LINES)
    write(tmp_path / "traces", as_lines(spans[::2] + spans[::3]))
    audit = Audit(tmp_path)
    write(tmp_path / "traces", as_lines(spans[1::2] + spans[::3]))
    found = audit.again().calls()
    assert sorted(row[CALL_ID] for row in found) == sorted(row[CALL_ID] for row in calls)
    assert "dropped" not in {row[4] for row in found}


BINARY = bytes(range(1, 99))
PROTOBUF = b"\0\0\1\x20\n\x9d\x02\n\x17\n\x15\n\x0cservice.name\x12\x05\n\x03web"


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (BINARY, "is binary, in a format"),
        (b'{"notes": ["a secret"]}\n', "holds no spans in a shape"),
        (b'{\n "resourceSpans": [{"a secret', "is damaged or cut off"),
    ],
)
def test_a_file_that_cannot_be_read(tmp_path, content, problem):
    write(tmp_path / "traces" / "bad", content)
    with pytest.raises(AssertionError, match=f"bad {problem}.*docs/exports.md") as error:
        Audit(tmp_path)
    assert "secret" not in str(error.value)


def test_what_cannot_be_read_beside_what_can_is_a_finding(tmp_path, calls):
    write(tmp_path / "traces" / "bad", BINARY)
    write(tmp_path / "traces" / "good", LINES[:900] + b"\n" + LINES)
    audit = Audit(tmp_path)
    assert audit.calls() == calls
    message = audit.findings("unreadable_rows")["traces"]
    assert "bad is binary" in message
    assert "good has 1 record that cannot be read" in message


def test_lines_that_the_program_prints_among_its_spans_cost_no_span(tmp_path, calls):
    first, *others = (json.dumps(span, indent=4) + "\n" for span in console())
    write(tmp_path / "traces", "".join(["[INFO] started\n", first, "{'step': 1}\n", *others]))
    assert trace_format(tmp_path / "traces") == "otlp"
    audit = Audit(tmp_path)
    assert (audit.calls(), audit.bad_records()) == (calls, 2)


def test_a_linked_folder_is_read_and_a_link_to_nothing_is_named(tmp_path, calls):
    write(tmp_path / "disk" / "log", LINES)
    (tmp_path / "traces").mkdir()
    for name, target in {"cron": "../disk", "loop": ".", "up": "..", "gone": "../absent"}.items():
        (tmp_path / "traces" / name).symlink_to(target)
    audit = Audit(tmp_path)
    assert (audit.calls(), audit.bad_records()) == (calls, 0)
    assert "gone does not exist" in audit.findings("unreadable_rows")["traces"]


def test_a_cut_file_is_waited_for_and_then_named(tmp_path, monkeypatch):
    write(tmp_path / "traces" / "old.gz", gzip.compress(LINES)[:-400])
    audit = Audit(tmp_path)
    assert audit.calls()
    assert audit.findings("unreadable_rows") == {}
    monkeypatch.setattr(follow, "WRITING_SECONDS", -1)
    assert "old.gz is damaged or cut off" in audit.again().findings("unreadable_rows")["traces"]


def test_only_traces_are_taken_for_traces(tmp_path):
    assert trace_format(write(tmp_path / "frames", PROTOBUF)) == "otlp"
    log = b'{"lane": "memory", "at": "2026-11-01", "trace_id": "ab", "span_id": "cd"}\n'
    assert trace_format(write(tmp_path / "events.jsonl", log)) is None


@pytest.mark.parametrize("product", ["phoenix", "mlflow"])
def test_a_database_that_is_written_and_pruned(tmp_path, product):
    path = write(tmp_path / "traces", sample(f"{product}.db"))
    assert trace_format(path) == product
    calls = Audit(tmp_path).calls()
    with closing(sqlite3.connect(path, isolation_level=None)) as server:
        server.executescript(
            "pragma journal_mode = wal;"
            " create table later as select * from spans where rowid > 204;"
            " delete from spans where rowid > 204"
        )
        audit = Audit(tmp_path)
        assert len(audit.calls()) < len(calls)
        columns = ", ".join(row[1] for row in server.execute("pragma table_info(spans)"))
        server.execute(f"insert into spans select {columns} from later")
        assert audit.again().calls() == calls
        server.execute("delete from spans")
        assert audit.again().calls() == calls
