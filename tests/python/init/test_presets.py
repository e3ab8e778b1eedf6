import pytest

from lanewatch.errors import LanewatchError
from support.memory_stores import unpack
from support.projects import init, sqlite_store, write

BY_HAND = ("--map=saves=sdk_sessions", "--map=saves.saved_at=started_at")


def test_it_says_what_it_recognised_and_what_that_cannot_show(tmp_path, capsys):
    [store] = unpack("claude-mem", tmp_path)
    init(tmp_path / "audit", "--store", store.rename(tmp_path / "backup.sqlite"))
    said = capsys.readouterr().out
    assert "a store of claude-mem" in said
    assert "never nothing" in said
    assert "(100%)" in said


@pytest.mark.parametrize("declined", [True, False])
def test_a_known_store_can_be_mapped_by_hand(tmp_path, capsys, declined):
    [store] = unpack("claude-mem", tmp_path)
    project = init(tmp_path / "audit", "--store", store, *BY_HAND, *["--preset=none"] * declined)
    assert "lanewatch_preset" not in project.vars
    assert ("Leave --map out" in capsys.readouterr().out) != declined


def test_payloads_can_have_any_name_and_come_first(tmp_path):
    history, payloads = unpack("mem0", tmp_path)
    export = payloads.rename(tmp_path / "My export.jsonl")
    project = init(tmp_path / "audit", "--store", export, "--store", history, "--preset=mem0")
    assert project.vars["lanewatch_stores"]["payloads"] == {"path": str(export)}
    assert project.vars["lanewatch_inputs"] == {"memories": {"table": "My export"}}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--store history.db --preset mem1", "must be among claude-code, claude-mem"),
        ("--store history.db --preset hermes", r"needs state\.db"),
        ("--store history.db --store other.db", r"No preset reads .*other\.db"),
        ("--store history.db --store state.db", "hermes and mem0, which both give the saves"),
        ("--store history.db --store copy.db", "Two stores are of mem0"),
        ("--store history.db --preset none", "No table can be mapped"),
        ("--store history.db --preset mem0 --map saves=x", "no --map"),
        ("--source . --preset mem0", "takes --store"),
        ("--vodou . --preset mem0", "Leave --preset out"),
    ],
)
def test_a_preset_that_does_not_fit_says_why(tmp_path, monkeypatch, options, message):
    unpack("mem0", tmp_path)
    unpack("hermes", tmp_path)
    write(tmp_path / "copy.db", (tmp_path / "history.db").read_bytes())
    sqlite_store(tmp_path / "other.db", "log(x)")
    monkeypatch.chdir(tmp_path)
    with pytest.raises(LanewatchError, match=message):
        init(tmp_path / "audit", *options.split())
    assert not (tmp_path / "audit").exists()


@pytest.mark.parametrize(
    ("keys", "share", "answer"),
    [
        (["1", "2.0", " 2 ", ""], "3 of 4 (75%). Without a key: 1.", "Can answer."),
        (["1", "note-2"], "1 of 2 (50%). With a key that names no save: 1.", "Partly: many keys"),
        (["note-1", "note-2"], "0 of 2 (0%)", "Cannot answer: no memory reaches a save."),
    ],
)
def test_the_join_is_tried(tmp_path, capsys, keys, share, answer):
    write(tmp_path / "store/saves.csv", "id,saved_at,done\n1,2026-01-01,\n2,2026-01-02,\n")
    rows = "".join(f"2026-01-02,{key}\n" for key in keys)
    write(tmp_path / "store/memories.csv", f"created_at,save_id\n{rows}")
    init(tmp_path / "audit", "--store", tmp_path / "store", "--map=saves.processed_at=done")
    said = capsys.readouterr().out
    assert share in said
    assert f"each save? {answer}" in said
    assert ("(done) must mean a read that succeeded" in said) == ("Cannot" not in answer)


def test_a_damaged_file_with_the_name_of_a_presets_table_does_no_harm(tmp_path):
    write(tmp_path / "store/events.csv", "lane,at\n")
    write(tmp_path / "store/documents.parquet", b"PAR1 torn")
    project = init(tmp_path / "audit", "--store", tmp_path / "store")
    assert list(project.vars["lanewatch_inputs"]) == ["events"]
