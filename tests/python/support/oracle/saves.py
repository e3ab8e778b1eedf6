"""What came of a save. It is read at the time at which it arrives."""

from support.oracle.keys import birth
from support.oracle.rows import UNDATED, first, minutes_apart, of


def _is_key_unreliable(save, rows, cut):
    known = {row["id"] for row in rows["saves"]}
    memories = rows["memories"] + rows["later memories"]
    if not any(row["save_id"] in known for row in memories):
        return True

    def untraced(minutes):
        return [
            row["save_id"] not in known
            for row in memories
            if row["created_at"] >= (cut or "")
            and minutes_apart(row["created_at"], save["saved_at"]) <= minutes
        ]

    return any(untraced(15)) or sum(untraced(24 * 60)) * 100 > len(untraced(24 * 60))


def outcome(save, rows, shape, cut):
    memories, queue, messages = (
        of(rows[table], save["id"], "save_id") for table in ("memories", "extractions", "messages")
    )
    at, is_dated = save["saved_at"], save["saved_at"] != UNDATED
    states = {row["state"] for row in queue}
    facts = [row["facts_written"] for row in queue]
    readable = [row["id"] for row in messages if row["role"] not in ("system", "tool")]
    unscanned = any(n > mark["last_id"] for n in readable for mark in rows["watermark"])
    waiting = unscanned or states & {"pending", "extracting", "skipped"}
    early = cut and (not is_dated or at < cut)
    respelled = of(rows["memories"], save["id"].upper(), "save_id")
    linked = {row["save_id"] for row in rows["memories"]}
    kept = {row["save_id"] for row in rows["memories"] if not row["archived"]}
    dated = [row for row in rows["saves"] if row["saved_at"] != UNDATED]
    oldest_left = birth([(row["saved_at"], row["id"] in linked) for row in dated])
    is_repeat = save["content_hash"] and any(
        row["id"] in kept and row["saved_at"] <= at
        for row in of(dated, save["content_hash"], "content_hash")
    )
    uncounted = is_dated and None in facts
    is_live = save["id"] in kept
    return first(
        (is_live and (early or waiting or respelled or "failed" in states), "kept/at_least"),
        (is_live, "kept"),
        (shape == "never_written", "cant_tell/no_key"),
        (not is_dated, "cant_tell/unknown_time"),
        (early, "cant_tell/before_key"),
        (not rows["extractions"] and not rows["watermark"], "cant_tell/no_read_marker"),
        ("failed" in states, "not_read_yet/extraction_failed"),
        (waiting, "not_read_yet/waiting"),
        ("paused" in states, "cant_tell/unreadable_value"),
        (respelled, "cant_tell/id_respelled"),
        (memories, "nothing/all_retired"),
        (any(facts), "cant_tell/unlinked_facts"),
        (uncounted and _is_key_unreliable(save, rows, cut), "cant_tell/key_unreliable"),
        (uncounted and (not oldest_left or at < oldest_left), "cant_tell/before_memories"),
        (queue and is_repeat, "nothing/duplicate"),
        (queue, "nothing/read_no_facts"),
        (rows["messages"] and not readable, "nothing/no_readable_messages"),
        (True, "cant_tell/no_read_record"),
    )
