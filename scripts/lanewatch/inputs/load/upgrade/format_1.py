"""Bring a state of format 1 to format 2.

Format 1 kept names and states as the store had them, so a user's text can be in the mirrors and in
the journal.
"""

import json
from collections.abc import Mapping
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from lanewatch.inputs.load.mirror import MIRROR, STATE
from lanewatch.inputs.load.old_history import OWN_SUBJECTS
from lanewatch.inputs.load.workspace import Workspace
from lanewatch.inputs.stores.text import GARBLED

_UPGRADED = f"{MIRROR}_upgraded"


def migrate(workspace: Workspace, settings: Mapping[str, Any]) -> None:
    if "mapping" not in workspace.columns(STATE):
        return
    state, forms = workspace.name(STATE), workspace.shaper.forms
    others = workspace.run(f"select scope from {state} where not is_current")
    mirrors = [MIRROR, *(f"{MIRROR}_{scope}" for (scope,) in others)]
    if journal := settings.get("journal"):
        texts = _texts(workspace, mirrors, journal)
        with workspace.transaction():
            _clear_journal(workspace, journal, texts)
    for mirror in mirrors:
        # Which lines were short is no longer known. Only a file's rows can lack a position.
        rows = (
            forms.apply("events", page, pc.if_else(pc.is_null(page["position"]), True, None))
            for page in workspace.pages(mirror)
        )
        workspace.write(_UPGRADED, "events", rows)
        with workspace.transaction():
            workspace.rename(_UPGRADED, mirror)
    with workspace.transaction():
        workspace.drop("stores")
        workspace.run(f"alter table {state} rename mapping to reading")
        workspace.run(f"update {state} set reading = ?", json.dumps(forms.fingerprints()))


def _texts(workspace: Workspace, mirrors: list[str], journal: str) -> list[str]:
    """What format 1 took for names and format 2 does not, the longest first."""
    sources = [
        f"select unnest([lane, kind, source, stack, meta_stack]) from {workspace.name(mirror)}"
        for mirror in mirrors
    ]
    if workspace.columns("saves"):
        sources += [
            f"select source from {workspace.name('saves')}",
            "select unnest(json_extract_string(lanes, '$[*]'))"
            f" from (select distinct lanes from {workspace.name('receipts')} where lanes ^@ '[')",
        ]
    values = workspace.run(f"select distinct * from ({' union all '.join(sources)})")
    names = workspace.shaper.forms.names
    texts = {v.strip(" ") for (v,) in values if v and v != GARBLED and names.read(v) == GARBLED}
    texts |= _overflows(workspace, mirrors)
    subjects = workspace.run(
        f"select distinct subject from {journal}"
        f" where subject is not null and not regexp_matches(coalesce(topic, ''), '{OWN_SUBJECTS}')"
    )
    for (subject,) in subjects:
        is_known = any(name in subject for name in texts | names.exceptions)
        if not is_known and names.read(subject) == GARBLED:
            texts.add(subject)
    return sorted(texts, key=lambda text: (-len(text), text))


def _overflows(workspace: Workspace, mirrors: list[str]) -> set[str]:
    """Phrases that stood only in undated lines of a file, as the overflow of a text does."""
    cells = " union all ".join(
        "select trim(unnest([turn_id, lane, kind, source, stack])) as cell, position is null"
        f""" and not regexp_matches(coalesce("at", ''), '[0-9]{{4}}') as is_overflow"""
        f" from {workspace.name(mirror)}"
        for mirror in mirrors
    )
    found = workspace.run(
        f"select cell from ({cells}) where cell like '% %'"
        " group by cell having bool_and(is_overflow)"
    )
    return {cell for (cell,) in found}


def _clear_journal(workspace: Workspace, journal: str, texts: list[str]) -> None:
    """Each text gets a number in its place, so that two findings do not become one."""

    def cleared(words: str) -> str:
        for number, text in enumerate(texts, 1):
            words = words.replace(text, f"(unreadable {number})")
        return words

    for column in ("subject", "detail") if texts else ():
        old = [
            words for (words,) in workspace.run(f"select distinct {column} from {journal}") if words
        ]
        changes = pa.table(
            {"old": pa.array(old, pa.string()), "new": pa.array(map(cleared, old), pa.string())}
        )
        with workspace.lend("lanewatch_changes", changes):
            workspace.run(
                f'update {journal} set {column} = "new" from lanewatch_changes'
                f' where {column} = "old" and "old" <> "new"'
            )
