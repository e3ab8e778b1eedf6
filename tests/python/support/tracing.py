"""Synthetic spans, and the marts of a folder of traces."""

import gzip
import itertools
import json
import re
from datetime import UTC, datetime
from pathlib import Path

from lanewatch.project.config import PROJECT_FILE
from support.projects import write
from support.replay import ProjectReplay

DATA = Path(__file__).parents[1] / "traces" / "data"
AS_OF = "2026-11-18"
SECRETS = (b"ZQXMARKA7731", b"QVXPRIVATE42")
"""One of these is in each prompt, result and error of the real traces."""

_NOW = int(datetime.fromisoformat(AS_OF).replace(tzinfo=UTC).timestamp()) * 10**9
_IDS = itertools.count(1)


def sample(name):
    return gzip.decompress((DATA / f"{name}.gz").read_bytes())


def spans_of(lines):
    """Each span of some OTLP lines, as a request of its own."""
    return [
        {"resourceSpans": [{"resource": batch["resource"], "scopeSpans": [{"spans": [span]}]}]}
        for line in lines.splitlines()
        for batch in json.loads(line)["resourceSpans"]
        for scope in batch["scopeSpans"]
        for span in scope["spans"]
    ]


def as_lines(requests):
    return "".join(json.dumps(request) + "\n" for request in requests).encode()


class Audit(ProjectReplay):
    """The marts of `folder`/traces. A span's attribute `story` takes the place of its service."""

    def __init__(self, folder, declared=None, slices=(), **settings):
        project = folder / "audit"
        write(project / PROJECT_FILE, "name: audit\nvars: {lanewatch_mode: standalone}")
        if declared:
            write(project / "seeds" / "lanes.csv", "\n".join(["lane", *declared]))
        given = {"preset": "otlp", "stores": {"traces": {"path": "../traces"}}, "as_of": AS_OF}
        given |= {"slices": list(slices)} if slices else {}
        super().__init__(project, given | {"traces": {"stack_attribute": "story", **settings}})

    def again(self):
        """The next build, on the state of this one."""
        seeds = [name for name, node in self.nodes.items() if node["resource_type"] == "seed"]
        self.built = [name for name in self.built if name in seeds]
        self._ingest(self.project, self._facts())
        return self

    def state(self, role, columns, where):
        """Give measured rows what only another kind of record states. Do so before any query."""
        self.con.execute(f"update {self.measured(role)} set {columns} where {where}")

    def measured(self, role):
        return f"{self.nodes['lanewatch_load']['schema']}.measured_{role}"

    def calls(self):
        return self.rows("select * from lane_calls order by all")

    def bad_records(self):
        files = self.sql_of("stg_lanewatch__trace_files")
        return self.con.execute(f"select sum(bad_records) from ({files})").fetchall()[0][0]

    def deliveries(self):
        """For each stack and lane, the verdicts of its calls in order."""
        return {
            (stack, lane): verdicts
            for stack, lane, verdicts in self.rows(
                "select stack, lane, list(concat_ws('/', delivery, reason) order by called_at)"
                " from lane_calls group by all"
            )
        }

    def findings(self, rule):
        return dict(self.rows("select subject, message from findings where rule = ?", rule))


def text(role, content):
    return {"role": role, "parts": [{"type": "text", "content": content}]}


def ask(name, call_id="c1"):
    return {"role": "assistant", "parts": [{"type": "tool_call", "id": call_id, "name": name}]}


def result(content, call_id="c1"):
    part = {"type": "tool_call_response", "id": call_id, "response": content}
    return {"role": "tool", "parts": [part]}


class Turn:
    """One trace in the GenAI conventions. Each step begins when the one before it has ended."""

    QUESTION = text("user", "Where is my parcel?")

    def __init__(self, stack, hours_ago=1, version="1"):
        self.resource = {"service.name": stack, "service.version": version}
        self.trace_id = f"{next(_IDS):032x}"
        self.clock = _NOW - int(hours_ago * 3600) * 10**9
        self.spans = []
        self.root = None
        self.root = self.span("invoke_agent", {})

    def span(self, operation, attributes, parent=None, **fields):
        start, self.clock = self.clock, self.clock + 10**7
        span = {
            "traceId": self.trace_id,
            "spanId": f"{next(_IDS):016x}",
            "parentSpanId": (parent or self.root or {}).get("spanId", ""),
            "name": operation,
            "startTimeUnixNano": start,
            "endTimeUnixNano": self.clock,
            "attributes": _pairs({"gen_ai.operation.name": operation, **attributes}),
            **fields,
        }
        for outer in filter(None, [parent, self.root]):
            outer["endTimeUnixNano"] = self.clock
        self.spans.append(span)
        return span

    def model(self, *messages, system="Be brief.", asks=(), offers=None, more=None, **fields):
        attributes = {
            "gen_ai.system_instructions": [{"type": "text", "content": system}],
            "gen_ai.input.messages": [self.QUESTION, *messages],
            "gen_ai.output.messages": list(asks) or [text("assistant", "Done.")],
            "gen_ai.tool.definitions": offers and [{"name": name} for name in offers],
        }
        return self.span("chat", attributes | (more or {}), **fields)

    def tool(self, gave, name="track", call_id="c1", **fields):
        attributes = {"name": name, "call.id": call_id, "call.result": gave}
        named = {f"gen_ai.tool.{key}": value for key, value in attributes.items()}
        return self.span("execute_tool", named, **fields)

    def retrieval(self, *documents, source="notes", **fields):
        records = [each if isinstance(each, dict) else {"content": each} for each in documents]
        attributes = {"gen_ai.data_source.id": source, "gen_ai.retrieval.documents": records}
        return self.span("retrieval", attributes, **fields)

    def line(self):
        batch = {"resource": {"attributes": _pairs(self.resource)}}
        return as_lines([{"resourceSpans": [batch | {"scopeSpans": [{"spans": self.spans}]}]}])


def every_kind_of_trace(ending_at):
    """The frameworks' samples, and turns with a customer, moved to end just before that time."""
    parts = [sample(f"{name}.jsonl") for name in ("langgraph", "strands", "stories/pydantic-ai")]
    for customer in ("acme", "Zoë's café"):
        turn = Turn("shop")
        turn.resource["app.customer"] = customer
        turn.retrieval("The parcel left the depot on Monday.", "Returns are free for thirty days.")
        turn.model(text("user", "The parcel left the depot on Monday."), offers=["track"])
        parts.append(turn.line())
    return b"".join(moved(part, ending_at) for part in parts)


def moved(lines, ending_at):
    moment = re.compile(rb'(?<=UnixNano":)([ "]*)(\d+)')
    end = int(ending_at.replace(tzinfo=UTC).timestamp() - 3600) * 10**9
    shift = end - max(int(time) for _, time in moment.findall(lines))
    return moment.sub(lambda found: b"%s%d" % (found[1], int(found[2]) + shift), lines)


def _pairs(attributes):
    return [
        {"key": key, "value": {"stringValue": each if isinstance(each, str) else json.dumps(each)}}
        for key, each in attributes.items()
        if each is not None
    ]
