"""Write a project and its state with an earlier lanewatch, for test_upgrade.py. Data is synthetic.

Each archive was written by the commit that it is named for, with dbt 1.11.16 and DuckDB 2.0.1.
To make one again:

    git worktree add ../release 60edcda && make -C ../release
    ../release/.venv/bin/python tests/python/builds/releases/make.py 60edcda-traces

What a user wrote, and the release should not have kept, has CANARY in it.
"""

import json
import sqlite3
import subprocess
import sys
import tarfile
import tempfile
from contextlib import closing
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

BIN = Path(sys.executable).parent
KEPT = ("*.yml", ".gitignore", "store.db", "lanes.txt", "traces/*", "seeds/*", "*/*.duckdb")
TABLES = """
    create table events (id integer primary key, turn_id, at, kind, lane, source, chars, meta);
    create table receipts (turn_id, at, lanes);
    create table saves (id, saved_at, processed_at);
    create table memories (save_id, created_at);
    insert into saves values (1, '2026-08-10', '2026-08-11'), (2, '2026-08-12', null);
    insert into memories values (1, '2026-08-11');
"""
LEAKS = """
    update events set source = 'CANARY letter to my landlord' where turn_id = 't12';
    update events set source = 'Claude Desktop' where turn_id in ('t10', 't11', 't13');
    alter table saves add source;
    insert into saves values
        (3, '2026-08-10', null, 'CANARY notes on the divorce'),
        (4, '2026-08-10', null, 'sk-ant-api03-CANARY0000000000000000');
"""
NOTE = "The customer keeps bees on an allotment behind the old railway station."


def add_turns(store, days, lanes):
    events = [("turn/start", None), *(("inject", lane) for lane in lanes), ("turn/end", None)]
    with closing(sqlite3.connect(store)) as db, db:
        for day in days:
            turn, at = f"t{day}", f"2026-08-{day} 09:00:00"
            meta = '{"state": "timeout"}' if day == 11 else None
            db.executemany(
                "insert into events values (null, ?, ?, ?, ?, 'chat', ?, ?)",
                [(turn, at, kind, lane, 10 * day, meta) for kind, lane in events],
            )
            listed = ", ".join(f'"{lane}"' for lane in lanes)
            db.execute("insert into receipts values (?, ?, ?)", (turn, at, f"[{listed}]"))


def audit(project, as_of, statuses=(1,)):
    command = [BIN / "dbt", "build", "--quiet", "--vars", f"lanewatch_as_of: '{as_of}'"]
    assert subprocess.run(command, cwd=project, check=False).returncode in statuses


def two_nights(project, planted=""):
    """Of two undeclared lanes, one is declared on the second night. A third lane comes to life."""
    store, lanes = project / "store.db", project / "lanes.txt"
    with closing(sqlite3.connect(store)) as db:
        db.executescript(TABLES)
    lanes.write_text("recall\nprofile\n")
    add_turns(store, range(10, 15), ["recall", "stray", "tools"])
    with closing(sqlite3.connect(store)) as db:
        db.executescript(planted)
    subprocess.run(
        [BIN / "lanewatch", "init", project, "--store", store, "--lanes", lanes], check=True
    )
    (project / "seeds" / "waivers.csv").write_text(
        "rule,subject,reason\nundeclared_lane,lab,A trial.\n"
    )
    audit(project, "2026-08-15")

    lanes.write_text("recall\nprofile\ntools\n")
    subprocess.run([BIN / "lanewatch", "sync"], cwd=project, check=True)
    add_turns(store, range(15, 20), ["recall", "profile", "lab"])
    audit(project, "2026-08-20")


def trace(day, hour, stack, retriever):
    """A retrieval, a tool and a model call. In the stack cron, the prompt lacks what was found."""
    start = int(datetime(2026, 8, day, hour, tzinfo=UTC).timestamp()) * 10**9
    asked = "What should I know?" + ("" if stack == "cron" else f" {NOTE}")
    messages = [{"role": "user", "parts": [{"type": "text", "content": asked}]}]
    steps = [
        ("agent", "invoke_agent", {}),
        (retriever, "retrieval", {"retrieval.documents": json.dumps([{"content": NOTE}])}),
        ("clock", "execute_tool", {"tool.name": "clock", "tool.call.result": ""}),
        ("chat", "chat", {"input.messages": json.dumps(messages)}),
    ]
    spans = [
        {
            "traceId": f"{day:016x}{hour:016x}",
            "spanId": f"{number:016x}",
            "parentSpanId": f"{1:016x}" if number > 1 else "",
            "name": name,
            "startTimeUnixNano": start + number * 10**9,
            "endTimeUnixNano": start + (number if number > 1 else 9) * 10**9 + 10**8,
            "attributes": [
                {"key": f"gen_ai.{key}", "value": {"stringValue": value}}
                for key, value in {"operation.name": operation, **attributes}.items()
            ],
        }
        for number, (name, operation, attributes) in enumerate(steps, 1)
    ]
    resource = {"attributes": [{"key": "service.name", "value": {"stringValue": stack}}]}
    return json.dumps({"resourceSpans": [{"resource": resource, "scopeSpans": [{"spans": spans}]}]})


def two_nights_of_traces(project):
    """Each day has a file. Of the three retrievers, two are named for what a user asked."""
    (project / "traces").mkdir()
    for days, as_of in (range(14, 17), "2026-08-17"), (range(17, 20), "2026-08-20"):
        for day in days:
            lines = [trace(day, hour, "web", "Search notes") for hour in (8, 9)]
            lines += [trace(day, hour, "cron", "Search notes") for hour in (10, 11)]
            lines += [trace(day, 12, "cron", "CANARY is my rash contagious")] * (day == 15)
            lines += [trace(day, 13, "cron", "CANARY")] * (day == 18)
            (project / "traces" / f"{day}.jsonl").write_text("\n".join(lines) + "\n")
        if not (project / "dbt_project.yml").exists():
            command = [BIN / "lanewatch", "init", project, "--store", project / "traces"]
            subprocess.run(command, check=True)
        audit(project, as_of, statuses=(0,))


STORIES = {
    "d227c16": two_nights,
    "60edcda": partial(two_nights, planted=LEAKS),
    "60edcda-traces": two_nights_of_traces,
}


def anonymous(member):
    return member.replace(uid=0, gid=0, uname="", gname="", mtime=0, deep=False)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        STORIES[sys.argv[1]](root := Path(folder))
        with tarfile.open(Path(__file__).with_name(f"{sys.argv[1]}.tar.xz"), "w:xz") as archive:
            for file in sorted(file for pattern in KEPT for file in root.glob(pattern)):
                archive.add(file, str(file.relative_to(root)), filter=anonymous)
