"""The general mapping: another system's tables, and stores that have only a part of the inputs."""

import pytest

from support.planted.answers import answers, mistakes
from support.planted.disk import write_store
from support.planted.shapes import shapes_world
from support.planted.world import NOW, World
from support.projects import init, write
from support.replay import ProjectReplay

WORLD = shapes_world()


def found(marts, rule):
    return dict(marts.rows("select subject, evidence_count from findings where rule = ?", rule))


@pytest.mark.parametrize("topic", WORLD.expected)
def test_verdicts(shapes, topic):
    assert mistakes(WORLD, shapes, [topic]) == {}


def test_thousands_of_failed_extractions_are_one_finding(shapes):
    assert found(shapes, "extraction_failed") == {"failing": 2000}


def test_old_work_that_new_work_overtakes_is_stalled_and_has_an_age(shapes):
    assert found(shapes, "extraction_stalled") == {"stalled": 3}
    [(message,)] = shapes.rows("select message from findings where rule = 'extraction_stalled'")
    assert "9 days" in message


def test_extractions_that_turn_empty_drop_the_yield(shapes):
    assert list(found(shapes, "yield_dropped")) == ["falling yield"]


def test_a_required_lane_is_missing_only_from_the_stack_that_lacks_it(shapes):
    assert found(shapes, "required_lane_missing") == {"cron/recall": 5}


def test_a_lane_of_no_characters_is_pointed_out(shapes):
    assert found(shapes, "lane_always_empty") == {"profile": 10}


def audit(root, tables, *options):
    """Audit a store of `{table: (columns, rows)}`, with nothing but what `init` recognises."""
    world = World()
    world.columns = {table: columns for table, (columns, _) in tables.items()}
    for table, (columns, rows) in tables.items():
        world.rows[table] = [dict(zip(columns, row, strict=True)) for row in rows]
    write_store(world, root / "store.db")
    project = init(root / "audit", "--store", root / "store.db", *options).root
    return ProjectReplay(project, {"as_of": str(NOW)})


# a lane, its one row's time in Paris with the day first, and that time in UTC
PARIS = [
    ("summer", "2026-08-29 12:00:00", "2026-08-29 10:00:00"),
    ("winter", "2026-01-29T12:00", "2026-01-29 11:00:00"),
    ("date", "2026-08-29", "2026-08-28 22:00:00"),
    ("zulu", "2026-08-29T12:00:00Z", "2026-08-29 12:00:00"),
    ("offset", "2026-08-29 12:00:00-04:00", "2026-08-29 16:00:00"),
    ("epoch", 1787997600, "2026-08-29 10:00:00"),
    ("day_first", "03/04/2026 12:00", "2026-04-03 10:00:00"),
    ("month_first", "08/29/2026 12:00", None),
    ("at_the_clock", "2026-08-30 14:00:00", "2026-08-30 12:00:00"),
    ("past_the_clock", "2026-08-30 14:00:01", None),
]


class TestEventsAlone:
    """Only a lane and a time: no kind, turn, size or state."""

    @pytest.fixture(scope="class")
    @classmethod
    def marts(cls, tmp_path_factory):
        root = tmp_path_factory.mktemp("events")
        lanes = write(root / "lanes.txt", "".join(f"{lane}\n" for lane, *_ in PARIS))
        tables = {"prompt_parts": (["Lane", "Created_At"], [row[:2] for row in PARIS])}
        options = ["--lanes", lanes, "--time-zone", "Europe/Paris", "--date-order", "dmy"]
        return audit(root, tables, *options)

    def test_the_zone_and_the_date_order_apply_only_where_they_are_needed(self, marts):
        assert answers(marts, "last_seen") == {lane: utc for lane, _, utc in PARIS}

    def test_lanes_are_judged_and_none_is_called_dead(self, marts):
        assert answers(marts, "lane") == {lane: "live" for lane, *_ in PARIS} | {
            "winter": "quiet",
            "day_first": "quiet",
            "month_first": "cant_tell/unknown_time",
            "past_the_clock": "cant_tell/not_scanned",
        }
        assert not marts.raised("error")

    def test_what_it_does_not_record_is_not_zero(self, marts):
        unknown = "turns, chars, failures, evictions, turns_over_budget"
        assert marts.rows(f"select distinct {unknown} from lane_usage") == [(None,) * 5]
        rules = answers(marts, "rule")
        for rule in ("lane_failing", "lane_always_empty", "lane_over_budget", "receipt_missing"):
            assert rules[rule] == "not_checked"


class TestSavesAndMemoriesAlone:
    """No registry, no log and no processed_at, in New York with the month first."""

    @pytest.fixture(scope="class")
    @classmethod
    def marts(cls, tmp_path_factory):
        saves = [(1, "03/04/2026"), (2, "08/20/2026 08:00"), (3, "2026-08-21"), (4, "29/08/2026")]
        memories = [(None, "03/05/2026"), (2.0, "08/20/2026 08:00"), ("2", "08/20/2026 09:00")]
        tables = {
            "saved_items": (["id", "saved_at"], saves),
            "derived_chunks": (["source_id", "created_at"], memories),
        }
        options = ["--time-zone", "America/New_York", "--date-order", "mdy"]
        return audit(tmp_path_factory.mktemp("saves"), tables, *options)

    def test_no_save_is_called_nothing(self, marts):
        query = "select save_id, saved_at::text, outcome, reason, memory_count, install_id"
        assert marts.rows(f"{query} from capture_outcomes order by save_id") == [
            ("1", "2026-03-04 05:00:00", "cant_tell", "before_key", None, None),
            ("2", "2026-08-20 12:00:00", "kept", None, 2, None),
            ("3", "2026-08-21 04:00:00", "cant_tell", "no_read_marker", None, None),
            ("4", None, "cant_tell", "unknown_time", None, None),
        ]

    def test_the_other_questions_stay_open(self, marts):
        assert not marts.raised("error")
        assert answers(marts, "lane") == answers(marts, "turn") == {}
        assert answers(marts, "health")["events"] == "not_configured"
        assert answers(marts, "rule")["extraction_stalled"] == "not_checked"
