"""The detector on daily counts, one case to an install, and the mutants of its verdicts."""

from datetime import timedelta
from math import log

import pyarrow as pa
import pytest

from support.compiled import compiled_nodes
from support.mutants import mutants
from support.replay import Marts
from support.timelines import CLOCK

FAULTS = "audit_lanewatch__faults"
OPEN, ENDED, TOTAL, NOTE = "open", "ended", "total", "note"
ROWS, EXPECTED = [], {}


def days(count, trials, bad=0):
    return [(trials, bad)] * count


def sizes(count, size):
    return [(20, 20 * log(size))] * count


def series(name, measure, counts, project="unknown", source="unknown", lane="recall"):
    """A day's trials and amount, up to the clock."""
    lane = None if "saves" in measure else lane
    for back, (trials, amount) in enumerate(reversed(counts)):
        at = CLOCK - timedelta(days=back, hours=12)
        ROWS.append(
            {"topic": f"{measure}/{name}/{lane}", "measure": measure, "install_id": name}
            | {"subject": lane or "notes", "stack": "web", "lane": lane, "kind": None}
            | {"source": source, "size_band": "unknown", "slice_1": project, "model": None}
            | {"version": None, "day": at.date(), "first_at": at, "last_at": at}
            | {"trials": trials, "amount": float(amount)}
        )


def case(name, measure, counts, *expected, **where):
    """Each expected fault is its state, or its state and its slice."""
    series(name, measure, counts, **where)
    EXPECTED[name] = sorted(each if type(each) is tuple else (each, "") for each in expected)


def plant_evidence():
    case("one failed call", "failed_rows", days(1, 1, 1))
    case("three of three fail", "failed_rows", days(1, 3, 3))
    case("four of four fail", "failed_rows", days(1, 4, 4), OPEN)
    case("six drops after a short past", "dropped_calls", days(4, 7) + days(2, 7, 3), OPEN)
    case("two drops after a short past", "dropped_calls", days(4, 7) + days(2, 7, 1))
    case("always a third", "failed_rows", days(60, 30, 10), OPEN)
    case("always a tenth", "failed_rows", days(60, 30, 3))
    case("from none to an eighth", "failed_rows", days(20, 80) + days(2, 80, 10), OPEN)
    case("one cut row", "truncated_rows", days(20, 50) + days(1, 50, 1), OPEN)
    case("a day of drops", "dropped_calls", days(20, 24) + days(1, 24, 24), TOTAL)
    case("a quarter lost", "empty_saves", days(20, 40) + days(6, 44, 12), OPEN)
    case("all lost", "empty_saves", days(20, 9) + days(1, 9, 4) + days(2, 9, 9), TOTAL)
    case("most lost", "empty_saves", days(20, 9) + days(5, 9, 7) + days(2, 9, 9), OPEN)
    case("six empty", "empty_saves", days(14, 10, 1) + days(1, 6, 6), OPEN)
    case("young and empty", "empty_rows", days(4, 40, 8) + days(2, 40, 36), OPEN)
    case("one uneven day", "empty_rows", days(20, 100, 30) + days(1, 100, 62))
    case("creep", "empty_rows", days(20, 40, 4) + [(40, 4 + n // 2) for n in range(42)], OPEN)
    case("doubles", "chars_per_turn", sizes(9, 900) + sizes(2, 1800), OPEN)
    case("doubles in its first week", "chars_per_turn", sizes(6, 900) + sizes(2, 1800), OPEN)
    case("more items", "items_per_row", sizes(9, 2) + sizes(3, 5))
    case("grows", "chars_per_turn", [day for n in range(30) for day in sizes(1, 900 * 1.1**n)])
    for lane, size in enumerate((300, 450, 900, 1800, 2700, 2700)):
        case("other work", "chars_per_row", sizes(9, 900) + sizes(3, size), lane=str(lane))


def plant_silences():
    absent, resting = "turns_without_lane", ((days(8, 100, 10) + days(1, 100, 100)) * 3)[3:]
    case("always there", absent, days(9, 40) + days(1, 40, 40), TOTAL)
    case("nearly always, for a day", absent, days(20, 100, 3) + days(1, 100, 100), OPEN)
    case("nearly always, for two", absent, days(20, 100, 3) + days(2, 100, 100), TOTAL)
    case("steady", absent, days(20, 100, 10) + days(1, 100, 100), OPEN)
    case("rests a day", absent, resting + days(1, 100, 10) + days(2, 100, 100))
    case("rests too long", absent, resting + days(1, 100, 10) + days(5, 100, 100), OPEN)
    case("one task", absent, days(5, 100, 60) + days(40, 100, 100))
    case("young", absent, days(3, 100, 10) + days(1, 100, 100), NOTE)
    case("mostly gone", absent, days(20, 100, 2) + days(3, 100, 70), OPEN)
    case("half a day", absent, days(20, 100, 2) + days(1, 100, 70))
    for name, missed in (("out again", 1), ("less steady and out again", 10)):
        out, well = days(5, 100, 100), days(15, 100, missed)
        case(name, absent, well + out + well + out, ENDED, OPEN)
    case("rarer", absent, days(20, 100, 10) + days(9, 100, 70))


def plant_lives():
    past, fault = days(20, 40), days(4, 40, 40)
    case("lasts", "empty_rows", past + days(200, 40, 32), OPEN)
    case("mended", "empty_rows", past + fault + days(1, 40), ENDED)
    case("too few good", "empty_rows", past + fault + days(3, 3), OPEN)
    case("half mended", "empty_rows", past + fault + days(40, 40, 16), OPEN)
    case("back at once", "empty_rows", past + fault + days(2, 40) + days(1, 40, 40), OPEN)
    case("back later", "empty_rows", past + fault + days(9, 40) + days(1, 40, 40), ENDED, OPEN)
    case("whole results", "partial_calls", past + days(2, 40, 40), TOTAL)
    series("whole results", "dropped_calls", past + days(2, 40, 40))
    case("some results", "partial_calls", past + days(2, 40, 20), OPEN)
    series("some results", "dropped_calls", past + days(2, 40, 20))


def plant_slices():
    def pair(name, first, second, *expected, measure="empty_rows"):
        case(name, measure, first, *expected, project="a")
        series(name, measure, second, project="b")

    well, broken = days(23, 40), days(20, 40) + days(3, 40, 40)
    pair("one project", broken, well, (OPEN, "a"))
    pair("both projects", broken, broken, OPEN)
    pair("never worked", days(8, 20, 20), well, (OPEN, "a"))
    pair("still filling", days(6, 40, 40), days(17, 40) + days(6, 5))
    pair("all work moved", days(6, 40, 40), days(17, 40) + days(6, 0))
    pair("mix shifts", days(20, 5, 4) + days(3, 90, 72), days(20, 90) + days(3, 5))
    pair("from the start", days(9, 30, 15), days(9, 30, 15), OPEN, measure="failed_rows")
    pair(
        "one is gone",
        broken,
        days(20, 40) + days(3, 40, 25),
        (TOTAL, "a"),
        OPEN,
        measure="dropped_calls",
    )
    for day in range(23):  # Each day has a project of its own.
        series("always new", "empty_rows", [(40, 40 * (day > 16)), *days(22 - day, 0)], str(day))
    EXPECTED["always new"] = [(OPEN, "")]
    case("two columns", "empty_rows", broken, (OPEN, "a"), project="a", source="hook")
    series("two columns", "empty_rows", days(23, 10), project="b", source="hook")
    series("two columns", "empty_rows", well, project="b", source="chat")


for plant in (plant_evidence, plant_silences, plant_lives, plant_slices):
    plant()


@pytest.fixture(scope="module")
def marts():
    settings = {"mode": "standalone", "as_of": str(CLOCK), "slices": ["project"]}
    built = Marts(compiled_nodes({f"lanewatch_{name}": value for name, value in settings.items()}))
    built.con.from_arrow(pa.Table.from_pylist(ROWS)).to_view("counts")
    texts = ", ".join(f"{name}::text as {name}" for name in ("kind", "version", "model"))
    built.given("audit_lanewatch__measures", f"select * replace ({texts}) from counts where trials")
    built.given("int_lanewatch__event_days", "select '' as install_id, '' as source, '' as stack")
    untraced = "select '' as turn_id, '' as stack, '' as lane, '' as system_lane"
    built.given("stg_lanewatch__trace_turns", untraced)
    built.given("stg_lanewatch__trace_calls", f"{untraced}, 0 as system_placed_chars")
    built.con.execute(f"set search_path = 'working.{built.nodes[FAULTS]['schema']}'")
    return built


def faults(marts):
    found = {name: [] for name in EXPECTED}
    for name, *fault in marts.rows(f"""
        select
            install_id,
            case
                when rule = 'lane_may_have_stopped' then '{NOTE}'
                when is_total then '{TOTAL}'
                when ended_at is null then '{OPEN}'
                else '{ENDED}'
            end,
            coalesce(slice_value, '')
        from {FAULTS} order by all
    """):
        found[name].append(tuple(fault))
    return found


def test_each_case_gives_its_faults_and_no_others(marts):
    assert faults(marts) == EXPECTED


# A model, and the first word of a result that only one `case` of it has.
VERDICTS = {
    "what it is compared with": ("audit_lanewatch__starts", "siblings"),
    "whether it is a fault": ("audit_lanewatch__spans", "after_days"),
    "whether its slices explain it": (FAULTS, "slicings"),
}


@pytest.mark.parametrize("verdict", VERDICTS)
def test_dropping_a_branch_fails_a_case(marts, verdict):
    model, result = VERDICTS[verdict]
    made = {n: sql for n, sql in mutants(marts.sql_of(model), result).items() if "drop" in n}
    alive = set()
    for name, sql in made.items():
        with marts.changed(model, sql, FAULTS):
            if faults(marts) == EXPECTED:
                alive.add(name)
    assert len(made) >= 3
    assert alive == set()
