import pytest

from lanewatch.errors import LanewatchError
from lanewatch.project.registry import MAX_BYTES, read_registry
from support.projects import write


@pytest.fixture
def read(tmp_path):
    """The rows of each seed as tuples, less their empty cells."""

    def read(ending, content, kind="lanes"):
        seeds = read_registry(kind, write(tmp_path / f"registry.{ending}", content))
        return {
            name: [tuple(filter(None, row.values())) for row in rows]
            for name, rows in seeds.items()
        }

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    ("ending", "text"),
    [
        ("toml", '[[lane]]\nname="no"\nbudget=2000\n[[lane]]\nname="é"\nemits="none"'),
        ("toml", 'schema_version=1\n[lanes.no]\nbudget=2000.0\n[lanes."é"]\nemits="none"'),
        ("toml", 'version=1\n[no]\nbudget=2_000\n["é"]\nemits=\xa0"none"'),
        ("yaml", "lanes:\n- {name: no, budget: 2000}\n- {lane: é, Emits: None}"),
        ("yaml", "```yaml\n- no: {budget: 2000}\n- é: {emits: none}\n```"),
        (
            "yml",
            "x: &x {emits: none, budget: 1}\nlanes: {no: {budget: 2000}, é: {<<: *x, budget: ~}}",
        ),
        ("json", '[{"id": 1, "name": "no", "budget": 2000}, {"name": "é", "emits": "none"}]'),
        ("JSON", '{"lanes": {"no": {"budget": "2000"}, "é": {"emits": "none"}}}'),
        ("csv", 'lane,emits,budget\nno,,"2,000"\né,none,\nTotal,,2000\n'),
        ("csv", "Our lanes\r\n\r\n Name ;EMITS;Budget;\r\nno;log;2.000;\r\né;none;;\r\n"),
    ],
)
def test_every_layout_gives_the_same_lanes(read, ending, text, encoding):
    assert read(ending, text.encode(encoding)) == {"lanes": [("no", "log", "2000"), ("é", "none")]}


@pytest.mark.parametrize(
    ("ending", "text"),
    [
        ("txt", "# ours\n007\n\ntotal  # a comment\n"),
        ("txt", "Lanes:\n- 007\n- total\n"),
        ("txt", "007, total\n"),
        ("csv", "007\ntotal\n"),
        ("csv", "lane\n007\ntotal\n"),
        ("yaml", "[007, total]"),
        ("yaml", "lanes:\n  007:\n  total:\n"),
        ("toml", 'lanes = ["007", "total"]'),
        ("json", '["007", "total"]'),
    ],
)
def test_a_list_of_names(read, ending, text):
    assert read(ending, text) == {"lanes": [("007", "log"), ("total", "log")]}


@pytest.mark.parametrize(
    ("ending", "text"),
    [
        ("yaml", "lanes:\n  a: {emits: maybe}\n  a:\n"),
        ("json", '{"a": {"emits": "maybe"}, "a": {}}'),
        ("toml", '[[lane]]\nname="a"\nemits="maybe"\n[[lane]]\nname="a"'),
    ],
)
def test_repeats_and_unknown_emits_are_left_for_sql(read, ending, text):
    assert read(ending, text) == {"lanes": [("a", "maybe"), ("a", "log")]}


@pytest.mark.parametrize(
    ("ending", "text"),
    [
        (
            "toml",
            '[stacks.web]\nprocesses=["p","q"]\noptional=["r"]\nlanes_off=["a"]\n'
            'entrypoints=["run web"]\n[stacks.mcp]\nlanes_on=[]',
        ),
        (
            "csv",
            "Stack,Processes,Optional,Lanes On,Lanes Off,Entrypoints\n"
            'web,p; q,r,,"[""a""]",run web\nmcp,,,[],,\n',
        ),
    ],
)
def test_stacks_keep_an_empty_list_apart_from_an_absent_one(read, ending, text):
    assert read(ending, text, "stacks") == {
        "stacks": [("web", "false", "true"), ("mcp", "true", "false")],
        "stack_processes": [("web", "p", "false"), ("web", "q", "false"), ("web", "r", "true")],
        "stack_lanes": [("web", "a", "lanes_off")],
        "stack_entrypoints": [("web", "run web")],
    }


def test_processes(read):
    text = "processes:\n  a: {kind: engine, port: 80, port_env: P, optional: Yes}\n  b:\n"
    assert read("yaml", text, "processes") == {
        "processes": [("a", "engine", "80", "P", "true"), ("b", "false")]
    }


@pytest.mark.parametrize(
    ("ending", "text"),
    [
        ("toml", "schema_version = 1"),
        ("toml", "lanes = []"),
        ("yaml", "# none yet\n"),
        ("json", "{}"),
        ("csv", "lane,emits\n"),
        ("txt", ""),
    ],
)
def test_a_plainly_empty_registry(read, ending, text):
    assert read(ending, text) == {"lanes": []}


ALIAS_BOMB = "a0: &a0 [x, x]\n" + "".join(
    f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(15)
)
REFUSED = {
    "broken TOML": ("toml", "[[lane]]\nname = ", "not valid TOML"),
    "broken YAML": ("yaml", "lanes: [a\nb: c", "not valid YAML.*line 2"),
    "broken JSON": ("json", '["a",', "not valid JSON.*line 1"),
    "another registry": ("toml", "[stacks.web]\nprocesses = []", "no lanes are recognised"),
    "other settings": ("toml", '[project]\nname = "x"', "no lanes are recognised"),
    "a mistyped section": ("toml", '[[lain]]\nname = "x"', "no lanes are recognised"),
    "prose": ("yaml", "just words", "no lanes are recognised"),
    "no name": ("yaml", "- a\n- {emits: log}", "lane number 2 has no name"),
    "a bare value": ("yaml", "lanes: {a: none}", "bare value"),
    "a field twice": ("yaml", "a: {emits: log, emits: none}", "sets `emits` twice"),
    "a table as a field": ("yaml", "a: {budget: {max: 1}}", "`budget` of 'a' is a table"),
    "unquoted braces": ("yaml", "- name: {{ x }}", "Put quotes"),
    "the name null": ("txt", "null", "dbt reads the name"),
    "no header": ("csv", "a,log\nb,none\n", "none is named `lane`"),
    "markup as a list": ("txt", "[[lane]]\n", "give it that ending"),
    "another ending": ("md", "a", "names no format"),
    "too large": ("txt", "a" * (MAX_BYTES + 1), "over 1,000,000 bytes"),
    "deep JSON": ("json", "[" * 100_000, "32 levels"),
    "deep YAML": ("yaml", "[" * 500 + "]" * 500, "32 levels"),
    "deep TOML": ("toml", "a = " + "[" * 100_000, "32 levels"),
    "a deep TOML key": ("toml", "a." * 100_000 + "a = 1", "32 levels"),
    "an alias of itself": ("yaml", "&a [*a]", "32 levels"),
    "an alias bomb": ("yaml", ALIAS_BOMB, "200,000 values"),
    "a long text, aliased": ("yaml", f"[&a {'x' * 99_999}{', *a' * 999}]", "200,000 values"),
}


@pytest.mark.parametrize(("ending", "text", "cause"), REFUSED.values(), ids=REFUSED)
def test_a_refusal_names_the_file_and_the_cause(read, ending, text, cause):
    with pytest.raises(LanewatchError, match=rf"registry\.{ending}.*{cause}"):
        read(ending, text)


def test_a_flag_or_a_list_of_the_wrong_kind_is_refused(read):
    with pytest.raises(LanewatchError, match="Write true or false"):
        read("yaml", "a: {optional: maybe}", "processes")
    with pytest.raises(LanewatchError, match="not a list of names"):
        read("yaml", "a: {lanes_on: true, lanes_off: [[b]]}", "stacks")
