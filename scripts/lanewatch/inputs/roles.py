"""Which of a table's columns can play a column of a role. `init` and the loader both ask here."""

from collections.abc import Collection, Iterable

from lanewatch.inputs.stores.base import matching
from lanewatch.project.package import macro_value


def named(available: Collection[str], name: str) -> list[str]:
    """What the user may mean by `name`. The closer a spelling is, the more it is preferred."""
    found = matching(available, [name])
    in_any_case = [other for other in found if other.lower() == name.lower()]
    return [other for other in found if other == name] or in_any_case or found


def recognised(available: Iterable[str], role: str, column: str) -> list[str]:
    """The candidates for a column that is not mapped. Between several, the user has to choose."""
    known_names = macro_value("input_roles")[role]["columns"][column]
    found = matching(available, known_names)
    if is_extra(role, column):
        return [name for known in known_names for name in matching(found, [known])][:1]
    return found


def is_extra(role: str, column: str) -> bool:
    return column in macro_value("input_roles")[role].get("extra", ())
