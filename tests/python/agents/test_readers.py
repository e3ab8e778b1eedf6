"""What the records of Claude Code and Codex become."""

import json

import pytest

from support.coding_agents import SECRET, USER, ClaudeLog, CodexLog, Kept, words
from support.projects import write

OUTCOME = (
    "case when is_failed then 'failed' when is_declined then 'declined'"
    " when is_caller_error then 'caller' else 'fine' end"
)


def kept(home, *logs):
    for log in logs:
        log.save(home)
    state = Kept(home)
    assert SECRET not in state.everything()
    assert USER not in state.everything()
    return state


def blind_kinds(state):
    query = "select list(lane_kind order by lane_kind) from trace_aspects where lane_kind > ''"
    return [kinds for (kinds,) in state.rows(f"{query} group by turn_id order by min(seen_at)")]


def test_modes_are_stacks_and_projects_are_slices(tmp_path):
    logs = [
        ClaudeLog(4),
        ClaudeLog(3, "blog", entrypoint="sdk-cli"),
        ClaudeLog(2, isSidechain=True, agentId="a1"),
        ClaudeLog(1, entrypoint=None),
    ]
    state = kept(tmp_path, *(log.prompt("/clear").prompt().tool("Bash").reply() for log in logs))
    assert state.rows(
        "select stack, slices ->> 'project' from trace_turns order by started_at"
    ) == [
        ("claude-code:interactive", "shop"),
        ("claude-code:headless", "blog"),
        ("claude-code:sub-agent", "shop"),
        ("claude-code", "shop"),
    ]


def test_a_reply_in_several_records_is_one_model_call(tmp_path):
    log = ClaudeLog().prompt().reply()
    log.record("assistant", message=log.records[-1]["message"])
    log.records[1]["message"]["usage"] |= {"input_tokens": 10.0, "output_tokens": "n/a"}
    error = {"id": "e", "model": "<synthetic>", "content": SECRET}
    log.record("assistant", message=error, isApiErrorMessage=True)
    query = "select model, input_tokens, is_failed from trace_model_calls order by called_at"
    assert kept(tmp_path, log).rows(query) == [("model-1", 9010, False), ("model-1", None, True)]


def test_only_a_servers_own_error_is_a_failure(tmp_path):
    cases = [
        ("Bash", "Exit code 1", "tool:Bash", "caller"),
        ("mcp__db__query", "Unable to connect.", "mcp:db", "failed"),
        ("mcp__db__query", "MCP error -32602: bad arguments", "mcp:db", "caller"),
        ("mcp__db__query", "PreToolUse:mcp__db__query hook error", "mcp:db", "declined"),
        ("mcp__db__query", "The user doesn't want to proceed.", "mcp:db", "declined"),
        ("Skill", "<tool_use_error>Unknown skill: ship", "skill:ship", "caller"),
        ("Task", "Agent type 'critic' not found.", "agent:critic", "caller"),
    ]
    log = ClaudeLog().prompt()
    for tool, text, _, _ in cases:
        log.tool(tool, f"{text} {SECRET}", error=True, skill="ship", subagent_type="critic")
    state = kept(tmp_path, log.reply())
    assert state.calls(OUTCOME) == [case[2:] for case in cases]
    assert state.offers("is_asked_in_vain") == {"skill:ship", "agent:critic"}


def test_a_path_or_a_phrase_is_a_name_only_if_it_was_offered(tmp_path):
    log = ClaudeLog().prompt().skills("web/ship").tool("Skill", skill="web/ship")
    log.tool("Skill", skill=f"/home/{USER}/ship").tool("Agent", subagent_type=f"ask {USER}")
    state = kept(tmp_path, log.prompt(f"<command-name>/home/{USER}</command-name>"))
    lanes = [lane for lane, _ in state.calls("chars")]
    assert lanes == ["skill:web/ship", "skill:unnamed", "agent:unnamed"]


def test_broken_settings_are_named_without_their_owner(tmp_path):
    write(tmp_path / "home" / USER / ".claude.json", "{")
    state = kept(tmp_path / "home" / USER / ".claude", ClaudeLog().prompt())
    assert state.said[0].startswith("(home)/.claude.json cannot be read")


def test_a_skill_that_is_found_under_its_full_name_was_not_asked_for_in_vain(tmp_path):
    log = ClaudeLog().prompt()
    for name in ("ship", "test"):
        log.tool("Skill", f"Unknown skill: {name}", error=True, skill=name)
    log.tool("Skill", skill="tools:ship")
    assert kept(tmp_path, log).offers("is_asked_in_vain") == {"skill:test"}


def test_a_result_is_delivered_by_the_next_reply(tmp_path):
    log = ClaudeLog().prompt().tool("Read", words(50)).tool("Grep", "<persisted-output>")
    assert kept(tmp_path, log.tool("Glob")).calls(
        "delivered_chars, is_cut_by_design, has_no_later_input"
    ) == [
        ("tool:Read", 50, False, None),
        ("tool:Grep", 18, True, None),
        ("tool:Glob", None, False, True),
    ]


def test_a_typed_command_is_a_skill_if_its_text_follows(tmp_path):
    log = ClaudeLog().prompt("<command-name>/clear</command-name>").prompt(SECRET, isMeta=True)
    log.prompt("<command-message>a</command-message>\n<command-name>/ship</command-name>")
    log.prompt([{"type": "text", "text": words(700)}], isMeta=True).reply()
    assert kept(tmp_path, log).calls("chars") == [("skill:ship", 700)]


def test_an_injection_is_put_down_to_the_hook_that_printed_it(tmp_path):
    log = ClaudeLog().hook(program="quiet").inject(12_000, preview=True).inject(300, program="tips")
    log.attach("hook_system_message", hookEvent="SessionStart", content="<persisted-output>")
    log.hook(program="plain", content=words(40))
    assert kept(tmp_path, log.prompt().reply()).calls("chars, delivered_chars, is_cut_short") == [
        ("hook:SessionStart:quiet", 0, None, None),
        ("hook:SessionStart:recall", 12_000, 2000, True),
        ("hook:SessionStart:tips", 300, 300, False),
        ("hook:SessionStart:plain", 40, 40, False),
    ]


def test_each_run_of_a_hook_counts_once(tmp_path):
    log = ClaudeLog().prompt().reply()
    log.hook("hook_cancelled", "PreToolUse", "slow", timedOut=True)
    log.hook("hook_cancelled", "PreToolUse", "stopped")
    log.hook("hook_blocking_error", "PostToolUse", "guard")
    log.attach("async_hook_response", hookEvent="Stop", exitCode=127)
    log.hook("hook_non_blocking_error", "Stop", "loud")
    infos = [{"command": "loud"}, {"command": f"quiet {SECRET}"}]
    log.record("system", subtype="stop_hook_summary", hookInfos=infos)
    assert kept(tmp_path, log).calls(OUTCOME) == [
        ("hook:PreToolUse:slow", "failed"),
        ("hook:PreToolUse:stopped", "declined"),
        ("hook:PostToolUse:guard", "declined"),
        ("hook:Stop:async", "failed"),
        ("hook:Stop:loud", "failed"),
        ("hook:Stop:quiet", "fine"),
    ]


def test_offers_follow_their_changes(tmp_path):
    log = ClaudeLog().prompt().skills("ship", "test").servers("db", "old")
    log.records[1]["attachment"]["content"] += f"\n- {SECRET}: a list in a description\n- more"
    log.servers("mail", tool="authenticate", failedMcpServers=[{"name": "a:b", "error": SECRET}])
    log.attach("agent_listing_delta", addedTypes=["Plan"], isInitial=True).reply()
    log.prompt().servers(removedNames=["mcp__old__find"]).reply()
    state = kept(tmp_path, log)
    query = "select lane, count(*) from trace_offers where is_offered group by lane"
    always = ["skill:ship", "skill:test", "mcp:db", "agent:Plan", "tool:WebFetch"]
    assert dict(state.rows(query)) == dict.fromkeys(always, 2) | {"mcp:old": 1}
    assert state.offers("is_unavailable") == {"mcp:mail", "mcp:a_b"}


def test_a_turn_says_which_absences_it_cannot_show(tmp_path):
    late = ClaudeLog(2).prompt().skills("ship").servers(pendingMcpServers=["db"]).reply()
    state = kept(tmp_path, late.prompt().reply(), ClaudeLog(1).prompt().reply())
    assert blind_kinds(state) == [
        ["agent", "hook", "mcp", "rules", "tool"],
        ["agent", "hook", "rules", "tool"],
        ["agent", "hook", "mcp", "rules", "skill", "tool"],
    ]


def test_a_rules_file_says_when_it_was_cut(tmp_path):
    notice = "\n\n> WARNING: MEMORY.md is 300 lines (limit: 200). Only part of it was loaded."
    files = [
        {"path": f"/home/{USER}/.claude/CLAUDE.md", "type": "User", "content": words(90)},
        {"path": f"/home/{USER}/MEMORY.md", "type": "AutoMem", "content": words(90) + notice},
    ]
    log = ClaudeLog().prompt().attach("instructions", files=files).reply()
    assert kept(tmp_path, log).calls("is_cut_short") == [
        ("rules:user:CLAUDE.md", False),
        ("rules:MEMORY.md", True),
    ]


def test_an_unknown_or_broken_record_costs_only_itself(tmp_path):
    log = ClaudeLog().prompt().record("hologram").attach("new_kind").record("user", message=7)
    lines = log.tool("Bash", "half a character: \ud83d").reply().content().decode().splitlines()
    write(log.path(tmp_path), "\n".join([*lines[:2], '{"type": "us', *lines[2:]]))
    state = Kept(tmp_path)
    query = "select gap, spans from trace_aspects where aspect = 'records' order by gap"
    assert state.rows(query) == [("unknown_convention", 4), (None, 4)]
    assert state.calls("chars") == [("tool:Bash", 19)]


def test_only_a_record_that_may_be_a_reply_hides_the_model_calls(tmp_path):
    notes = ClaudeLog(version="1").prompt().attach("new_kind").add({"type": "new-note"})
    state = kept(tmp_path, notes, ClaudeLog(version="2").prompt().record("answer"))
    query = "select version, gap from trace_aspects where aspect = 'model_calls'"
    assert state.rows(query) == [("2", "unknown_convention")]


@pytest.mark.parametrize(
    ("text", "budget", "is_cut"),
    [
        (words(32_768), None, True),
        ("é" * 16_384, None, True),
        (f"{words(500)}\n\n--- project-doc ---\n\n{words(32_768)}", None, True),
        (words(32_000), None, False),
        (words(41_000), 65_536, False),
        (words(65_536), 65_536, True),
    ],
    ids=["cut", "bytes", "after the user's", "short", "raised", "cut later"],
)
def test_codex_cuts_its_rules_at_a_budget(tmp_path, text, budget, is_cut):
    write(tmp_path / "config.toml", f"project_doc_max_bytes = {budget}" if budget else "")
    log = CodexLog().prompt().rules(text).reply()
    assert kept(tmp_path, log).calls("is_cut_short") == [("rules:AGENTS.md", is_cut)]


def test_codex_puts_its_context_back_inside_a_compaction(tmp_path):
    inner = CodexLog().rules(words(90)).skills("new").records[1:]
    history = {"replacement_history": [record["payload"] for record in inner]}
    log = CodexLog().prompt().skills("old").reply().add({"type": "compacted", "payload": history})
    state = kept(tmp_path, log.say("user").reply())
    assert state.calls("delivered_chars") == [("rules:AGENTS.md", 90)]
    assert state.offers() == {"skill:old", "skill:new"}


def test_the_calls_of_codex(tmp_path):
    log = CodexLog(source="exec").prompt().skills("ship")
    log.tool("sh", "Process exited with code 0\nOutput:\nProcess exited with code 1")
    log.tool("sh", "Process exited with code 2\nOutput:\n").tool("sh", "aborted by user after 2s")
    log.tool("sh", asked="cat skills/ship/SKILL.md").tool("apply_patch", asked="ship/SKILL.md")
    log.tool("find", namespace="mcp__db")
    served = {"invocation": {"server": "db"}}
    log.event("mcp_tool_call_end", call_id=log.call, result={"Ok": {"isError": True}}, **served)
    log.event("mcp_tool_call_end", call_id="in-a-script", result={"Err": SECRET}, **served)
    item = {
        "type": "McpToolCall",
        "id": "new",
        "server": "db",
        "error": {"message": "user rejected"},
    }
    log.event("item_completed", item=item).say("user", f"<skill>\n<name>ship</name>{SECRET}")
    state = kept(tmp_path, log.item("web_search_call").reply())
    assert state.calls(OUTCOME) == [
        ("tool:sh", "fine"),
        ("tool:sh", "caller"),
        ("tool:sh", "declined"),
        ("tool:sh", "fine"),
        ("skill:ship", "fine"),
        ("tool:apply_patch", "fine"),
        ("mcp:db", "failed"),
        ("mcp:db", "failed"),
        ("mcp:db", "declined"),
        ("skill:ship", "fine"),
        ("tool:web_search", "fine"),
    ]
    assert state.rows("select stack, version from trace_turns") == [("codex:headless", "0.140.0")]
    assert state.rows("select count(*), sum(input_tokens) from trace_model_calls") == [(7, 9010)]


def hooks(event, command, **keys):
    return {"hooks": {event: [{"hooks": [{"command": command, **keys}]}]}}


def test_settings_declare_lanes_and_name_a_plugins_hooks(tmp_path):
    home, shop, server = tmp_path / ".claude", tmp_path / "shop", {"env": {"KEY": SECRET}}
    install = {"installPath": f"/home/{USER}/.claude/plugins/cache/m/notes/1"}
    own = {"mcpServers": {"off": server}, "disabledMcpServers": ["off"]}
    files = {
        home / "settings.json": hooks("Stop", f"ping {SECRET}", statusMessage="Pinging...")
        | {"enabledPlugins": {"notes@m": True}, "env": {"KEY": SECRET}},
        home / "plugins/installed_plugins.json": {"plugins": {"notes@m": [install]}},
        home / "plugins/cache/m/notes/1/hooks/hooks.json": hooks("SessionStart", "node $R/a.js"),
        tmp_path / ".claude.json": {"mcpServers": {"mail": server}, "projects": {str(shop): own}},
        shop / ".mcp.json": {"mcpServers": {"db": server}},
    }
    for path, content in files.items():
        write(path, json.dumps(content))
    write(shop / ".claude/settings.json", f'{{"hooks": {SECRET}')
    log = ClaudeLog().attach("hook_success", hookEvent="SessionStart", command="node $R/a.js")
    log.attach("hook_success", hookEvent="Stop", command="Pinging...")
    state = kept(home, log, ClaudeLog(project="blog").prompt())
    assert state.calls("chars") == [("hook:SessionStart:notes", 0), ("hook:Stop:ping", 0)]
    query = "select lane, count(*) from trace_offers where is_declared group by lane"
    everywhere = dict.fromkeys(["hook:SessionStart:notes", "hook:Stop:ping", "mcp:mail"], 2)
    assert dict(state.rows(query)) == everywhere | {"mcp:db": 1}
    assert ["settings.json cannot be read" in line for line in state.said] == [True]

    (shop / ".mcp.json").unlink()
    assert dict(state.load().rows(query)) == everywhere


def test_the_settings_of_codex(tmp_path):
    servers = f'[mcp_servers.db]\nkey = "{SECRET}"\n[mcp_servers.off]\nenabled = false'
    write(tmp_path / "config.toml", servers)
    write(tmp_path / "hooks.json", json.dumps(hooks("Stop", f"ping {SECRET}")))
    assert kept(tmp_path, CodexLog().prompt()).offers("is_declared") == {"mcp:db", "hook:Stop:ping"}
