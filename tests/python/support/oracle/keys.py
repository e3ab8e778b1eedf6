"""The shape and the cut of each key."""

from fractions import Fraction

from support.oracle.rows import lacks, of

TABLES = ("events", "later events", "undated events", "receipts", "saves", "memories")


def birth(rows):
    """From `(time, has the key)`: the first row with it, or the first after a backfilled few."""
    keyed = sorted(at for at, has_key in rows if has_key)
    if not keyed:
        return None
    rows = [(at[:10], has_key) for at, has_key in rows if at[:10] >= keyed[0][:10]]
    share = Fraction(len(keyed), len(rows))

    def before(at):
        return [has_key for day, has_key in rows if day < at[:10]]

    best = max(keyed, key=lambda at: len(before(at)) * share - sum(before(at)))
    earlier = before(best)
    between = [day for day, _ in rows if keyed[0][:10] < day < best[:10]]
    if len(between) < 5 or len(keyed) <= 2 * sum(earlier):
        return keyed[0]
    later_share = Fraction(len(keyed) - sum(earlier), len(rows) - len(earlier))
    return best if later_share >= 5 * Fraction(sum(earlier), len(earlier)) else keyed[0]


def _shape_and_cut(rows):
    born = birth(rows)
    if born is None:
        return "never_written", None
    cut = born if any(at < born for at, _ in rows) else None
    since = [has_key for at, has_key in rows if at >= born]
    if since.count(False) / len(since) > 0.01:
        return "leaky", cut
    return ("clean_cut" if cut else "always_present"), cut


def shapes_and_cuts(rows):
    lanes = []
    for receipt in rows["receipts"]:
        turn = receipt["turn_id"]
        group = of(rows["receipts"], turn) if turn else [receipt]
        events = of(rows["events"], turn) if turn else []
        has_key = any(row["lanes"] for row in group)
        in_flight = events and lacks("end", events, rows["events"])
        if receipt is group[0] and (has_key or not in_flight):
            lanes.append((min(row["at"] for row in group), has_key))
    captured = of(rows["memories"], "capture", "scope")
    keyed = {
        "memory_source": [(row["created_at"], bool(row["save_id"])) for row in captured],
        "receipt_turn": [(row["at"], bool(row["turn_id"])) for row in rows["receipts"]],
        "receipt_lanes": lanes,
    }
    return {key: _shape_and_cut(pairs) for key, pairs in keyed.items()}
