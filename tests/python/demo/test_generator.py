"""The synthetic installs hold what the docs say of them, and nothing else that is wrong."""

import json
import shutil
import sqlite3
import tomllib
from contextlib import closing

import pytest

from benchmark import baseline
from benchmark.generate import append_day, generate
from lanewatch.demo import STAMP, ensure_demo
from lanewatch.demo.schema import PRIVATE, Stores, create_stores
from lanewatch.errors import LanewatchError
from lanewatch.project.package import package_dir

TREE = package_dir() / "demo"
LANES = {
    lane["name"]: lane for lane in tomllib.loads((TREE / "lanes.toml").read_text("utf-8"))["lane"]
}
IN_WEEK = "at > '2026-08-23 12:00:00' and at <= '2026-08-30 12:00:00'"
CUT = "2026-08-18 03:59:20"
DEAD = {"hook_intent", "lenses", "rolling_summary"}
RECEIPT_ONLY = {"skill", "automation"}
UNEXERCISED = {"page_context", "doc_attach", "api_tool", "api_message"}
TOKEN_LANES = {"memory", "tool_results"}


def connect(stores):
    connection = sqlite3.connect(stores.core)
    connection.execute("attach ? as memory", [str(stores.memory)])
    connection.execute("attach ? as gateway", [str(stores.gateway)])
    return closing(connection)


def column(db, query):
    return [value for (value,) in db.execute(query)]


def lanes_by_turn(db, query):
    return {turn: set(json.loads(lanes)) for turn, lanes in db.execute(query)}


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    return ensure_demo(tmp_path_factory.mktemp("demo"))


@pytest.fixture
def db(demo):
    with connect(demo) as connection:
        yield connection


@pytest.fixture
def root(demo, tmp_path):
    return shutil.copytree(demo.core.parent, tmp_path / "copy")


def test_nine_lanes_are_silent_and_the_gateway_logs_seventeen(db):
    logged = column(db, "select distinct lane from turn_events where kind = 'inject'")
    this_week = column(
        db, f"select count(distinct lane) from turn_events where source = 'gateway' and {IN_WEEK}"
    )
    assert len(LANES) == 27
    assert set(logged) == set(LANES) - DEAD - RECEIPT_ONLY - UNEXERCISED
    assert this_week == [17]


def test_the_hook_logs_one_lane_270_times_in_the_week(db):
    rows = db.execute(f"""
        select lane, count(*), max(conversation_id like 'gateway-%') from turn_events
        where source = 'hook' and kind = 'inject' and {IN_WEEK} group by lane
    """)
    assert rows.fetchall() == [("hook_memory", 270, 1)]


def test_receipts_differ_from_the_log_only_as_declared_or_waived(db):
    logged = lanes_by_turn(
        db,
        """select turn_id, json_group_array(lane) filter (where kind = 'inject') from turn_events
           group by turn_id
           having max(source = 'gateway' and kind = 'turn/start') and max(kind = 'turn/end')""",
    )
    shown = lanes_by_turn(
        db,
        """select turn_id, json_group_array(json_extract(value, '$.lane'))
           from turn_receipts, json_each(lanes) group by turn_id""",
    )
    assert all(lanes <= shown[turn] for turn, lanes in logged.items())
    extra = set().union(*(shown[turn] - lanes for turn, lanes in logged.items()))
    assert extra == RECEIPT_ONLY | {"hook_memory"}
    assert not DEAD & set().union(*shown.values())


def test_no_turn_is_over_budget(db):
    largest = db.execute("""
        select lane, max(chars) from (
            select lane, sum(chars) as chars from turn_events where kind = 'inject'
            group by turn_id, lane
        ) group by lane
    """)
    capped = {lane: chars for lane, chars in largest if isinstance(LANES[lane]["budget"], int)}
    assert len(capped) == 9
    for lane, chars in capped.items():
        assert chars / (4 if lane in TOKEN_LANES else 1) <= LANES[lane]["budget"], lane


def test_the_key_has_a_clean_cut(db):
    eras = db.execute(f"""
        select created_at >= '{CUT}', coalesce(source_ref, '') <> '', count(*) from memory_chunks
        where scope like 'capture:%' group by 1, 2
    """)
    assert eras.fetchall() == [(0, 0, 8263), (1, 1, 2008)]
    assert column(db, "select min(created_at) from memory_chunks where source_ref <> ''") == [CUT]


def test_only_five_roleplay_chats_were_read_and_kept_nothing(db):
    empty = db.execute(f"""
        select saves.source, count(*)
        from gateway_conversations as saves
        join extraction_queue on conversation_id = saves.id and state = 'done'
        where saves.created_at >= '{CUT}'
          and (saves.source like 'capture:%' or saves.source = 'openai-compat')
          and saves.id not in (
            select source_ref from memory_chunks
            where source_ref <> '' and not archived and invalid_at is null
          )
        group by 1
    """)
    assert empty.fetchall() == [("capture:web:characterai", 5)]


def test_unread_saves_are_all_recent(db):
    waiting_since = column(
        db,
        """select created_at from gateway_conversations
           where id not in (select conversation_id from extraction_queue where state = 'done')""",
    )
    assert len(waiting_since) == 6
    assert min(waiting_since) > "2026-08-29 12:00:00"


@pytest.mark.parametrize(
    ("table", "columns"),
    [
        ("turn_events", ["payload", "json_extract(meta, '$.error')"]),
        ("turn_receipts", ["memory_ids"]),
        ("extraction_queue", ["last_error"]),
        ("gateway_conversations", ["title", "sender_name", "source_url"]),
        ("gateway_messages", ["content", "sender_label"]),
        ("memory_chunks", ["text", "legacy_text", "source_url"]),
    ],
)
def test_all_user_text_is_marked(db, table, columns):
    for name in columns:
        assert column(db, f"select min(instr({name}, '{PRIVATE}') > 0) from {table}") == [1], name


def test_stores_are_in_wal_mode(db):
    for store in ("main", "memory", "gateway"):
        assert column(db, f"pragma {store}.journal_mode") == ["wal"]


def test_one_source_file_names_the_hooks_lane():
    code = [file for file in TREE.rglob("*") if file.is_file() and file.suffix != ".toml"]
    assert [file.name for file in code if b"hook_memory" in file.read_bytes()] == ["hook.rs"]
    assert all((TREE / lane["injector"]).is_file() for lane in LANES.values())


def test_the_demo_is_the_same_every_time(demo, tmp_path):
    again = ensure_demo(tmp_path)
    assert [store.read_bytes() for store in again] == [store.read_bytes() for store in demo]


def test_current_stores_are_left_alone(root):
    (root / "memory.db").write_bytes(b"edited")
    assert ensure_demo(root).memory.read_bytes() == b"edited"


@pytest.mark.parametrize("stamp", [b"", b"another version"])
def test_unfinished_or_outdated_stores_are_replaced(demo, root, stamp):
    (root / STAMP).write_bytes(stamp)
    (root / "memory.db").write_bytes(b"old")
    (root / "memory.db-wal").write_bytes(b"old")
    assert ensure_demo(root).memory.read_bytes() == demo.memory.read_bytes()
    assert not (root / "memory.db-wal").exists()


def test_a_deleted_store_is_written_again(demo, root):
    (root / "memory.db").unlink()
    assert ensure_demo(root).memory.read_bytes() == demo.memory.read_bytes()


def test_a_real_install_is_never_overwritten(tmp_path):
    core = create_stores(tmp_path).core
    before = core.read_bytes()
    with pytest.raises(LanewatchError, match=r"vodou-core\.db is not the demo's"):
        ensure_demo(tmp_path)
    assert core.read_bytes() == before


def test_a_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(LanewatchError, match="cannot be written to"):
        ensure_demo(tmp_path / "file" / "demo")


@pytest.fixture(scope="module")
def generated(tmp_path_factory):
    return generate(tmp_path_factory.mktemp("generated"), 90_000)


@pytest.fixture
def install(generated, tmp_path):
    return shutil.copytree(generated.core.parent, tmp_path / "install")


@pytest.mark.parametrize(
    ("table", "share"),
    [
        ("turn_events", 1),
        ("turn_receipts", 0.07),
        ("gateway_conversations", 0.01),
        ("gateway_messages", 0.1),
        ("memory_chunks", 0.04),
    ],
)
def test_the_benchmark_has_a_busy_installs_proportions(generated, table, share):
    with connect(generated) as db:
        assert column(db, f"select count(*) from {table}") == [pytest.approx(90_000 * share, 0.05)]


def test_an_appended_day_follows_the_others(generated, install):
    assert str(append_day(install)) == "2026-08-31 12:00:00"
    with connect(generated) as before, connect(Stores.under(install)) as after:
        (last,) = column(before, "select max(id) from turn_events")
        added = column(after, f"select at from turn_events where id > {last}")
        watermark = column(after, "select value + 0 from metadata where key like '%last_id'")
        assert watermark == column(after, "select max(id) from gateway_messages")
    assert len(added) == pytest.approx(1000, 0.2)
    assert "2026-08-30 12:00:00" <= min(added) <= max(added) <= "2026-08-31 12:00:00"


def test_the_baseline_finds_a_planted_gap_each_way(install):
    def answers():
        return {answer.question: answer.rows for answer in baseline.ask(install)}

    healthy = answers()
    with connect(Stores.under(install)) as db, db:
        db.execute("""
            update turn_events set lane = 'renamed'
            where id = (select min(id) from turn_events where lane = 'user_text')
        """)
    planted = answers()
    assert healthy["silent lanes"] == 9
    assert healthy["in the log, not on a receipt"] == 0
    for question in ("in the log, not on a receipt", "on a receipt, not in the log"):
        assert planted[question] == healthy[question] + 1


def test_the_benchmark_refuses_a_folder_in_use(install):
    with pytest.raises(LanewatchError, match="is not empty"):
        generate(install, 1000)
