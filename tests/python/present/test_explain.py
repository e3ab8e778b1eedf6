import re

import pytest

from support.published import HOSTILE, HOSTILE_NAMES, lanewatch

TWO_INSTALLS = """
    delete from turn_reconciliation;
    insert into turn_reconciliation by name
    from (values
        ('2', '7', 'gap', null, 'east'), ('2', '7', 'match', null, 'west'),
        (null, '2', 'cant_tell', 'no_turn_id', 'east'),
        (null, '9', 'cant_tell', 'no_turn_id', 'east')
    ) as planted (turn_id, receipt_id, status, reason, install_id);
    insert into receipt_log_gaps by name
    select '2' as turn_id, 'scope' as lane, 'log_only' as direction, 'east' as install_id;
"""


def explained(project, *arguments):
    done = lanewatch(project, "explain", *arguments)
    assert (done.status, done.err) == (0, "")
    return re.sub(" +", " ", done.out)


def refused(project, *arguments):
    done = lanewatch(project, "explain", *arguments)
    assert (done.status, done.out) == (2, "")
    return done.err


@pytest.mark.parametrize(
    ("kind", "mart", "key", "status"),
    [
        ("lane", "lane_liveness", "lane", "status"),
        ("turn", "turn_reconciliation", "coalesce(turn_id, receipt_id)", "status"),
        ("save", "capture_outcomes", "save_id", "outcome"),
    ],
)
def test_each_verdict_has_its_words_and_row(demo, kind, mart, key, status):
    examples = demo.rows(
        f"""
        select min({key}), words.label, meaning, table_row
        from {mart} as mart join vocabulary as words
            on topic = ? and words.status = mart.{status}
            and words.reason is not distinct from mart.reason
        group by all
        """,
        kind,
    )
    assert len(examples) >= 4
    for name, label, meaning, row in examples:
        out = explained(demo.project, kind, name)
        assert f"{name}: {label}\n{meaning}\n" in out
        shared = "select count(*) > 1 from vocabulary where topic = ? and table_row = ?"
        [(is_shared,)] = demo.rows(shared, kind, row)
        assert (f"by row {row} of the {kind} table" in out) != is_shared
        assert "DEMO" in out
        assert "None" not in out.replace(meaning, "")


def test_a_row_that_two_verdicts_share_is_not_cited(publish):
    out = explained(publish("update vocabulary set table_row = 1"), "lane", "page_context")
    assert "Verdict unexercised\n" in out


def test_a_lane_shows_its_producer_stacks_and_findings(demo):
    out = explained(demo.project, "lane", "hook_memory")
    assert "Written at engine/src/hook.rs:" in out
    assert "present: headless" in out
    assert "receipt_claim_not_logged (waived)" in out
    assert "Finding" not in explained(demo.project, "lane", "memory")


def test_an_unknown_count_is_not_zero(demo, publish):
    project = publish("update lane_liveness set log_rows = null")
    assert "Log unknown\n Receipts 0 receipts" in explained(project, "lane", "lenses")
    for outcome, count in [("cant_tell", "unknown"), ("nothing", "0")]:
        [(save,)] = demo.rows(
            "select min(save_id) from capture_outcomes where outcome = ?", outcome
        )
        out = explained(project, "save", save)
        assert f"Live memories {count}\n" in out
        assert "clean cut, detected at 2026-08-18" in out


def test_installs_that_share_an_id_keep_their_own_evidence(publish):
    project = publish(TWO_INSTALLS)
    east, west = explained(project, "turn", "2").split("Turn 2 of install ")[1:]
    assert east.startswith("east: gap")
    assert "scope is in the log, not on the receipt" in east
    assert west.startswith("west: match")
    assert "scope" not in west
    assert "east" not in explained(project, "turn", "2", "--install", "west")
    assert "It is in east, west." in refused(project, "turn", "2", "--install", "north")


def test_ids_and_receipts(publish):
    project = publish(TWO_INSTALLS)
    assert explained(project, "turn", "2.0") == explained(project, "turn", "2")
    assert "no turn" in refused(project, "turn", "2.5")
    assert "Receipt 9 of install east: can't tell" in explained(project, "turn", "9")
    assert "Receipt 2 of install east: can't tell" in explained(project, "receipt", "2")
    assert "Turn 2 of install east: gap" in explained(project, "receipt", "7")


@pytest.mark.parametrize("typed", ["hook_memroy", "HOOK_MEMORY", "hook-memory", "hook_mem"])
def test_a_mistyped_lane_gets_a_suggestion(demo, typed):
    assert "Did you mean hook_memory?" in refused(demo.project, "lane", typed)


def test_a_mistyped_or_shortened_turn_gets_a_suggestion(demo):
    [(turn,)] = demo.rows("select max(turn_id) from turn_reconciliation")
    for typed in (turn[:8], turn[1:], f"x{turn[1:-1]}x"):
        assert f"Did you mean {turn}?" in refused(demo.project, "turn", typed)


@pytest.mark.parametrize("typed", ["", "zzzz", "%", "' or 1=1 --", "\udcff", HOSTILE])
def test_a_far_name_gets_none(demo, typed):
    message = refused(demo.project, "lane", typed)
    assert "lane_liveness" in message
    assert message.count("\n") == 1
    assert "\x1b" not in message


def test_names_stay_text(publish):
    out = explained(publish(HOSTILE_NAMES), "lane", HOSTILE)
    assert r"[bold]x[/]\n::error::y\x1b[2J" in out
    assert not re.search(r"(?m)^\s*::|##\[|\x1b", out)
