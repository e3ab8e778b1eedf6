"""Clear from the history what an earlier release took for names, and this one does not."""

import re
from collections.abc import Mapping
from pathlib import Path

import duckdb

from lanewatch.inputs.load.compaction import ask_for_compacting
from lanewatch.inputs.load.kept_names import text_columns, update_values
from lanewatch.inputs.load.names import STAND_IN, stand_in, without_secret
from lanewatch.inputs.load.workspace import Workspace
from lanewatch.project.package import macro_value

OWN_SUBJECTS: str = macro_value("name_form")["own_subjects"]

_TO_CLEAR = "lanewatch_to_clear"
_TRACED = re.compile("(tool|retrieval|memory):")
_PLAIN = re.compile(r"[!-~]*|\(unreadable \d+\)")


def ask_for_clearing(con: duckdb.DuckDBPyConnection) -> None:
    """For a history that was recovered. Only a load can tell which of its subjects are names."""
    con.execute(f"create table if not exists main.{_TO_CLEAR} (reason varchar)")


def is_clearing_asked(workspace: Workspace) -> bool:
    return bool(workspace.run("from duckdb_tables() where table_name = ?", _TO_CLEAR))


def clear_if_asked(workspace: Workspace, journal: str | None, root: Path | None) -> None:
    if journal and is_clearing_asked(workspace):
        with workspace.transaction():
            clear_history(workspace, journal)
            ask_for_compacting(workspace)
            workspace.run(f"drop table main.{_TO_CLEAR}")
        clear_printed(root)


def clear_history(workspace: Workspace, journal: str) -> None:
    """The raw tables are clear by now. Each text gets its stand-in, so two findings stay two."""
    names = workspace.shaper.forms.names
    kept = set(names.declared | names.known)
    for table, column in text_columns(
        workspace, [*macro_value("column_forms")["name"], "install_id", "name"]
    ):
        values = workspace.run(f"select distinct {column} from {workspace.name(table)}")
        kept.update(value for (value,) in values)
    texts = {text: new for text, new in names.withheld.items() if text not in kept}
    for (subject,) in workspace.run(
        f"select distinct subject from {journal}"
        f" where subject is not null and not regexp_matches(coalesce(topic, ''), '{OWN_SUBJECTS}')"
    ):
        texts = _with_unknown_part(subject, kept, texts)
    for column in ("subject", "detail"):
        old = [
            each for (each,) in workspace.run(f"select distinct {column} from {journal}") if each
        ]
        update_values(workspace, journal, column, _cleared(old, texts))


def clear_printed(root: Path | None) -> None:
    """The log and the report of an earlier release repeat its findings. dbt has the log open."""
    if root:
        for log in root.glob("logs/dbt.log*"):
            log.write_bytes(b"")
        (root / "output" / "report.html").unlink(missing_ok=True)


def _with_unknown_part(subject: str, kept: set[str], texts: dict[str, str]) -> dict[str, str]:
    """The rows behind a subject may be gone. It is a name or an id, or two with a slash between."""
    parts = subject.split("/")
    tails = ["/".join(parts[first:]) for first in range(len(parts))]
    for part, tail in zip(parts, tails, strict=True):
        if tail in kept or tail in texts:
            break
        traced = _TRACED.match(part)
        if not (part in kept or part in texts or STAND_IN.search(part)) and (
            traced or not _PLAIN.fullmatch(part)
        ):
            texts[tail] = (traced[0] if traced else "") + stand_in(tail)
            break
    return texts


def _cleared(sentences: list[str], texts: Mapping[str, str]) -> dict[str, str]:
    words = set(re.findall(r"\w+", " ".join(sentences)))
    present = [text for text in texts if words.issuperset(re.findall(r"\w+", text))]
    choices = "|".join(map(re.escape, sorted(present, key=len, reverse=True)))
    known_text = re.compile(rf"(?<![\w-])(?:{choices or '(?!)'})(?![\w-])")

    def cleared(sentence: str) -> str:
        sentence = known_text.sub(lambda found: texts[found[0]], sentence)
        return re.sub(r"[^\s/]+", lambda found: without_secret(found[0]), sentence)

    return {sentence: cleared(sentence) for sentence in sentences}
