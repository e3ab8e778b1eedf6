"""Each row of the delivery table, and each trap that could make a false `dropped`, as one stack."""

import json

import pytest

from support.mutants import mutants
from support.projects import write
from support.tracing import Audit, Turn, ask, result, text

GAVE = "The parcel left the northern depot on Tuesday and arrives before noon."
NOTE = "Prefers deliveries to the neighbour at number twelve, never on weekends."
OTHER = "Invoices are sent quarterly by registered mail to the finance office."
LEFT_OUT, UNCLEAR = "dropped/left_out", "cant_tell/unclear_match"
OFF, CUT = "cant_tell/content_off", "cant_tell/attributes_dropped"
NO_LATER, TORN = "cant_tell/no_later_model_call", "cant_tell/incomplete_trace"
UNSEEN, BLANKED, REFUSED = "cant_tell/unseen_input", "dropped/blanked", "dropped/refused"
ERROR = {"status": {"code": 2}, "more": {"gen_ai.output.messages": None}}
SHORT, MAIN, GARBLED = "partly/cut", "partly/main_text", "dropped/garbled"
PAGE = " ".join(f"Line {n} of the handbook is about shelf {n * 7}." for n in range(40))
ROWS = [{"unit": n, "state": ("on loan", "in stock")[n % 2]} for n in range(100, 160)]
MODEL, ITEMS = "int_lanewatch__deliveries", "int_lanewatch__found_items"
CASES = {}


def case(*verdicts, lane="tool:track"):
    def add(plant):
        CASES[plant.__name__] = plant, lane, list(verdicts)

    return add


def of_notes(*verdicts):
    return case(*verdicts, lane="retrieval:notes")


def called(turn, gave=GAVE, **fields):
    turn.model(asks=[ask("track")])
    return turn.tool(gave, **fields)


@case("failed")
def an_error_with_its_text_in_the_prompt(turn):
    called(turn, status={"code": 2})
    turn.model(result(GAVE))


@case("empty", "empty", "empty", "empty")
def nothing_in_four_spellings(turn):
    for nothing in ("", "null", [], {"hits": []}):
        called(turn, nothing)
    turn.model()


@case("reached", "reached")
def zero_and_false_are_something(turn):
    for gave in ("0", "false"):
        called(turn, gave)
        turn.model(result(gave))


@case("reached")
def known_by_its_id_alone(turn):
    called(turn, None)
    turn.model(result(GAVE))


@case(OFF)
def no_result_and_nothing_under_its_id(turn):
    called(turn, None)
    turn.model(result(""))


@case(OFF)
def redacted_in_the_prompt_only(turn):
    called(turn)
    turn.model(result("[REDACTED]"), droppedAttributesCount=0)


@case(OFF)
def one_input_hidden_and_one_cut(turn):
    called(turn)
    turn.model(system="__REDACTED__")
    turn.model(droppedAttributesCount=3)


@case(OFF)
def only_the_last_message_is_recorded(turn):
    called(turn)
    turn.model(system="", more={"gen_ai.input.messages": [result(OTHER, "c2")]})


@case("reached")
def found_in_spite_of_the_limit(turn):
    called(turn)
    turn.model(result(GAVE), droppedAttributesCount=3)


@case(CUT)
def a_limit_on_length(turn):
    called(turn)
    turn.model(more={"gen_ai.input.messages": json.dumps([text("user", OTHER * 3)])[:171]})


@of_notes(CUT)
def a_short_limit_on_length(turn):
    turn.retrieval(NOTE)
    cut = {"gen_ai.system_instructions": '[{"content": "Be b', "story.note": "eighteen letters.."}
    turn.model(
        more=cut | {"gen_ai.input.messages": '[{"role": "user"}]', "gen_ai.output.messages": None}
    )


@case(CUT)
def events_were_dropped(turn):
    called(turn)
    turn.model(droppedEventsCount=1)


@case(NO_LATER)
def the_run_ends_with_it(turn):
    called(turn)


@case(NO_LATER)
def only_a_sub_agent_runs_later(turn):
    called(turn)
    turn.model(parent=turn.tool(OTHER, "delegate", "c2"))


@case("reached")
def all_at_the_same_instant(turn):
    called(turn)
    turn.model(result(GAVE))
    for span in turn.spans:
        span["startTimeUnixNano"] = span["endTimeUnixNano"] = turn.clock


@case("reached")
def the_tool_has_a_fast_clock(turn):
    span = called(turn)
    span["endTimeUnixNano"] += 15 * 10**6
    turn.model(result(GAVE))
    turn.model()
    turn.model()


@case(TORN)
def the_model_call_that_got_it_was_sampled_away(turn):
    called(turn)
    turn.tool(OTHER, "invoices", "c2")
    turn.model(result(OTHER, "c2"))


@case(TORN)
def a_span_has_lost_its_parent(turn):
    called(turn)
    turn.span("POST", {}, parentSpanId="f" * 16)
    turn.model(result(GAVE[:40]))


@case(TORN)
def a_span_has_lost_its_kind(turn):
    called(turn)
    turn.span("unknown", {}, droppedAttributesCount=40)
    turn.model()


@case(LEFT_OUT)
def the_agent_has_a_remote_parent(turn):
    turn.root["parentSpanId"] = "e" * 16
    called(turn)
    turn.model()


@case(LEFT_OUT)
def an_older_result_has_its_id(turn):
    turn.model(ask("track"), result(OTHER), asks=[ask("track")])
    turn.tool(GAVE)
    turn.model(ask("track"), result(OTHER))


@case(UNCLEAR)
def an_older_result_has_its_text(turn):
    turn.model(result(GAVE, "c0"), asks=[ask("track")])
    turn.tool(GAVE)
    turn.model(result(GAVE, "c0"))


@case(LEFT_OUT)
def the_system_prompt_tells_the_time(turn):
    turn.model(system="It is 10:41.", asks=[ask("track")])
    turn.tool(GAVE)
    turn.model(system="It is 10:42.")


@case("dropped/blanked")
def blanked(turn):
    called(turn)
    turn.model(result("[output omitted to save space]"))


@case(UNCLEAR)
def a_count_that_sounds_like_a_placeholder(turn):
    called(turn, {"status": "removed", "parcels": ["A-17", "B-40"]})
    turn.model(result("Two removed."))


def sent_as(name, gave, sent, verdict):
    def plant(turn):
        called(turn, gave)
        turn.model(result(sent))

    CASES[name] = plant, "tool:track", [verdict]


HITS = [{"text": NOTE, "score": 0.93}, {"text": OTHER, "score": 0.71}]
PROMISES, QUOTED = "1. [object Promise]\n2. [object Promise]", "It printed [object Object] twice."
sent_as("no envelope", {"request": "7f3a9", "took_ms": 12, "text": PAGE}, PAGE, MAIN)
sent_as("no scores", HITS, f"{NOTE}\n{OTHER}", "reached")
sent_as("no metadata", f"[Document(metadata={{'source': 'a.md'}}, text='{PAGE}')]", PAGE, MAIN)
sent_as("its head", PAGE, PAGE[:700], SHORT)
sent_as("both ends", PAGE, f"{PAGE[:400]} [snip] {PAGE[-400:]}", SHORT)
sent_as("its first rows", ROWS, ROWS[:20], SHORT)
sent_as("cut in a row", ROWS, json.dumps(ROWS)[:900], SHORT)
sent_as("a few words less", PAGE, PAGE[:-30], "partly")
sent_as("a JavaScript object", {"note": NOTE}, "[object Object]", GARBLED)
sent_as("a Python object", GAVE, "Result: <shop.Parcel object at 0x7f3a2c1d9e50>", GARBLED)
sent_as("garbled by the tool", PROMISES, PROMISES, GARBLED)
sent_as("one field garbled", HITS, f"{NOTE} From [object Object]", "partly/garbled")
sent_as("cut and garbled", PAGE, f"{PAGE[:700]} [object Object]", "partly/garbled")
sent_as("an object quoted", QUOTED, QUOTED, "reached")


def tokens(count):
    return {"gen_ai.usage.input_tokens": count}


def cut_to_a_round_length(turn, tokens_gained):
    turn.model(asks=[ask("track")], more=tokens(20))
    turn.tool(PAGE)
    turn.model(text("user", PAGE[:1024]), more=tokens(20 + tokens_gained))


@case(SHORT)
def the_model_read_no_more_than_was_recorded(turn):
    cut_to_a_round_length(turn, 260)


@case(CUT)
def a_count_of_tokens_that_cannot_be_true(turn):
    cut_to_a_round_length(turn, 1)


@case(CUT)
def the_model_read_what_the_recorder_cut(turn):
    turn.model(asks=[ask("track")], more=tokens(20))
    turn.tool(PAGE)
    turn.model(result(PAGE[:777]), more=tokens(20 + len(PAGE) // 4))


@case(OFF)
def cut_beside_an_input_that_is_withheld(turn):
    cut_to_a_round_length(turn, 260)
    turn.model(system="__REDACTED__")


@of_notes(GARBLED)
def documents_joined_as_objects(turn):
    turn.retrieval(NOTE, OTHER)
    turn.model(system="You know this: [object Object],[object Object]")


@case(TORN)
def an_object_in_a_torn_trace(turn):
    called(turn)
    turn.span("POST", {}, parentSpanId="f" * 16)
    turn.model(result("[object Object]"))


@of_notes(SHORT)
def each_document_is_cut(turn):
    turn.retrieval(PAGE, NOTE)
    turn.model(system=f"{PAGE[:300]}\n{NOTE}")


@case("failed")
def a_message_that_declares_an_error(turn):
    called(turn, {"type": "tool", "content": "Locked.", "tool_call_id": "c1", "status": "error"})
    turn.model(result("Locked."))


@case("failed", "empty/write", lane="memory_write:profile")
def writes_to_a_memory(turn):
    turn.span("upsert_memory", {"gen_ai.memory.store.id": "profile"}, status={"code": 2})
    turn.span("create_memory", {"gen_ai.memory.store.id": "profile"})


@case("reached", "failed", "reached", "failed", lane="tool:web_search")
def tools_that_the_provider_runs(turn):
    used = {"type": "server_tool_use", "id": "s1", "name": "web_search"}
    refusal = {"tool_use_id": "s1", "content": {"error_code": "max_uses_exceeded"}}
    for parts in (
        [used | {"type": "server_tool_call", "server_tool_call": {"type": "web_search_call"}}],
        [used, refusal],
        [{"type": "web_search_call", "id": "w1", "status": "completed"}],
        [{"type": "web_search_call", "id": "w1", "status": "failed"}],
    ):
        turn.model(asks=[{"role": "assistant", "parts": parts}])


def stated(verdict, columns):
    """A call of which a log states these things, and shows no prompt."""

    def plant(turn):
        called(turn)
        STATED[turn.trace_id] = columns

    CASES[f"stated {len(CASES)}"] = plant, "tool:track", [verdict]


STATED = {}
stated("reached", "delivered_chars = chars")
stated("reached", "is_cut_short = false, chars = null")
stated(SHORT, "delivered_chars = 20")
stated(SHORT, "is_cut_short = true, is_caller_error = true")
stated("reached/caller_error", "is_cut_short = false, is_caller_error = true")
stated("empty/declined", "is_declined = true, is_failed = true")
stated("empty/blocked", "is_declined = true, is_caller_error = true")
stated("empty/write", "is_write = true, items_fetched = 0")
stated("empty", "is_cut_short = true, items_fetched = 0")


@case("partly")
def some_of_its_fields(turn):
    called(turn, {"where": "northern depot", "note": NOTE})
    turn.model(result({"where": "northern depot"}))


@case("reached")
def printed_here_and_serialised_there(turn):
    gave = {"where": "northern depot", "late": False, "note": None}
    called(turn, repr(gave))
    turn.model(result(gave))


@case("reached")
def recorded_by_two_layers(turn):
    turn.tool(GAVE, parent=called(turn, None))
    outer = turn.span("chat", {})
    turn.model(result(GAVE), parent=outer)


@of_notes(LEFT_OUT)
def documents_left_out(turn):
    turn.retrieval(NOTE, OTHER)
    turn.model()


@of_notes("cant_tell/nothing_to_match")
def ids_and_scores_alone(turn):
    turn.retrieval({"id": "note-1", "score": 0.9})
    turn.span("POST", {}, parentSpanId="f" * 16)
    turn.model()


@of_notes(NO_LATER)
def ids_alone_and_no_model(turn):
    turn.retrieval({"id": "note-1"})


@of_notes(CUT)
def a_cut_list_and_no_model(turn):
    turn.retrieval(NOTE, droppedAttributesCount=9)


@of_notes("partly")
def one_quoted_and_one_summarised(turn):
    turn.retrieval(NOTE, OTHER)
    turn.model(system=f"{OTHER}\nNeighbour takes deliveries, not weekends.")


@of_notes(UNCLEAR)
def its_metadata_is_sent_instead(turn):
    turn.retrieval({"content": NOTE, "metadata": {"answer": "Ring bell B twice"}})
    turn.model(system="Ring bell B twice")


@of_notes(OFF)
def sent_as_an_attachment(turn):
    turn.retrieval(NOTE)
    turn.model({"role": "user", "parts": [{"type": "blob", "content": "JVBERi0="}]})


@of_notes(OFF)
def fetched_inside_the_model_call(turn):
    turn.retrieval(NOTE, parent=turn.model())
    turn.model()


@of_notes("reached")
def fetched_by_a_tool(turn):
    turn.retrieval(NOTE, parent=called(turn, [NOTE]))
    turn.model(result([NOTE]))


@of_notes(UNCLEAR)
def digested_by_a_tool(turn):
    turn.retrieval(NOTE, parent=called(turn, "Leave it next door."))
    turn.model(result("Leave it next door."))


@of_notes("reached")
def handed_to_a_sub_agent(turn):
    turn.retrieval(NOTE)
    turn.model(system=NOTE, parent=called(turn))
    turn.model(result(GAVE))


@of_notes("reached")
def handed_to_the_second_agent_of_the_trace(turn):
    turn.root["attributes"] = []
    turn.retrieval(NOTE)
    turn.model(parent=turn.span("invoke_agent", {}))
    turn.model(system=NOTE, parent=turn.span("invoke_agent", {}))


@of_notes("reached")
def written_without_spaces(turn):
    turn.retrieval("荷物は平日の午前中に隣の家へ届けてください。")
    turn.model(system=json.dumps("参考：荷物は平日の午前中に隣の家へ届けてください。"))


@case("reached", lane="memory:profile")
def a_search_of_a_memory(turn):
    records = {"gen_ai.memory.store.id": "profile", "gen_ai.memory.records": [{"content": NOTE}]}
    turn.span("update_memory", records)
    turn.span("search_memory", records)
    turn.model(system=NOTE)


@case(OFF)
def a_value_nested_too_deeply(turn):
    called(turn, "[" * 700 + "]" * 700)
    turn.model()


@case("failed", "failed", "failed", "reached", "reached")
def a_result_that_declares_an_error_and_one_about_errors(turn):
    for gave in (
        {"content": [{"type": "text", "text": "The store is locked."}], "isError": True},
        "meta=None content=[TextContent(type='text', text='Locked.')] isError=True",
        {"status": "error", "error_message": "The store is locked."},
        {"status": "error", "parcel": "A-17"},
        {"content": [{"type": "text", "text": '{"isError": true} was logged'}], "isError": False},
    ):
        called(turn, gave)
        turn.model(result(gave))


@case("reached")
def one_of_the_two_forms_of_an_mcp_result(turn):
    data = {"parcels": 2, "where": "northern depot"}
    content = [{"type": "text", "text": json.dumps(data)}]
    called(turn, {"content": content, "structuredContent": data})
    turn.model(result(content))


@case("reached")
def under_another_id_with_a_number_twice(turn):
    gave = {"parcels": 2, "days": 2, "where": "northern depot"}
    called(turn, gave)
    turn.model(result(gave, "renamed"))


@case(UNCLEAR)
def its_sign_is_lost(turn):
    called(turn, {"balance": -250})
    turn.model(result("250"))


@case(UNCLEAR)
def other_words_that_begin_alike(turn):
    called(turn, "The parcel left the depot")
    turn.model(result("The parcel could not be found"))


@case(UNCLEAR, UNCLEAR, UNCLEAR)
def a_small_result_put_into_words(turn):
    for words in ("The address was removed.", "The address was erased.", "[done]"):
        called(turn, {"ok": True, "rows": 1})
        turn.model(result(words))


@case(BLANKED)
def a_small_result_blanked(turn):
    called(turn, {"ok": True})
    turn.model(result(""))


@case(UNCLEAR)
def a_small_result_that_may_be_there_by_chance(turn):
    called(turn, "42")
    turn.model(text("user", "42"))


@case(UNCLEAR)
def one_field_in_brackets(turn):
    called(turn, {"count": 3, "note": NOTE})
    turn.model(result("[3 hits]"))


@case(BLANKED, BLANKED, BLANKED)
def blanked_in_other_ways(turn):
    for note in ("[Ergebnis gelöscht]", "", "null"):
        called(turn)
        turn.model(result(note))


@case(BLANKED, BLANKED, BLANKED)
def one_notice_for_long_results_of_any_size(turn):
    for size in (2, 3, 4):
        called(turn, f"{GAVE} " * size)
        turn.model(result("Trop long."))


@case(UNCLEAR, UNCLEAR, UNCLEAR)
def a_digest_of_each_long_result(turn):
    for size, digest in enumerate(("Soon.", "Late.", "Lost."), 2):
        called(turn, f"{GAVE} " * size)
        turn.model(result(digest))


@case(REFUSED)
def only_a_refused_call_held_it(turn):
    called(turn)
    turn.model(result(GAVE), **ERROR)
    turn.model(result(""))


@of_notes(REFUSED)
def only_a_refused_call_held_the_documents(turn):
    turn.retrieval(NOTE)
    turn.model(system=NOTE, **ERROR)


@case("reached")
def refused_and_then_answered(turn):
    called(turn)
    turn.model(result(GAVE), **ERROR)
    turn.model(result(GAVE))


@case("reached", "reached")
def answered_before_the_stream_broke(turn):
    for more in ({}, {"gen_ai.output.messages": None, "gen_ai.usage.output_tokens": 7}):
        called(turn)
        turn.model(result(GAVE), status={"code": 2}, more=more)


@case(UNCLEAR)
def refused_and_then_summarised(turn):
    called(turn)
    turn.model(result(GAVE), **ERROR)
    turn.model(result("Due this morning."))


@of_notes(UNSEEN, UNSEEN, UNSEEN, LEFT_OUT)
def the_provider_holds_a_part_of_the_input(turn):
    turn.root["attributes"] = []
    for more in (
        {"gen_ai.request.previous_response.id": "resp_1"},
        {"llm.invocation_parameters": {"prompt": {"id": "pmpt_1"}}},
        {"openai.api.type": "responses", "gen_ai.conversation.id": "conv_1"},
        {"llm.invocation_parameters": {"conversation": None, "tools": [{"conversation": "a"}]}},
    ):
        turn.retrieval(NOTE)
        turn.model(more=more, parent=turn.span("invoke_agent", {}))


@of_notes(UNSEEN)
def the_instrumentation_omits_search_results(turn):
    turn.retrieval(NOTE)
    turn.model()
    scope = b'"scope": {"name": "opentelemetry.instrumentation.genai.anthropic"}, "spans"'
    line = turn.line().replace(b'"spans"', scope)
    turn.line = lambda: line


@case(BLANKED)
def blanked_in_a_conversation_that_the_provider_holds(turn):
    called(turn)
    turn.model(result(""), more={"gen_ai.request.previous_response.id": "resp_1"})


@case(UNSEEN)
def more_tokens_and_nothing_new(turn):
    turn.model(asks=[ask("track")], more={"gen_ai.usage.input_tokens": 98})
    turn.tool(GAVE)
    turn.model(more={"gen_ai.usage.input_tokens": 164})


@case(LEFT_OUT)
def more_tokens_for_the_request_alone(turn):
    turn.model(asks=[ask("track")], more={"gen_ai.usage.input_tokens": 98})
    turn.tool(GAVE)
    turn.model(ask("track"), more={"gen_ai.usage.input_tokens": 120})


@of_notes(UNSEEN)
def time_for_a_model_call_that_has_no_span(turn):
    turn.retrieval(NOTE)
    turn.clock += 7 * 10**9
    turn.model(system="Write a title.")


@case(LEFT_OUT)
def a_wait_for_approval_inside_one_run(turn):
    called(turn)
    turn.clock += 7 * 10**9
    turn.model()


def after_a_title(turn, seconds, output=None, **fields):
    turn.retrieval(NOTE)
    turn.model(asks=[text("assistant", "A parcel question")], **fields)
    turn.root["endTimeUnixNano"] += int(seconds * 10**9)
    if output:
        turn.root["attributes"].append({"key": "output.value", "value": {"stringValue": output}})


@of_notes(UNSEEN)
def time_for_a_model_call_at_the_end(turn):
    after_a_title(turn, 5)


@of_notes(UNSEEN)
def an_answer_that_no_traced_call_wrote(turn):
    after_a_title(turn, 0.8, "It will be left next door.", offers=["track"])


@of_notes(LEFT_OUT)
def an_answer_that_no_model_had_time_to_write(turn):
    after_a_title(turn, 0.01, "It will be left next door.")


@of_notes(LEFT_OUT)
def slow_work_after_the_traced_answer(turn):
    after_a_title(turn, 5, '{"answer": "A parcel question", "saved": true}')


@of_notes(LEFT_OUT)
def slow_work_with_no_sign_of_a_helper(turn):
    after_a_title(turn, 5, more={"gen_ai.output.messages": None})


@of_notes(LEFT_OUT)
def slow_work_after_a_call_with_tools(turn):
    after_a_title(turn, 5, offers=["track"])


@of_notes(UNSEEN, UNSEEN, LEFT_OUT, LEFT_OUT)
def a_prompt_that_ends_in_a_word(turn):
    turn.root["attributes"] = []
    for ending, count in (("and th", None), ("and th", 300), ("and th", 78), ("and so on.", 300)):
        turn.retrieval(NOTE)
        system = "Be kind. " * 33 + ending
        turn.model(system=system, more=tokens(count), parent=turn.span("invoke_agent", {}))


def with_tokens(turn, system, counts):
    turn.root["attributes"] = []
    for number, count in enumerate(counts):
        turn.retrieval(NOTE + " Thanks again." * 20 * number)
        turn.model(system=system, more=tokens(count), parent=turn.span("invoke_agent", {}))


@of_notes(UNSEEN, UNSEEN, UNSEEN)
def tokens_that_grow_with_the_documents(turn):
    with_tokens(turn, "Be brief.", (30, 100, 170))


@of_notes(LEFT_OUT, LEFT_OUT, LEFT_OUT)
def spare_tokens_that_stay_the_same(turn):
    with_tokens(turn, "Be kind. " * 33 + "and brief", (900, 901, 900))


@of_notes(UNSEEN)
def more_model_calls_than_are_searched(turn):
    turn.retrieval(NOTE)
    for _ in range(50):
        turn.model()
    turn.model(system=NOTE)


@of_notes(CUT, CUT, CUT, UNSEEN, UNSEEN, LEFT_OUT, LEFT_OUT, LEFT_OUT)
def prompts_of_several_lengths(turn):
    turn.root["attributes"] = []
    rules = "Be kind. " * 1000
    for system in (
        *(rules[:8192], rules[:4000], "é" + rules[:2045], f"{rules[:777]}...", rules[:256]),
        *(rules[:999] + ".", rules[:1000] + ".", rules[:8189] + "."),
    ):
        turn.retrieval(NOTE)
        turn.model(system=system, parent=turn.span("invoke_agent", {}))


@of_notes(CUT)
def two_values_cut_to_one_length(turn):
    turn.retrieval(NOTE)
    turn.model(text("user", "Why? " * 18), system="Be kind. " * 10)


@of_notes("partly")
def trimmed_without_spaces(turn):
    turn.retrieval("荷物は平日の午前中に隣の家へ届けてください。週末は不在なので受け取れません。")
    turn.model(system="荷物は平日の午前中に隣の家へ届けてください。")


@of_notes(LEFT_OUT)
def left_out_without_spaces(turn):
    turn.retrieval("荷物は平日の午前中に隣の家へ届けてください。")
    turn.model(system="あなたは丁寧な案内係です。短く答えてください。")


@of_notes(UNCLEAR)
def too_short_to_be_told_from_chance(turn):
    turn.retrieval("Very brief", NOTE)
    turn.model(text("assistant", "Very brief, yes."), text("user", "Go on."))


@of_notes(UNCLEAR)
def a_like_sentence_in_the_question(turn):
    turn.retrieval(NOTE)
    turn.model(text("user", "Remember, neighbour number twelve signs for us."))


@of_notes(LEFT_OUT)
def a_like_sentence_in_a_result_of_an_earlier_turn(turn):
    turn.retrieval(NOTE)
    earlier = result("Neighbour number twelve signed for it.")
    turn.model(ask("track"), earlier, text("assistant", "It came."), text("user", "And now?"))


@of_notes(LEFT_OUT, UNCLEAR)
def a_like_first_message_that_was_answered_or_only_acknowledged(turn):
    turn.root["attributes"] = []
    for reply in (f"{GAVE} {OTHER}", "Understood."):
        turn.retrieval(NOTE)
        said = [text("user", "Neighbour number twelve signs."), text("assistant", reply)]
        more = {"gen_ai.input.messages": [*said, turn.QUESTION]}
        turn.model(more=more, parent=turn.span("invoke_agent", {}))


def notes(stack, systems):
    """A turn for each system prompt or message, with documents of as many sizes."""
    for number, system in enumerate(systems):
        turn = Turn(stack, hours_ago=9 - number)
        turn.retrieval(NOTE + " Thanks again." * number)
        if isinstance(system, str):
            turn.model(system=system)
        else:
            turn.model(system)
        yield turn


SERIES = {
    "fixed prompt": (["Help with deliveries on weekends."] * 3, LEFT_OUT),
    "changing prompt": ([f"Help with deliveries on weekends{'!' * n}" for n in range(3)], UNCLEAR),
    "a date and a name": (
        [f"Today is {day}." for day in ("Monday, Al", "Friday, Bo", "Sunday, Eve")],
        LEFT_OUT,
    ),
    "translated": (
        ["Beim Nachbarn abgeben, bitte niemals samstags.", "Nebenan.", "Zum Nachbarn."],
        UNCLEAR,
    ),
    "translated in a message": (
        [text("user", "Nebenan abgeben." + " Danke sehr." * n) for n in range(3)],
        UNCLEAR,
    ),
    "other questions": ([text("user", "Well? " * n) for n in (9, 1, 5)], LEFT_OUT),
    "one summary of them all": (["Neighbour takes deliveries, not weekends."] * 3, UNCLEAR),
    "a fixed label and key": (
        [f"Key {'Qk' * 40}\nNote: do not ever be rude to them."] * 3,
        LEFT_OUT,
    ),
    "mostly summaries": (
        ["Neighbour takes deliveries, not weekends."] * 3 + ["Next door."],
        UNCLEAR,
    ),
}
EXPECTED = {(name, lane): verdicts for name, (_, lane, verdicts) in CASES.items()} | {
    (name, "retrieval:notes"): [verdict] * len(systems)
    for name, (systems, verdict) in SERIES.items()
}


@pytest.fixture(scope="module")
def audit(tmp_path_factory):
    turns = [turn for name, (systems, _) in SERIES.items() for turn in notes(name, systems)]
    for name, (plant, _, _) in CASES.items():
        turns.append(Turn(name))
        plant(turns[-1])
    folder = tmp_path_factory.mktemp("delivery")
    write(folder / "traces", b"".join(turn.line() for turn in turns))
    audit = Audit(folder)
    for trace_id, columns in STATED.items():
        audit.state("trace_calls", columns, f"trace_id = '{trace_id}'")
    return audit


@pytest.fixture(scope="module")
def deliveries(audit):
    return audit.deliveries()


@pytest.mark.parametrize("key", EXPECTED, ids=lambda key: key[0])
def test_case(deliveries, key):
    assert deliveries[key] == EXPECTED[key]


def test_the_cases_cover_the_vocabulary(audit):
    words = audit.rows(
        "select concat_ws('/', status, reason) from vocabulary where topic = 'delivery'"
    )
    assert {word for (word,) in words} == {each for found in EXPECTED.values() for each in found}


def test_a_count_that_cannot_be_known_is_null(audit):
    counts = "select stack, (items_fetched, items_delivered, chars) from lane_calls"
    found = dict(audit.rows(counts))
    assert found["documents_left_out"] == (2, 0, len(NOTE + OTHER))
    assert found["one_quoted_and_one_summarised"] == (2, None, len(NOTE + OTHER))
    assert found["ids_and_scores_alone"] == (1, None, None)
    assert found["known_by_its_id_alone"] == (1, 1, None)
    assert found["an_error_with_its_text_in_the_prompt"] == (None, None, None)


def test_the_amount_lost(audit):
    lost = dict(audit.rows("select stack, lost_chars from lane_calls"))
    assert lost["documents_left_out"] == len(NOTE + OTHER)
    assert lost["redacted_in_the_prompt_only"] is None
    assert lost["its head"] == pytest.approx(len(PAGE) - 700, rel=0.1)
    rest = sum(len(f"{row['unit']}{row['state']}") for row in ROWS[20:])
    assert lost["its first rows"] == pytest.approx(rest, rel=0.1)


def survivors(audit, model, result, change=""):
    """The mutants of the `case` that gives `result` which change no delivery."""
    for name, sql in mutants(audit.sql_of(model), result).items():
        if not name.startswith(change):
            continue
        with audit.changed(model, sql, "lane_calls"):
            found = audit.deliveries()
        if all(found[key] == verdicts for key, verdicts in EXPECTED.items()):
            yield name


def test_dropping_or_swapping_a_branch_fails_a_case(audit):
    # No call can meet both conditions of either pair.
    assert set(survivors(audit, MODEL, "partly")) == {
        "swap reached/caller_error, dropped/garbled",
        "swap partly/cut #3, partly/main_text",
    }


def test_dropping_a_branch_of_an_item_s_class_fails_a_case(audit):
    # The branch for a recorded class has the next test.
    assert set(survivors(audit, ITEMS, "faint", "drop")) == {"drop items"}


@pytest.mark.parametrize(
    ("recorded", "verdict"),
    [
        ("whole", "reached"),
        ("part", "partly"),
        ("unclear", UNCLEAR),
        ("faint", UNCLEAR),
        ("no_text", "cant_tell/nothing_to_match"),
        ("blanked", BLANKED),
        ("none", LEFT_OUT),
        (None, UNCLEAR),
    ],
)
def test_an_item_without_counts_keeps_its_recorded_class(audit, recorded, verdict):
    name = "stg_lanewatch__trace_matches"
    kept = f"""
        select trace_id, call_id, item, nullif('{recorded}', 'None') as recorded_class
        from ({audit.sql_of(name)})
        union all by name (select * from ({audit.sql_of(name)}) limit 0)
    """
    with audit.changed(name, kept, "lane_calls"):
        assert audit.deliveries()["documents_left_out", "retrieval:notes"] == [verdict]
