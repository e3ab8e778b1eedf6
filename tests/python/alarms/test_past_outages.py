"""What becomes of an outage that an earlier build opened."""

import pytest

from support.timelines import Timelines, daily

TURNS = daily(89, 0, 20)
FIRST, SECOND = range(600, 660), range(1400, 1460)
# Each was opened with its fault, at the time of this turn. No saves are mapped any more.
OPENED = [
    ("lane_went_quiet", "twice/recall", TURNS[SECOND[-1]]),
    ("lane_went_quiet", "down/recall", TURNS[-10]),
    ("yield_dropped", "mail", TURNS[-10]),
]


@pytest.fixture(scope="module")
def marts(tmp_path_factory):
    world = Timelines()
    world.turns("twice", TURNS, {"recall": lambda n: n not in FIRST and n not in SECOND})
    world.turns("down", TURNS, {"recall": lambda n: n < 1740})
    marts = world.audit(tmp_path_factory.mktemp("past_outages"))
    marts.need("lanewatch_journal")
    marts.con.executemany(
        f"insert into {marts.nodes['lanewatch_journal']['relation_name']}"
        " (build_number, build_id, entry, topic, subject, as_of)"
        " values (1, 'earlier', 'opened', ?, ?, ?)",
        [(rule, subject, at) for fault, subject, at in OPENED for rule in (fault, "outage")],
    )
    return marts


def test_it_clears_only_where_its_fault_was_seen_to_end(marts):
    query = "select subject, is_open from finding_history where rule = 'outage'"
    assert dict(marts.rows(query)) == {"twice/recall": False, "down/recall": True, "mail": True}


@pytest.mark.parametrize(
    ("rule", "turns"), [("outage", [*SECOND]), ("lane_went_quiet", [*FIRST, *SECOND])]
)
def test_it_keeps_the_rows_of_its_own_fault_and_of_no_other(marts, rule, turns):
    query = """select "at" from finding_evidence where rule = ? and subject = 'twice/recall'"""
    assert sorted(at for (at,) in marts.rows(query, rule)) == [TURNS[n] for n in turns]
