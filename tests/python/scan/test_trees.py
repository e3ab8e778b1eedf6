"""Which files are read, and what the scan says that it covered."""

import errno
import os
import subprocess
from pathlib import Path

import pytest

from lanewatch.inputs.scan.source import PARSE_LIMIT_BYTES
from lanewatch.project.package import macro_value
from support.scanning import pick, problems, scanned, write

CODE = 'lane = "memory"\n'
PROJECT = "vars: {lanewatch_mode: standalone}"


def paths(root, names=(), extra=None, **settings):
    rows = scanned(root, dict.fromkeys(names, CODE) | (extra or {}), **settings)
    return pick(rows["scan_sites"], "path")


def test_tests_and_vendored_and_built_files_are_skipped(tmp_path):
    skipped = """
        tests/a.py src/__tests__/a.ts src/a.test.ts a.spec.js a_test.go test_a.py conftest.py
        src/test/A.java ATest.java App.Tests/A.cs spec/a.rb node_modules/a/a.js vendor/a.go
        dist/a.js build/a.js target/a.rs a.min.js a.d.ts .git/hooks/a.py env/lib/a.py
    """.split()  # noqa: SIM905
    kept = [".claude/hooks/a.py", "bin/a.py", "contest/latest.py", "src/build/prompt.py"]
    assert paths(tmp_path, skipped + kept, {"env/pyvenv.cfg": ""}) == kept


def test_folders_above_the_tree_skip_nothing(tmp_path):
    write(tmp_path, {".gitignore": "*", "dbt_project.yml": PROJECT})
    assert paths(tmp_path / "tests/node_modules/dist", ["a.py"]) == ["a.py"]


def test_the_user_can_exclude_and_bring_back(tmp_path):
    names = ["a.py", "old/a.py", "dist/a.py", "dist/node_modules/a.js", "local.py"]
    exclude = ["old/", "!dist/", "!local.py"]
    found = paths(tmp_path, names, {".gitignore": "local.py"}, exclude=exclude)
    assert found == ["a.py", "dist/a.py", "local.py"]


def test_a_gitignore_cannot_bring_back_built_files(tmp_path):
    assert paths(tmp_path, ["dist/a.js"], {".gitignore": "!dist/"}) == []


@pytest.mark.parametrize(
    ("outer", "inner"),
    [
        ("a.py", "!a.py"),
        ("/a.py\r\n# b.py\r\n", "/b.py"),
        ("\ufeffgen/", "!gen/"),
        ("gen\n!gen/a.py", ""),
        ("gen/*\n!gen/a.py", ""),
        ("gen/**\n!gen/a.py", ""),
        ("*\n!*/\n!b.py", ""),
        ("a.py", "!gen/"),
        ("**/gen/b.py", "[a].py"),
        ("a.py/\nlib/**/b.py  ", "!\n\\"),
        ("/*\n!/lib", "*/"),
    ],
)
def test_gitignore_files_are_read_as_git_reads_them(tmp_path, outer, inner):
    names = [f"{folder}{name}.py" for folder in ("", "gen/", "lib/", "lib/gen/") for name in "ab"]
    found = paths(tmp_path, names, {".gitignore": outer, "lib/.gitignore": inner})
    git = ["git", "-C", tmp_path]
    alone = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
    subprocess.run([*git, "init", "-q"], check=True, env=alone)
    listing = [*git, "ls-files", "--others", "--exclude-per-directory=.gitignore", "*.py"]
    assert found == sorted(subprocess.check_output(listing, text=True, env=alone).split())


def test_lanewatch_projects_and_registries_are_skipped(tmp_path):
    names = ["audit/a.py", "own/a.py", "lanes.py", "other/a.py"]
    projects = {"audit/dbt_project.yml": PROJECT, "other/dbt_project.yml": "name: shop"}
    found = paths(tmp_path, names, projects, skip=[tmp_path / "own", tmp_path / "lanes.py"])
    assert found == ["other/a.py"]


def test_a_tree_that_is_the_project_or_lies_in_it_is_scanned(tmp_path):
    names = ["app/state/a.py", "state/demo/a.py", "notebooks/a.py", "output/report.html"]
    assert paths(tmp_path, names, skip=[tmp_path]) == ["app/state/a.py"]
    assert paths(tmp_path / "state/demo", skip=[tmp_path]) == ["a.py"]


def test_several_trees_are_told_apart_and_no_file_is_read_twice(tmp_path):
    trees = [tmp_path / name for name in ("api/src", "web/src", "hook", "hook/inner", "hook")]
    for tree in trees:
        write(tree, {"a.py": CODE})
    assert paths(trees) == ["api/src/a.py", "hook/a.py", "inner/a.py", "web/src/a.py"]
    assert scanned(trees) == scanned(trees[::-1])


def test_a_tree_may_be_one_file(tmp_path):
    assert paths([write(tmp_path, {"a.py": CODE}) / "a.py"]) == ["a.py"]


def test_links_are_followed_out_of_the_tree_once_and_never_in_a_loop(tmp_path):
    write(tmp_path, {"tree/src/a.py": CODE, "shared/b.py": CODE})
    links = {
        "tree/src/up": "..",
        "tree/above": "..",
        "tree/self.py": "self.py",
        "tree/broken.py": "absent",
        "tree/alias.py": "src/a.py",
        "tree/lib": "../shared",
        "tree/lib2": "../shared",
        "shared/again": ".",
    }
    for link, target in links.items():
        (tmp_path / link).symlink_to(target)
    os.mkfifo(tmp_path / "tree/pipe.py")
    rows = scanned(tmp_path / "tree")
    assert pick(rows["scan_sites"], "path") == ["lib/b.py", "src/a.py"]
    assert problems(rows) == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_any_encoding_gives_the_same_site(tmp_path, encoding, newline):
    text = f"# café{newline}lane = 'mémoire'{newline}"
    rows = scanned(tmp_path, {"a.py": text.encode(encoding)})
    assert pick(rows["scan_sites"], "lane", "line", "kind") == [("mémoire", "2", "producer")]
    assert problems(rows) == []


def test_a_binary_is_passed_over_but_source_with_a_nul_is_not(tmp_path):
    files = {"video.ts": bytes(range(256)) + CODE.encode(), "a.ts": CODE + "key = '\0'"}
    assert paths(tmp_path, extra=files) == ["a.ts"]


def test_a_name_that_is_not_utf8_is_still_text(tmp_path):
    assert paths(tmp_path, [os.fsdecode(b"caf\xe9.py")]) == ["caf\\udce9.py"]


def test_a_syntax_error_keeps_the_sound_producers_and_hides_no_name(tmp_path):
    code = "emit({ lane: 'memory' })\n// 'scope'\nconst = = {{ lane: : \"it's 'skill' ((\n"
    rows = scanned(tmp_path, {"a.ts": code})
    found = pick(rows["scan_sites"], "lane", "line", "kind")
    assert found == [("memory", "1", "producer"), ("skill", "3", "mention")]
    assert problems(rows) == [("a.ts", "text_only")]


def test_a_torn_key_does_not_stop_the_scan(tmp_path):
    code = 'package a\nfunc f() {\nemit(map[string]any{"lane"": `memory`})\n}\n'
    assert paths(tmp_path, extra={"a.go": code}) == ["a.go"]


def test_a_huge_file_is_searched_as_text(tmp_path):
    filler = "#" * 99 + "\n"
    count = 2 * PARSE_LIMIT_BYTES // len(filler) + 7
    rows = scanned(tmp_path, {"a.py": filler * count + CODE})
    assert pick(rows["scan_sites"], "line", "kind") == [(str(count + 1), "mention")]
    assert problems(rows) == [("a.py", "text_only")]


def test_what_cannot_be_read_is_reported(tmp_path, monkeypatch):
    write(tmp_path, dict.fromkeys(["a.py", "locked.rs", "locked/a.py", "locked.pem"], CODE))

    def refusing(original):  # File modes do not stop root.
        def call(path, *args, **kwargs):
            if Path(path).stem == "locked":
                raise PermissionError(errno.EACCES, "Permission denied")
            return original(path, *args, **kwargs)

        return call

    monkeypatch.setattr(Path, "open", refusing(Path.open))
    monkeypatch.setattr(os, "scandir", refusing(os.scandir))
    rows = scanned(tmp_path)
    assert problems(rows) == [("locked", "unreadable"), ("locked.rs", "unreadable")]
    assert pick(rows["scan_sites"], "path") == ["a.py"]


def test_a_missing_tree_is_reported_and_the_others_are_scanned(tmp_path):
    rows = scanned([write(tmp_path / "a", {"a.py": CODE}), tmp_path / "gone"])
    assert problems(rows) == [(str(tmp_path / "gone"), "missing_tree")]
    assert pick(rows["scan_sites"], "path") == ["a/a.py"]


def test_coverage_counts_each_ending_met_or_not(tmp_path):
    files = {"a.ts": CODE, "b.TS": "", "run": "#!/bin/sh\n", "a.php": "", "a.md": "", "LICENSE": ""}
    rows = scanned(tmp_path, files)
    counts = pick(rows["scan_files"], "language", "ending", "outcome", "file_count")
    assert [row for row in counts if row[3] != "0"] == [
        ("php", ".php", "no_grammar", "1"),
        ("shell", "", "read", "1"),
        ("typescript", ".ts", "read", "2"),
    ]
    assert {("rust", ".rs", "read", "0"), ("lua", ".lua", "read", "0")} <= set(counts)
    assert len({row[1] for row in counts}) == len(counts)


def test_rows_have_the_columns_of_their_seeds(tmp_path):
    for seed, rows in scanned(tmp_path, {"a.sh": "LANE=memory nohup a"}).items():
        assert list(rows[0]) == macro_value("seed_columns")[seed]["columns"]
