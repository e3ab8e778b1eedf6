"""The manual says what the product does, and its recipes run as they are written."""

import re
import shlex
import shutil

import pytest

from lanewatch.project.package import macro_value
from support.builds import BIN, CHECKOUT, run
from support.manual import DOCS, ON_PATH, blocks, page
from support.projects import write


def test_every_verdict_is_in_its_table(demo):
    rows = page("verdicts").splitlines()
    for row, status, reason, meaning in demo.rows(
        "select table_row, status, reason, meaning from vocabulary"
    ):
        start = f"| {row} | `{status}` |" + (f" `{reason}` |" if reason else "")
        assert any(line.startswith(start) and meaning in line for line in rows), start


def test_every_rule_is_described_with_its_severity(demo):
    described = re.findall(r"^\| `(\w+)` \((\w+);", page("rules"), re.MULTILINE)
    assert sorted(described) == demo.rows("select rule, severity from rule_status order by 1")


def test_every_rule_is_described_with_the_fix_that_its_findings_give():
    described = re.findall(r"^\| `(\w+)` \(.*\| (.*) \|$", page("rules"), re.MULTILINE)
    assert dict(described) == {r: spec["fix"] for r, spec in macro_value("rule_catalog").items()}


def test_every_setting_is_described_with_its_default():
    described = dict(re.findall(r"^\| `lanewatch_(\w+)` \|(.*?)\|", page("settings"), re.MULTILINE))
    specs = macro_value("setting_specs")
    assert described.keys() == specs.keys()
    for name, spec in specs.items():
        if spec["default"]:
            assert described[name].strip() == str(spec["default"])


@pytest.mark.parametrize("file", [CHECKOUT / "README.md", *DOCS.glob("*.md")], ids=lambda f: f.name)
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
