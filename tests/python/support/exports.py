"""One synthetic trace, as each product would export it."""

import csv
import io
import json
import random
from datetime import datetime, timedelta
from uuid import UUID

import pyarrow as pa
import pyarrow.parquet as pq

from support.tracing import AS_OF, ask, result, text

TOOLS = [
    {"name": name, "description": f"The tool {name}.", "parameters": {"type": "object"}}
    for name in ("track", "refund")
]
NOTE = "She wants parcels left with the neighbour at the green door."
RESULT = "The parcel left the depot in Leeds on Monday morning."


def story(stack, gave=RESULT, *, is_dropped=False, is_failed=False):
    """An agent looks up a note and calls a tool. A step has what all formats share."""
    numbers = random.Random(stack)
    root, start = numbers.getrandbits(64), datetime.fromisoformat(AS_OF) - timedelta(hours=1)
    prompt = [text("system", f"Be brief.\n{NOTE}"), text("user", "Where is my parcel?")]
    later = [*prompt, ask("track"), result("" if is_dropped else gave)]
    steps = [
        ("agent", "agent", None, None),
        ("retrieval", "notes", "parcel", [{"content": NOTE}]),
        ("model", "chat", prompt, [ask("track")]),
        ("tool", "track", {"parcel": 7}, None if is_failed else gave),
        ("model", "chat", later, [text("assistant", "It is on its way.")]),
    ]
    return [
        {
            **{"stack": stack, "kind": kind, "name": name, "input": given, "output": output},
            **{"trace": root, "id": root + place, "parent": root if place else None},
            "start": start + timedelta(milliseconds=10 * (place or 1)),
            "end": start + timedelta(milliseconds=10 * (place or len(steps) - 1) + 9),
            "tokens": 100 * place if kind == "model" else None,
            "is_error": is_failed and kind == "tool",
        }
        for place, (kind, name, given, output) in enumerate(steps)
    ]


def as_text(value):
    return value if value is None or isinstance(value, str) else json.dumps(value)


def _hex(number, digits=16):
    return number and f"{number:0{digits}x}"


def _nanoseconds(moment):
    return (moment - datetime(1970, 1, 1)) // timedelta(microseconds=1) * 1000


def _resource(step):
    return {"service.name": step["stack"], "service.version": "1.4"}


def _attributes(step):
    given, gave = step["input"], step["output"]
    own = {
        "agent": {"operation.name": "invoke_agent"},
        "retrieval": {"operation.name": "retrieval", "retrieval.documents": gave},
        "tool": {"operation.name": "execute_tool", "tool.name": "track", "tool.call.result": gave},
        "model": {
            **{"operation.name": "chat", "request.model": "m1", "tool.definitions": TOOLS},
            **{"input.messages": given, "output.messages": gave},
            "usage.input_tokens": step["tokens"],
        },
    }[step["kind"]]
    named = {f"gen_ai.{key}": as_text(value) for key, value in own.items() if value is not None}
    return named | {"session.id": "chat-7"}


def pairs(values):
    return [{"key": key, "value": {"stringValue": value}} for key, value in values.items()]


def otlp(step, without=()):
    span = {
        **{"traceId": _hex(step["trace"], 32), "spanId": _hex(step["id"]), "name": step["name"]},
        **{f"{edge}TimeUnixNano": _nanoseconds(step[edge]) for edge in ("start", "end")},
        "parentSpanId": _hex(step["parent"]) or "",
        "status": {"code": 2 * step["is_error"]},
        "attributes": pairs({k: v for k, v in _attributes(step).items() if k not in without}),
    }
    batch = {"resource": {"attributes": pairs(_resource(step))}, "scopeSpans": [{"spans": [span]}]}
    return {"resourceSpans": [batch]}


def logged(step):
    """The span without its messages, and then a log record for each."""
    yield otlp(step, ("gen_ai.input.messages", "gen_ai.output.messages"))
    messages = [*step["input"], *step["output"]] if step["kind"] == "model" else []
    for place, message in enumerate(messages, 1):
        (part,), name = message["parts"], f"gen_ai.{message['role']}.message"
        body = {"content": part.get("content", part.get("response")), "id": part.get("id")}
        if part["type"] == "tool_call":
            body = {"tool_calls": [part]}
        if place == len(messages):
            name, body = "gen_ai.choice", {"message": message}
        record = {
            **{"traceId": _hex(step["trace"], 32), "spanId": _hex(step["id"]), "eventName": name},
            "timeUnixNano": _nanoseconds(step["start"]) + place,
            "body": {"stringValue": json.dumps(body)},
        }
        yield {"resourceLogs": [{"scopeLogs": [{"logRecords": [record]}]}]}


def langfuse(step):
    """A row of the blob export."""
    tools = {each["name"]: json.dumps(each) for each in TOOLS} if step["tokens"] else {}
    kinds = {"model": "GENERATION", "retrieval": "RETRIEVER"}
    return {
        **{"id": _hex(step["id"]), "trace_id": _hex(step["trace"], 32), "name": step["name"]},
        **{"start_time": step["start"], "end_time": step["end"], "environment": step["stack"]},
        "parent_observation_id": _hex(step["parent"]) or "",
        "type": kinds.get(step["kind"], step["kind"].upper()),
        "level": "ERROR" if step["is_error"] else "DEFAULT",
        **{"input": as_text(step["input"]), "output": as_text(step["output"])},
        "metadata": {"resourceAttributes": '{"service.name": "unknown_service:node"}'},
        **{
            "session_id": "chat-7",
            "release": "1.4",
            "provided_model_name": step["tokens"] and "m1",
        },
        "tool_definitions": tools,
        "usage_details": {"input": step["tokens"] - 30, "input_cached": 30} if tools else {},
    }


def camel_case(row):
    def spelled(name):
        first, *others = name.split("_")
        return first + "".join(others and map(str.title, others))

    return {spelled(name): value for name, value in row.items()}


def langsmith(step):
    def uuid(number):
        return number and str(UUID(int=number))

    given, gave, is_model = step["input"], step["output"], step["kind"] == "model"
    metadata = {"LANGSMITH_PROJECT": step["stack"], "revision_id": "1.4", "thread_id": "chat-7"}
    parameters = {"invocation_params": {"model": "m1", "tools": TOOLS}} if is_model else {}
    kinds = {"agent": "chain", "model": "llm", "retrieval": "retriever", "tool": "tool"}
    key = {"model": "messages", "retrieval": "documents"}.get(step["kind"], "output")
    return {
        **{"id": uuid(step["id"]), "trace_id": uuid(step["trace"]), "name": step["name"]},
        **{"parent_run_id": uuid(step["parent"]), "run_type": kinds[step["kind"]]},
        **{"start_time": step["start"], "end_time": step["end"], "prompt_tokens": step["tokens"]},
        "inputs": {"messages" if is_model else "input": given},
        "outputs": None if step["is_error"] else {key: gave},
        "error": "Timeout" if step["is_error"] else None,
        "extra": {"metadata": metadata} | parameters,
    }


def clickhouse(step):
    return {
        **{
            "Timestamp": step["start"],
            "TraceId": _hex(step["trace"], 32),
            "SpanId": _hex(step["id"]),
        },
        **{"ParentSpanId": _hex(step["parent"]) or "", "SpanName": step["name"]},
        **{"ServiceName": step["stack"], "ResourceAttributes": _resource(step)},
        "SpanAttributes": _attributes(step),
        "Duration": _nanoseconds(step["end"]) - _nanoseconds(step["start"]),
        "StatusCode": "Error" if step["is_error"] else "Unset",
        **{"Events.Name": [], "Events.Attributes": []},
    }


def flat(step):
    return {
        "context": {"trace_id": _hex(step["trace"], 32), "span_id": _hex(step["id"])},
        **{"parent_id": _hex(step["parent"]), "name": step["name"]},
        **{"start_time": step["start"], "end_time": step["end"], "attributes": _attributes(step)},
        "status_code": "ERROR" if step["is_error"] else "OK",
    }


def mlflow(steps):
    spans = [flat(step) for step in steps]
    for span in spans:
        span["attributes"] = {key: json.dumps(value) for key, value in span["attributes"].items()}
    info = {
        "tags": {"service.name": steps[0]["stack"]},
        "trace_metadata": {"mlflow.source.git.commit": "1.4"},
    }
    return {"info": info, "data": {"spans": spans}}


def phoenix(step):
    return flat(step) | {"span_kind": "UNKNOWN", "project": step["stack"]}


def lines(records):
    return "".join(json.dumps(record, default=str) + "\n" for record in records).encode()


def as_csv(rows, spell=json.dumps):
    writer = csv.writer(out := io.StringIO(), quoting=csv.QUOTE_ALL)
    writer.writerow(rows[0])
    for row in rows:
        writer.writerow(spell(v) if isinstance(v, dict | list) else v for v in row.values())
    return out.getvalue().encode()


def parquet(rows, maps=()):
    """Objects are JSON text, but for the columns in `maps`."""
    columns = {}
    for name in rows[0]:
        values = [row[name] for row in rows]
        if name in maps:
            columns[name] = pa.array(values, pa.map_(pa.string(), pa.string()))
        else:
            columns[name] = [as_text(v) if isinstance(v, dict | list) else v for v in values]
    pq.write_table(pa.table(columns), out := io.BytesIO(), row_group_size=3)
    return out.getvalue()
