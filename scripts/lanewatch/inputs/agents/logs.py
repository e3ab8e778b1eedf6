"""Find the logs of a coding agent, and follow them. Nothing else in its folder is opened."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import IO, Any, NamedTuple

from lanewatch.files.content import PACKED_ENDINGS, FileError
from lanewatch.files.find import files_in
from lanewatch.files.follow import Bookmark, Follower, Records
from lanewatch.files.json_records import Fault, JsonRecords, TypedRecords, open_json
from lanewatch.inputs.agents.claude_code import ClaudeCode
from lanewatch.inputs.agents.codex import Codex
from lanewatch.inputs.agents.session import Session
from lanewatch.inputs.agents.settings import Settings
from lanewatch.inputs.load.names import digest

NOT_UNDERSTOOD = "holds no record that this version of lanewatch knows"

_ENDINGS = (".jsonl", *(f".jsonl{ending}" for ending in PACKED_ENDINGS))
_SESSION_FILE = re.compile(r"[0-9a-f]{8}-[0-9a-f]{4}-|^agent-")
_FILES_TO_TRY, _RECORDS_TO_TRY, _HEAD_BYTES = 20, 50, 1 << 18


class Agent(NamedTuple):
    session: type[Session]
    folder: str
    """The usual name of its own folder."""
    logs: tuple[str, ...]
    """The folders in that which hold logs."""
    marks: tuple[str, ...]
    """Files beside them, which tell its folder under another name."""
    telltale: bytes
    """It stands near the start of its logs, so no other file need be parsed."""
    wrote: Callable[[dict[str, Any]], bool]
    read_settings: Callable[[Settings, Path], None]

    def is_home(self, root: Path, marks: int = 1) -> bool:
        has = os.path.exists
        if self.folder in (root.name, root.resolve().name):
            return has(root)
        return has(root / self.logs[0]) and sum(has(root / mark) for mark in self.marks) >= marks

    def files(self, root: Path) -> Iterator[Path]:
        for folder in [root / name for name in self.logs] if self.is_home(root) else [root]:
            for path in files_in(folder) if os.path.lexists(folder) else ():
                if path == root or path.name.endswith(_ENDINGS) or os.path.isdir(path):  # noqa: PTH112
                    yield path


AGENTS = (
    Agent(
        ClaudeCode,
        ".claude",
        ("projects",),
        (".credentials.json", ".claude.json", "history.jsonl", "shell-snapshots", "settings.json"),
        b'"parentUuid"',
        lambda record: "parentUuid" in record and "sessionId" in record,
        Settings.read_claude_code,
    ),
    Agent(
        Codex,
        ".codex",
        ("sessions", "archived_sessions"),
        ("auth.json", "config.toml", "history.jsonl"),
        b'"session_meta"',
        lambda record: record.get("type") == "session_meta" and "payload" in record,
        Settings.read_codex,
    ),
)


def agent_at(root: Path) -> Agent | None:
    """Whose folder this is, or whose logs it holds."""
    homes = [agent for agent in AGENTS if agent.is_home(root)]
    for agent in homes or AGENTS:
        if any(_is_log(path, agent) for path in islice(agent.files(root), _FILES_TO_TRY)):
            return agent
    return next((agent for agent in homes if agent.is_home(root, marks=2)), None)


def _is_log(path: Path, agent: Agent) -> bool:
    with suppress(FileError), open_json(path) as file:
        if agent.telltale in file.read(_HEAD_BYTES):
            file.seek(0)
            values = (record.value for record in islice(JsonRecords(file), _RECORDS_TO_TRY))
            return any(isinstance(value, dict) and agent.wrote(value) for value in values)
    return False


class Logs(Follower):
    """Gives each new record, or None for one that is broken or has a shape that is not known."""

    def __init__(self, agent: Agent, root: Path, known: list[Bookmark], next_number: int) -> None:
        self._labels = {str(path): _label(path, root) for path in agent.files(root)}
        paths = {label: path for path, label in self._labels.items()}
        known = [replace(mark, path=paths.get(mark.path, mark.path)) for mark in known]
        super().__init__(root, known, next_number)
        self._record = agent.session.RECORD

    def new_items(self) -> Iterator[tuple[int, int, list[Any]]]:
        for place, size, value in self.new_values():
            records = value or [None]
            self.bookmark_at(place).span_count += len(records)
            yield place, size, records

    def _files(self) -> Iterator[Path]:
        return map(Path, self._labels)

    def _split(self, file: IO[bytes], path: Path) -> Records:
        super()._split(file, path)  # It refuses a binary file.
        return TypedRecords(file, self._record)

    def kept(self, not_understood: set[int]) -> Iterator[Bookmark]:
        """An agent that is stopped may leave half a line, which is no fault of the file."""
        for mark in self.bookmarks:
            name, problem = Path(mark.path).name, mark.problem
            if problem == Fault.UNFINISHED and name.endswith(".jsonl"):
                problem = None
            if mark.number in not_understood and _SESSION_FILE.search(name):
                problem = NOT_UNDERSTOOD
            yield replace(mark, path=self._labels[mark.path], problem=problem)


def _label(path: Path, root: Path) -> str:
    """The folders' names spell out the paths of the projects, and so are not kept."""
    name = path.name if path.name.endswith(_ENDINGS) else "A folder of logs"
    return f"{name} ({digest(ascii(str(path.relative_to(root))))})".encode(
        errors="replace"
    ).decode()
