"""A name that is built as the code runs may be that of any lane that it could spell."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lanewatch.inputs.scan.templates import could_spell, fixed_parts
from support.scanning import pick, problems, scanned

TOOLS = {"tool:search", "tool:refund"}
LANES = {*TOOLS, "user_memory", "skills"}


@pytest.mark.parametrize(
    ("file", "code", "spelled"),
    [
        ("a.py", 'log(lane=f"tool:{tool.name}")', TOOLS),
        ("a.py", """name = f"tool:{t['name']}"\nlog(lane=name)""", TOOLS),
        ("a.py", 'log(lane="tool:" + name)', TOOLS),
        ("a.py", 'log("tool:%s" % name)', TOOLS),
        ("a.py", 'log("tool:{}".format(name))', TOOLS),
        ("a.py", 'PREFIX = "tool:"', TOOLS),
        ("a.py", 'log(lane=f"{kind}:{name}")', TOOLS),
        ("a.py", 'log(f"{scope}_memory")', {"user_memory"}),
        ("a.py", 'log(lane=f"{what}s")', {"skills"}),
        ("a.ts", "emit({ lane: `tool:${t.name}` })", TOOLS),
        ("a.go", 'package a\nvar n = fmt.Sprintf("tool:%s", name)', TOOLS),
        ("a.rs", 'fn f() { log(Event { lane: format!("tool:{}", name) }); }', TOOLS),
        ("a.kt", 'val n = "tool:$name"', TOOLS),
        ("a.cs", 'class A { string n = $"tool:{name}"; }', TOOLS),
        ("a.rb", 'log("tool:#{name}")', TOOLS),
        ("a.swift", r'let n = "tool:\(name)"', TOOLS),
        ("a.sh", 'LANE="tool:$1"', TOOLS),
        ("a.php", "<?php emit('tool:' . $name);", TOOLS),
        ("a.py", "log(lane=tool.name)", LANES),
        ("a.py", 'log(lane=":".join([kind, name]))', LANES),
        ("a.py", "for name in server.names():\n    log(lane=name)", LANES),
        ("a.ts", "for (const name of names) {\n  emit({ lane: name })\n}", LANES),
        # None of these could spell a declared lane, or else the source writes that name elsewhere.
        ("a.py", 'log(lane=f"hook:{name}")', set()),
        ("a.py", 'log(lane="hook:" + name)', set()),
        ("a.py", 'show(f"{count}s", f"{a}:{b}", f"tool: {name}")', set()),
        ("a.py", '# log(lane=f"tool:{name}")', set()),
        ("a.py", "def log(name):\n    write(lane=name)", set()),
        ("a.py", "write(lane=event.lane)\nlane = None\nlane = 3", set()),
        ("a.py", 'for name in ("x", "y"):\n    log(lane=name)', set()),
    ],
)
def test_it_mentions_what_it_could_spell(tmp_path, file, code, spelled):
    rows = scanned(tmp_path, {file: f"{code}\n"}, lanes=LANES)
    assert problems(rows) == []
    assert set(pick(rows["scan_sites"], "lane", "kind")) == {(lane, "mention") for lane in spelled}


TEXT = st.text("ab:_", max_size=4)


@settings(derandomize=True, max_examples=200)
@given(st.lists(TEXT, min_size=2, max_size=4), st.text("ab:_", max_size=9))
def test_spelling_is_filling_the_holes(parts, name):
    assert could_spell(parts, name) == bool(re.fullmatch(".*".join(parts), name))


@settings(derandomize=True, max_examples=100)
@given(TEXT, TEXT, TEXT, st.sampled_from(["{x}", "${x}", "#{x}", "%s", "%(x)s", r"\(x)", "{}"]))
def test_a_template_spells_whatever_it_makes(before, value, after, hole):
    assert could_spell(fixed_parts(before + hole + after), before + value + after)
