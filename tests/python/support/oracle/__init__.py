"""The decision tables, restated row by row in Python, for the worlds of `planted.generated`.

It follows the order of the tables, so it cannot find a fault in that order: the planted cases and
the mutants do. It does find faults of joins, NULLs and windows, since it has none of the SQL's.
It knows no declared cut and nothing in flight.
"""

from collections import defaultdict

from support.oracle import keys, lanes, saves, turns
from support.oracle.rows import by_install, listed, logged, of
from support.planted.world import ago


def verdicts(world):
    """`{topic: {key: verdict}}`, keyed as in `answers.TOPICS`."""
    installs = by_install(world)
    found = defaultdict(dict)
    claimed, lacking = set(), set()
    for name, rows in installs.items():
        cuts = keys.shapes_and_cuts(rows)
        if any(rows[table] for table in keys.TABLES):
            found["key"] |= {(name, key): shape for key, (shape, _) in cuts.items()}
        for save in rows["saves"]:
            found["save"][name, save["id"]] = saves.outcome(save, rows, *cuts["memory_source"])
        for receipt in of(rows["receipts"], None):
            found["turn"][name, str(receipt["id"])] = "cant_tell/no_turn_id"
        for turn_id in {row["turn_id"] for row in rows["events"] + rows["receipts"]} - {None}:
            turn = turns.Turn(turn_id, rows, world)
            verdict = found["turn"][name, turn_id] = turn.status(*cuts["receipt_lanes"])
            if verdict == "gap" and turn.at > ago(30):
                claimed |= listed(turn.receipts) - logged(turn.events) - turn.unplaced_lanes
            for lane in world.registries["lanes"] if turn.events and turn.at > ago(30) else []:
                status = turn.lane(lane["name"])
                if status == "missing":  # No world has enough good turns to show an end.
                    lacking.add((turn.stack()[0], lane["name"]))
                if turn.at > ago(7):
                    found["turn_lane"][name, turn_id, lane["name"]] = status

    everything = defaultdict(list)
    for rows in installs.values():
        for table in list(rows):
            everything[table] += rows[table]
    return {
        **{topic: found[topic] for topic in ("turn", "turn_lane", "save", "key")},
        "lane": lanes.liveness(world, everything, claimed),
        "coverage": lanes.coverage(world, everything, lacking),
        "launcher": lanes.launchers(world),
    }
