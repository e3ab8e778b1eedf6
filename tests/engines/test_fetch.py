"""What `lanewatch fetch` is for, and what it says when it cannot do it."""

import shutil
import socket

import pytest
import yaml

from support.builds import build
from support.warehouses import lanewatch


def test_findings_reads_the_fetched_marts(run):
    assert "receipt_claim_not_logged" in lanewatch(run.project, "findings").stdout


@pytest.fixture
def postgres(run_on):
    return run_on("PostgreSQL")


def with_profile(run, folder, **changes):
    profile = {"consumer": {"target": "a", "outputs": {"a": run.engine.profile | changes}}}
    (folder / "profiles.yml").write_text(yaml.safe_dump(profile))
    return folder


def refusal(run, *options):
    published = run.project / "output" / "lanewatch.duckdb"
    before = published.read_bytes()
    done = lanewatch(run.project, "fetch", *options)
    assert done.returncode == 2, done.stdout
    assert "Traceback" not in done.stdout
    assert published.read_bytes() == before
    return done.stdout


def test_no_build(postgres, tmp_path):
    said = refusal(postgres, "--profiles-dir", with_profile(postgres, tmp_path, schema="unbuilt"))
    assert "has not been built. Run `dbt build`" in said


def test_no_connection(postgres, tmp_path):
    with socket.socket() as silent:  # ours, and not listening
        silent.bind(("127.0.0.1", 0))
        profiles = with_profile(postgres, tmp_path, port=silent.getsockname()[1], retries=0)
        assert "cannot be reached" in refusal(postgres, "--profiles-dir", profiles)


def test_no_such_target(postgres):
    assert "nowhere" in refusal(postgres, "--target", "nowhere")


def test_marts_after_a_partial_run(postgres):
    """The last run summed one more night, and rebuilt no mart."""
    assert "was partial, failed, or is still under way" in refusal(postgres)


def test_spark_refuses_a_session_that_is_not_in_utc(run_on, tmp_path):
    spark = run_on("Spark")
    project = shutil.copytree(spark.project, tmp_path / "consumer", symlinks=True)
    zone = {"spark.sql.session.timeZone": "Asia/Tokyo"}
    settings = spark.engine.profile["server_side_parameters"] | zone
    built = build(with_profile(spark, project, server_side_parameters=settings))
    assert built.status != 0
    assert "needs a Spark session in UTC, and this one is in Asia/Tokyo" in built.output
    assert not built.nodes("success")
