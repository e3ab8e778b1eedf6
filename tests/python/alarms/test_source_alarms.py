"""Planted faults and harmless changes among saves, one to an install, in one store."""

import pytest

from support.timelines import Timelines, daily, messages

RULES = ("lane_went_quiet", "capture_went_quiet", "yield_dropped")
OTHER_RULES = ("memories_stopped", "never_yielded", "yield_jumped", "facts_not_stored")
CLIMB = (0, 0.16, 0.32, 0.47, 0.63, 0.79)


def all_are(fate):
    return lambda _: fate


def plant_captures(world):
    def case(name, saves, turns):
        world.saves(name, saves, install=name)
        world.turns("web", turns, install=name)

    month, until_the_stop = daily(30, 0, 10), daily(30, 3, 4)
    case("stopped", until_the_stop, month)
    case("stopped_long_ago", daily(120, 100, 4), daily(120, 0, 4))
    case("stopped_beside_saves", until_the_stop, [])
    world.saves("goes_on", month, install="stopped_beside_saves")
    case("busy_for_one_day", daily(30, 1, 50), daily(30, 0, 40))

    case("one_day", daily(30, 1, 4), month)
    case("holiday", daily(30, 9, 4), daily(30, 9, 10) + daily(8, 0, 1))
    case("cron_runs_on", daily(30, 9, 4), [])
    world.turns("web", daily(30, 9, 10), source="cron_runs_on", install="cron_runs_on")
    world.turns("web", daily(30, 0, 24), source="cron", install="cron_runs_on")
    case("occasional", daily(40, 8, 1)[::4], daily(40, 0, 10))
    case("one_import", daily(25, 25, 200), month)
    case("resumed", daily(30, 9, 4) + daily(0, 0, 1), month)
    case("times_unreadable", until_the_stop, month)
    world.saves("times_unreadable", daily(2, 0, 4), all_are("undated"), install="times_unreadable")


def plant_yields(world):
    def case(name, before, after, fate):
        world.saves(name, before, install=name)
        world.saves(name, after, fate, install=name)

    def climb(volume):
        return lambda n: "empty" if n % volume < CLIMB[n // volume] * volume else "kept"

    month, last_days = daily(30, 3, 15), daily(2, 0, 15)
    case("climb_at_15", daily(12, 6, 15), daily(5, 0, 15), climb(15))
    case("climb_at_100", daily(33, 6, 100), daily(5, 0, 100), climb(100))
    case("no_memory_at_all", month, last_days, all_are("empty"))
    case("none_for_months", daily(100, 80, 5), daily(79, 0, 5), all_are("empty"))
    case("one_bad_day", month, daily(0, 0, 200), all_are("empty"))
    case(
        "just_recovered", daily(30, 7, 15), daily(6, 0, 15), lambda n: "empty" if n < 30 else "kept"
    )
    world.saves(
        "dozen",
        daily(20, 0, 60),
        lambda n: "empty" if n % 10 == 0 or 1141 < n < 1153 else "kept",
        install="dozen",
    )

    case("unread", month, last_days, all_are("unread"))
    case("cant_tell", month, last_days, all_are("keyless"))
    case("later_archived", month, last_days, all_are("archived"))
    case("handful", month, daily(2, 0, 2), all_are("empty"))
    case("five", month, daily(0, 0, 5), all_are("empty"))
    case("recovered", daily(30, 14, 15), daily(13, 0, 15), lambda n: "empty" if n < 90 else "kept")
    case("always_little", [], daily(30, 0, 15), lambda n: "empty" if n % 45 else "kept")
    # Before the key, only the saves that were read again later can be told: all of them kept.
    world.saves("new_key", daily(31, 11, 10), all_are("keyless"), install="new_key")
    world.saves(
        "new_key", daily(10, 0, 15), lambda n: "empty" if n % 3 else "kept", install="new_key"
    )


def plant_counts(world):
    def case(name, before, after):
        world.saves(name, daily(20, 4, 6), install=name, **{"model": "small", **before})
        world.saves(name, daily(3, 0, 6), install=name, **{"model": "large", **after})

    case("jumped", {"memories": 2}, {"memories": 7})
    case("drops_facts", {"facts": 2, "memories": 2}, {"facts": 2, "memories": 1})
    case("drops_all_facts", {"facts": 2, "memories": 2}, {"facts": 2, "memories": 0})
    case("rose_a_little", {"memories": 2}, {"memories": 3})
    case("fell", {"memories": 7}, {"memories": 2})
    case("always_merges_facts", {"facts": 3, "memories": 2}, {"facts": 3, "memories": 2})
    case("repeats", {"content_hash": "same"}, {"content_hash": "same", "memories": 0})

    world.saves("never", daily(9, 0, 2), install="never", facts=0, memories=0)
    world.saves("not_yet", daily(8, 0, 2), install="not_yet", facts=0, memories=0)
    world.saves("never_long_ago", daily(30, 10, 2), install="never_long_ago", facts=0, memories=0)
    world.saves("yields", daily(9, 0, 5), install="mixed", facts=1)
    world.saves("never_beside_it", daily(9, 0, 5), install="mixed", facts=0, memories=0)
    world.saves("rarely_beside_it", daily(9, 0, 4), install="mixed", facts=0, memories=0)


def plant_installs(world):
    recall = {"recall": lambda _: True}
    world.turns("shared", daily(40, 0, 10), install="never_had_it")
    world.turns("shared", daily(40, 20, 30), recall, install="left")
    world.saves("left", daily(40, 20, 10), install="left")
    for install, stack, end in (("b", "broken", 0), ("c", "broken", 1), ("d", "abandoned", 20)):
        world.turns(stack, daily(end + 10, end + 3, 20), recall, install=install)
        world.turns(stack, daily(2 + end, end, 20 - end % 2), install=install)


def plant_slices(world):
    month, last_days = daily(20, 3, 20), daily(2, 0, 20)
    for project, is_on_later in (("acme", False), ("globex", True)):
        for moments, is_on in ((month, True), (last_days, is_on_later)):
            lanes = {"search": lambda _, is_on=is_on: is_on}
            world.turns(None, moments, lanes, source="slack", install="sliced", project=project)
    for size, fate in ((1, "empty"), (5, "kept"), (40, "empty")):
        moments = daily(9, 0, 9 if fate == "kept" else 2)
        world.saves("documents", moments, all_are(fate), install="sized", size=size)


def plant_memories(world):
    def write(install, kind, moments):
        for moment in moments:
            world.add("memories", install, created_at=str(moment), kind=kind)

    for install, last_summary in (("has_both", 0), ("summaries_stop", 5), ("no_summaries", 99)):
        write(install, "fact", daily(20, 0, 8))
        write(install, "summary", daily(20, last_summary, 4))
    for install, last_memory in (("no_saves", 4), ("no_saves_and_well", 0)):
        world.turns("web", daily(20, 0, 20), install=install)
        write(install, None, daily(20, last_memory, 8))


@pytest.fixture(scope="module")
def marts(tmp_path_factory):
    world = Timelines()
    for plant in (
        plant_captures,
        plant_yields,
        plant_counts,
        plant_installs,
        plant_slices,
        plant_memories,
    ):
        plant(world)
    return world.audit(tmp_path_factory.mktemp("sources"), "--by", "project")


@pytest.fixture(scope="module")
def found(marts):
    return {rule: messages(marts, rule) for rule in RULES + OTHER_RULES}


def test_only_the_stopped_sources_went_quiet(found):
    assert set(found["capture_went_quiet"]) == {
        "stopped",
        "stopped_long_ago",
        "stopped_beside_saves",
        "busy_for_one_day",
    }
    assert found["capture_went_quiet"]["stopped"].startswith(
        "Since 2026-08-28, there were 0 saves from stopped to 30 turns or other saves."
        " Until then there were 112 to 280. The last was on 2026-08-27."
    )


def test_only_the_fallen_yields_dropped(found):
    assert set(found["yield_dropped"]) == {
        *("climb_at_15", "climb_at_100", "no_memory_at_all", "none_for_months"),
        *("one_bad_day", "just_recovered", "dozen", "handful", "documents"),
    }
    assert found["yield_dropped"]["no_memory_at_all"].startswith(
        "Since 2026-08-28, 0 of 45 read saves from no_memory_at_all gave a memory (0%)."
        " Until then 420 of 420 did (100%)."
    )


def test_a_burst_that_has_ended_is_dated(marts):
    query = """
        select subject, since_at::date::text, until_at::date::text, bad_after, count_after
        from shifts
        where rule = 'yield_dropped' and not is_ongoing and subject <> 'recovered' order by all
    """
    assert marts.rows(query) == [
        ("dozen", "2026-08-29", "2026-08-29", 11, 11),
        ("just_recovered", "2026-08-24", "2026-08-25", 30, 30),
    ]


def test_a_fault_of_one_slice_names_it(found):
    assert "60 of 60 turns" in found["lane_went_quiet"]["slack/search"]
    assert "only where project is acme." in found["lane_went_quiet"]["slack/search"]
    assert "only where size is 6 or more." in found["yield_dropped"]["documents"]


def test_a_kind_of_memory_stops_or_never_comes_and_memories_stop_with_no_saves(marts):
    query = "select install_id, kind, compared_with from shifts where measure like '%without_%'"
    assert set(marts.rows(f"{query} and subject in ('unknown', 'memories')")) == {
        ("summaries_stop", "summary", "past"),
        ("no_summaries", "summary", "siblings"),
        ("no_saves", None, "past"),
    }


def test_memories_per_save_jumped_with_the_model(found):
    assert found["yield_jumped"] == {
        "jumped": "Since 2026-08-27, 24 saves from jumped gave about 7.0 memories each."
        " Until then a save gave about 2.0. That is in install jumped; installs affected: 1."
        " This coincides with model large."
    }


def test_facts_are_missing_beyond_the_usual_gap(found):
    assert set(found["facts_not_stored"]) == {"drops_facts", "drops_all_facts"}


def test_a_source_never_yielded(found):
    assert set(found["never_yielded"]) == {"never", "never_long_ago", "never_beside_it"}


def test_the_more_specific_rule_speaks(found):
    # Only in new_key did saves fall off where no empty one could be seen before.
    assert set(found["memories_stopped"]) == {"new_key", "unknown", "memories"}


def test_installs_are_judged_apart_and_leaving_neither_raises_nor_clears(found):
    assert set(found["lane_went_quiet"]) == {"broken/recall", "abandoned/recall", "slack/search"}
    assert found["lane_went_quiet"]["broken/recall"].endswith("install b; installs affected: 2.")


def test_without_a_baseline_or_known_outcomes_nothing_passes(tmp_path):
    world = Timelines()
    world.turns("web", daily(1, 0, 20))
    # The key leaks, so a save that is read and has no memory cannot be called empty.
    world.saves("chat", daily(30, 5, 15), lambda n: "keyless" if n == 20 else "kept")
    world.saves("chat", daily(4, 0, 15), lambda n: "keyless" if n < 15 else "empty")
    statuses = dict(world.audit(tmp_path).rows("select rule, status from rule_status"))
    assert [statuses[rule] for rule in RULES] == ["not_checked"] * 3
