"""Parse the `--map` options."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field

from lanewatch.errors import LanewatchError
from lanewatch.init.request import check_option

FORMS = "ROLE=TABLE, ROLE=STORE:TABLE, ROLE.COLUMN=NAME or ROLE.COLUMN.MEANING=V1,V2"


@dataclass
class Choice:
    """What the user said of one role. An empty name leaves the table or the column out."""

    table: str | None = None
    columns: dict[str, str] = field(default_factory=dict)
    values: dict[str, dict[str, list[str]]] = field(default_factory=dict)


def parse_choices(options: Iterable[str]) -> dict[str, Choice]:
    choices: dict[str, Choice] = {}
    seen: dict[str, str] = {}
    for option in options:
        key, equals, name = (part.strip() for part in option.partition("="))
        role, *rest = key.lower().split(".")
        if not equals or len(rest) > 2:
            raise LanewatchError(f"--map {option} is not understood. Write {FORMS}.")
        if seen.setdefault(key.lower(), name) != name:
            raise LanewatchError(f"--map {key} is given twice, with different values. Keep one.")
        choice = choices.setdefault(role, Choice())
        match rest:
            case []:
                choice.table = name
            case [column]:
                choice.columns[column] = name
            case [column, meaning]:
                values = [value.strip() for value in name.split(",") if value.strip()]
                choice.values.setdefault(column, {})[meaning] = values
        check_option(f"--map {option}", "role_mapping", role, inputs={role: asdict(choice)})
    return choices
