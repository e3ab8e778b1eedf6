import pytest

from lanewatch.errors import LanewatchError
from support.projects import init, sqlite_store, write

EVENTS = "events(lane, at)"
SAVES = "saves(id, saved_at)"
MEMORIES = "memories(created_at, source_id)"


@pytest.fixture
def inputs(tmp_path):
    def inputs(tables, *maps):
        store = sqlite_store(tmp_path / "Agent é.db", *tables)
        options = [f"--map={option}" for option in maps]
        return init(tmp_path / "audit", "--store", store, *options).vars["lanewatch_inputs"]

    return inputs


def test_names_are_recognised_in_any_case(inputs):
    columns = {"lane": "Lane", "at": "Created At", "source": "entry_path"}
    assert inputs(['Prompt_Parts(Lane, "Created At", entry_path, body)', "other(x)"]) == {
        "events": {"store": "agent_e", "table": "Prompt_Parts", "columns": columns}
    }


@pytest.mark.parametrize(
    ("table", "maps"), [("run_7(lane, at)", []), ("run_7(part, at)", ["events.lane=part"])]
)
def test_a_lone_table_of_lanes_is_the_log_under_any_name(inputs, table, maps):
    assert inputs([table], *maps)["events"]["table"] == "run_7"


def test_map_names_tables_columns_and_values(inputs):
    maps = ("events=LOG", "events.at=no", "events.id=", "events.kind.inject=ctx, 007")
    events = inputs(['log(id, lane, "no", kind)'], *maps)["events"]
    assert events["columns"] == {"id": None, "lane": "lane", "at": "no", "kind": "kind"}
    assert events["values"] == {"kind": {"inject": ["ctx", "007"]}}


def test_a_mapped_column_gets_no_second_meaning_by_its_name(inputs):
    columns = inputs(["events(source, at)"], "events.lane=source")["events"]["columns"]
    assert columns == {"lane": "source", "at": "at", "source": None}


def test_awkward_names_stay_text(inputs):
    name = "a: '{{ b }}', #c\nd"
    assert inputs([f'"{name}"(lane, at)'], f"events={name}")["events"]["table"] == name


@pytest.mark.parametrize(
    ("tables", "maps", "message"),
    [
        ([EVENTS, "turn_events(lane, at)"], [], "--map events=events or --map events=turn_events"),
        (["events(lane, at, created_at)"], [], "--map events.at=at or --map events.at=created_at"),
        (["events(lane, ts)"], [], r"(?s)No table can be mapped.*--map events\.at=NAME"),
        (["log(x)"], [], "The tables are log"),
        (["a(lane, at)", "b(lane, at)"], [], "The tables are a, b"),
        (["memory_history(previous_value)"], [], "history of mem0 for Node"),
        (["memory_history(x)"], [], "The tables are memory_history"),
        ([EVENTS, "notes(id)"], ["saves=notes"], "--map saves.saved_at=NAME"),
        ([EVENTS], ["saves=notes"], "no such table"),
        ([EVENTS], ["saves.id=x"], "No table is named as saves"),
        ([EVENTS], ["events.chars=size"], "no column named size"),
        ([EVENTS], ["events.at="], "events.at is required"),
        ([EVENTS], ["events.kind.inject=x"], "--map events.kind=NAME"),
        ([EVENTS], ["events"], "not understood"),
        ([EVENTS], ["event=x"], 'unknown key "event". It takes: events'),
        ([EVENTS], ["events.when=x"], 'unknown key "when". It takes: install_id'),
        ([EVENTS], ["events.kind.middle=x"], 'unknown key "middle". It takes: inject'),
        ([EVENTS], ["events=a", "events=b"], "given twice"),
    ],
)
def test_what_is_unsettled_is_an_error_that_leaves_nothing(tmp_path, inputs, tables, maps, message):
    with pytest.raises(LanewatchError, match=message):
        inputs(tables, *maps)
    assert not (tmp_path / "audit").exists()


def test_one_name_in_two_stores_is_settled_by_the_store(tmp_path):
    stores = [f"--store={sqlite_store(tmp_path / side / 'a.db', EVENTS)}" for side in "xy"]
    with pytest.raises(LanewatchError, match="--map events=a:events or --map events=a_2:events"):
        init(tmp_path / "audit", *stores)
    project = init(tmp_path / "audit", *stores, "--map", "events=a_2:events")
    assert project.vars["lanewatch_inputs"]["events"]["store"] == "a_2"


def test_an_incomplete_table_is_left_out_with_a_hint(inputs, capsys):
    assert list(inputs([EVENTS, "saves(id, ts)"])) == ["events"]
    assert "--map saves.saved_at=NAME" in capsys.readouterr().out


def test_a_role_can_be_left_out_and_takes_what_rests_on_it(inputs):
    assert list(inputs([EVENTS, SAVES, "messages(save_id)"], "saves=")) == ["events"]


@pytest.mark.parametrize("messages", ["gateway_messages", "messages"])
def test_metadata_is_the_watermark_only_beside_gateway_messages(inputs, messages):
    found = inputs([SAVES, f"{messages}(conversation_id)", "metadata(key, value)"])
    where = "key = 'gateway_memory_last_id'" if messages == "gateway_messages" else None
    assert found.get("watermark", {}).get("where") == where


def test_a_file_without_a_header_is_not_quoted(tmp_path):
    write(tmp_path / "store" / "events.csv", "1,a private thing was said\n2,and another\n")
    with pytest.raises(LanewatchError, match="header is missing") as error:
        init(tmp_path / "audit", "--store", tmp_path / "store")
    assert "private" not in str(error.value)


@pytest.mark.parametrize(
    ("tables", "answer"),
    [
        ([EVENTS], "alive? Partly: without --lanes"),
        ([SAVES], "alive? Cannot answer: it needs events and --lanes."),
        ([EVENTS, "receipts(at, turn_id, lanes)"], "log? Cannot answer: it needs events.turn_id."),
        (["events(lane, at, turn_id)", "receipts(at, turn_id, lanes)"], "log? Can answer."),
        ([SAVES, "memories(created_at)"], "save? Cannot answer: it needs memories.save_id."),
        ([SAVES, MEMORIES], "save? Partly"),
        (["saves(id, saved_at, processed_at)", MEMORIES], "save? Can answer."),
    ],
)
def test_it_says_what_the_mapping_can_answer(inputs, capsys, tables, answer):
    inputs(tables)
    assert answer in capsys.readouterr().out
