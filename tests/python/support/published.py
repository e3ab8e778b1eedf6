"""Projects whose published marts are the demo's, edited, and the commands that read them."""

import io
import shutil
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple

import duckdb
import nbformat
from nbclient import NotebookClient

from lanewatch.cli import main
from support.builds import CHECKOUT

HOSTILE = (
    "a,b:%0A|[bold]x[/]\n::error::y\x1b[2J\x00 <img src=x onerror=alert(1)> "
    "**z** `q` ##[error]w @team https://example.com {{ 7 * 7 }} \u202eé"
)

SUMMARY = ("JinjaLogInfo", {"msg": "the summary"})
"""An event of dbt's log, for a stand-in to print."""

# A second build, in which an error and a warning opened, an error cleared and a lane went quiet.
BAD_NIGHT = """
    delete from build_history where build_number > 1;
    insert into build_history
    select * replace (0 as build_number, as_of - interval 1 day as as_of) from build_history;
    update build_history set build_number = build_number + 1;
    insert into findings by name
    from (values
        ('undeclared_lane', 'scratchpad', 'error', 'scratchpad is in no registry.',
            'Declare the lane and run `lanewatch sync`.', false, 'gateway/src/turn.ts', 12),
        ('lane_failing', 'web/memory', 'warn', 'memory failed on 31 of 90 rows in web.',
            'Mend what it depends on.', false, null, null)
    ) as planted (rule, subject, severity, message, fix, is_waived, path, line);
    insert into finding_history by name
    select
        rule, subject, severity, message, true as is_open, 2 as opened_in_build,
        timestamp '2026-08-30 12:00' as opened_at
    from findings where rule in ('undeclared_lane', 'lane_failing');
    insert into finding_history by name
    select
        'emits_mismatch' as rule, 'workbench' as subject, 'error' as severity, false as is_open,
        timestamp '2026-08-29 12:00' as opened_at, 1 as opened_in_build, 2 as cleared_in_build;
    update rule_status set status = 'failed', finding_count = 1
    where rule in ('undeclared_lane', 'lane_failing');
    insert into status_changes by name
    select 'scope' as lane, 'live' as previous_status, 'quiet' as status, 2 as build_number;
    update lane_liveness set status = 'quiet', label = 'quiet', log_rows = 0 where lane = 'scope';
    delete from lane_usage where lane = 'scope' or day = '2026-08-15';
    update stack_lane_coverage set status = 'missing', label = 'missing', log_rows = 0
    where stack = 'web' and lane = 'scope';
"""

HOSTILE_NAMES = """
    update findings set subject = getvariable('hostile'), message = getvariable('hostile'),
        path = replace(getvariable('hostile'), chr(0), ''), line = 3, severity = 'error'
    where rule = 'lane_always_empty';
    update findings set subject = '::error::first', waiver_reason = getvariable('hostile')
    where is_waived;
    update lane_liveness set lane = getvariable('hostile') where lane = 'skill';
    update receipt_log_gaps set lane = getvariable('hostile') where lane = 'skill';
    update stack_lane_coverage set lane = getvariable('hostile') where lane = 'skill';
    update stack_lane_coverage set stack = getvariable('hostile') where stack = 'web';
"""


class Done(NamedTuple):
    status: int
    out: str
    err: str


def edited(source, folder, *edits):
    """A project in `folder` that has published the marts of `source`, after the SQL in `edits`."""
    (folder / "output").mkdir(parents=True)
    (folder / "dbt_project.yml").write_text("name: audit\n")
    file = shutil.copy(source / "output" / "lanewatch.duckdb", folder / "output")
    with duckdb.connect(file) as con:
        con.execute("set variable hostile = ?", [HOSTILE])
        for edit in edits:
            con.execute(edit)
    return folder


def lanewatch(project, command, *arguments):
    out, err = io.StringIO(), io.StringIO()
    with redirect_stdout(out), redirect_stderr(err):
        status = main([command, "--project-dir", str(project), *arguments])
    return Done(status, out.getvalue(), err.getvalue())


def report(project):
    done = lanewatch(project, "report")
    assert done.status == 0, done.err
    return project / "output" / "report.html"


def run_notebook(project):
    """Execute the notebook in the project's notebooks folder, and give what each cell shows."""
    folder = project / "notebooks"
    folder.mkdir(exist_ok=True)
    notebook = nbformat.read(CHECKOUT / "notebooks" / "lanewatch.ipynb", 4)
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": folder}}).execute()
    outputs = [(cell.id, output) for cell in notebook.cells for output in cell.get("outputs", [])]
    assert [output for _, output in outputs if output.output_type != "execute_result"] == []
    return {name: output.data for name, output in outputs}
