"""What fills the prompts: for traces, for roles that only state sizes, and for a log."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lanewatch.inputs.traces.messages import as_sent, offered_tools
from support.projects import init, write
from support.published import lanewatch
from support.replay import ProjectReplay
from support.tracing import AS_OF, Audit, Turn, ask, result, sample, text

NOTE = "This customer prefers evening slots, and has a locker in Headingley."
FOUND = "It is on the van, third stop from now, with the driver from the north round."
TRACK = {"name": "track", "description": "Says where a parcel is."}
REFUND = {"name": "refund", "description": "Pays an order back, in full or in part, by its number."}
EARLIER = [text("user", "Do you ship to Leeds?"), text("assistant", "We do, on every weekday.")]
QUESTION = len("Where is my parcel?")


def size(definition):
    return len(json.dumps(definition, separators=(",", ":")))


def prompt(turn, *messages, tokens=100, more=None, **fields):
    attributes = {
        "gen_ai.input.messages": list(messages),
        "gen_ai.tool.definitions": [TRACK, REFUND],
        "gen_ai.usage.input_tokens": str(tokens),
    }
    turn.model(more=attributes | (more or {}), **fields)


def stories():
    whole = Turn("whole")
    whole.retrieval(NOTE)
    system = f"Be brief. {NOTE}"
    prompt(whole, *EARLIER, Turn.QUESTION, system=system, asks=[ask("track")])
    whole.tool(FOUND)
    prompt(whole, *EARLIER, Turn.QUESTION, ask("track"), result(FOUND), system=system)

    dropped = Turn("dropped")
    dropped.retrieval(NOTE)
    prompt(dropped, Turn.QUESTION)

    # Every step has the same id, as has a result of an earlier turn.
    long = Turn("long")
    messages = [EARLIER[0], ask("track"), result("An old answer."), EARLIER[1], Turn.QUESTION]
    for step in range(60):
        prompt(long, *messages, asks=[ask("track")])
        long.tool(f"Stop {step:05}")
        messages += [ask("track"), result(f"Stop {step:05}")]
    prompt(long, *messages)

    refused = Turn("refused")
    prompt(refused, Turn.QUESTION, status={"code": 2}, more={"gen_ai.output.messages": None})
    prompt(refused, Turn.QUESTION)
    prompt(refused, more={"gen_ai.input.messages": None, "gen_ai.system_instructions": None})

    stored = Turn("stored")
    prompt(stored, Turn.QUESTION, tokens=1000, more={"gen_ai.prompt.id": "p1"})

    hidden = Turn("hidden")
    hidden.span("chat", {"gen_ai.usage.input_tokens": "100"})
    return b"".join(turn.line() for turn in (whole, dropped, long, refused, stored, hidden))


def state_sizes(marts):
    """Three turns of one conversation, with two prompts each. The rules come back in the third."""

    def add(role, **row):
        table = marts.rows(
            "select schema_name || '.' || table_name FROM duckdb_tables() where table_name = ?",
            f"measured_trace_{role}",
        )[0][0]
        row |= {"store": "traces"}
        names, marks = ", ".join(row), ", ".join("?" * len(row))
        marts.con.execute(f"insert into {table} ({names}) values ({marks})", list(row.values()))

    for stack, tokens in (("stated", None), ("counted", 1000)):
        for turn in range(3):
            ids = {"turn_id": f"{stack}{turn}", "trace_id": f"{stack}{turn}"}
            at = [f"2026-11-17 10:{turn}{minute}" for minute in range(4)]
            add("turns", **ids, stack=stack, conversation_id="c", started_at=at[0], shows_asks=True)
            for step in (1, 3):
                call = {"model_call_id": step, "called_at": at[step], "input_tokens": tokens}
                add("model_calls", **ids, **call)
            offer = {"lane": "tool:idle", "is_offered": True, "definition_chars": 50}
            add("offers", turn_id=ids["turn_id"], **offer)
            calls = [("tool:read", at[2], 200), ("rules:A.md", at[0], 700 if turn else 500)]
            for lane, called_at, chars in calls[: 1 if turn == 1 else 2]:
                sizes = {"chars": 900, "delivered_chars": chars, "items_fetched": 1}
                add("calls", **ids, call_id=lane, lane=lane, called_at=called_at, **sizes)


@pytest.fixture(scope="module")
def marts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("costs")
    (folder / "traces").mkdir()
    (folder / "traces" / "all.jsonl").write_bytes(stories() + sample("langgraph.jsonl"))
    audit = Audit(folder)
    state_sizes(audit)
    return audit


def of(marts, stack, column="chars", mart="lane_costs"):
    return dict(marts.rows(f"select lane, {column} from {mart} where stack = ?", stack))


def test_each_character_of_a_prompt_is_counted_once_each_time_that_it_is_read(marts):
    assert of(marts, "whole") == {
        "system": 2 * len("Be brief. "),
        "retrieval:notes": 2 * len(NOTE),
        "history": 2 * len("Do you ship to Leeds?We do, on every weekday."),
        "tool:track": 2 * size(TRACK) + len(FOUND),
        "tool:refund": 2 * size(REFUND),
        None: 2 * QUESTION + len("track"),
    }
    assert of(marts, "whole", "calls")["tool:refund"] == 0
    assert sum(of(marts, "whole", "tokens").values()) == pytest.approx(200, abs=3)
    assert set(of(marts, "whole", "is_estimate and is_whole_prompt").values()) == {True}


def test_the_shares_of_every_stack_add_up_to_one(marts):
    sums = dict(marts.rows("select stack, sum(prompt_share)::double from lane_costs group by all"))
    assert {"cron", "web", "stated"} < sums.keys()
    assert sums == pytest.approx(dict.fromkeys(sums, 1))


def test_a_result_is_followed_through_a_long_run_whatever_its_id(marts):
    results = of(marts, "long", "chars - definition_chars")["tool:track"]
    assert results == len("Stop 00000") * sum(range(61))


def test_only_answered_and_recorded_prompts_count(marts):
    assert set(of(marts, "refused", "prompts").values()) == {1}
    assert of(marts, "refused")["tool:track"] == size(TRACK)
    assert of(marts, "hidden") == {}


def test_what_the_provider_holds_is_not_shared_out_over_the_lanes(marts):
    assert of(marts, "stored", "tokens")["tool:refund"] == round(size(REFUND) / 4)
    assert of(marts, "stored", "is_size_estimate")[None]


def test_what_was_dropped_adds_nothing_and_what_arrived_is_its_own_lanes(marts):
    assert of(marts, "dropped")["retrieval:notes"] == 0
    assert of(marts, "dropped", "additive_chars", "lane_usage")["retrieval:notes"] == 0
    assert of(marts, "whole", "additive_chars", "lane_usage") == {
        "system": len("Be brief. "),
        "retrieval:notes": len(NOTE),
        "tool:track": len(FOUND),
    }
    query = "select stack, sum(chars), sum(additive_chars) from lane_usage where lane = ?"
    memory = marts.rows(f"{query} group by all order by all", "retrieval:user_memory")
    assert [(stack, added / chars) for stack, chars, added in memory] == [("cron", 0), ("web", 1)]


def test_stated_sizes_count_for_as_long_as_they_stay_in_the_prompt(marts):
    lanes = {"tool:idle": 6 * 50, "tool:read": 3 * 200, "rules:A.md": 4 * 500 + 2 * 700}
    assert of(marts, "stated") == lanes | {None: None}
    assert set(of(marts, "stated", "is_whole_prompt or tokens is not null").values()) == {False}
    assert of(marts, "counted") == lanes | {None: 6 * 4000 - sum(lanes.values())}
    assert of(marts, "counted", "tokens")["tool:idle"] == 75


def test_explain_gives_a_lanes_cost_and_the_historys(marts):
    project = marts.publish().project
    said = lanewatch(project, "explain", "lane", "tool:refund").out
    assert f"of the prompts; {size(REFUND)} characters a prompt, or about" in said
    assert "never called" in said
    assert "45 characters a prompt" in lanewatch(project, "explain", "lane", "history").out


def test_a_log_gives_costs_from_its_sizes_and_tokens_and_its_findings_have_owners(tmp_path):
    rows = ["turn_id,at,lane,chars,tokens"]
    for turn, (chars, tokens) in enumerate([(300, 100), (600, "")]):
        lanes = [f"memory,{chars},{tokens}", "rules,50,10", "image,,25", "plan,,"]
        rows += [f"t{turn},2026-11-17T10:0{turn}:00Z,{lane}" for lane in lanes]
    write(tmp_path / "store" / "events.csv", "\n".join(rows))
    project = init(tmp_path / "audit", "--store", tmp_path / "store")
    write(project.root / "seeds" / "lanes.csv", "lane,budget\nmemory,1000\nrules,40")
    columns = "prompts, chars, tokens, is_estimate, is_size_estimate, unsized_uses, headroom"
    owners = {"*": "all of us", "r_les": "nobody", "rul*": "o'neill's team"}
    marts = ProjectReplay(project.root, {"as_of": AS_OF, "owners": owners})
    owned = dict(marts.rows("select rule, owner from findings"))
    assert (owned["lane_over_budget"], owned["undeclared_lane"]) == ("o'neill's team", "all of us")
    costs = marts.rows(
        f"select lane, prompt_share::double, {columns} from lane_costs order by lane"
    )
    assert costs == [
        ("image", pytest.approx(2 / 12), 2, 200, 50, False, True, 0, None),
        ("memory", 0.75, 2, 900, 300, True, False, 0, 400),
        ("plan", None, 2, None, None, False, False, 2, None),
        ("rules", pytest.approx(1 / 12), 2, 100, 20, False, False, 0, -10),
    ]


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.text('abc é\n"', min_size=1).map("Does {}".format), st.sampled_from([None, 2]))
def test_a_size_is_the_same_however_it_was_recorded(words, indent):
    tool = {"name": "track", "description": words, "parameters": {"type": "object"}}
    packed = tool | {"parameters": json.dumps(tool["parameters"], indent=indent)}
    forms = [[{"type": "function", "function": tool}], [packed], [json.dumps(tool, indent=indent)]]
    sizes = {offered_tools(form)["track"] for form in [*forms, json.dumps({"tools": [tool]})]}
    assert sizes == {len(json.dumps(tool, separators=(",", ":"), ensure_ascii=False))}
    assert offered_tools(["track", {"type": "function", "name": "a"}]) == {"track": None, "a": None}
    assert as_sent(words) == as_sent([{"type": "text", "text": words}]) == words
    assert json.loads(as_sent(tool)) == tool
