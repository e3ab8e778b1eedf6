"""Parse the `--map` options."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from lanewatch.errors import LanewatchError
from lanewatch.project.package import macro_value

FORMS = "ROLE=TABLE, ROLE=STORE:TABLE, ROLE.COLUMN=NAME or ROLE.COLUMN.MEANING=V1,V2"


@dataclass
class Choice:
    """What the user said of one role. An empty name leaves the table or the column out."""

    table: str | None = None
    columns: dict[str, str] = field(default_factory=dict)
    values: dict[str, dict[str, list[str]]] = field(default_factory=dict)


def parse_choices(options: Iterable[str]) -> dict[str, Choice]:
    roles = macro_value("input_roles")
    choices: dict[str, Choice] = {}
    seen: dict[str, str] = {}
    for option in options:
        key, equals, name = (part.strip() for part in option.partition("="))
        role, *rest = key.lower().split(".")
        if not equals or len(rest) > 2:
            raise LanewatchError(f"--map {option} is not understood. Write {FORMS}.")
        if seen.setdefault(key.lower(), name) != name:
            raise LanewatchError(f"--map {key} is given twice, with different values. Keep one.")
        _require(option, role, roles, "the roles")
        choice = choices.setdefault(role, Choice())
        match rest:
            case []:
                choice.table = name
            case [column]:
                _require(option, column, roles[role]["columns"], f"the columns of {role}")
                choice.columns[column] = name
            case [column, meaning]:
                meanings = roles[role]["values"]
                _require(option, column, meanings, f"the columns of {role} with values to map")
                _require(option, meaning, meanings[column], f"the meanings of {role}.{column}")
                values = [value.strip() for value in name.split(",") if value.strip()]
                choice.values.setdefault(column, {})[meaning] = values
    return choices


def _require(option: str, word: str, known: Collection[str], what: str) -> None:
    if word not in known:
        raise LanewatchError(
            f"--map {option}: {word!r} is not among {what} ({', '.join(known) or 'none'})."
        )
