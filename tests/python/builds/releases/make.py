"""Write a project and its state with an earlier lanewatch, for test_upgrade.py. Data is synthetic.

d227c16.tar.xz was written by that commit, with dbt 1.11.16 and DuckDB 2.0.1. To make it again:

    git worktree add ../release d227c16 && make -C ../release
    ../release/.venv/bin/python tests/python/builds/releases/make.py d227c16
"""

import sqlite3
import subprocess
import sys
import tarfile
import tempfile
from contextlib import closing
from pathlib import Path

BIN = Path(sys.executable).parent
KEPT = ("*.yml", ".gitignore", "store.db", "lanes.txt", "seeds/*", "*/*.duckdb")
TABLES = """
    create table events (id integer primary key, turn_id, at, kind, lane, source, chars, meta);
    create table receipts (turn_id, at, lanes);
    create table saves (id, saved_at, processed_at);
    create table memories (save_id, created_at);
    insert into saves values (1, '2026-08-10', '2026-08-11'), (2, '2026-08-12', null);
    insert into memories values (1, '2026-08-11');
"""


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


def audit(project, as_of):
    command = [BIN / "dbt", "build", "--quiet", "--vars", f"lanewatch_as_of: '{as_of}'"]
    assert subprocess.run(command, cwd=project, check=False).returncode == 1  # for its findings


def two_nights(project):
    """Of two undeclared lanes, one is declared on the second night. A third lane comes to life."""
    store, lanes = project / "store.db", project / "lanes.txt"
    with closing(sqlite3.connect(store)) as db:
        db.executescript(TABLES)
    lanes.write_text("recall\nprofile\n")
    add_turns(store, range(10, 15), ["recall", "stray", "tools"])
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


def anonymous(member):
    return member.replace(uid=0, gid=0, uname="", gname="", mtime=0, deep=False)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        two_nights(root := Path(folder))
        with tarfile.open(Path(__file__).with_name(f"{sys.argv[1]}.tar.xz"), "w:xz") as archive:
            for file in sorted(file for pattern in KEPT for file in root.glob(pattern)):
                archive.add(file, str(file.relative_to(root)), filter=anonymous)
