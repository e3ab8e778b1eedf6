"""When a receipt shows that a lane is alive, or that its `emits` is wrong."""

from support.planted.answers import subjects


def test_an_undated_or_waived_claim_is_neither_evidence_nor_counted(planted):
    rows = planted.rows(
        "select subject, message, evidence_count from findings where rule = 'dead_lane_is_alive'"
    )
    found = {subject: (message.partition("yet has ")[2], n) for subject, message, n in rows}
    assert found["claimed_dead"] == ("1 receipt.", 1)
    assert found["risen_undated"] == found["excused_risen"] == ("1 log row.", 1)
    assert not {"dead_undated", "excused_dead"} & set(found)


def test_a_waived_claim_is_no_mismatch(planted):
    assert subjects(planted, "emits_mismatch") & {"claimed_log", "excused_log"} == {"claimed_log"}
