"""The dbt unit tests in tests/examples pass when they are asked for."""

import json
import shutil

from support.builds import CHECKOUT, build


def test_each_verdict_has_an_example_that_passes(demo, tmp_path):
    project = shutil.copytree(demo.project, tmp_path / "demo")
    shutil.copytree(CHECKOUT / "tests" / "examples", project / "tests" / "examples")
    asked = ["--select", "test_type:unit", "--vars", "run_lanewatch_examples: true"]
    tested = build(project, "test", *asked)
    assert tested.status == 0, tested.output
    nodes = json.loads((project / "target" / "manifest.json").read_bytes())["nodes"].values()
    verdicts = {node["name"] for node in nodes if "end as verdict" in node["raw_code"]}
    assert len(verdicts) >= 7
    assert verdicts <= tested.nodes("pass")
