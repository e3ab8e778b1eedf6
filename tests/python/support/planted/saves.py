"""Saves. Unless it says else, one has two scanned messages and a `done` extraction of 0 facts."""

from support.planted.world import ABSENT, CUT, SCANNED, ago

BEFORE, LATER, UNDATED = ago(20, seconds=1), ago(seconds=-1), "2026-13-01 00:00:00"


def plant(world):
    for part in (
        _outcomes,
        _attempts,
        _watermark,
        _messages,
        _sources,
        _no_key,
        _leaks,
        _no_markers,
    ):
        part(world)


def _outcomes(world):
    here = world.install("outcomes").key_born_at_the_cut().scanned()
    save = here.save
    save("three", "kept", live=3, archived=2, facts=5)
    save("one", "kept", live=1, queue=[])
    save("began before", "kept/at_least", at=BEFORE)
    here.memory("began before", times=2)
    save("unread tail", "kept/at_least", live=1, unscanned=["user"])
    save("failed tail", "kept/at_least", live=1, queue=["failed"])
    save("kept undated", "kept/at_least", at=UNDATED)
    here.memory("kept undated")
    save("before the cut", "cant_tell/before_key", at=BEFORE)
    save("failed before the cut", "cant_tell/before_key", at=BEFORE, queue=["failed"])
    save("undated", "cant_tell/unknown_time", at=UNDATED)
    save("timeless", "cant_tell/unknown_time", at=None)
    save("failed", "not_read_yet/extraction_failed", queue=["failed"])
    save("failed by prefix", "not_read_yet/extraction_failed", queue=["failed: rate limit"])
    save("failed and more", "not_read_yet/extraction_failed", queue=["done", "pending", "failed"])
    for state in ("pending", "extracting", "skipped"):
        save(state, "not_read_yet/waiting", queue=[state])
    save("reopened", "not_read_yet/waiting", queue=["done", "pending"], facts=2, archived=1)
    save("waiting and odd", "not_read_yet/waiting", queue=["pending", "paused"])
    save("read past the clock", "not_read_yet/waiting", queue=[])
    here.extraction("read past the clock", "done", 1, LATER)
    here.memory("read past the clock", LATER)
    save("odd state", "cant_tell/unreadable_value", queue=["paused"], archived=1)
    save("odd count", "cant_tell/unreadable_value", facts="some")
    save("odd flag", "cant_tell/unreadable_value")
    here.memory("odd flag", archived="maybe")
    save("archived", "nothing/all_retired", archived=2, facts=2)
    for name, verdict, invalid_at in [
        ("invalid at the clock", "nothing/all_retired", ago()),
        ("invalid past the clock", "kept", LATER),
        ("invalid at a blank time", "kept", ""),
        ("invalid at no time", "cant_tell/unreadable_value", UNDATED),
        ("invalid at the zero time", "cant_tell/unreadable_value", "0001-01-01T00:00:00Z"),
    ]:
        save(name, verdict, facts=1)
        here.memory(name, invalid_at=invalid_at)
    save("unlinked", "cant_tell/unlinked_facts", facts=2)
    save("at the cut", "nothing/read_no_facts", at=CUT)
    save("at the clock", "nothing/read_no_facts", at=ago())
    save("uncounted", "nothing/read_no_facts", facts=None)
    save("read and bare", "nothing/read_no_facts", said=[])
    save("bare", "nothing/no_readable_messages", queue=[], said=[])
    save("machine talk", "nothing/no_readable_messages", queue=[], said=["system", "tool"])
    save("only scanned", "cant_tell/no_read_record", queue=[])
    save("past the clock", ABSENT, at=LATER)
    save("deleted", ABSENT, deleted_at=ago())
    save("deleted is zero", "nothing/read_no_facts", deleted_at=0)
    save("deleted is false", "nothing/read_no_facts", deleted_at="false")
    save("deleted is true", ABSENT, deleted_at="true")
    save("deleted at no time", "cant_tell/unreadable_value", deleted_at=UNDATED)
    save("kept, deleted at the zero time", "kept", live=1, deleted_at="0001-01-01T00:00:00Z")
    save("deleted past the clock", "nothing/read_no_facts", deleted_at=LATER)

    for name, label in {
        "three": (3, "3 memories kept"),
        "one": (1, "1 memory kept"),
        "began before": (2, "at least 2 memories kept"),
        "at the cut": (0, "nothing worth keeping"),
        "archived": (0, "kept, later removed"),
        "reopened": (None, "not read yet"),
        "before the cut": (None, "can't tell"),
    }.items():
        here.expect("save_label", name, label)


def _attempts(world):
    here = world.install("attempts").key_born_at_the_cut().scanned()
    failed, nothing = "not_read_yet/extraction_failed", "nothing/read_no_facts"
    for name, verdict, first, then, span in [
        ("made good", nothing, "failed", "done", None),
        ("taken up again", nothing, "extracting", "done", None),
        ("broke later", failed, "done", "failed", None),
        ("still tried", failed, "failed", "pending", None),
        ("another part", failed, "failed", "done", SCANNED),
    ]:
        here.save(name, verdict, at=ago(1), queue=[first])
        here.extraction(name, then, span_end=span)
    here.save("made good after the clock", failed, queue=["failed"])
    here.extraction("made good after the clock", "done", at=LATER)
    for name, verdict, error, live in [
        ("done with an error", "cant_tell/unreadable_value", "the model timed out", 0),
        ("done with none", nothing, "None", 0),
        ("an error left over", "kept", "the model timed out", 1),
    ]:
        here.save(name, verdict, queue=[], live=live)
        here.extraction(name, "done", live, error=error)
    here.save("marked failed", failed, queue=[], state="FAILED: 429")
    here.save("with an error", failed, queue=[], error="no reply")
    here.save("ok with an error", "cant_tell/unreadable_value", queue=[], state="ok", error="late")
    here.save("marked oddly", "cant_tell/unreadable_value", queue=[], state="throttled")
    here.save("marked done", "cant_tell/no_read_record", queue=[], state="ok")
    here.save("the queue knows better", nothing, state="failed", error="no reply")

    here = world.install("states of something else").key_born_at_the_cut().scanned()
    here.save("pinned", "cant_tell/no_read_record", queue=[], state="pinned")


def _watermark(world):
    here = world.install("watermark").key_born_at_the_cut().scanned(str(SCANNED))
    for name, verdict, number, role in [
        ("at the watermark", "nothing/read_no_facts", SCANNED, "user"),
        ("one past it", "not_read_yet/waiting", SCANNED + 1, "user"),
        ("a tool past it", "nothing/read_no_facts", SCANNED + 2, "tool"),
    ]:
        here.save(name, verdict)
        here.add("messages", id=number, save_id=name, role=role)
    here.save("never queued", "not_read_yet/waiting", queue=[], said=[], unscanned=["user"])
    here.save("queue fell behind", "cant_tell/no_read_record", span_end=here.message_count + 1)

    here = world.install("no watermark").key_born_at_the_cut()
    here.save("inside its span", "nothing/read_no_facts", span_end=here.message_count + 2)
    here.save("past its span", "cant_tell/no_read_record", span_end=here.message_count + 1)

    here.save("unknown to the queue", "cant_tell/no_read_record", queue=[])
    here.expect("save_counts", "unknown to the queue", (2, 1, None))

    here = world.install("torn watermark").key_born_at_the_cut().scanned("12x")
    here.save("maybe past it", "cant_tell/no_read_marker", unscanned=["user"])


def _messages(world):
    here = world.install("messages").key_born_at_the_cut().scanned()
    for said, messages, exchanges in [
        ("user assistant user assistant", 4, 2),
        ("user user assistant assistant", 4, 1),
        ("system user tool assistant", 4, 1),
        ("assistant user", 2, 0),
        ("user", 1, 0),
        ("", 0, 0),
    ]:
        here.save(f"[{said}]", said=said.split())
        here.expect("save_counts", f"[{said}]", (messages, exchanges, False))
    here.save("tail", unscanned=["user"])
    here.expect("save_counts", "tail", (3, 1, True))


def _sources(world):
    here = world.install("sources")
    for source, label in {
        "capture:web:chatgpt": "ChatGPT",
        "capture:web:claude": "Claude",
        "capture:web:characterai": "Character.AI",
        "capture:ide:claude-code": "Claude Code",
        "capture:web:newsite": "Browser capture",
        "capture:manual:chatgpt": "Saved by you",
        "openai-compat": "Your own API key",
        "workbench:x": "Another source",
        "email": "email",
        None: "Unknown source",
    }.items():
        here.save(str(source), source=source)
        here.expect("source_label", str(source), label)
    for number in range(2):  # One word alone might be a title.
        here.save(f"email {number}", source="email")


def _no_key(world):
    here = world.install("no key").scanned()
    here.memory(None)
    here.memory("")
    here.save("three", "cant_tell/no_key")  # another install has memories of this id
    here.save("undated", "cant_tell/no_key", at=UNDATED)
    here.save("failed", "cant_tell/no_key", queue=["failed"])
    here.save("a note points to it", "kept")
    here.memory("a note points to it", scope="note")
    world.install("no memories").scanned().save("three", "cant_tell/no_key")


def _leaks(world):
    here = world.install("leaky").key_born_at_the_cut().scanned()
    here.memory(None)
    here.save("uncounted", "cant_tell/key_unreliable", facts=None)
    here.save("counted", "nothing/read_no_facts")
    here.save("half counted", "cant_tell/key_unreliable")
    here.extraction("half counted", "done", None)
    here.save("half unlinked", "cant_tell/unlinked_facts", facts=2)
    here.extraction("half unlinked", "done", None)

    here = world.install("undated and keyless").scanned()
    here.memory(None, UNDATED, times=5)
    here.memory("another")
    here.save("uncounted", "cant_tell/key_unreliable", at=ago(25), facts=None)

    here = world.install("keys of another kind").scanned()
    here.memory("session 1", ago(40))
    here.save("uncounted", "cant_tell/key_unreliable", facts=None)
    here.save("counted", "nothing/read_no_facts")

    here = world.install("none as text").scanned()
    for spelling in ("NULL", "None", "nan"):
        here.memory(spelling, ago(40))
    here.save("first with the key", "kept", at=CUT, live=1)
    here.save("older", "cant_tell/before_key", at=ago(40))


def _no_markers(world):
    here = world.install("no markers")
    here.memory(None, ago(40))
    here.memory("one", CUT)
    here.save("one", "kept", queue=[], said=[])
    here.save("before the cut", "cant_tell/before_key", at=BEFORE, queue=[], said=[])
    here.save("bare", "cant_tell/no_read_marker", queue=[], said=[])
    here.expect("save_counts", "bare", (None, None, None))

    here = world.install("no messages").scanned()
    here.memory("another")
    here.save("bare", "cant_tell/no_read_record", queue=[], said=[])
