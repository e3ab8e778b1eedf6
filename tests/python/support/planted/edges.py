"""Small worlds in which one term of a rule's condition decides whether the rule fires."""

from support.planted.disk import default_settings
from support.planted.world import ABSENT, CUT, FUTURE, RECENT, World, ago

OLD, LATER = ago(10), ago(seconds=-1)
FAILED = {"state": "error"}


def fires(world, rule, subject):
    world.expect("finding", (rule, subject), False)


def is_quiet(world, rule, subject):
    world.expect("finding", (rule, subject), ABSENT)


def _sound_saves(count):
    world = World()
    here = world.install("a")
    for number in range(count):
        here.save(f"sound {number}", at=CUT, live=1, facts=1)
    return world, here


def _add_saves(here, save_id, *times, **columns):
    for at in times:
        here.add("saves", id=save_id, saved_at=at, **columns)


def links_that_only_just_hold():
    world, here = _sound_saves(24)
    _add_saves(here, None, OLD)
    _add_saves(here, "shared long ago", CUT, OLD)
    _add_saves(here, "exported twice", RECENT, RECENT)
    _add_saves(here, None, RECENT, deleted_at=RECENT)
    for _ in range(6):  # a fifth of each
        here.extraction("purged", "done", at=RECENT)
        here.memory("purged", OLD)
    here.extraction("outlived its save", "done", at=ago(21))
    here.extraction("overtook its save", "pending", at=ago(minutes=1))
    for subject in ("saves", "extractions", "memories"):
        is_quiet(world, "broken_link", subject)
    fires(world, "orphan_provenance", "a/memory_source")

    here = world.install("b")
    here.save("kept", at=CUT, live=1, queue=[])
    here.memory("a page", scope="note", times=5)
    here.memory("a save past the clock", LATER, times=5)
    here.memory(None, OLD, times=5)
    here.memory("outlived its save", ago(21), times=5)
    return world


def links_that_only_just_broke():
    world, here = _sound_saves(24)
    _add_saves(here, None, RECENT)
    for _ in range(7):
        here.extraction("purged", "done", at=OLD)
        here.memory("purged", OLD)
    here.memory(None, OLD, times=5)
    for subject in ("saves", "extractions", "memories"):
        fires(world, "broken_link", subject)
    is_quiet(world, "orphan_provenance", "a/memory_source")
    return world


def links_that_broke_this_week():
    world, here = _sound_saves(60)
    _add_saves(here, "shared", OLD, RECENT)
    here.memory("never written", times=10)
    fires(world, "broken_link", "saves")
    fires(world, "broken_link", "memories")
    return world


def old_saves_with_no_id():
    world, here = _sound_saves(3)
    _add_saves(here, None, OLD)
    for _ in range(4):
        here.extraction("purged", "done")
    fires(world, "broken_link", "saves")
    is_quiet(world, "broken_link", "extractions")
    return world


def old_saves_with_one_id():
    world, here = _sound_saves(3)
    _add_saves(here, "shared", CUT, OLD)
    here.memory("SOUND 1")
    fires(world, "broken_link", "saves")
    fires(world, "broken_link", "memories")
    return world


def keys_that_only_just_hold():
    world = World()
    for name, recent, lacking in [("four rows", 0, 4), ("two in 100", 245, 5)]:
        here = world.install(name)
        here.memory("a save", CUT, times=600)
        here.memory("a save", times=recent)
        here.memory(None, times=lacking)
        is_quiet(world, "provenance_leak", f"{name}/memory_source")
    world.install("never").memory(None, times=5)
    is_quiet(world, "provenance_leak", "never/memory_source")
    return world


def absent_stores():
    world = World.with_basics()
    world.install("a").turn("ordinary")
    world.settings = default_settings(world)
    world.settings["stores"] |= {
        "needed": {"path": "../needed.db"},
        "spare": {"path": "../spare.db", "optional": True},
    }
    world.settings["stores"]["main"]["optional"] = True
    world.settings["inputs"]["watermark"]["store"] = "needed"
    world.settings["inputs"]["memories"]["store"] = "spare"
    fires(world, "no_evidence", "needed")
    is_quiet(world, "no_evidence", "spare")
    fires(world, "input_missing", "memories")
    is_quiet(world, "input_missing", "watermark")
    is_quiet(world, "input_missing", "events")
    return world


def rows_outside_the_alert_window():
    world = World.with_basics()
    world.lane("flaky")
    world.stack("web", lanes_off=["tools"])
    here = world.install("a")
    here.turn("ordinary")
    for at in (OLD, LATER):
        here.event("memory", at, kind="part")
    for _ in range(4):
        here.event("flaky", LATER, meta=FAILED)
    here.event("tools", LATER)
    for stack, at in {"old": OLD, "later": LATER}.items():
        here.event("memory", at, meta={"stack": stack})
        is_quiet(world, "undeclared_stack", stack)
    is_quiet(world, "unreadable_rows", "events")
    is_quiet(world, "lane_failing", "web/flaky")
    is_quiet(world, "lane_off_but_seen", "web/tools")
    is_quiet(world, "future_rows", "events")
    return world


def rows_of_no_time_lane_or_stack():
    world = World.with_basics()
    world.lane("flaky")
    world.stack("web", lanes_off=["tools"])
    world.seed("required_lanes", stack="half a row")
    world.seed("required_lanes", lane="the other half")
    here = world.install("a")
    here.turn("ordinary")
    for _ in range(4):
        here.event("flaky", "never", meta=FAILED)
    here.event("tools", "never")
    here.event("memory", "never", meta={"stack": "undated"})
    is_quiet(world, "undeclared_stack", "undated")
    here.event(None, kind="tool/call", meta=FAILED)
    here.event("memory", source="mcp")
    here.event("memory", FUTURE)
    here.receipt("ahead", [], FUTURE)
    here.save("ahead", at=FUTURE)
    for subject in ("events", "receipts", "saves", "extractions"):
        fires(world, "future_rows", subject)
    is_quiet(world, "lane_failing", "web/flaky")
    is_quiet(world, "lane_failing", "web/unknown")
    is_quiet(world, "lane_off_but_seen", "web/tools")
    is_quiet(world, "undeclared_stack", "half a row")
    is_quiet(world, "undeclared_stack", "unknown")
    is_quiet(world, "stack_unknown_lane", "half a row/unknown")
    is_quiet(world, "stack_unknown_lane", "unknown/the other half")
    return world


def stacks_that_may_yet_log_their_lane():
    world = World.with_basics()
    here = world.install("a")
    here.turn("ordinary")
    here.event("tools", ago(minutes=1), meta={"stack": "just begun"})
    here.turn("unfinished", log=["tools"], marks=["start"], meta={"stack": "marks turns"})
    world.install("unmarked").turn("old", at=OLD, marks=[], meta={"stack": "has turns"})
    world.install("unmarked").event("tools", meta={"stack": "has turns"})
    for stack in ("just begun", "marks turns", "has turns"):
        world.stack(stack, required=["memory"])
        is_quiet(world, "required_lane_missing", f"{stack}/memory")
    return world


def waived_claims():
    """A claim whose gap is waived says nothing against what a lane is declared to emit."""
    world = World.with_basics()
    here = world.install("a")
    for lane, rule, expires_on in [
        ("waived", "receipt_claim_not_logged", None),
        ("lapsed", "receipt_claim_not_logged", "2026-01-01"),
        ("waived for another rule", "lane_over_budget", None),
    ]:
        world.lane(lane, emits="none", code=None)
        world.seed("waivers", rule=rule, subject=lane, expires_on=expires_on)
        here.turn(lane, receipt=["memory", lane])
        (is_quiet if lane == "waived" else fires)(world, "dead_lane_is_alive", lane)
    world.lane("logged elsewhere")
    world.seed("waivers", rule="receipt_claim_not_logged", subject="logged elsewhere")
    here.turn("logged elsewhere", receipt=["memory", "logged elsewhere"])
    is_quiet(world, "emits_mismatch", "logged elsewhere")
    return world


def a_log_that_loses_rows():
    """Its lanes are not blamed, and those of a sound log beside it are."""
    world = World.with_basics()
    for stack in ("lossy", "sound"):
        world.seed("entry_paths", source=stack, stack=stack, writes_receipts="true")
        world.seed("required_lanes", stack=stack, lane="memory")
    here = world.install("a")
    for number in range(24):
        here.turn(f"whole {number}", at=ago(12 - number // 6), source="lossy")
    for number in range(12):
        here.turn(f"no start {number}", marks=["end"], source="lossy")
    here.turn("lost its lane", log=[], receipt=["memory"], source="lossy")
    here.turn("lacks its lane", log=[], receipt=["tools"], source="sound")
    world.lane("early")
    here.turn("before the loss", at=ago(5), receipt=["memory", "early"], source="lossy")
    fires(world, "receipt_claim_not_logged", "early")
    fires(world, "log_lossy", "lossy")
    is_quiet(world, "required_lane_missing", "lossy/memory")
    is_quiet(world, "receipt_claim_not_logged", "memory")
    fires(world, "required_lane_missing", "sound/memory")
    fires(world, "receipt_claim_not_logged", "tools")
    return world


def lanes_that_are_no_longer_logged_against_their_declaration():
    """Eight days of turns without them show that, unless a lane is seen in some other way."""
    world = World.with_basics()
    here = world.install("a")
    dead = ["mended", "still written", "still claimed", "undated"]
    for lane in dead:
        world.lane(lane, emits="none", code="producer" if lane == "still written" else None)
    world.lane("off the log", emits="receipt")
    world.lane("on the log", emits="receipt")
    here.turn("bad", at=ago(12), log=["memory", "off the log", "on the log", *dead])
    world.install("b").turn("bad elsewhere", at=ago(12), log=["memory", "on the log"])
    for days in range(1, 9):
        here.turn(f"good {days}", at=ago(days))
    here.turn("claim", receipt=["memory", "still claimed"])
    world.install("c").event("undated", "never")
    world.stack("cron", required=["off the log"])  # Another rule's fault does not hold it open.
    world.install("d").turn("lacking", meta={"stack": "cron"})
    for lane in dead:
        (is_quiet if lane == "mended" else fires)(world, "dead_lane_is_alive", lane)
    is_quiet(world, "emits_mismatch", "off the log")
    fires(world, "emits_mismatch", "on the log")
    return world


def _saves_on(*days_ago):
    world = World()
    for days in days_ago:
        world.install("a").save(f"saved {days}", at=ago(days), live=1, facts=1)
    return world


def a_store_that_went_quiet():
    world = _saves_on(17, 16, 15)
    fires(world, "store_went_quiet", "saves")
    is_quiet(world, "store_went_quiet", "memories")
    return world


def a_store_on_holiday():
    world = _saves_on(16, 15, 14)
    is_quiet(world, "store_went_quiet", "saves")
    return world


def a_store_that_has_paused_for_longer():
    world = _saves_on(40, 16, 15)
    is_quiet(world, "store_went_quiet", "saves")
    return world


EDGES = [
    links_that_only_just_hold,
    links_that_only_just_broke,
    links_that_broke_this_week,
    old_saves_with_no_id,
    old_saves_with_one_id,
    keys_that_only_just_hold,
    absent_stores,
    rows_outside_the_alert_window,
    rows_of_no_time_lane_or_stack,
    stacks_that_may_yet_log_their_lane,
    waived_claims,
    a_log_that_loses_rows,
    lanes_that_are_no_longer_logged_against_their_declaration,
    a_store_that_went_quiet,
    a_store_on_holiday,
    a_store_that_has_paused_for_longer,
]
