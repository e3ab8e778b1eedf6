"""Read what is new in a coding agent's logs, and keep each turn and call once."""

import json
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path
from typing import Any

import msgspec

from lanewatch.files.follow import file_number
from lanewatch.inputs.agents.logs import NOT_UNDERSTOOD, Agent, Logs
from lanewatch.inputs.agents.rows import SLICE, rows_of
from lanewatch.inputs.agents.session import Session
from lanewatch.inputs.agents.settings import Settings
from lanewatch.inputs.load.workspace import Workspace
from lanewatch.inputs.traces.state import COPIES, MEASURED, SESSIONS, State

_METHOD = 1
"""Raise this when logs are read in a new way, so that those still in the store are read again."""
_DECLARED = 0
"""The reading of what the settings declare."""

_BEST_FIRST = (
    "copies.started_at, copies.steps desc, copies.is_copy, copies.conversation_id, reading desc"
)
"""Of the copies of a turn, the first is the original. Of two that began together, the longer."""
_SAME = {
    "trace_calls": ["turn_id, call_id", "called_at, call_id"],
    "trace_model_calls": ["turn_id, model_call_id", "called_at, model_call_id"],
    "trace_turns": ["turn_id"],
}
"""A copy keeps the ids of its calls, with their turn or with their time."""


def load_logs(workspace: Workspace, store: str, root: Path, agent: Agent) -> None:
    settings = Settings(workspace.warn)
    if agent.is_home(root):
        agent.read_settings(settings, root)
    _Load(workspace, store, agent, settings).run(root)


class _Load:
    def __init__(self, workspace: Workspace, store: str, agent: Agent, settings: Settings) -> None:
        self._workspace, self._store = workspace, store
        self._agent, self._settings = agent, settings
        self._state = State(workspace, store)
        self._reading = self._state.next_reading()
        self._replaced: list[int] = []
        self._bytes = 0

    def run(self, root: Path) -> None:
        state, method = self._state, json.dumps([self._agent.session.AGENT, _METHOD])
        known = state.bookmarks(method)
        resumed = {mark.number for mark in known}
        logs = Logs(self._agent, root, known, state.next_file_number())
        strange = {mark.number for mark in known if mark.problem == NOT_UNDERSTOOD}
        for number, items in groupby(logs.new_items(), key=lambda item: file_number(item[0])):
            session = self._resume(number) if number in resumed else self._agent.session()
            self._read(session, items)
            (strange.add if session.is_strange else strange.discard)(number)
            # The last turn may go on, so its rows are replaced when the file grows.
            kept = {"number": number, "session": msgspec.json.encode(session).decode()}
            state.add(SESSIONS, kept | {"reading": self._keep(session)})
        state.forget(self._replaced)
        state.finish(list(logs.kept(strange)), method)
        if self._bytes:
            self._drop_copies()
        self._declare()

    def _resume(self, number: int) -> Session:
        table = self._workspace.name(SESSIONS)
        query = f"select reading, session from {table} where store = ? and number = ?"
        for reading, session in self._workspace.run(query, self._store, number):
            self._replaced.append(reading)
            return msgspec.json.decode(session, type=self._agent.session)
        return self._agent.session()

    def _read(self, session: Session, items: Iterable[tuple[int, int, list[Any]]]) -> None:
        for _, size, records in items:
            for record in records:
                if record is not None and session.starts_turn(record):
                    self._keep(session)
                    session.end_turn()
                if record is not None and session.take(record, self._settings):
                    session.known_records += 1
                else:
                    session.unknown_records += 1
                    session.may_lack_replies |= record is None or session.may_be_reply(record)
            self._bytes += size
            self._workspace.progress_if_due(f"{session.AGENT}: {self._bytes / 1e6:,.0f} MB read")

    def _keep(self, session: Session) -> int:
        reading = self._reading
        self._reading += 1
        if turn := session.turn:
            for role, rows in rows_of(session, turn).items():
                self._state.add_all(MEASURED[role], rows, reading)
            copy = {"started_at": turn.started_at, "steps": len(turn.calls) + len(turn.replies)}
            copy |= {"is_copy": turn.is_copy, "conversation_id": session.conversation_id}
            self._state.add_all(COPIES, [copy], reading)
        return reading

    def _drop_copies(self) -> None:
        """Forks and resumed logs replay their parents. The order of reading decides nothing."""
        name, run = self._workspace.name, self._workspace.run
        for role, keys in _SAME.items():
            for key in keys:
                run(
                    f"""
                    delete from {name(MEASURED[role])} where rowid in (
                        select kept.rowid from {name(MEASURED[role])} as kept
                        inner join {name(COPIES)} as copies using (store, reading)
                        where store = ?
                        qualify row_number() over (partition by {key} order by {_BEST_FIRST}) > 1
                    )
                    """,
                    self._store,
                )
        for role in ("trace_offers", "trace_aspects"):
            turns = f"select reading from {name(MEASURED['trace_turns'])}"
            query = (
                f"delete from {name(MEASURED[role])} where store = ? and reading not in ({turns})"
            )
            run(query, self._store)

    def _declare(self) -> None:
        """Settings are as of now, so their lanes go with the newest turn of their project."""
        name, run = self._workspace.name, self._workspace.run
        offers = MEASURED["trace_offers"]
        run(f"delete from {name(offers)} where store = ? and reading = ?", self._store, _DECLARED)
        newest = run(
            f"select slices ->> '{SLICE}', arg_max(turn_id, (started_at, turn_id))"
            f" from {name(MEASURED['trace_turns'])} where store = ? group by all",
            self._store,
        )
        declared = {"is_offered": False, "is_declared": True}
        for project, turn_id in newest:
            lanes = sorted(self._settings.lanes[None] | self._settings.lanes[project])
            rows = [declared | {"turn_id": turn_id, "lane": lane} for lane in lanes]
            self._state.add_all(offers, rows, _DECLARED)
        self._state.flush()
