"""One small install for each way in which a shift is found, so that the engines compare them all."""

from support.planted.world import ago

DAYS, BAD_DAYS = 9, 2


def _moments(per_day):
    """Each is a name, a time, whether it is after the upgrade that broke things, and its number."""
    days_back = [back for back in range(DAYS, 0, -1) for _ in range(per_day)]
    for number, back in enumerate(days_back):
        yield f"shift {number}", ago(back, minutes=-(number % per_day)), back <= BAD_DAYS, number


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
    rules = {
        "s_stops": "lane_went_quiet",
        "s_empties": "lane_went_empty",
        "s_doubles": "lane_size_shifted",
        "s_is_cut": "lane_truncated",
    }
    for lane, rule in rules.items():
        world.lane(lane)
        world.expect("shift", (here.name, rule, f"shifting/{lane}"), "version 2.0")
    for name, at, is_bad, number in _moments(25):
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
    for name, at, is_bad, number in _moments(10):
        marks = ["end"] if is_bad and number % 4 else ["start", "end"]
        here.turn(name, marks=marks, at=at, source="losing", log=[], receipt=[])
    world.expect("shift", (here.name, "log_lossy", "losing"), None)


def _plant_saves(world):
    here = world.install("shifting saves")
    # source: its rule, and then the facts and memories of each save
    sources = {
        "turns empty": ("yield_dropped", 0, 0),
        "loses facts": ("facts_not_stored", 2, 1),
        "multiplies": ("yield_jumped", 5, 5),
    }
    for source, (rule, *counts) in sources.items():
        world.expect("shift", (here.name, rule, source), "version 2.0")
        for name, at, is_bad, _ in _moments(5):
            facts, live = counts if is_bad else (1, 1)
            columns = {"source": source, "version": _version(is_bad), "said": ()}
            here.save(f"{source} {name}", at=at, facts=facts, live=live, **columns)
