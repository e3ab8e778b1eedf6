"""The manual says what the product does, and its recipes run as they are written."""

import re
import shlex
import shutil

import pytest

from lanewatch.project.package import macro_value
from reference import generated_files
from support.builds import BIN, CHECKOUT, run
from support.manual import DOCS, ON_PATH, blocks
from support.projects import write


def test_the_reference_is_current():
    stale = [file for file, text in generated_files().items() if file.read_text("utf-8") != text]
    assert not stale, "Run `make docs`."


def test_every_column_of_a_role_of_traces_is_explained_once():
    for role, spec in macro_value("trace_roles").items():
        explained = ", ".join(macro_value("trace_role_words")[role]["columns"]).split(", ")
        assert sorted(explained) == sorted(spec["forms"].keys() - {"turn_id", "trace_id"}), role


def test_the_pages_that_the_code_names_exist():
    files = [
        f for folder in ("macros", "models", "scripts") for f in (CHECKOUT / folder).rglob("*.*")
    ]
    sources = b"\n".join(file.read_bytes() for file in files if file.suffix != ".pyc")
    named = {name.decode() for name in re.findall(rb"(?<![\w/])docs/[\w/-]+\.md", sources)}
    assert named
    assert not {name for name in named if not (CHECKOUT / name).exists()}


@pytest.mark.parametrize(
    "file", [*CHECKOUT.glob("*.md"), *DOCS.rglob("*.md")], ids=lambda file: file.name
)
def test_links_lead_somewhere(file):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", file.read_text("utf-8")):
        target = file.parent / path if path else file
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in {re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings}


def test_audit_your_own_store_can_be_followed(tmp_path):
    done = run(["sh", "-c", "".join(blocks("own-store", "sh"))], cwd=tmp_path, env=ON_PATH)
    assert done.returncode == 1, done.stdout
    for line in blocks("own-store", "text")[0].splitlines():
        assert line in done.stdout


def test_the_cron_line_is_silent_when_nothing_is_new(demo, tmp_path):
    project = shutil.copytree(demo.project, tmp_path / "my audit")
    line = blocks("nightly", "text")[0].split(maxsplit=5)[5]
    for written, real in {"/opt/lanewatch/.venv/bin": BIN, "/opt/audit": project}.items():
        line = line.replace(written, shlex.quote(str(real)))
    as_cron = {"cwd": "/", "env": {"PATH": "/usr/bin:/bin"}}
    quiet = run(["sh", "-c", line], **as_cron)
    assert (quiet.returncode, quiet.stdout) == (0, "")
    assert (project / "output" / "report.html").exists()

    write(project / "demo" / "extra.sh", "nohup ./server &\n")
    loud = run(["sh", "-c", line], **as_cron)
    assert "did not pass" not in loud.stdout
    assert loud.returncode == 1
    assert "extra.sh" in loud.stdout
    assert "brainloader" not in loud.stdout
