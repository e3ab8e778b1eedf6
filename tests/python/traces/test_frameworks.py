"""What real frameworks and tracing servers wrote, against what their stub model received."""

import json
from datetime import datetime

import pytest

from support.projects import write
from support.tracing import DATA, Audit, sample

TRUTH = json.loads((DATA / "truth.json").read_bytes())
SWITCHES = {
    "pydantic-ai.jsonl": "include_content",
    "langgraph.jsonl": "OPENINFERENCE_HIDE",
    "openai-agents.jsonl": "trace_include_sensitive_data",
    "strands.jsonl": "gen_ai_unredacted_attributes",
    "vercel-ai.jsonl": "recordInputs",
    "phoenix.db": "OPENINFERENCE_HIDE",
    "mlflow.db": "inputs and outputs",
}


def expected(lane, stacks):
    """Of the calls with content off, only whether they failed can be known."""

    def total(key):
        return sum(TRUTH[lane][stack].get(key, 0) for stack in stacks)

    calls, failed, empty = total("calls"), total("errors"), total("calls_with_zero_documents")
    reached = total("results_reached_model") + total("documents_reached_model")
    hidden = 0 if failed else total("calls_with_content_off")
    last = max(filter(None, (TRUTH[lane][stack]["last_call"] for stack in stacks)), default=None)
    return {
        "turns_offered": total("turns_offered"),
        "calls": calls,
        "failed": failed,
        "empty": empty,
        "reached": reached and reached - hidden,
        "dropped": calls - failed - empty - reached,
        "hidden": hidden,
        "last": last and datetime.fromisoformat(last.removesuffix("Z")),
    }


@pytest.mark.parametrize("name", SWITCHES)
def test_every_count_is_true_or_unknown(tmp_path, name):
    write(tmp_path / "traces" / name, sample(name))
    audit = Audit(tmp_path)
    stacks = (
        {"default": ["web", "cron"]} if name == "phoenix.db" else {"web": ["web"], "cron": ["cron"]}
    )
    found = audit.rows(
        "select stack, lane, turns_offered, turns_offers_unknown, calls, failed_calls, empty_calls,"
        " reached_calls, partly_calls, dropped_calls, unknown_calls,"
        " date_trunc('minute', last_called_at) from lane_delivery"
    )
    shows_offers = name != "openai-agents.jsonl"
    truths = {(stack, lane): expected(lane, of) for stack, of in stacks.items() for lane in TRUTH}
    assert {row[:2] for row in found} == {
        key
        for key, true in truths.items()
        if true["calls"] or (shows_offers and true["turns_offered"])
    }
    for stack, lane, offered, unsure, *counts, last in found:
        true = truths[stack, lane]
        # With content off, OpenInference still shows that there were no documents.
        hidden = (
            0 if true["empty"] and name in ("langgraph.jsonl", "phoenix.db") else true["hidden"]
        )
        empty = true["empty"] and true["empty"] - hidden
        assert counts == [
            *(true["calls"], true["failed"], empty, true["reached"], 0, true["dropped"], hidden)
        ], (stack, lane)
        assert last == true["last"]
        if shows_offers and lane.startswith("tool:"):
            assert unsure == ((name, stack) == ("vercel-ai.jsonl", "web"))
            assert offered <= true["turns_offered"] <= offered + unsure
        else:
            assert offered is None

    assert not audit.findings("traces_not_understood")
    assert audit.rows(
        "select spans_missed, reason, remedy from trace_coverage"
        " where aspect = 'prompts' and spans_missed > 0 and contains(remedy, ?)",
        SWITCHES[name],
    )[0][:2] == (2, "content_off")
    assert audit.rows("select count(*) from turn_reconciliation") == [(32,)]
    unused = audit.rows("select lane, status from lane_liveness where status <> 'live'")
    assert unused == ([("tool:refund_order", "unexercised")] if shows_offers else [])


def test_the_attribute_limit_hides_the_prompt_and_drops_nothing(tmp_path):
    write(tmp_path / "traces", sample("langgraph-attribute-limit.jsonl"))
    assert {lane: found for (_, lane), (found,) in Audit(tmp_path).deliveries().items()} == {
        "retrieval:faq_index": "empty",
        "retrieval:kb_docs": "cant_tell/attributes_dropped",
        "retrieval:user_memory": "cant_tell/attributes_dropped",
        "tool:fetch_weather": "reached",
        "tool:lookup_order": "reached",
    }


UNCLEAR, LEFT_OUT, BLANKED = "cant_tell/unclear_match", "dropped/left_out", "dropped/blanked"
NOT_REACHED = {
    "documents base64": UNCLEAR,
    "documents trimmed": "partly/cut",
    "documents trimmed hard": UNCLEAR,
    "documents first only": "partly",
    "documents summarised": UNCLEAR,
    "documents summarised apart": UNCLEAR,
    "documents left out": LEFT_OUT,
    "result trimmed": "partly/cut",
    "result summarised": UNCLEAR,
    "result compacted": UNCLEAR,
    "result blanked": BLANKED,
    "result cleared": BLANKED,
    "result removed": LEFT_OUT,
    "parallel calls, one removed": LEFT_OUT,
    "repeated ids, one removed": LEFT_OUT,
}


@pytest.mark.parametrize("name", ["pydantic-ai", "langgraph", "openai-agents"])
def test_an_application_that_changes_what_it_fetched(tmp_path, name):
    write(tmp_path / "traces", sample(f"stories/{name}.jsonl"))
    deliveries = Audit(tmp_path).deliveries()
    stories = {story for story, _ in deliveries}
    assert len(stories) >= 31
    others = [
        (story, verdict)
        for (story, _), verdicts in deliveries.items()
        for verdict in verdicts
        if verdict != "reached"
    ]
    assert sorted(others) == sorted(each for each in NOT_REACHED.items() if each[0] in stories)
    assert deliveries["sub-agent", "tool:ledger"] == ["reached"]


@pytest.mark.parametrize(
    ("name", "memory", "model_calls"),
    [
        ("llamaindex", "retrieval:VectorIndexRetriever.aretrieve", 50),
        ("langfuse-sdk", "retrieval:customer_memory", 36),
    ],
)
def test_a_memory_that_one_stack_leaves_out(tmp_path, name, memory, model_calls):
    write(tmp_path / "traces", sample(f"{name}.jsonl"))
    audit = Audit(tmp_path)
    deliveries = audit.deliveries()
    assert list(audit.findings("lane_not_delivered")) == [f"cron/{memory}"]
    assert set(deliveries["web", memory]) == set(deliveries["cron", "tool:lookup_order"])
    assert deliveries["web", "tool:lookup_order"] == ["reached"] * 2
    assert deliveries["web", "tool:track_parcel"] == ["failed"] * 2
    assert audit.rows(
        "select sum(spans_shown), sum(spans_missed) from trace_coverage where aspect = 'prompts'"
    ) == [(model_calls, 0)]
    unused = audit.rows("select lane from lane_liveness where status = 'unexercised'")
    assert unused == [("tool:cancel_subscription",)]
