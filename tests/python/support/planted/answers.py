"""Read from the marts the answers that a world expects."""

from support.planted.world import ABSENT

_VERDICT = "concat_ws('/', status, reason)"
_TURN = "install_id, coalesce(turn_id, receipt_id)"

# topic: (mart, key, answer)
TOPICS = {
    "lane": ("lane_liveness", "lane", _VERDICT),
    "producer": ("lane_liveness", "lane", "producer_status"),
    "lane_counts": ("lane_liveness", "lane", "log_rows, receipt_rows, producer_count"),
    "last_seen": ("lane_liveness", "lane", "last_seen_at::text"),
    "turn": ("turn_reconciliation", _TURN, _VERDICT),
    "turn_at": ("turn_reconciliation", _TURN, "turn_at::text"),
    "turn_stack": ("turn_reconciliation", _TURN, "stack"),
    "gap": ("receipt_log_gaps", "install_id, turn_id, lane", "direction, is_declared"),
    "coverage": ("stack_lane_coverage", "stack, lane", _VERDICT),
    "coverage_rows": ("stack_lane_coverage", "stack, lane", "log_rows"),
    "turn_lane": ("turn_lanes", "install_id, turn_id, lane", _VERDICT),
    "launcher": ("launchers", "path", "status"),
    "usage": (
        "lane_usage",
        "lane, stack, day::text",
        "turns, chars, additive_chars, amount, unit, failures, evictions, turns_over_budget",
    ),
    "unlogged": ("unlogged_turns", "install_id, turn_id", "unlogged_chars"),
    "kind": ("event_kinds", "kind", "read_as, row_count"),
    "save": ("capture_outcomes", "install_id, save_id", "concat_ws('/', outcome, reason)"),
    "saved_at": ("capture_outcomes", "install_id, save_id", "saved_at::text"),
    "save_label": ("capture_outcomes", "install_id, save_id", "memory_count, label"),
    "save_counts": (
        "capture_outcomes",
        "install_id, save_id",
        "message_count, exchange_count, has_unread",
    ),
    "source_label": ("capture_outcomes", "install_id, save_id", "source_label"),
    "key": ("provenance_keys", "install_id, key", "shape"),
    "key_counts": (
        "provenance_keys",
        "install_id, key",
        "cut_at::text, rows_with_key, rows_without_key, false_zeros_avoided",
    ),
    "key_day": ("provenance_daily", "install_id, key, day::text", "with_key, without_key"),
    "health": ("source_health", "input", "status"),
    "health_counts": ("source_health", "input", "row_count, unreadable_rows, newest_at::text"),
    "shift": ("shifts", "install_id, measure, subject", "coincides_with"),
    "rule": ("rule_status", "rule", "status"),
    "finding": ("findings", "rule, subject", "is_waived"),
}


def answers(marts, topic):
    """`{key: answer}` from anything with `rows(sql)`. One column is a value, several a tuple."""
    mart, key, answer = TOPICS[topic]
    rows = marts.rows(f"select row({key}), row({answer}) from {mart}")
    found = dict([part if part[1:] else part[0] for part in row] for row in rows)
    assert len(found) == len(rows), f"{mart} repeats a key"
    return found


def subjects(marts, rule):
    return {subject for name, subject in answers(marts, "finding") if name == rule}


def mistakes(world, marts, topics=None):
    """`{(topic, key): (expected, found)}` wherever the two differ."""
    wrong = {}
    for topic in topics or list(world.expected):
        found = answers(marts, topic)
        for key, expected in world.expected[topic].items():
            if found.get(key, ABSENT) != expected:
                wrong[topic, key] = (expected, found.get(key, ABSENT))
    return wrong
