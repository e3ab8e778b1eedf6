"""The quirks of a Vodou install, through its preset."""

import json

import pytest

from lanewatch.demo.schema import PRIVATE, create_stores, fill
from support.builds import build
from support.planted.answers import answers
from support.planted.world import CUT, NOW, RECENT, ago
from support.projects import init, write

REGISTRIES = {
    "lanes.toml": '[lanes.memory]\nbudget = 100\n[lanes.hook_memory]\nbudget = "session"\n',
    "stacks.toml": (
        '[stacks.web]\nlanes_off = ["hook_memory"]\n[stacks.headless]\nlanes_on = ["hook_memory"]\n'
    ),
    "agent.ts": "log({ lane: 'memory' }, { lane: 'hook_memory' });\nsend({ lane: 'web' });\n",
}
BROWSER = "capture:web:chatgpt"
PROMPT, REPLY = ("user", PRIVATE), ("assistant", PRIVATE)
MADE_UP = ("assistant", f"(saved to Vodou memory from {PRIVATE})")
UNREAD = [("user", "1234567"), ("assistant", "[stream-aborted]"), ("tool", PRIVATE)]

# id: its source, scanned messages, later ones, states in the queue, (verdict, messages, exchanges)
SAVES = {
    "webcap:kept": (BROWSER, [PROMPT, REPLY], [], ["done"], ("kept", 2, 1)),
    "ide:empty": ("capture:ide:x", [PROMPT, REPLY], [], ["done"], ("read_no_facts", 2, 1)),
    "byok:app:1": ("openai-compat", [PROMPT], [], ["skipped"], ("waiting", 1, 0)),
    "manual:one": ("capture:manual:x", [PROMPT], [MADE_UP], ["done"], ("read_no_facts", 1, 0)),
    "oddly named": (BROWSER, [PROMPT], [], ["done", "failed:x"], ("extraction_failed", 1, 0)),
    "webcap:unread": (BROWSER, [], UNREAD, [], ("no_readable_messages", 3, 1)),
    "webcap:eight": (BROWSER, [], [("user", "12345678")], [], ("waiting", 1, 0)),
    "webcap:purged": (BROWSER, [], [], [], ("no_readable_messages", 0, 0)),
    "webcap:scanned": (BROWSER, [PROMPT], [], [], ("no_read_record", 1, 0)),
    "webcap:renamed": (BROWSER, [PROMPT], [], ["done"], ("before_key", 1, 0)),
    "webcap:deleted": (BROWSER, [PROMPT], [], ["done"], None),
    "webcap:a chat": ("web", [PROMPT], [], ["done"], None),
    "import:x:1": ("import:chatgpt", [PROMPT], [], ["done"], None),
}
CONVERSATIONS = {"webcap:renamed": {"created_at": ago(25)}, "webcap:deleted": {"deleted_at": CUT}}


def _captures():
    def messages(place):
        return [
            {"conversation_id": name, "role": role, "content": text, "created_at": ago(900)}
            for name, save in SAVES.items()
            for role, text in save[place]
        ]

    return {
        ("gateway", "gateway_conversations"): [
            {"id": name, "source": source, "title": PRIVATE, "created_at": RECENT}
            | {"updated_at": ago()}
            | CONVERSATIONS.get(name, {})
            for name, (source, *_) in SAVES.items()
        ],
        ("gateway", "gateway_messages"): messages(1) + messages(2),
        ("core", "metadata"): [
            {"key": "gateway_memory_last_id", "value": str(len(messages(1)))},
            {"key": "another_last_id", "value": "9999"},
        ],
        ("core", "extraction_queue"): [
            {"source": n, "conversation_id": name, "state": state, "last_error": PRIVATE}
            for name, save in SAVES.items()
            for n, state in enumerate(save[3])
        ],
        ("memory", "memory_chunks"): [
            {"scope": scope, "source_ref": key, "created_at": at, "text": PRIVATE}
            for scope, key, at in [
                (BROWSER, None, ago(40)),
                (BROWSER, "", ago(39)),
                (BROWSER, "webcap:kept", CUT),
                ("web", None, RECENT),
                ("doc:notes", None, RECENT),
            ]
        ],
    }


def _turns():
    def event(turn, seq, kind, lane=None, source="gateway", chars=0, **meta):
        row = {"turn_id": turn, "seq": seq, "at": RECENT, "kind": kind, "lane": lane}
        meta = json.dumps({"error": PRIVATE, **meta})
        return row | {"source": source, "chars": chars, "payload": PRIVATE, "meta": meta}

    def receipt(turn, *lanes):
        listed = json.dumps([{"lane": lane, "chars": 1} for lane in lanes])
        return {"turn_id": turn, "at": RECENT, "lanes": listed, "memory_ids": PRIVATE}

    return {
        ("core", "turn_events"): [
            event("mixed", 1, "inject", "hook_memory", "hook", 50),
            event("hook", 1, "inject", "hook_memory", "hook", 50),
            event("capture", 1, "user/message", source="capture"),
            event("mixed", 3, "turn/start", headless=True),
            event("mixed", 7, "inject", "memory", chars=400),
            event("mixed", 8, "turn/end"),
            event("mixed", 9, "turn/end"),
            event("claims a hook", 1, "turn/start"),
            event("claims a hook", 2, "turn/end"),
        ],
        ("core", "turn_receipts"): [
            receipt("mixed", "memory", "hook_memory"),
            receipt("claims a hook", "hook_memory"),
        ],
        ("gateway", "turn_events"): [event("stale", 1, "inject", "stale")],
    }


@pytest.fixture(scope="module")
def vodou(tmp_path_factory):
    root = tmp_path_factory.mktemp("vodou")
    fill(create_stores(root / "install"), _captures() | _turns())
    for name, content in REGISTRIES.items():
        write(root / "install" / name, content)
    project = init(root / "audit", "--vodou", root / "install").root
    return build(project, variables={"as_of": str(NOW)})


def test_saves(vodou):
    query = "select save_id, coalesce(reason, outcome), message_count, exchange_count"
    found = {row[0]: row[1:] for row in vodou.rows(f"{query} from capture_outcomes")}
    assert found == {name: save[-1] for name, save in SAVES.items() if save[-1]}


def test_only_captures_should_have_the_key(vodou):
    assert answers(vodou, "key")[None, "memory_source"] == "clean_cut"
    assert answers(vodou, "key_counts")[None, "memory_source"] == (CUT, 1, 2, 2)


def test_only_gateway_turns_have_receipts(vodou):
    assert dict(vodou.rows("select turn_id, status from turn_reconciliation")) == {
        "mixed": "match",
        "hook": "no_receipt_expected",
        "capture": "no_receipt_expected",
        "claims a hook": "gap",
    }


def test_a_hook_row_in_a_gateway_turn_belongs_to_the_hook(vodou):
    assert answers(vodou, "coverage") == {
        ("web", "memory"): "present",
        ("web", "hook_memory"): "off_by_design",
        ("headless", "memory"): "off_by_design",
        ("headless", "hook_memory"): "present",
    }


def test_the_stale_log_and_capture_transports_name_no_lane(vodou):
    assert answers(vodou, "lane") == {"memory": "live", "hook_memory": "live"}


def test_no_quirk_raises_an_alarm(vodou):
    assert answers(vodou, "finding") == {
        ("receipt_claim_not_logged", "hook_memory"): True,
        ("extraction_failed", BROWSER): False,
    }
    assert vodou.status == 0


def test_no_private_text_leaves_the_stores(vodou):
    files = [file for file in vodou.project.rglob("*") if file.is_file()]
    assert {"working.duckdb", "lanewatch.duckdb", "dbt.log"} <= {file.name for file in files}
    assert [file for file in files if PRIVATE.encode() in file.read_bytes()] == []
