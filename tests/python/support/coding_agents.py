"""Synthetic logs of Claude Code and Codex, and the rows that are kept of them."""

import itertools
import json
from datetime import UTC, datetime, timedelta
from uuid import UUID

import duckdb

from lanewatch.inputs.agents.load import load_logs
from lanewatch.inputs.agents.logs import agent_at
from lanewatch.inputs.load.workspace import Workspace
from lanewatch.inputs.traces.state import MEASURED, ensure_tables
from support.projects import write

AS_OF = "2026-11-18"
SECRET = "ZQXPRIVATE77"
"""It stands in each prompt, reply, argument, result and error."""
USER = "qvxowner"

_IDS = itertools.count(1)


def new_id():
    return str(UUID(int=next(_IDS)))


def words(size):
    return (f"{SECRET} " * size)[:size]


class Log:
    def __init__(self, days_ago, project):
        self.id, self.records, self.cwd = new_id(), [], f"/home/{USER}/{project}"
        self.clock = datetime.fromisoformat(AS_OF).replace(tzinfo=UTC) - timedelta(days_ago)

    def add(self, record):
        self.clock += timedelta(seconds=1)
        self.records.append(record | {"timestamp": self.clock.isoformat()})
        return self

    def content(self):
        return "".join(json.dumps(record) + "\n" for record in self.records).encode()

    def save(self, home):
        write(self.path(home), self.content().decode())
        return self


class ClaudeLog(Log):
    def __init__(self, days_ago=1, project="shop", **envelope):
        super().__init__(days_ago, project)
        self.envelope = {"entrypoint": "cli", "version": "2.1.200", "cwd": self.cwd} | envelope

    def path(self, home):
        return home / "projects" / self.cwd.replace("/", "-") / f"{self.id}.jsonl"

    def record(self, kind, **keys):
        own = {"parentUuid": None, "isSidechain": False, "sessionId": self.id, "uuid": new_id()}
        return self.add(own | self.envelope | {"type": kind} | keys)

    def attach(self, kind, **keys):
        return self.record("attachment", attachment={"type": kind, **keys})

    def prompt(self, content=SECRET, **keys):
        return self.record("user", message={"content": content}, **keys)

    def reply(self, *blocks, **keys):
        usage = {"input_tokens": 10, "cache_read_input_tokens": 9000, "output_tokens": 5}
        content = [{"type": "text", "text": SECRET}, *blocks]
        message = {"id": new_id(), "model": "model-1", "usage": usage, "content": content}
        return self.record("assistant", message=message, **keys)

    def tool(self, name, gave=SECRET, error=False, **asked):
        call = new_id()
        self.reply({"type": "tool_use", "id": call, "name": name, "input": {"a": SECRET} | asked})
        result = {"type": "tool_result", "tool_use_id": call, "content": gave, "is_error": error}
        return self.prompt([result], toolUseResult=SECRET)

    def skills(self, *names):
        listing = "\n".join(f"- {name}: {words(80)}" for name in names)
        return self.attach("skill_listing", content=listing, skillCount=len(names), isInitial=True)

    def servers(self, *names, tool="find", **keys):
        added = ["WebFetch", *(f"mcp__{name}__{tool}" for name in names)]
        return self.attach(
            "deferred_tools_delta", **{"addedNames": added, "pendingMcpServers": []} | keys
        )

    def hook(self, kind="hook_success", event="SessionStart", program="recall", **keys):
        command = f"node /home/{USER}/{program}.js --key {SECRET}"
        return self.attach(kind, hookEvent=event, command=command, stderr=SECRET, **keys)

    def inject(self, size, preview=False, program="recall"):
        stdout = json.dumps({"hookSpecificOutput": {"additionalContext": words(size)}})
        self.hook(program=program, stdout=stdout, hookName="SessionStart:startup")
        cut = f"<persisted-output>\nOutput too large ({size / 1024:.1f}KB). {self.cwd}\n"
        text = (cut + words(2000))[:2000] if preview else words(size)
        return self.attach("hook_additional_context", hookEvent="SessionStart", content=[text])

    def fork(self, records):
        """The same records, under a new session's id."""
        fork = ClaudeLog(**self.envelope)
        fork.records = [record | {"sessionId": fork.id} for record in self.records[:records]]
        fork.clock = self.clock + timedelta(hours=1)
        return fork


class CodexLog(Log):
    def __init__(self, days_ago=1, project="shop", source="cli"):
        super().__init__(days_ago, project)
        meta = {"id": self.id, "cwd": self.cwd, "cli_version": "0.140.0", "source": source}
        self.add({"type": "session_meta", "payload": meta | {"base_instructions": SECRET}})

    def path(self, home):
        return home / "sessions" / "2026" / f"rollout-{self.id}.jsonl"

    def item(self, kind, **keys):
        return self.add({"type": "response_item", "payload": {"type": kind, **keys}})

    def event(self, kind, **keys):
        return self.add({"type": "event_msg", "payload": {"type": kind, **keys}})

    def say(self, role, text=SECRET):
        return self.item("message", role=role, content=[{"text": text}])

    def prompt(self):
        return self.event("task_started", turn_id=new_id()).say("user")

    def reply(self):
        usage = {"last_token_usage": {"input_tokens": 9010, "output_tokens": 5}}
        return self.say("assistant").event("token_count", info=usage)

    def tool(self, name, gave=SECRET, asked=SECRET, **keys):
        self.call = new_id()
        self.item("function_call", name=name, call_id=self.call, arguments=asked, **keys)
        return self.item("function_call_output", call_id=self.call, output=gave)

    def rules(self, text):
        header = f"# AGENTS.md instructions for {self.cwd}"
        return self.say("user", f"{header}\n\n<INSTRUCTIONS>\n{text}\n</INSTRUCTIONS>")

    def skills(self, *names):
        lines = (f"- {n}: {words(80)} (file: {self.cwd}/skills/{n}/SKILL.md)" for n in names)
        return self.say("developer", "\n".join(["<skills_instructions>", *lines]))

    def fork(self, records):
        """The same records, under new times."""
        fork = CodexLog(source={"subagent": "review"})
        fork.clock = self.clock + timedelta(hours=1)
        for record in self.records[:records]:
            fork.add(record)
        return fork


class Kept:
    """The state of a project that has one store of logs."""

    def __init__(self, root):
        self.root, self.said = root, []
        self.con = duckdb.connect(config={"threads": 1})
        self.workspace = Workspace(self.con, "main", None, self.said.append)
        ensure_tables(self.workspace)
        self.load()

    def load(self):
        load_logs(self.workspace, "logs", self.root, agent_at(self.root))
        return self

    def rows(self, sql):
        return self.con.sql(sql.replace("from trace_", "from measured_trace_")).fetchall()

    def roles(self):
        return {
            role: self.rows(f"select * exclude (reading) from {role} order by all")
            for role in MEASURED
        }

    def calls(self, columns):
        return self.rows(f"select lane, {columns} from trace_calls order by called_at, call_id")

    def offers(self, flag="is_offered"):
        return {lane for (lane,) in self.rows(f"select lane from trace_offers where {flag}")}

    def everything(self):
        tables = self.con.sql("show tables").fetchall()
        return repr([self.con.table(table).fetchall() for (table,) in tables] + self.said)
