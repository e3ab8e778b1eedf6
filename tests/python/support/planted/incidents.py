"""One small install for each way in which a shift is found, for the engines to compare."""

from support.planted.world import ago

DAYS, BAD_DAYS = 7, 2


def _moments(per_good_day, per_bad_day):
    """Each is a name, a time, whether it is after the upgrade that broke things, and a number."""
    for back in range(DAYS, 0, -1):
        is_bad = back <= BAD_DAYS
        for number in range(per_bad_day if is_bad else per_good_day):
            yield f"shift {back} {number}", ago(back, minutes=-number), is_bad, number


def _version(is_bad):
    return "2.0" if is_bad else "1.0"


def plant(world):
    world.columns["events"] += ["version", "raw_chars"]
    world.columns["saves"] += ["version"]
    world.seed("entry_paths", source="shifting", stack="shifting", writes_receipts="false")
    world.seed("entry_paths", source="losing", stack="losing", writes_receipts="false")
    _plant_lanes(world)
    _plant_losses(world)
    _plant_saves(world)


def _plant_lanes(world):
    here = world.install("shifting lanes")
    measures = {
        "s_stops": "turns_without_lane",
        "s_empties": "empty_rows",
        "s_doubles": "chars_per_turn",
        "s_is_cut": "truncated_rows",
    }
    for lane, measure in measures.items():
        world.lane(lane)
        here.expect("shift", (measure, f"shifting/{lane}"), "version 2.0")
    for name, at, is_bad, number in _moments(10, 25):
        size = 100 + number % 7
        log = [
            {"lane": "s_empties", "chars": 0 if is_bad else size},
            {"lane": "s_doubles", "chars": size * (1 + is_bad)},
            {"lane": "s_is_cut", "chars": size, "raw_chars": size + 50 * is_bad},
            *([] if is_bad else [{"lane": "s_stops"}]),
        ]
        here.turn(name, log=log, at=at, source="shifting", version=_version(is_bad))


def _plant_losses(world):
    here = world.install("losing log")
    for name, at, is_bad, number in _moments(5, 8):
        marks = ["end"] if is_bad and number else ["start", "end"]
        here.turn(name, marks=marks, at=at, source="losing", log=[], receipt=[])
    here.expect("shift", ("damaged_turns", "losing"), None)


def _plant_saves(world):
    here = world.install("shifting saves")
    # source: its measure, and then the facts and memories of each save
    sources = {
        "turns empty": ("empty_saves", 0, 0),
        "loses facts": ("saves_short_of_facts", 2, 1),
        "multiplies": ("memories_per_save", 5, 5),
    }
    for source, (measure, *counts) in sources.items():
        here.expect("shift", (measure, source), "version 2.0")
        for name, at, is_bad, _ in _moments(4, 5):
            facts, live = counts if is_bad else (1, 1)
            columns = {"source": source, "version": _version(is_bad), "said": ()}
            here.save(f"{source} {name}", at=at, facts=facts, live=live, **columns)
