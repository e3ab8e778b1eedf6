"""An outage, from the exit status to the turns that it hit. It takes one real build."""

import re

import duckdb
import pytest

from support.builds import build
from support.projects import init, write
from support.published import lanewatch, report
from support.timelines import CLOCK, Timelines, daily, messages

TURNS, SAVES = daily(59, 0, 20), daily(29, 0, 10)
# stack: the turns that lack the lane
ABSENT = {
    "down": range(1140, 1200),
    "required": range(1140, 1200),
    "waived": range(1140, 1200),
    "tolerated": range(1140, 1200),
    "mended": range(1040, 1100),
    "history": range(300, 360),
    "sound": range(0),
}
# source: the saves that give nothing
EMPTY = {"broken": range(270, 300), "repaired": range(230, 260), "forgiven": range(100, 130)}
WAIVERS = "rule,subject\nlane_went_quiet,waived/*\noutage,tolerated/recall\n"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    root, world = tmp_path_factory.mktemp("outage"), Timelines()
    for stack, bad in ABSENT.items():
        lanes = {"recall": lambda n, bad=bad: n not in bad}
        world.turns(stack, TURNS, lanes, model=lambda n: "acme" if n % 4 else "globex")
    for source, bad in EMPTY.items():
        world.saves(source, SAVES, lambda n, bad=bad: "empty" if n in bad else "kept")
    write(root / "app" / "turn.py", 'log(lane="base")\nlog(lane="recall")\n')
    project = init(
        root / "audit",
        *("--store", world.write(root / "store.db"), "--source", root / "app", "--by", "model"),
        *("--lanes", write(root / "lanes.csv", "lane,owner\nbase,\nrecall,memory-team\n")),
        "--map=events.conversation_id=tenant",
    ).root
    write(project / "seeds" / "waivers.csv", WAIVERS)
    write(project / "seeds" / "required_lanes.csv", "stack,lane\nrequired,recall\n")
    return build(project, "build", "--store-failures", variables={"as_of": str(CLOCK)})


def explained(built, *arguments):
    done = lanewatch(built.project, "explain", "finding", *arguments)
    return done.status, re.sub(" +", " ", done.out + done.err)


def test_a_total_loss_fails_the_build_unless_it_is_waived(built):
    assert (built.status, built.results["outage"]) == (1, "fail")
    query = "select subject, fault_rule, is_waived from findings where rule = 'outage'"
    assert set(built.rows(query)) == {
        ("down/recall", "lane_went_quiet", False),
        ("required/recall", "required_lane_missing", False),
        ("waived/recall", "lane_went_quiet", True),
        ("tolerated/recall", "lane_went_quiet", True),
        ("broken", "yield_dropped", False),
    }
    assert messages(built, "waiver_unused") == {}


def test_the_summary_and_the_report_show_an_outage_and_its_fault_as_one(built):
    assert "down/recall" in messages(built, "lane_went_quiet")
    assert built.output.count("- down/recall:") == built.output.count("- required/recall:") == 1
    assert re.search(r"WARN lane_went_quiet\n.*- tolerated/recall:", built.output)
    assert "Owner: memory-team. Written at turn.py:2." in built.output
    assert "1 live, 1 with a fault" in built.output
    page = report(built.project).read_text("utf-8")
    subjects = [re.sub("<.*?>", "", name) for name in re.findall('<b class="name.*?</b>', page)]
    assert subjects.count("down/recall") == 1
    assert "<dd>60 turns in 1 conversation" in page
    assert 'id="lanes-faulty"' in page


def test_an_end_is_noted_and_lost_saves_stay_lost(built):
    assert set(messages(built, "fault_ended")) == {"mended/recall", "repaired"}
    assert "Good turns since: 100." in messages(built, "fault_ended")["mended/recall"]
    lost = messages(built, "yield_dropped")
    assert set(lost) == {"broken", "repaired"}
    assert lost["repaired"] == (
        "From 2026-08-24 to 2026-08-26, 30 of 30 saves from repaired gave no memory."
        " The fault has ended, but those saves are still lost."
    )


@pytest.mark.parametrize(
    ("rule", "subject", "moments"),
    [
        ("outage", "down/recall", TURNS[1140:]),
        ("lane_went_quiet", "history/recall", TURNS[300:360]),
        ("outage", "broken", SAVES[270:]),
        ("yield_dropped", "forgiven", SAVES[100:130]),
        ("lane_went_quiet", "sound/recall", []),
    ],
)
def test_the_evidence_is_just_what_was_hit(built, rule, subject, moments):
    query = 'select "at" from finding_evidence where rule = ? and subject = ? order by 1'
    assert [at for (at,) in built.rows(query, rule, subject)] == moments


def test_explain_leads_to_the_turns_and_the_code_even_weeks_later(built):
    for rule, subject, state in [
        ("outage", "down/recall", "error"),
        ("lane_went_quiet", "history/recall", "not open"),
    ]:
        status, out = explained(built, rule, subject)
        assert status == 0
        for words in (f"{subject}: {state}", "Hit 60 turns", "acme (45), globex (15)", "turn.py:2"):
            assert words in out
    assert "Hit 30 saves" in explained(built, "fault_ended", "repaired")[1]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["outtage", "x"], "Did you mean outage?"),
        (["outage"], "Name a subject. The subjects of outage are: broken, down/recall"),
        (["outage", "' or 1=1 \udcff"], "has no finding on"),
        (["lane_failing", "history/recall"], "Try lane_went_quiet."),
        (["outage", "broken", "--install", "north"], "Leave out --install."),
    ],
)
def test_explain_says_what_can_be_asked(built, arguments, words):
    status, out = explained(built, *arguments)
    assert status == 2
    assert words in out


def test_stored_failures_name_a_turn_an_owner_and_a_line(built):
    query = """
        select owner, path, line, since_at, turn_id is not null
        from main_dbt_test__audit.outage where subject = 'down/recall'
    """
    [state] = (built.project / "state").glob("*.duckdb")
    with duckdb.connect(state, read_only=True) as con:
        assert con.execute(query).fetchall() == [("memory-team", "turn.py", 2, TURNS[1140], True)]
