"""Add rows to the waivers seed, and leave what the user wrote there as it is."""

import re
from collections.abc import Sequence

from lanewatch.errors import LanewatchError
from lanewatch.files.atomic import write_files
from lanewatch.files.seed_form import form_fault
from lanewatch.files.seeds import SeedRow, read_table, render_seed, seed_columns
from lanewatch.project.config import Project

_SEED = "waivers"
_LINE_END = re.compile(rb"\r\n|\r|\n")


def add_waivers(project: Project, waivers: Sequence[SeedRow]) -> list[SeedRow]:
    """Append those that the file does not hold yet, and return them."""
    path = project.seed_files.get(_SEED)
    if path is None:
        raise LanewatchError(
            f"{project.root} supplies no waivers seed. Add `waivers` to lanewatch_seeds."
        )
    if not path.exists():
        raise LanewatchError(f"{path} does not exist. Run `lanewatch sync` to make it.")
    if fault := form_fault(path, _SEED):
        raise LanewatchError(f"dbt cannot read {path}: {fault}. Run `lanewatch sync` to mend it.")

    held = set(map(_terms, project.seed_rows(_SEED)))
    new = [waiver for waiver in waivers if _terms(waiver) not in held]
    if new:
        columns, _ = read_table(path, _SEED)
        write_files({path: _appended(path.read_bytes(), columns, new)})
    return new


def _terms(waiver: SeedRow) -> tuple[str | None, ...]:
    return tuple(waiver.get(column) for column in ("rule", "subject", "expires_on", "is_exact"))


def _appended(content: bytes, columns: list[str], rows: Sequence[SeedRow]) -> bytes:
    """The rows follow the file's order of columns and its line ends. Its header may grow."""
    used = [name for name in seed_columns(_SEED) if any(row.get(name) for row in rows)]
    lacking = [name for name in used if name not in columns]
    end = found[0] if (found := _LINE_END.search(content)) else b"\n"
    header, _, body = content.partition(end)
    header += "".join(f",{name}" for name in lacking).encode()
    if body and not body.endswith((b"\r", b"\n")):
        body += end
    _, _, added = render_seed([*columns, *lacking], rows).partition(b"\n")
    return header + end + body + added.replace(b"\n", end)
