"""What is kept of a command line, a folder and a name."""

import random
import re
import string

import pytest

from lanewatch.inputs.agents.names import hook_name, lane_of, project_of, tool_lane


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("lint --fix --token hunter2", "lint"),
        ("KEY=hunter2 env B=2 '/home/me/My Tools/notify.sh' done", "notify"),
        ('bun run "$CLAUDE_PROJECT_DIR"/hooks/guard.ts', "guard"),
        ("sh -c 'if ! command -v track >/dev/null 2>&1; then exit 0; fi; exec track x'", "track"),
        ('[ -x "$D/ping.sh" ] && "$D/ping.sh" || true', "ping"),
        ('"${MUX_BIN:-mux}" hooks stop', "mux"),
        (r"python C:\Users\me\hooks\check.py", "check"),
        ("npx -y formatter@latest", "formatter"),
        ("node /home/me/.claude/plugins/cache/market/recall/1.2/run.js", "recall"),
        ("node --key hunter2 run.js", "node"),
        ("python3 -c 'hunter2'", "python3"),
        ("curl https://me:hunter2@example.com", "curl"),
        ("echo hunter2", "unnamed"),
        ("Loading my notes...", "unnamed"),
        ("run 'never closed", "unnamed"),
        ("/home/me", "unnamed"),
    ],
)
def test_a_hook_is_named_for_its_plugin_or_program(command, name):
    assert hook_name(command) == name


def test_no_argument_of_a_program_becomes_its_name():
    rng = random.Random(1)
    starts = ["", "A=mark ", "env A=mark ", "cd /home/mark && ", "node ", "uv run ", "echo mark | "]
    rests = [
        "mark",
        "--key=mark",
        "'mark mark'",
        "-c mark",
        "> mark",
        "$(mark)",
        "# mark",
        "\nmark",
    ]
    for _ in range(500):
        arguments = " ".join(rng.choices(rests, k=rng.randrange(4)))
        assert hook_name(f"{rng.choice(starts)}/home/mark/tool.sh {arguments}") == "tool"


def test_any_text_gives_one_short_word():
    rng = random.Random(2)
    for _ in range(2000):
        text = "".join(rng.choices(string.printable + "é\ud83d", k=rng.randrange(40)))
        assert re.fullmatch(r"[\w.-]{1,100}", hook_name(text))
        assert lane_of("skill", text).isprintable()
        assert project_of(text).isprintable()


@pytest.mark.parametrize(
    ("folder", "project"),
    [
        ("/Users/me/code/shop/", "shop"),
        (r"C:\Users\me\shop", "shop"),
        ("/home/me/shop/.claude/worktrees/fix-1", "shop"),
        ("/home/me", "(home)"),
        ("/mnt/c/Users/me", "(home)"),
        (r"C:\Users\me", "(home)"),
    ],
)
def test_a_project_is_the_last_part_of_its_path(folder, project):
    assert project_of(folder) == project


def test_the_tools_of_a_server_are_one_lane():
    assert tool_lane("mcp__plugin_a_b__find") == tool_lane("mcp__plugin:a:b__get")
    assert tool_lane("Bash") == "tool:Bash"
    assert tool_lane("sk-ant-abcdefghijklmnop").startswith("tool:(secret ")
