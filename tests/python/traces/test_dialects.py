"""One conversation and one result, in the shapes that frameworks give them."""

import json
import random

import pytest

from lanewatch.inputs.traces.conventions import Kind, kind_of
from lanewatch.inputs.traces.dialects import document, documents_in, returned
from lanewatch.inputs.traces.formats import flat, phoenix
from lanewatch.inputs.traces.messages import Ask, Voice, offered_tools, read_messages
from lanewatch.inputs.traces.trace import arrange
from lanewatch.inputs.traces.values import leaves

ROLES = {"system": "system", "human": "user", "ai": "assistant", "tool": "tool"}
CLASSES = {"system": "System", "human": "Human", "ai": "AI", "tool": "Tool"}
NOISE = {"response_metadata": {"model_name": "stub"}, "additional_kwargs": {}}
TRACK = {"type": "function", "function": {"name": "track", "parameters": {}}}


def serialised(kind, fields):
    path = ["langchain", "schema", "messages", f"{CLASSES[kind]}Message"]
    return {"lc": 1, "type": "constructor", "id": path, "kwargs": fields | NOISE}


SHAPES = [
    lambda kind, fields: serialised(kind, fields | {"type": kind}),
    serialised,
    lambda kind, fields: fields | NOISE | {"type": kind},
    lambda kind, fields: {"type": kind, "data": fields | NOISE | {"type": kind}},
    lambda kind, fields: fields | {"role": kind},
]


def conversation(chance):
    def words():
        return " ".join(chance.choices(["parcel", "depot", "Tuesday", "naïve", "42"], k=4))

    yield "system", {"content": words()}
    for number in range(chance.randint(1, 4)):
        yield "human", {"content": words()}
        if chance.random() < 0.5:
            call = {"id": f"c{number}", "name": "track", "args": {}, "type": "tool_call"}
            yield "ai", {"content": "", "tool_calls": [call]}
            yield "tool", {"content": words(), "tool_call_id": f"c{number}"}
        yield "ai", {"content": words()}


@pytest.mark.parametrize("shape", SHAPES)
def test_a_shape_changes_nothing_that_is_read(shape):
    for seed in range(40):
        messages = list(conversation(random.Random(seed)))
        plain = read_messages([fields | {"role": ROLES[kind]} for kind, fields in messages])
        assert plain.system
        assert plain.parts[-1].voice is Voice.MODEL
        shaped = {"messages": [[shape(*message) for message in messages]]}
        assert read_messages(json.dumps(shaped)) == plain


def test_no_value_breaks_a_reader():
    keys = ["type", "id", "kwargs", "data", "role", "content", "output", "raw_output", "tool_name"]
    keys += ["node", "tools", "documents", "blocks"]
    atoms = [None, 1, 0.5, True, "", "tool", "ai", "constructor", '[{"function":1}]', "two words"]
    chance = random.Random(1)

    def value(depth):
        if not depth or chance.random() < 0.3:
            return chance.choice(atoms)
        parts = {chance.choice(keys): value(depth - 1) for _ in range(chance.randint(0, 4))}
        return parts if chance.random() < 0.7 else list(parts.values())

    for _ in range(3000):
        given = value(3)
        texts = [*read_messages(given).all_texts(), *document(given)[0]]
        texts += [*leaves(returned(given)), *leaves(documents_in(given))]
        assert all(isinstance(text, str) for text in texts)


def test_a_definition_among_the_messages_is_an_offer_and_no_text():
    read = read_messages(
        [{"role": "user", "name": "ann", "content": "Hello"}, {"role": "tool", "content": TRACK}]
    )
    assert (read.all_texts(), list(offered_tools(read.definitions))) == (["Hello"], ["track"])


def generation(given, gave):
    fields = {"input": given, "output": gave, "model.parameters": {"temperature": 1}}
    attributes = {f"langfuse.observation.{key}": json.dumps(each) for key, each in fields.items()}
    attributes["langfuse.observation.type"] = "generation"
    [span] = flat.spans({"trace_id": "a1", "span_id": "b1", "attributes": attributes})
    return arrange({span.span_id: span}).models[0]


def test_only_a_response_of_the_provider_repeats_instructions_and_tools():
    answer = {"instructions": "Mix the flour.", "tools": [{"name": "whisk"}]}
    model = generation([{"role": "user", "content": answer}], answer)
    assert not model.offers
    assert not generation([{"role": "user", "content": "Hello"}], answer).prompt.system
    model = generation([{"role": "user", "content": "Hello"}], answer | {"object": "response"})
    assert (model.prompt.system, list(model.offers)) == (["Mix the flour."], ["whisk"])


def test_stored_input_is_seen_beside_other_parameters():
    assert generation({"input": "Hello", "previous_response_id": "r1"}, "Hi").has_stored_input
    assert not generation({"input": "Hello"}, "Hi").has_stored_input


@pytest.mark.parametrize("status", ["ERROR", "OK"])
def test_the_attempts_of_a_gateway_fail_with_the_call_around_them(status):
    shared = {"trace_id": "a1", "attributes": {"gen_ai.request.model": "m"}}
    records = [{"span_id": "1", "status": status}]
    records += [{"span_id": each, "parent_id": "1"} for each in "23"]
    spans = {span.span_id: span for each in records for span in flat.spans(shared | each)}
    assert [model.is_refused for model in arrange(spans).models] == [status == "ERROR"] * 2


def test_a_generation_is_read_once():
    generations = [[{"text": "It left.", "message": serialised("ai", {"content": "It left."})}]]
    assert generation("Hello", {"generations": generations}).said == ["It left."]


def test_parts_that_are_written_as_text():
    image = {"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}}
    parts = json.dumps([{"type": "text", "text": "What is this?"}, image])
    read = read_messages({"role": "user", "content": parts})
    assert (read.texts, read.has_unseen_part) == (["What is this?"], True)
    pasted = json.dumps([{"type": "note", "name": "Ann"}])
    assert read_messages({"role": "user", "content": pasted}).texts == [pasted]


def test_asks_that_are_written_as_text():
    content = json.dumps([{"function": {"name": "track"}, "id": "c1"}])
    read = read_messages({"role": "assistant", "content": content})
    assert (read.asks, read.texts) == ([Ask("c1", "track")], [])


@pytest.mark.parametrize(
    "recorded",
    [
        "It left.",
        {"output": "It left."},
        {"output": "It left.", "kwargs": {"tags": ["seq:step:1"]}},
        {"blocks": [{"text": "It left."}], "tool_name": "t", "raw_input": "x", "raw_output": "y"},
    ],
)
def test_an_envelope_is_no_part_of_a_result(recorded):
    assert leaves(returned(json.dumps(recorded))) == ["It left."]


def test_a_field_named_output_beside_others_is_no_envelope():
    assert leaves(returned({"output": "It left.", "code": 3})) == ["It left.", "3"]


@pytest.mark.parametrize(
    ("recorded", "texts"),
    [
        ({"output": [{"page_content": "It left."}]}, [["It left."]]),
        ({"documents": [{"lc": 1, "kwargs": {"page_content": "It left."}}]}, [["It left."]]),
        ([{"node": {"text": "It left."}, "score": 0.5}], [["It left."]]),
        ([[{"page_content": "It left."}, 0.5]], [["It left."]]),
        ({"hits": [{"text": "It left."}], "took": 3}, [["It left."]]),
        ("Retrieved three chunks from the index", [[]]),
        ("It left.", [["It left."]]),
        (["doc-1", "<NodeWithScore(node=TextNode(id_=1), score=0.3)>"], [[], []]),
    ],
)
def test_the_text_of_documents(recorded, texts):
    assert [document(each)[0] for each in documents_in(json.dumps(recorded))] == texts


@pytest.mark.parametrize("cut", ['[{"content": "It left the', "[Document(page_content='It left"])
def test_a_list_that_was_cut_is_no_document(cut):
    assert documents_in(cut) == cut


@pytest.mark.parametrize(
    ("name", "attributes", "kind"),
    [
        (
            "n",
            {"langsmith.span.kind": "retriever", "gen_ai.operation.name": "embeddings"},
            "retrieval",
        ),
        ("n", {"langsmith.span.kind": "prompt", "gen_ai.operation.name": "chat"}, "other"),
        ("n", {"gen_ai.operation.name": "chain", "gen_ai.request.model": "m"}, "other"),
        ("n", {"gen_ai.request.model": "amazon.titan-embed-text-v2"}, "other"),
        ("n", {"gen_ai.request.model": "amazon.nova-pro"}, "model"),
        ("n", {"gen_ai.operation.name": "vector_db_retrieve"}, "retrieval"),
        ("VectorIndexRetriever.task", {"traceloop.span.kind": "task"}, "retrieval"),
        ("RetrieverQueryEngine.task", {"traceloop.span.kind": "task"}, "other"),
        ("OpenAI._prepare_chat_with_tools", {"openinference.span.kind": "LLM"}, "other"),
        ("vectorstore_search", {"mlflow.spanType": "MEMORY"}, "memory"),
        ("save_facts", {"mlflow.spanType": "MEMORY"}, "memory_write"),
    ],
)
def test_a_span_that_is_not_what_its_type_says(name, attributes, kind):
    assert kind_of(name, attributes) is Kind(kind)


def phoenix_spans(attributes, project="shop"):
    row = {"trace_id": "a1", "span_id": "b1", "span_kind": "LLM", "events": None}
    return list(phoenix.spans(row | {"project": project, "attributes": json.dumps(attributes)}))


@pytest.mark.parametrize(("messages", "is_cut"), [(20, False), (63, True), (80, False)])
def test_a_span_in_phoenix_is_cut_only_at_the_limit(messages, is_cut):
    message = {"message": {"role": "user", "content": "Hello"}}
    attributes = {"llm": {"input_messages": [message] * messages}, "vector": [0.5] * 300}
    assert phoenix_spans(attributes)[0].has_lost_attributes is is_cut


def test_the_experiments_of_phoenix_are_not_production():
    assert not phoenix_spans({}, "Experiment-" + "0f" * 12)
    assert phoenix_spans({}, "Experiment-checkout")
