"""What the traces could not show is said, and no lane is blamed for it."""

import json
from datetime import datetime, timedelta

import pytest

from lanewatch.project.package import macro_value
from support.projects import write
from support.tracing import AS_OF, Audit, Turn, ask, result, text

GAVE = "The parcel left the northern depot on Tuesday."
UNTYPED = {"gen_ai.operation.name": None}
NO_MODEL_CALLS, NO_TOOL_CALLS = "Its model calls cannot be read", "Its tool calls cannot be read"


def with_tool(turn, *, is_traced=True):
    turn.model(offers=["track"], asks=[ask("track")])
    if is_traced:
        turn.tool(GAVE)
    turn.model(result(GAVE), offers=["track"])


def alone(attributes, name="step"):
    def story(turn):
        turn.span("", UNTYPED | attributes, name=name)
        turn.spans.remove(turn.root)

    return story


def with_search(attributes, name, *, is_in_tool=False):
    def story(turn):
        turn.span("", UNTYPED | attributes, turn.tool(GAVE) if is_in_tool else None, name=name)
        turn.model(result(GAVE)) if is_in_tool else turn.model()

    return story


def untyped_tool(turn):
    turn.model(offers=["track"], asks=[ask("track")])
    turn.span("", UNTYPED | {"langfuse.observation.output": GAVE}, name="track")
    turn.model(result(GAVE), offers=["track"])


def own_result(turn):
    turn.span("execute_tool", {"gen_ai.tool.name": "track", "acme.output": GAVE})
    turn.model(result(GAVE))


SEARCH = {"input.value": "parcel", "output.value": [GAVE]}
WARNED = {
    "only an agent": (lambda turn: None, NO_MODEL_CALLS),
    "only tools": (lambda turn: turn.tool(GAVE), NO_MODEL_CALLS),
    "own convention": (alone({"acme.usage.output_tokens": "9"}), NO_MODEL_CALLS),
    "only http": (alone({"url.full": "https://llm.example/v1/chat/completions"}), NO_MODEL_CALLS),
    "untraced tools": (lambda turn: with_tool(turn, is_traced=False), NO_TOOL_CALLS),
    "untyped search": (with_search(SEARCH, "retrieve_notes"), "Its retrievals cannot be read"),
    "vector store": (with_search({"db.system": "chroma"}, "chroma.query"), "Its retrievals"),
    "own result": (own_result, "Its results cannot be read"),
}
QUIET = {
    "healthy": with_tool,
    "untyped tool": untyped_tool,
    "structured output": lambda turn: turn.model(offers=["answer"], asks=[ask("answer")]),
    "content off": lambda turn: turn.span("chat", {}),
    "search in a tool": with_search(SEARCH, "retrieve_notes", is_in_tool=True),
    "template": with_search(SEARCH | {"output.value": "You are helpful."}, "retrieve-prompt"),
    "customer": with_search(SEARCH | {"output.value": [{"id": "c1"}]}, "Customer.retrieve"),
    "web service": alone({"url.full": "https://shop.example/cart"}, "retrieve cart"),
    "indexer": alone({"openinference.span.kind": "EMBEDDING", "llm.model_name": "m"}),
}


def history():
    for stack, story in ({stack: story for stack, (story, _) in WARNED.items()} | QUIET).items():
        story(turn := Turn(stack))
        yield turn
    for stack, untraced in {
        "upgraded": range(10),
        "hiccup": range(9),
        "mended": range(3, 30),
    }.items():
        for hour in range(30):
            with_tool(turn := Turn(stack, hour + 1), is_traced=hour not in untraced)
            yield turn


@pytest.fixture(scope="module")
def audit(tmp_path_factory):
    folder = tmp_path_factory.mktemp("coverage")
    write(folder / "traces", b"".join(turn.line() for turn in history()))
    return Audit(folder)


def test_calls_that_were_not_understood_give_no_clean_result(audit):
    found = audit.findings("traces_not_understood")
    assert found.keys() == {*WARNED, "upgraded"}
    for stack, (_, words) in WARNED.items():
        assert words in found[stack], stack
    assert f"{NO_TOOL_CALLS} any more: they are not traced, in 10 traces" in found["upgraded"]


def test_each_aspect_is_counted(audit):
    assert audit.rows(
        "select aspect, spans_shown, spans_missed, reason from trace_coverage"
        " where stack = 'hiccup' order by aspect"
    ) == [
        ("conversations", 0, 30, "not_recorded"),
        ("model_calls", 60, 0, None),
        ("offers", 60, 0, None),
        ("prompts", 60, 0, None),
        ("results", 21, 0, None),
        ("tokens", 0, 60, "not_recorded"),
        ("tool_calls", 21, 9, "no_span"),
    ]
    assert not audit.rows("from trace_coverage where stack in ('web service', 'indexer')")


def test_a_plain_span_that_answers_an_ask_is_a_tool(audit):
    assert audit.deliveries()["untyped tool", "tool:track"] == ["reached"]


def test_a_store_of_which_nothing_was_understood(tmp_path):
    WARNED["own convention"][0](turn := Turn("shop"))
    write(tmp_path / "traces", turn.line())
    assert NO_MODEL_CALLS in Audit(tmp_path).findings("traces_not_understood")["shop"]


@pytest.mark.parametrize("lane_kind", ["retrieval", "hook"])
def test_a_lane_that_a_version_would_not_show_is_not_blamed(tmp_path, lane_kind):
    turns = [Turn("shop", hour, "2" if hour < 100 else "1") for hour in range(1, 600, 3)]
    for turn in turns:
        if turn.resource["service.version"] == "1":
            turn.retrieval(GAVE)
        turn.model(text("user", GAVE))
    write(tmp_path / "traces", b"".join(turn.line() for turn in turns))
    required = "stack,lane\nshop,retrieval:notes\nshop,retrieval:manuals"
    write(tmp_path / "audit" / "seeds" / "required_lanes.csv", required)
    audit = Audit(tmp_path, declared=["system", "retrieval:notes", "retrieval:manuals"])
    [(schema,)] = audit.con.execute(
        "select schema_name from duckdb_tables() where table_name = 'measured_trace_aspects'"
    ).fetchall()
    audit.con.execute(
        f"update {schema}.measured_trace_aspects set lane_kind = ?"
        " where version = '2' and aspect = 'tokens'",
        [lane_kind],
    )
    is_blamed = lane_kind == "hook"
    blamed = audit.rows(
        "select lane from findings where rule in ('required_lane_missing', 'lane_went_quiet')"
    )
    assert (("retrieval:notes",) in blamed) is is_blamed
    assert audit.rows(
        "select status from stack_lane_coverage where lane = 'retrieval:manuals'"
    ) == [("missing" if is_blamed else "cant_tell",)]


def observations(trace, *, kinds, has_content=True):
    """A turn in Langfuse's export, which was filtered to some kinds."""
    start = datetime.fromisoformat(AS_OF) - timedelta(hours=trace)
    prompt = {"messages": [{"role": "user", "content": "Hello"}], "tools": [{"name": "track"}]}
    content = {
        "AGENT": {},
        "RETRIEVER": {"input": "parcel", "output": [{"content": GAVE}]},
        "GENERATION": {"input": prompt, "output": {"role": "assistant", "content": "Done."}},
    }
    for place, kind in enumerate(content):
        row = {"id": f"{trace}-{kind}", "traceId": f"t{trace}", "type": kind, "name": "notes"}
        row |= {"startTime": f"{start + timedelta(milliseconds=place)}", "environment": "shop"}
        row |= {"parentObservationId": f"{trace}-AGENT" if place else None}
        if kind in kinds:
            yield json.dumps(row | (content[kind] if has_content else {})) + "\n"


def export(folder, **options):
    lines = (line for trace in range(1, 6) for line in observations(trace, **options))
    write(folder / "traces", "".join(lines))
    return Audit(folder)


def test_a_whole_export_gives_negative_verdicts(tmp_path):
    audit = export(tmp_path, kinds=["AGENT", "RETRIEVER", "GENERATION"])
    assert audit.deliveries() == {("shop", "retrieval:notes"): ["dropped/left_out"] * 5}
    assert ("tool:track", "unexercised") in audit.rows("select lane, status from lane_liveness")


def test_spans_that_were_filtered_out_leave_no_lane_unexercised(tmp_path):
    audit = export(tmp_path, kinds=["GENERATION"])
    assert audit.rows("select lane, status, reason from lane_liveness") == [
        ("tool:track", "cant_tell", "uninstrumented")
    ]
    assert "Export whole traces" in audit.findings("traces_not_understood")["shop"]


def test_content_that_was_left_out_drops_nothing_and_names_its_field(tmp_path):
    audit = export(tmp_path, kinds=["AGENT", "RETRIEVER", "GENERATION"], has_content=False)
    assert list(audit.deliveries().values()) == [["cant_tell/content_off"] * 5]
    assert audit.rows(
        "select aspect from trace_coverage"
        " where reason = 'not_exported' and remedy like '%fields=core,basic,io%' order by 1"
    ) == [("prompts",), ("results",)]


def test_every_remedy_is_for_a_gap_and_can_be_reached():
    remedies = macro_value("trace_remedies")
    assert {gap for gap, *_ in remedies} <= macro_value("trace_gaps").keys()
    for place, (gap, aspect, recorder, _) in enumerate(remedies):
        assert not any(
            earlier[0] == gap and earlier[1] in (None, aspect) and earlier[2] in (None, recorder)
            for earlier in remedies[:place]
        )
