"""The keys of Claude Code's records that are read, and the kinds of record that say nothing."""

from typing import Any

from msgspec import Struct, field

from lanewatch.inputs.agents.session import Time

PASSED_OVER = frozenset(
    """
    agent-name agent-color agent-setting ai-title bridge-session custom-title file-history-delta
    file-history-snapshot last-prompt mode permission-mode pr-link queue-operation summary tag
    """.split()
)
PASSED_OVER_ATTACHMENTS = frozenset(
    """
    already_read_file auto_mode command_permissions compact_file_reference date date_change
    diagnostics directory edited_text_file environment file goal_status hook_system_message
    invoked_skills model opened_file_in_ide plan_mode plan_mode_exit plan_mode_reentry
    queued_command selected_lines_in_ide task_reminder todo_reminder ultra_effort_enter
    """.split()
)


class Keys(Struct, rename="camel", gc=False):
    pass


class Input(Struct, gc=False):
    """Any tool may have arguments of these names."""

    skill: Any = None
    subagent_type: Any = None


class Part(Struct, gc=False):
    text: str | None = None


class Block(Struct, gc=False):
    type: str = ""
    text: str = ""
    id: str = ""
    name: str = ""
    input: Input | str | None = None
    tool_use_id: str = ""
    is_error: bool | None = None
    content: str | list[Part] | Part | None = None


class Usage(Struct, gc=False):
    input_tokens: Any = None
    cache_creation_input_tokens: Any = None
    cache_read_input_tokens: Any = None
    output_tokens: Any = None


class Message(Struct, gc=False):
    content: str | list[Block]
    id: str | None = None
    model: str | None = None
    usage: Usage | None = None


class Named(Keys):
    name: str = ""
    description: str = ""


class RulesFile(Keys):
    path: str = ""
    type: str = ""
    content: str = ""


class Command(Keys):
    command: str | None = None


class Attachment(Keys):
    """Also the `data` of a progress record."""

    type: str = ""
    content: Any = None
    names: list[str] | None = None
    skill_count: int | None = None
    is_initial: bool = False
    added_names: list[str] = []
    readded_names: list[str] = []
    removed_names: list[str] = []
    added_types: list[str] = []
    removed_types: list[str] = []
    added_lines: list[str] = []
    added_blocks: list[str] = []
    pending_mcp_servers: list[str | Named] | None = None
    failed_mcp_servers: list[str | Named] | None = None
    needs_auth_mcp_servers: list[str | Named] | None = None
    tools: list[str | Named] = []
    files: list[RulesFile] = []
    hook_event: str | None = None
    hook_name: str | None = None
    command: str | None = None
    blocking_error: Command | str | None = None
    stdout: str | None = None
    exit_code: int | None = None
    timed_out: bool = False


class Record(Keys):
    type: str = ""
    subtype: str | None = None
    uuid: str | None = None
    timestamp: Time | None = None
    session_id: str | None = None
    agent_id: str | None = None
    forked_from: Keys | None = None
    version: str | None = None
    cwd: str | None = None
    entrypoint: str | None = None
    is_sidechain: bool = False
    is_meta: bool | None = None
    is_compact_summary: bool | None = None
    is_api_error_message: bool | None = None
    tool_denial_kind: str | None = None
    source_call: str | None = field(default=None, name="sourceToolUseID")
    message: Message | None = None
    attachment: Attachment | None = None
    data: Attachment | None = None
    hook_infos: list[Command] = []
