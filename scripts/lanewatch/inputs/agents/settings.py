"""The hooks and servers that a coding agent's settings declare.

These files hold credentials. Only the keys that are named here are taken from them.
"""

import tomllib
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from lanewatch.errors import LanewatchError
from lanewatch.files.text import read_text
from lanewatch.inputs.agents.names import UNNAMED, hook_name, name_of, project_of, server_lane

_Keys = TypeVar("_Keys", bound=Struct)
_CODEX_RULES_BYTES = 32_768


class _Hook(Struct, rename="camel"):
    command: str = ""
    status_message: str = ""


class _Matcher(Struct):
    hooks: list[_Hook] = []


class _Server(Struct):
    enabled: bool = True


class _Claude(Struct, rename="camel"):
    """Of settings.json, a plugin's hooks.json, .mcp.json, .claude.json, and a project in that."""

    hooks: dict[str, list[_Matcher]] = {}
    enabled_plugins: dict[str, Any] = {}
    mcp_servers: dict[str, _Server] = {}
    disabled_mcp_servers: list[str] = []
    disabled_mcpjson_servers: list[str] = []
    projects: "dict[str, _Claude]" = {}


class _Install(Struct, rename="camel"):
    install_path: str = ""


class _Plugins(Struct):
    plugins: dict[str, list[_Install] | _Install] = {}


class _Codex(Struct):
    mcp_servers: dict[str, _Server] = {}
    project_doc_max_bytes: int | None = None
    projects: dict[str, _Server] = {}


def hook_lane(event: str | None, name: str) -> str:
    return f"hook:{name_of(event) or UNNAMED}:{name}"


class Settings:
    def __init__(self, warn: Callable[[str], None]) -> None:
        self._warn = warn
        self._hook_names: dict[str, str] = {}
        self.lanes: dict[str | None, set[str]] = defaultdict(set)
        """By project. Those under None are declared for all."""
        self.rules_budgets = {_CODEX_RULES_BYTES}

    def name_of_hook(self, command: str) -> str:
        return self._hook_names.get(command) or hook_name(command)

    def read_claude_code(self, home: Path) -> None:
        beside = home.with_name(".claude.json") if home.name == ".claude" else home / ".claude.json"
        state = self._read(beside, _Claude)
        plugins = self._read(home / "plugins" / "installed_plugins.json", _Plugins).plugins
        self._servers(None, state.mcp_servers)
        folders: list[tuple[str | None, Path]] = [(None, home)]
        for path, own in state.projects.items():
            servers = self._read(Path(path, ".mcp.json"), _Claude).mcp_servers | own.mcp_servers
            off = own.disabled_mcp_servers + own.disabled_mcpjson_servers
            self._servers(project_of(path), {k: v for k, v in servers.items() if k not in off})
            folders.append((project_of(path), Path(path, ".claude")))
        for project, folder in folders:
            for file in ("settings.json", "settings.local.json"):
                given = self._read(folder / file, _Claude)
                self._hooks(project, given)
                for plugin in (name for name, is_on in given.enabled_plugins.items() if is_on):
                    self._plugin(project, home, plugin, plugins.get(plugin, []))

    def read_codex(self, home: Path) -> None:
        paths = self._read(home / "config.toml", _Codex).projects
        for project, folder in [(None, home), *((project_of(p), Path(p, ".codex")) for p in paths)]:
            given = self._read(folder / "config.toml", _Codex)
            self._servers(project, given.mcp_servers)
            self._hooks(project, self._read(folder / "hooks.json", _Claude))
            self.rules_budgets.add(given.project_doc_max_bytes or _CODEX_RULES_BYTES)

    def _plugin(
        self, project: str | None, home: Path, plugin: str, installs: list[_Install] | _Install
    ) -> None:
        """Its path is taken from the store's own folder on, so that a copy of that works too."""
        for install in installs if isinstance(installs, list) else [installs]:
            if inner := install.install_path.replace("\\", "/").partition("/plugins/")[2]:
                given = self._read(home / "plugins" / inner / "hooks" / "hooks.json", _Claude)
                self._hooks(project, given, name_of(plugin.partition("@")[0]))

    def _hooks(self, project: str | None, given: _Claude, plugin: str | None = None) -> None:
        for event, matchers in given.hooks.items():
            for hook in (hook for matcher in matchers for hook in matcher.hooks if hook.command):
                name = plugin or hook_name(hook.command)
                for text in filter(None, [hook.command, hook.status_message]):
                    name = self._hook_names.setdefault(text, name)
                self.lanes[project].add(hook_lane(event, name))

    def _servers(self, project: str | None, servers: dict[str, _Server]) -> None:
        self.lanes[project] |= {server_lane(name) for name, one in servers.items() if one.enabled}

    def _read(self, path: Path, keys: type[_Keys]) -> _Keys:
        """The logs can be audited without it. A parser's message may quote it, so none is shown."""
        try:
            if path.is_file():
                text = read_text(path)
                if path.suffix == ".toml":
                    return msgspec.convert(tomllib.loads(text), keys)
                return msgspec.json.decode(text.strip() or "{}", type=keys)
        except (LanewatchError, OSError, ValueError, RecursionError):
            self._warn(
                f"{project_of(str(path.parent))}/{path.name} cannot be read as settings,"
                " so what it declares is left out. Check its syntax and its permissions."
            )
        return keys()
