import pytest

from lanewatch.project.config import Project
from lanewatch.project.sync import check_seeds
from support.projects import write
from support.published import BAD_NIGHT, lanewatch

HEADER = b"rule,subject,reason,expires_on\n"
ONE = ("undeclared_lane", "scratch*", "--reason", "Soon gone")


@pytest.fixture
def project(publish):
    folder = publish(BAD_NIGHT, "delete from findings where severity = 'info'")
    write(folder / "seeds" / "waivers.csv", HEADER)
    return folder


def waivers(project):
    check_seeds(Project(project))
    return [tuple(row.values()) for row in Project(project).seed_rows("waivers")]


def test_a_waiver_is_added_once_and_says_what_it_covers(project):
    done = lanewatch(project, "waive", *ONE, "--until", "2099-01-31")
    assert (done.status, done.out.splitlines()[1]) == (0, "It covers 1 finding: scratchpad.")
    assert "already holds" in lanewatch(project, "waive", *ONE, "--until", "2099-01-31").out
    assert waivers(project) == [("undeclared_lane", "scratch*", "Soon gone", "2099-01-31")]


def test_no_cell_is_a_formula(project):
    lanewatch(project, "waive", "undeclared_lane", "@home", "--reason", "=1+1")
    written = (project / "seeds" / "waivers.csv").read_bytes()
    assert written == HEADER + b"undeclared_lane,'@home,'=1+1,\n"
    assert waivers(project) == [("undeclared_lane", "@home", "=1+1", None)]


def test_a_mistyped_subject_is_shown_the_real_ones(project):
    done = lanewatch(project, "waive", "undeclared_lane", "scratchpda", "--reason", "x")
    assert (
        "no finding of the last build. The subjects of undeclared_lane are: scratchpad" in done.out
    )


def test_one_waiver_needs_no_build(project):
    Project(project).published.unlink()
    assert lanewatch(project, "waive", *ONE).status == 0
    assert len(waivers(project)) == 1
    assert lanewatch(project, "waive", "--all", "--reason", "x").status == 2


def test_all_waives_each_open_finding_exactly_but_never_an_audit_of_nothing(publish):
    project = publish(
        BAD_NIGHT,
        "delete from findings where severity = 'info' and rule <> 'lane_always_empty'",
        "update findings set rule = 'no_evidence' where rule = 'lane_always_empty'",
        "update findings set subject = 'a*' where subject = 'scratchpad'",
    )
    write(project / "seeds" / "waivers.csv", HEADER)
    for _ in range(2):
        assert "leaves no_evidence open" in lanewatch(project, "waive", "--all", "--reason=Old").out
        assert waivers(project) == [
            ("lane_failing", "web/memory", "Old", None, None),
            ("undeclared_lane", "a*", "Old", None, "true"),
        ]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (HEADER[:-1], HEADER + b"undeclared_lane,scratch*,Soon gone,\n"),
        (
            b'\xef\xbb\xbfOwner, Subject,rule,reason\r\nops,"x",lane_failing,"two\nlines"',
            b'\xef\xbb\xbfOwner, Subject,rule,reason\r\nops,"x",lane_failing,"two\nlines"\r\n'
            b",scratch*,undeclared_lane,Soon gone\r\n",
        ),
        (
            b"rule,subject\nlane_failing,x\n",
            b"rule,subject,reason\nlane_failing,x\nundeclared_lane,scratch*,Soon gone\n",
        ),
    ],
)
def test_what_the_user_wrote_stays_byte_for_byte(project, before, after):
    file = write(project / "seeds" / "waivers.csv", before)
    assert lanewatch(project, "waive", *ONE).status == 0
    assert file.read_bytes() == after
    assert waivers(project)[-1][:3] == ("undeclared_lane", "scratch*", "Soon gone")


@pytest.mark.parametrize(
    ("arguments", "content", "words"),
    [
        (["undeclared", "x", "--reason=y"], HEADER, "Did you mean undeclared_lane?"),
        (["undeclared_lane", "--reason=y"], HEADER, "Give a RULE and a SUBJECT"),
        (["undeclared_lane", "--all", "--reason=y"], HEADER, "Give a RULE and a SUBJECT"),
        (["--all", "--reason= "], HEADER, "--reason is empty"),
        ([*ONE, "--until=2020-01-01"], HEADER, "has passed"),
        (ONE, "rule;subject\r\n".encode("utf-16"), "lanewatch sync"),
    ],
)
def test_bad_input_changes_nothing(project, arguments, content, words):
    file = write(project / "seeds" / "waivers.csv", content)
    done = lanewatch(project, "waive", *arguments)
    assert (done.status, done.out, file.read_bytes()) == (2, "", content)
    assert words in done.err
